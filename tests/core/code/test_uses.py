"""In each sample, a line that uses the definition ends in `USE`, and one that only matches its name in `NAMED`."""

import re

import pytest

from driftmap.core.code.uses.changes import code_change
from driftmap.core.errors import DriftmapError
from driftmap.core.repository.memory import MemorySource
from support import snapshot_of

SAMPLES = {
    "pond/reed.py::grow": {
        "pond/__init__.py": "from .reed import grow as sprout  # USE\nfrom .reed import *\n",
        "pond/reed.py": "def grow():\n    return grow()  # USE\n",
        "pond/weed.py": "def grow(): ...\ngrow()\n",
        "a.py": "from pond import sprout  # USE\nsprout()  # USE\n",
        "b.py": "import pond.weed\npond.grow()  # USE\npond.weed.grow()\npond.reed.grow()  # USE\n",
        "c.py": (
            "from pond.reed import grow  # USE\n# grow\nx = 'grow'\nf(grow=1)\nx.grow()\n"
            "def f(grow): return grow\ndef g():\n    grow = 1\n    return grow\n"
            "def h(a: 'grow'): ...  # USE\n# It ends here.\ngrow()  # USE\n"
        ),
        "d.py": "def f():\n    from pond.reed import grow  # USE\n    grow()  # USE\ndef g():\n    grow()\n",
    },
    "pond/reed.py::Reed.cut": {
        "pond/reed.py": "class Reed:\n    def cut(self): ...\n    def mow(self):\n        self.cut()  # USE\n",
        "a.py": "import os\nfrom pond.reed import Reed\nReed.cut(x)  # USE\nReed().cut()  # USE\nos.cut()\ncut()\n",
        "far.py": "x.cut()\n",
    },
    "tests/conftest.py::pail": {
        "tests/conftest.py": "import pytest\n@pytest.fixture\ndef pail(): ...\n",
        "tests/deep/test_a.py": "def test_a(pail): ...  # USE\n",
        "other/test_b.py": "def test_b(pail): ...\n",
    },
    "src/oar.ts::row": {
        "src/oar.ts": "export default function row() {}\nexport { row }\n",
        "src/index.ts": "export { default as paddle } from './oar' // USE\nexport * as Oar from './oar'\n",
        "src/a.ts": "import { paddle, Oar } from '.' // USE\npaddle() // USE\nOar.row() // USE\nx = { paddle: 1 }\n",
        "src/b.tsx": "import Pull from './oar' // USE\nx = <Pull /> // USE\nf((Pull) => Pull)\n",
        "src/c.js": "const { row: go } = require('./oar') // USE\ngo() // USE\n",
        "src/d.ts": "import './oar'\nfunction row() {}\nrow()\n",
    },
    "hay/hay.go::Bale": {
        "go.mod": "module example.org/barn\n",
        "hay/hay.go": "package straw\nfunc Bale() {}\n",
        "hay/more.go": "package straw\nvar a = Bale // USE\nvar b = T{Bale: 1}\nfunc f(Bale int) { g(Bale) }\n",
        "a/a.go": 'package a\nimport "example.org/barn/hay"\nvar a = straw.Bale // USE\n'
        "func f(straw T) { straw.Bale() }\n",
        "b/b.go": 'package b\nimport h "example.org/barn/hay"\nvar a = h.Bale // USE\nvar b = Bale\n',
    },
    "src/anvil.rs::strike": {
        "Cargo.toml": '[package]\nname = "forge"\nedition = "2021"\n',
        "src/lib.rs": "pub mod anvil;\nmod a;\npub use anvil::strike as hit; // USE\n",
        "src/anvil.rs": "pub fn strike() {}\nmod tests {\n use super::*;\n fn t() { strike() } // USE\n}\n",
        "src/a.rs": "fn f() {\n crate::anvil::strike(); // USE\n x.strike();\n let strike = 1;\n g(strike);\n}\n",
        "tests/it.rs": "use forge::hit; // USE\nfn t() { assert!(hit()); } // USE\n",
    },
    "m/Sack.java::Sack": {
        "m/Sack.java": "package org.m;\npublic class Sack { Sack() {} }\n",
        "m/Near.java": "package org.m;\nclass Near { Sack s; } // USE\n",
        "n/A.java": "package org.n;\nimport org.m.Sack; // USE\nclass A { Sack s; } // USE\n",
        "n/B.java": "package org.n;\nclass B { org.m.Sack s; } // USE\n",
        "n/C.kt": "package org.n\nimport org.m.Sack as Bag // USE\nval c = Bag() // USE\n",
        "n/D.java": "package org.n;\nimport org.m.*;\nimport org.other.Sack;\nclass D { Sack s; }\n",
    },
    "lib/oar.rb::Oar": {
        "lib/oar.rb": "class Oar\nend\n",
        "lib/a.rb": "require_relative 'oar'\n# Oar\nOar.new # NAMED\n",
        "lib/far.rb": "Oar.new\n",
    },
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("subject", SAMPLES)
def test_uses_follow_imports_and_scopes(subject, line_end):
    files = SAMPLES[subject]
    finder = snapshot_of({path: text.replace("\n", line_end) for path, text in files.items()}).uses
    marked = {
        (path, number, line.endswith("USE"))
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if line.endswith(("USE", "NAMED"))
    }
    assert {(use.path, use.line, use.resolved) for use in finder.uses(finder.require(*subject.split("::")))} == marked


def test_barrels_that_export_each_other_end():
    files = {"a.ts": "export * from './b'\nexport const x = 1\n", "b.ts": "export * from './a'\n"}
    finder = snapshot_of(files | {"c.ts": "import { x, y } from './b'\n"}).uses
    assert [use.path for use in finder.uses(finder.require("a.ts", "x"))] == ["c.ts"]


def test_a_definition_lists_what_it_uses():
    finder = snapshot_of(
        SAMPLES["pond/reed.py::grow"] | {"e.py": "from pond import sprout\ndef f():\n    sprout()\n"}
    ).uses
    assert [(use.target, use.line) for use in finder.used_in(finder.require("e.py", "f"))] == [
        ("pond/reed.py::grow", 3)
    ]


def test_an_unknown_or_ambiguous_name_says_what_there_is():
    finder = snapshot_of(
        {"a.py": "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\ndef grow(): ..."}
    ).uses
    with pytest.raises(DriftmapError, match=r"a\.py::A\.run or a\.py::B\.run"):
        finder.require("a.py", "run")
    with pytest.raises(DriftmapError, match="The nearest: grow"):
        finder.require("a.py", "Grows")


def test_only_the_definitions_whose_own_lines_differ_have_changed():
    before = "def moved(): ...\nclass A:\n    def same(self): ...\n    def edited(self): ...\n"
    before += "def gone(): ...\ndef f(): ...\n"
    after = "class A:\n    def same(self): ...\n\n    def edited(self): 1\n"
    after += "def moved(): ...\n@cache\ndef f(): ...\nNEW = 1\n"
    snapshot = snapshot_of({"a.py": after})
    found = code_change(snapshot.uses, MemorySource({"a.py": before}), snapshot.source, ["a.py"]).definitions
    assert [(one.defined.name, one.change) for one in found] == [
        ("gone", "removed"),
        ("A.edited", "changed"),
        ("f", "changed"),
        ("NEW", "added"),
    ]


@pytest.mark.parametrize("subject", [subject for subject in SAMPLES if re.search(r"\.(go|ts)::", subject)])
def test_long_files_give_the_uses_that_short_ones_do(subject):
    def uses(files):
        finder = snapshot_of(files).uses
        return [(use.path, use.line, use.within) for use in finder.uses(finder.require(*subject.split("::")))]

    def filler(path):
        form = "func other{}() {{}}\n" if path.endswith(".go") else "export function other{}() {{}}\n"
        return "".join(map(form.format, range(400))) if path.endswith((".go", ".ts", ".tsx", ".js")) else ""

    files = SAMPLES[subject]
    assert uses({path: text + filler(path) for path, text in files.items()}) == uses(files) != []


def test_code_inside_a_long_files_string_stays_a_string():
    filler = "".join(f"func other{number}() {{}}\n" for number in range(400))
    user = f"package p\nvar text = `\nfunc a() {{ grow() }}\nfunc b() {{}}\n`\n{filler}func c() {{ grow() }}\n"
    finder = snapshot_of({"go.mod": "module m\n", "a.go": "package p\nfunc grow() {}\n", "b.go": user}).uses
    assert [(use.line, use.within.name) for use in finder.uses(finder.require("a.go", "grow"))] == [(406, "c")]


def test_a_module_that_is_imported_whole_and_exported_again_passes_its_names_on():
    files = {
        "oar.ts": "export const row = 1\n",
        "boat.ts": "import * as oar from './oar'\nexport { oar as blade }\n",
        "a.ts": "import {\n  blade as b,\n} from './boat'\nb\n  .row\n",
        "b.ts": "import * as oar from './oar'\nother.row\n",
    }
    finder = snapshot_of(files).uses
    search = finder.search(finder.require("oar.ts", "row"))
    assert [(use.path, use.line) for use in search.uses] == [("a.ts", 5)]
    assert search.files == 2


def test_go_to_knows_a_java_method():
    finder = snapshot_of({"A.java": "class A {\n    public List<String> names(int a) { return of(a); }\n}\n"}).uses
    assert finder.likely == [("A.java", "A"), ("A.java", "names")]


@pytest.mark.parametrize("rest", ["(\n  b: string\n): void => {}", "{}", "extends Base {}"])
def test_a_declaration_that_goes_on_at_the_margin_is_not_cut_in_two(rest):
    opening = {"(": "export const curried = <A>(a: A) =>", "{": "export interface Wide", "e": "export class Tall"}
    declarations = "".join(f"{opening[rest[0]]}\n{rest}\n" for _ in range(200))
    oar = f"{declarations}export const row = 1\n"
    kept = snapshot_of({"oar.ts": oar}).code.reader.excerpt("oar.ts", oar.encode(), ["row"]).decode()
    assert kept.count(opening[rest[0]]) == kept.count(rest) and "const row" in kept
