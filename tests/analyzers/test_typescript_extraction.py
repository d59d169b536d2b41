"""Finding imports and outlines in TypeScript, JavaScript and components."""

import re
from random import Random

import pytest
from languages.typescript import compare

from driftmap.analyzers.typescript import ANALYZER
from driftmap.core.errors import Unreadable


def imports(code, path="a.ts"):
    return [(reference.spec, reference.kind) for reference in ANALYZER.extract(path, code.encode()).references]


@pytest.mark.parametrize("prefix", ["", "f();\n", "if (a) /x/.test(b);\n"], ids=["header", "lexer", "parser"])
@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ('import a = require("m");', "runtime"),
        ('export import a = require("m");', "runtime"),
        ('import type a = require("m");', "type-only"),
        ('import a from "m" with { type: "json" };', "runtime"),
        ('import defer * as a from "m";', "runtime"),
        ('import{a}from"m"', "runtime"),
        ('import {} from "m"', "runtime"),
        ('import é, { type a } from "m"', "runtime"),
        ('import { type as b } from "m"', "runtime"),
        ('import { type a as b, /* } */ type c, } from "m"', "type-only"),
        ('export { "a-b" as c } from "m"', "runtime"),
        ('export type * as a from "m"', "type-only"),
        ('const a = [...require("m")];', "runtime"),
        ('class A { f() { require("m"); } }', "deferred"),
        ('let a: Promise<import("m")>;', "type-only"),
        ('const a = f<typeof import("m")>();', "type-only"),
        ('const a = import("m") as Promise<A>;', "dynamic"),
        ('const a = import("m", { with: { type: "json" } });', "dynamic"),
        ('declare module "./m" { interface A {} }', "type-only"),
    ],
)
def test_forms(prefix, code, kind):
    assert imports(prefix + code) == [("./m" if "declare" in code else "m", kind)]


def test_a_declaration_file_never_runs():
    assert imports('import { A } from "m";', "a.d.ts") == [("m", "type-only")]


def test_imports_survive_syntax_errors():
    code = 'const = <<< ;\nimport a from "a";\nfunction ( {\nconst b = await import("b");\n'
    assert imports(code, "a.tsx") == [("a", "runtime"), ("b", "dynamic")]


def test_jsdoc_counts_only_in_the_tags_of_javascript():
    code = '/** See import("prose").\n * @example await import("example")\n * @type {{a: import("m").A}} */\nlet a;'
    assert imports(code, "a.js") == imports("f();\n" + code, "a.js") == [("m", "type-only")]
    assert imports(code, "a.ts") == []


def test_a_triple_slash_reference_counts_only_at_the_top():
    assert imports('/// <reference path="a.ts" />\nf();\n/// <reference path="b.ts" />') == [("a.ts", "type-only")]


def test_component_blocks_keep_their_lines():
    code = (
        '<template>\n<template v-if="a > b"></template>\n<script>import "nested"</script>\n</template>\n'
        '<script src="./logic.ts" />\n<script setup>\n\nimport "m"\n</script>\n<style>@import "css";</style>'
    )
    found = ANALYZER.extract("a.vue", code.encode()).references
    assert [(written.spec, written.line) for written in found] == [("./logic.ts", 5), ("m", 8)]
    assert imports('<svelte:head><script src="/x.js"></script></svelte:head>{`<script>import "s"`}', "a.svelte") == []


TEXTS = ["import a from 'no'", "require('no')", "import('no')", "export * from 'no'", "'", "/*", "//", " ", "é", "$ "]
ATOMS = [
    *(
        "a",
        "1",
        "a[0]",
        "f()",
        'require("./r")',
        'import("./d")',
        "import(`./t`)",
        'a.require("no")',
        "import.meta.url",
    ),
    *("/[/'`]/", '/"/g', "/\\/*/", "/import('no')/", "a++", "a.in"),
    *('"…"', '"\\"…"', "`…`", "`\n…\n`", "`\\`…`", "/* … */ a", "(a // …\n)"),
]
COMPOUNDS = ["`${§}`", "`'${{ a: § }}import('no')`", "(§) / 2", "a / (§) / b", "f(§, §)", "(() => (§))", "[§]", "!(§)"]
JSX = ["(<p>…</p>)", "(<>\n…`\n</>)", '(<a b="…" />)', "(<p>'{§}'</p>)"]
STATEMENTS = [
    *("const x = §;", "x = § / 2;", "if (a) §;", "function f() { return §; }", "if (a < b) {}\n§;", "// …", "/* …\n*/"),
    *('import /* … */ a from "c";', 'import {\n a, // …\n} from "c";', 'import "s";', "import a, * as b from 'n';"),
    *('import type { A } from "t";', 'export { type A, b } from "e";', 'export * as a from "e";', "export { a };"),
    *('"use strict";', 'const { a } = require("h");', 'type T = import("../y").A;', 'let t: Map<string, import("y")>;'),
]


def program(random, expressions):
    """In the pieces above, § is any expression, and … is text that looks like code."""
    code = "\n".join(random.choices(STATEMENTS, k=random.randint(1, 7)))
    for choices in (expressions, expressions, ATOMS):
        code = re.sub("§", lambda _, choices=choices: random.choice(choices), code)
    return re.sub("…", lambda _: "".join(random.choices(TEXTS, k=random.randint(0, 3))), code)


@pytest.mark.parametrize("path", ["a.ts", "a.tsx"])
def test_the_fast_path_equals_the_full_parse(path):
    random = Random(path)
    expressions = ATOMS + COMPOUNDS * 3 + JSX * 3 * path.endswith("x")
    compared = 0
    for code in (program(random, expressions) for _ in range(1000)):
        if sides := compare(path, code.encode()):
            assert sides[0] == sides[1], code
            compared += 1
    assert compared > 800


FRAGMENTS = ["import", "export", "require(", "from", "type", "declare module", "<script>", "</script>", "/**", "${"]


@pytest.mark.parametrize("path", ["a.ts", "a.js", "a.vue"])
def test_any_bytes_give_an_answer(path):
    random = Random(path)
    pieces = [b"\xff", *(fragment.encode() for fragment in (*FRAGMENTS, *TEXTS, *ATOMS, *"\"'`/*{}()<>\\\n .@"))]
    for data in (b"".join(random.choices(pieces, k=random.randint(0, 30))) for _ in range(300)):
        found = [*ANALYZER.extract(path, data).references, *ANALYZER.outline(path, data)]
        assert all(1 <= written.line <= data.count(b"\n") + 1 for written in found)


@pytest.mark.parametrize("path", ["a.js", "a.vue"])
@pytest.mark.parametrize(
    "unit",
    [
        "import /* ",
        "import // ",
        "import {",
        "export{/",
        "import a,",
        "`${",
        "\\",
        " ",
        "/[",
        "<script ",
        "<!--",
        "/** @import a",
    ],
)
def test_long_repeats_do_not_backtrack(path, unit):
    """A pattern that went back over these would run for minutes."""
    assert imports(unit * (300_000 // len(unit)), path) == []


def test_endless_nesting_is_refused():
    with pytest.raises(Unreadable, match="nested too deeply"):
        imports('require("a") + ' * 2000 + "1", "a.js")


def outline(code, path="a.ts"):
    return ["  " * entry.depth + entry.signature for entry in ANALYZER.outline(path, code.encode())]


def test_outline():
    code = """
import a from "a";
const local = 1;
export const LIMIT = 10;
export const add = async (
  a: number, // the first
  b: number,
): Promise<number> => { const inner = () => 1; };
function helper<T>(x: T) { return x; }
@Component({ a: 1 })
export default class Shop extends Base {
  private size = 0;
  onClick = (e: Event) => { go(); };
  @Input() get name(): string { return ""; }
}
export interface Cart { id: string; total(): number }
export type Options = { deep?: boolean };
type Id = string | number;
export enum Colour { Red, Green }
export namespace Tax { export function rate(): number { return 1; } }
export const Button = memo((props: Props) => { return 1; });
export const api = { get(id: Id) { return id; }, put: (id: Id) => { go(); }, size: 1 };
export { a as b } from "a";
"""
    assert outline(code) == [
        "export const LIMIT = 10",
        "export const add = async (a: number, b: number): Promise<number> =>",
        "function helper<T>(x: T)",
        "export default class Shop extends Base",
        "  private size = 0",
        "  onClick = (e: Event) =>",
        "  get name(): string",
        "export interface Cart",
        "  id: string",
        "  total(): number",
        "export type Options",
        "  deep?: boolean",
        "type Id = string | number",
        "export enum Colour { Red, Green }",
        "export namespace Tax",
        "  export function rate(): number",
        "export const Button = memo((props: Props) =>",
        "export const api",
        "  get(id: Id)",
        "  put: (id: Id) =>",
        'export { a as b } from "a"',
    ]


def test_outline_of_commonjs_tests_and_components():
    assert outline("exports.run = function (a) { go(); };\ngo();", "a.js") == ["exports.run = function (a)"]
    suite = 'describe("cart", () => { const a = () => 1; it("adds", () => { go(); }); });'
    assert outline(suite) == ['describe("cart", () =>', '  it("adds", () =>']
    component = b'<template/>\n<script setup lang="ts">\nconst p = defineProps<{ a: 1 }>();\n</script>'
    assert [found[:6] for found in ANALYZER.outline("a.vue", component)] == [
        ("p", "variable", 3, 3, 0, "const p = defineProps<{ a: 1 }>()")
    ]


def test_recognising_tests():
    tests = [
        "a.test.ts",
        "src/a.spec.tsx",
        "src/__tests__/a.js",
        "test/a.js",
        "test.js",
        "a.e2e-spec.ts",
        "a_test.ts",
        "a.stories.tsx",
    ]
    others = ["src/latest.ts", "src/spec.ts", "contest/a.ts", "src/testing.ts", "vitest.config.ts"]
    assert [path for path in tests + others if ANALYZER.is_test(path)] == tests
