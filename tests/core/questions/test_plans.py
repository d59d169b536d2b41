import posixpath
import random
import re
from contextlib import suppress

import pytest

from driftmap.core.errors import DriftmapError
from driftmap.core.questions.dependency_map import MapRequest, ask_map
from driftmap.core.questions.diff.cycles import describe_cycle
from driftmap.core.questions.plans.answer import PlanRequest, ask_plan
from driftmap.core.questions.plans.destinations import find_destinations
from driftmap.core.questions.plans.steps import Cut, Move, cut_of
from driftmap.core.questions.plans.task import plan_task
from driftmap.core.questions.plans.trial import try_plan
from driftmap.core.questions.report import ReportRequest, ask_report
from support import commit, git, run, snapshot_of, write

SHOP = {
    "AGENTS.md": "# Shop\n\nThe ledger is `shop/db/ledger.py`.\n",
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nseed = "shop.db.seed:main"\n',
    "pytest.ini": "",
    "shop/__init__.py": "",
    "shop/db/__init__.py": "",
    "shop/db/ledger.py": "def post(): ...\n",
    "shop/db/rows.py": "from . import ledger\n",
    "shop/db/seed.py": "from shop.pay import charge\nfrom . import ledger\n",
    "shop/pay/__init__.py": "",
    "shop/pay/AGENTS.md": "# Pay\n\nMust not import `shop/web/`.\n",
    "shop/pay/charge.py": "from shop.db import ledger\nfrom shop.db import rows\n",
    "shop/web/__init__.py": "",
    "shop/web/page.py": "from shop.pay import charge\n",
    "tests/test_seed.py": 'from shop.db import seed\n\n\ndef test_it(mock):\n    mock.patch("shop.db.seed.main")\n',
}


def plan(files, *steps, **options):
    return ask_plan(snapshot_of(files), PlanRequest(steps, **options))


def edits(answer):
    return [(f"{one.source}:{one.line}", one.change, one.new_target) for one in answer.edits]


def pairs(snapshot):
    return {(one.source, one.target) for one in snapshot.code.imports}


def caveats(answer):
    return {one.text: [place.place for place in one.places] for one in answer.caveats}


def python_line(source, target, is_relative):
    if is_relative and posixpath.dirname(source) == posixpath.dirname(target):
        return f"from .{posixpath.basename(target)[:-3]} import x"
    return f"from {target[:-3].replace('/', '.')} import x"


def typescript_line(source, target, _is_relative):
    return f"import {{ x }} from './{posixpath.relpath(target, posixpath.dirname(source))[:-3]}';"


def still_leads(written, source, target):
    """Tell whether a line of either language reaches a file from some place."""
    spec = re.search(r"from '?([^' ]+)", written)[1]
    if spec.startswith("."):
        return posixpath.normpath(f"{posixpath.dirname(source)}/{spec[1:]}") == target[:-3]
    return spec.replace(".", "/") == target[:-3]


@pytest.mark.parametrize(("extension", "line"), [(".py", python_line), (".ts", typescript_line)])
@pytest.mark.parametrize("seed", range(15))
def test_a_plan_foretells_the_imports_of_the_work_and_just_the_lines_that_it_rewrites(seed, extension, line):
    draw = random.Random(seed)
    folders = ["app/a", "app/a/inner", "app/b", "app/c"]
    paths = [f"{draw.choice(folders)}/m{number}{extension}" for number in range(10)]
    links = {path: draw.sample([other for other in paths if other != path], 3) for path in paths}

    def files(home):
        return {
            home(path): "".join(line(home(path), home(one), number % 2) + "\n" for number, one in enumerate(targets))
            for path, targets in links.items()
        }

    trial = try_plan(snapshot_of(files(str)), [])
    while len(trial.steps) < 3:
        sources = sorted(trial.places.tree.files | trial.places.tree.directories - {".", "app"})
        with suppress(DriftmapError):
            trial = trial.then(Move(draw.choice(sources), draw.choice([*folders, "app/new", "app/new/deep"]) + "/"))
    home = trial.places.home
    assert trial.after.code.imports == snapshot_of(files(home)).code.imports
    assert {(one.source, one.line) for one in trial.edits} == {
        (path, number + 1)
        for path, targets in links.items()
        for number, one in enumerate(targets)
        if not still_leads(line(path, one, number % 2), home(path), home(one))
    }


def test_a_plan_answers_as_diff_does_after_the_work(tmp_path):
    commit(tmp_path, SHOP)
    planned = run(tmp_path, "plan", "--move", "shop/db/ledger.py", "shop/web", "--json").result
    assert git(tmp_path, "status", "--porcelain", "--ignored") == ""
    git(tmp_path, "mv", "shop/db/ledger.py", "shop/web")
    mended = {
        path: text.replace("from . import ledger", "from shop.web import ledger").replace(
            "db import ledger", "web import ledger"
        )
        for path, text in SHOP.items()
        if "import ledger" in text
    }
    write(tmp_path, mended)
    done = run(tmp_path, "diff", "HEAD", "--json").result
    keys = ("added", "removed", "added_inside", "removed_inside", "cycles", "diagnostics", "resolved", "statements")
    assert {key: planned[key] for key in keys} == {key: done[key] for key in keys}
    assert "ACC024" in {one["code"] for one in planned["diagnostics"]} and planned["statements"]
    assert {one["from"] for one in planned["imports_to_rewrite"]} == set(mended)
    assert "`AGENTS.md:3`: `shop/db/ledger.py` will be at `shop/web/ledger.py`" in planned["markdown"]
    assert "New error in `shop/pay/charge.py:1`" in planned["markdown"]


def test_the_task_has_the_moves_the_imports_the_contract_lines_the_spellings_and_the_tests():
    answer = plan(SHOP, Move("shop/db/seed.py", "shop/tools/"), Move("shop/db/ledger.py", "shop/db/book.py"))
    task = plan_task(answer)
    assert "1. Move `shop/db/seed.py` to `shop/tools/seed.py`." in task
    assert "- Import `shop/tools/seed.py`, not `shop/db/seed.py`: `tests/test_seed.py:1`" in task
    assert "- `AGENTS.md:3`: `shop/db/ledger.py` will be at `shop/db/book.py`" in task
    assert "pytest tests/test_seed.py" in task
    assert caveats(answer)["`shop/db/seed.py` is spelled on 2 more lines."] == [
        "pyproject.toml:4",
        "tests/test_seed.py:5",
    ]
    assert "Add `shop/tools/__init__.py`" in task
    assert [one.change for one in answer.comparison.cycles] == ["gone"]


def test_steps_add_up_and_a_move_back_leaves_nothing():
    answer = plan(
        SHOP, Move("shop/db", "shop/store"), Move("shop/store/seed.py", "shop/web"), Move("shop/store", "shop/db")
    )
    assert answer.trial.places.moved == {"shop/db/seed.py": "shop/web/seed.py"}
    assert edits(plan(SHOP, Move("shop/db", "shop/store"), Move("shop/store", "shop/db"))) == []


def test_a_cut_drops_the_imports_of_the_product_and_follows_earlier_moves():
    files = SHOP | {"shop/db/test_rows.py": "from shop.pay import charge\n"}
    answer = plan(files, Move("shop/db", "shop/store"), Cut("shop/db", "shop/pay"))
    assert ("shop/db/seed.py:1", "cut", "") in edits(answer)
    assert ("shop/store/test_rows.py", "shop/pay/charge.py") in pairs(answer.trial.after)
    assert ("shop/store/seed.py", "shop/pay/charge.py") not in pairs(answer.trial.after)
    assert [one.change for one in answer.comparison.cycles] == ["gone"]


def test_a_cut_of_a_cell_leaves_the_other_rows_of_its_folder_alone():
    files = {"go.mod": "module m\n", "main.go": 'package main\nimport "m/b"\n', "b/b.go": "package b\n"}
    snapshot = snapshot_of(files | {"a/a.go": 'package a\nimport "m/b"\n'})
    cell = ask_map(snapshot, MapRequest(".", tests=True)).matrix.cells[".", "b"]
    assert pairs(try_plan(snapshot, [cut_of(cell)]).after) == {("a/a.go", "b")}


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([Move("shop/db/seed.py", "shop/db/rows.py")], "shop/db/rows.py is a file"),
        ([Move("shop/db", "shop/pay/charge.py/db")], "shop/pay/charge.py is a file"),
        ([Move("shop/db/__init__.py", "shop/pay")], "shop/pay/__init__.py is a file"),
        ([Move("shop", "shop/db/inner")], "into itself"),
        ([Move("shop/db", "shop")], "there already"),
        ([Move("shop/db/seed.py", "shop/db/seed.py")], "there already"),
        ([Move("tests", "shop/tests"), Move("shop/db", "tests"), Move("shop/tests", ".")], "that directory exists"),
        ([Move(".", "all")], "itself cannot be moved"),
        ([Move("shop/db", "../db")], "outside"),
        ([Move("shop/db", ".git/db")], "outside"),
        ([Move("shop/db", " ")], "must be a path"),
        ([Move("shop/db", "a\nb")], "must be a path"),
        ([Move("shop/db/seed.py", "shop/db/Rows.py")], "letter case"),
        ([Move("shop/db/seed.py", "shop/PAY/")], "letter case"),
        ([Move("shop/db/seed.py", "shop/db/seed.txt")], "no longer be Python"),
        ([Move("shop/db/seed.py", "local.py")], "an ignored file"),
        ([Move("shop/nothing", "x")], "not a file or directory"),
        ([Move("shop/db", "store"), Move("shop/db", "x")], "An earlier step moved shop/db to store"),
        ([Cut("shop/web", "shop/db")], "nothing to cut"),
        ([Cut("shop/web", "shop/pay"), Cut("shop/web", "shop/pay")], "nothing to cut"),
    ],
)
def test_a_step_that_cannot_be_made_gets_its_reason(steps, reason):
    with pytest.raises(DriftmapError, match=reason):
        plan(SHOP | {".gitignore": "local.py\n", "local.py": "x = 1\n"}, *steps)


@pytest.mark.parametrize("target", ["shop/web", "shop/web/", "./shop\\web", " shop/web/seed.py ", "/shop/web"])
def test_a_place_is_read_as_people_type_it(target):
    assert plan(SHOP, Move("shop\\db\\seed.py", target)).trial.steps == (Move("shop/db/seed.py", "shop/web/seed.py"),)


def test_the_command_keeps_the_order_of_its_steps_and_reads_them_from_the_current_directory(tmp_path):
    commit(tmp_path, SHOP)
    steps = ["--cut", "db", "pay", "--move", "db/seed.py", str(tmp_path / "shop/web"), "--move", "db", "store"]
    result = run(tmp_path / "shop", "plan", *steps, "--json").result
    assert [[step["kind"], step["from"], step["to"]] for step in result["steps"]] == [
        ["cut", "shop/db", "shop/pay"],
        ["move", "shop/db/seed.py", "shop/web/seed.py"],
        ["move", "shop/db", "shop/store"],
    ]


def test_an_import_that_an_alias_or_an_index_still_serves_is_not_rewritten_and_one_that_is_shadowed_is():
    files = {
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
        "src/a.ts": "import '@/log';\nimport './ui';\nimport './db';\n",
        "src/log.ts": "",
        "src/ui.ts": "",
        "src/db/index.ts": "",
        "src/other.ts": "",
    }
    assert edits(plan(files, Move("src/ui.ts", "src/ui/index.ts"))) == []
    assert [place for place, _, _ in edits(plan(files, Move("src/a.ts", "src/deep/")))] == ["src/a.ts:2", "src/a.ts:3"]
    assert edits(plan(files, Move("src/other.ts", "src/db.ts"))) == [("src/a.ts:3", "rewrite", "src/db/index.ts")]


GO = {
    "go.mod": "module m\n",
    "store/db.go": "package store\n\ntype DB struct{ conn int }\n\nfunc Open() *DB { return nil }\n\nfunc trim() {}\n",
    "store/seed.go": "package store\n\nfunc Seed() {\n\ttrim()\n\t_ = Open().conn\n}\n\nfunc (d *DB) Fill() {}\n",
    "a/a.go": 'package a\n\nimport "m/store"\n\nfunc A() { store.Seed() }\n',
    "b/b.go": 'package b\n\nimport "m/store"\n\nfunc B() { store.Seed(); store.Open() }\n',
    "c/c.go": 'package c\n\nimport "m/store"\n\nfunc Seed() { store.Open() }\n',
}


def test_a_go_file_that_leaves_its_package_takes_its_users_along_and_leaves_private_names_behind():
    answer = plan(GO, Move("store/seed.go", "seed/"))
    assert pairs(answer.trial.after) == {
        ("a/a.go", "seed"),
        ("b/b.go", "seed"),
        ("b/b.go", "store"),
        ("c/c.go", "store"),
        ("seed/seed.go", "store"),
    }
    assert [(place.partition(":")[0], *rest) for place, *rest in edits(answer)] == [
        ("a/a.go", "rewrite", "seed"),
        ("b/b.go", "add", "seed"),
        ("store/seed.go", "add", "store"),
    ]
    said = " ".join(caveats(answer))
    assert "`store/seed.go` uses `DB.conn` and `trim` of `store/db.go`, which another package cannot see" in said
    assert "`store/seed.go` has methods of `DB`, which must stay in one package with `store/db.go`" in said


def test_a_go_package_that_moves_whole_or_file_by_file_has_no_private_names_to_lose():
    for steps in ([Move("store", "lib/store")], [Move(f"store/{name}.go", "lib/store/") for name in ("db", "seed")]):
        answer = plan(GO, *steps)
        assert edits(answer) == [(f"{name}/{name}.go:3", "rewrite", "lib/store") for name in "abc"]
        assert "cannot see" not in " ".join(caveats(answer))


def test_a_go_file_that_joins_the_package_that_it_imports_drops_the_import_and_may_clash():
    answer = plan(GO, Move("c/c.go", "store"))
    assert edits(answer) == [("c/c.go:3", "remove", "")]
    assert "`c/c.go` and `store/seed.go` both define `Seed`." in caveats(answer)


def test_a_java_class_takes_the_package_of_its_folder():
    root = "src/main/java/x"
    files = {
        f"{root}/a/One.java": "package x.a;\npublic class One { Two two; }\n",
        f"{root}/a/Two.java": "package x.a;\nclass Two {}\n",
        f"{root}/b/User.java": "package x.b;\nimport x.a.One;\nclass User { One one; }\n",
    }
    answer = plan(files, Move(f"{root}/a/One.java", f"{root}/c"))
    assert edits(answer) == [
        (f"{root}/a/One.java:2", "add", f"{root}/a/Two.java"),
        (f"{root}/b/User.java:2", "rewrite", f"{root}/c/One.java"),
    ]
    assert "uses `Two`" in " ".join(caveats(answer))
    assert (f"{root}/b/User.java:2", "remove", "") in edits(plan(files, Move(f"{root}/a/One.java", f"{root}/b")))


def test_a_private_file_stays_private_wherever_it_goes():
    files = {"secrets/keys.yml": "token: hunter2\n", "a.py": ""}
    after = plan(files, Move("secrets/keys.yml", "open.yml")).trial.after
    assert after.privacy.reason("open.yml") and not after.privacy.reason("a.py")


@pytest.mark.parametrize("seed", range(10))
def test_each_offer_leaves_what_it_says(seed):
    draw = random.Random(seed)
    paths = [f"app/{folder}/{folder}{number}.py" for folder in "abcd" for number in range(4)]

    def imports(path):
        lower = [other for other in paths if other[:5] > path[:5]]
        chosen = draw.sample(lower, min(2, len(lower))) + (draw.sample(paths, 2) if draw.random() < 0.3 else [])
        return "".join(f"import {other[:-3].replace('/', '.')}\n" for other in chosen if other != path)

    files = {path: imports(path) for path in paths}
    files["app/d/d0.py"] += "import app.a.a0\n"
    (offered,) = plan(files, directory="app").offers
    assert offered.offers
    for offer in offered.offers:
        answer = plan(files, *offer.moves, directory="app")
        assert sum(len(one.cycle.imports) for one in answer.offers) == offer.to_cut < len(offered.cycle.imports)
        assert len(answer.edits) == offer.rewrites


def test_the_move_that_ends_a_cycle_is_offered_first():
    (offered,) = plan(SHOP).offers
    assert (offered.offers[0].moves[0].source, offered.offers[0].members) == ("shop/db/seed.py", 0)


def test_a_plan_goes_on_over_changed_files_without_the_steps_that_are_done():
    trial = plan(SHOP, Move("shop/web", "shop/ui"), Move("shop/db/seed.py", "shop/pay")).trial
    done = {path.replace("shop/web", "shop/ui"): text for path, text in SHOP.items()}
    assert trial.on(snapshot_of(done)).steps == (Move("shop/db/seed.py", "shop/pay/seed.py"),)


def test_a_typed_destination_comes_first_only_if_it_is_a_whole_path():
    places = plan(SHOP).trial.places
    assert list(find_destinations(places, "shop/db/seed.py", "we")) == ["shop/web", "we"]
    assert find_destinations(places, "shop/db/seed.py", "shop/we/") == {
        "shop/we/": "new: shop/we/seed.py",
        "shop/web": "",
    }


def test_with_no_steps_the_directories_that_have_cycles_are_named():
    loop = {"shop/web/forms/a.py": "from . import b\n", "shop/web/forms/b.py": "from . import a\n"}
    assert plan(SHOP | loop).deeper_cycles == [("shop/web/forms", 2)]


def test_a_cycle_among_go_packages_is_said_not_to_compile():
    answer = plan(GO | {"store/use.go": "package store\n\nfunc Use() { Seed() }\n"}, Move("store/seed.go", "seed/"))
    assert "`seed` and `store` would import each other, which Go refuses to compile." in caveats(answer)
    assert [(one.change, one.forbidden_by) for one in answer.comparison.cycles] == [("new", "")]


def test_a_whole_package_that_moves_needs_its_manifests_mended_and_not_its_importers():
    files = {
        "Core/Core.csproj": "<Project/>",
        "Core/Money.cs": "namespace Core;\npublic class Money {}\n",
        "App/App.csproj": '<Project><ItemGroup><ProjectReference Include="../Core/Core.csproj"/></ItemGroup></Project>',
        "App/Main.cs": "using Core;\nnamespace App;\nclass Main { Money money; }\n",
    }
    answer = plan(files, Move("Core", "libs/"))
    assert edits(answer) == [] and ("App/Main.cs", "libs/Core") in pairs(answer.trial.after)
    assert ["App/App.csproj"] in [places for text, places in caveats(answer).items() if "must find `Core`" in text]


def test_a_moved_file_answers_an_import_that_led_nowhere_or_to_a_package():
    healed = plan({"app/a.ts": "import '../lib/columns';\n", "lib/cols.ts": ""}, Move("lib/cols.ts", "lib/columns.ts"))
    assert pairs(healed.trial.after) == {("app/a.ts", "lib/columns.ts")}
    assert edits(healed) == [] and not healed.trial.after.code.unknowns
    hiding = plan({"app/a.py": "import yaml\n", "tools/own.py": ""}, Move("tools/own.py", "yaml.py"))
    assert pairs(hiding.trial.after) == {("app/a.py", "yaml.py")} and not hiding.trial.after.code.third_party
    assert caveats(hiding)["`tools/own.py` would be imported in place of the package that has its new name."] == [
        "app/a.py:1"
    ]


def test_a_php_class_needs_a_use_only_for_the_neighbours_that_it_leaves():
    files = {
        "composer.json": '{"autoload": {"psr-4": {"App\\\\": "src/"}}}',
        "src/X/A.php": "<?php\nnamespace App\\X;\nclass A extends B {}\n",
        "src/X/B.php": "<?php\nnamespace App\\X;\nclass B {}\n",
    }
    assert edits(plan(files, Move("src/X/A.php", "src/Y/"))) == [("src/X/A.php:3", "rewrite", "src/X/B.php")]
    assert edits(plan(files, Move("src/X", "src/Y"))) == []


CRATE = {
    "Cargo.toml": '[package]\nname = "k"\nedition = "2021"\n',
    "src/lib.rs": "mod a;\nmod b;\n",
    "src/a/mod.rs": "pub mod two;\npub mod one;\n",
    "src/a/one.rs": "use crate::a::two::T;\n",
    "src/a/two.rs": "pub struct T;\n",
    "src/b.rs": "",
}


def test_a_rust_module_is_declared_by_its_new_parent_and_so_makes_no_cycle():
    answer = plan(CRATE, Move("src/a/one.rs", "src/b/"))
    done = {path.replace("a/one", "b/one"): text for path, text in CRATE.items()}
    done |= {"src/a/mod.rs": "pub mod two;\n", "src/b.rs": "pub mod one;\n"}
    assert pairs(answer.trial.after) == pairs(snapshot_of(done))
    assert edits(answer) == [("src/a/mod.rs:2", "remove", ""), ("src/b.rs:1", "add", "src/b/one.rs")]
    assert not answer.comparison.cycles
    assert "Declare the module `src/b/one.rs`" in plan_task(answer)
    assert "Drop the declaration of `src/a/one.rs`" in plan_task(answer)


def test_a_rust_files_new_parent_that_uses_it_gets_both_edits():
    answer = plan(CRATE | {"src/b.rs": "use crate::a::one;\n"}, Move("src/a/one.rs", "src/b/"))
    assert [change for place, change, _ in edits(answer) if place == "src/b.rs:1"] == ["add", "rewrite"]


def test_a_rust_module_that_keeps_its_parent_keeps_its_declaration():
    assert edits(plan(CRATE, Move("src/a/one.rs", "src/a/uno.rs"))) == [("src/a/mod.rs:2", "rewrite", "src/a/uno.rs")]
    assert edits(plan(CRATE, Move("src/a/mod.rs", "src/a.rs"))) == []


def test_a_rust_file_in_a_new_folder_loses_only_the_paths_that_start_from_its_old_parent():
    files = CRATE | {"src/a/one.rs": "use crate::a::two::T;\nuse super::two;\n"}
    moved = plan(files, Move("src/a/one.rs", "src/a/deep/"))
    assert [place for place, _, _ in edits(moved)] == ["src/a/mod.rs:2", "src/a/one.rs:2"]
    renamed = plan(files, Move("src/a", "src/c"))
    assert [place for place, _, _ in edits(renamed)] == ["src/a/one.rs:1", "src/lib.rs:1"]


def test_a_c_header_that_leaves_its_folder_must_reach_its_neighbours_anew():
    files = {"inc/k/a.h": '#include "b.h"\n#include <k/c.h>\n', "inc/k/b.h": "", "inc/k/c.h": ""}
    assert edits(plan(files, Move("inc/k/a.h", "inc/k/deep/"))) == [("inc/k/a.h:1", "rewrite", "inc/k/b.h")]
    assert edits(plan(files, Move("inc/k", "inc/m"))) == [("inc/k/a.h:2", "rewrite", "inc/m/c.h")]


def test_a_java_package_that_lies_in_two_modules_is_split_for_both():
    needs = "<dependencies><dependency><groupId>g</groupId><artifactId>util</artifactId></dependency></dependencies>"
    files = {
        "util/pom.xml": "<project><groupId>g</groupId><artifactId>util</artifactId></project>",
        "app/pom.xml": f"<project><groupId>g</groupId><artifactId>app</artifactId>{needs}</project>",
        "util/src/main/java/x/Base.java": "package x;\npublic class Base {}\n",
        "app/src/main/java/x/Main.java": "package x;\nclass Main extends Base {}\n",
    }
    answer = plan(files, Move("util/src/main/java/x/Base.java", "util/src/main/java/x/base/"))
    assert edits(answer) == [("app/src/main/java/x/Main.java:2", "add", "util/src/main/java/x/base/Base.java")]


def test_diff_follows_a_moved_folder_of_imported_files_that_are_no_code(tmp_path):
    files = {"src/page.ts": "import '../static/logo.svg';\n", "static/logo.svg": "<svg/>\n"}
    commit(
        tmp_path, {f"docs/{path}": text for path, text in files.items()} | {"a/a.ts": "import '../b/b';", "b/b.ts": ""}
    )
    git(tmp_path, "mv", "docs", "site")
    result = run(tmp_path, "diff", "HEAD", "--json").result
    assert (result["added_inside"], result["removed_inside"]) == ([], [])


def test_what_is_written_from_a_plans_state_says_so():
    answer = plan(SHOP, Move("shop/db/seed.py", "shop/web"))
    assert "as a plan would leave it" in ask_report(answer.trial.after, ReportRequest(".")).markdown
    assert "as a plan" not in ask_report(answer.trial.today, ReportRequest(".")).markdown


def test_a_contract_with_a_line_to_correct_is_not_also_said_to_need_a_check():
    listed = {"shop/pay/AGENTS.md": "# Pay\n\n## Dependencies\n\n- `shop/db/`\n", "shop/db/AGENTS.md": "# Db\n"}
    answer = plan(SHOP | listed | {"shop/web/AGENTS.md": "# Web\n"}, Move("shop/db/rows.py", "shop/web"))
    said = [edit.said for edit in answer.contract_edits if edit.place.source == "shop/pay/AGENTS.md"]
    assert len(said) == 1
    assert "its dependency list leaves it out" in said[0]


def test_a_cycle_of_boundaries_is_told_from_the_cycle_of_folders_that_holds_it():
    files = {
        "a/AGENTS.md": "# A\n",
        "b/AGENTS.md": "# B\n",
        "a/x.ts": 'import "../b/y";\n',
        "b/y.ts": 'import "../a/x";\nimport "../c/z";\n',
        "c/z.ts": 'import "../d/w";\n',
        "d/w.ts": 'import "../b/y";\n',
    }
    cycles = plan(files, Cut("a", "b")).comparison.cycles
    assert [(one.change, describe_cycle(one)) for one in cycles] == [
        ("shrank", "from 4 to 3 members; a left"),
        ("gone", "among boundaries alone"),
    ]
