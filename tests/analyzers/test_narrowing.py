"""The Go, Rust, Ruby and PHP fast paths equal a full parse, and survive any bytes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from languages import go, php, ruby, rust

from driftmap.analyzers.registry import analyzer
from driftmap.analyzers.rust.masking import mask
from support import snapshot_of

GO_GAPS = ['// import "no"', '/* ) "\nimport "no" */', ""]
GO_IMPORTS = ['import "a"', "import é `b`", 'import (\n. "c" // )\n_ "d"; "e"\n)', "import ()", 'import /* x */ "f"']
GO_REST = ['var s = `\nimport "no"`', "func imports() {}"]
RUST = [
    "use a::{self, b::{c as d, *}, /* e, */ r#f};",
    "pub(crate) mod m;",
    "extern crate k as l;",
    "/* /* use no::a; */ } */ // use no::b; {",
    'const S: &str = r##"use no::c; "# }"##;',
    r"""const C: (char, char, &str) = ('"', '{', "\" use no::d; \\");""",
    "fn f<'a>(x: &'a p::Q, y: [u8; 2]) -> ::r::S { use t::u; v::w::<X>(Y::z()) }",
    "struct T { #[cfg(test)] a: g::H, b: i::J }",
    "fn h(P { x, .. }: P) { use k::l; } struct U(pub (crate::V));",
    "#[derive(serde::Serialize)] enum E {}",
]
RUST_WRAPPERS = [
    "mod w { %s\n}",
    "#[cfg(test)] mod t { %s\n}",
    "#[test] fn t() { %s\n}",
    "fn g() { { %s\n} }",
    "impl I { fn m() { %s\n} }",
]
RUBY = [
    'require "a"',
    "require_relative 'b' # c",
    '# require "no"',
    '=begin\nrequire "no"\n=end',
    'x = <<~T\nrequire "no"\n# #{require "d"}\nT',
    'def f\n  Kernel.require("e")\nend',
    'autoload :F, "f"',
    'YAML.load "no.rb"',
    "$: << __dir__",
    "y = %q(\nrequire 'no'\n)",
    "",
]
PHP = [
    "use A\\{B, C\\D as E};",
    "use function F\\g, F\\h;",
    "namespace N;",
    "class K extends L { use M; const L = 1; function f(E\\O $o): \\P { require 'in.php'; } }",
    "$a = new class { use M; function m() {} };",
    "$f = function () use ($a) { include __DIR__ . '/x.php'; };",
    "// use No\\A; ?> use No\\B; <?php",
    "$s = <<<T\n use No\\C; '\n T;",
    """$t = "{$a["k"]} new L" . '\\' L'; # L""",
    "#[L] function g() { $a->M; K::M; }",
]


def lines(pieces):
    return st.lists(pieces, max_size=7).map(lambda chosen: "".join(f"{line}\n" for line in chosen))


def sampled(pieces):
    return lines(st.sampled_from(pieces))


def extract(language, data):
    return analyzer(language).extract("file", data)


@given(sampled(GO_GAPS), sampled(GO_GAPS + GO_IMPORTS), sampled(GO_GAPS + GO_REST))
def test_go(before, imports, rest):
    data = f"{before}package p\n{imports}{rest}".encode()
    assert go.fast_path(extract("go", data)) == go.full_parse(data)


@given(
    st.recursive(
        sampled(RUST),
        lambda inner: lines(inner | st.builds(str.__mod__, st.sampled_from(RUST_WRAPPERS), inner)),
        max_leaves=5,
    )
)
def test_rust(source):
    data = source.encode()
    assert b"".join(mask(data).split()) == rust.code_bytes(data)
    assert rust.fast_path(extract("rust", data)) == rust.full_parse(data)


@given(sampled(RUBY))
def test_ruby(source):
    assert ruby.fast_path(extract("ruby", source.encode())) == ruby.full_parse(source.encode())


@given(sampled(PHP))
def test_php(source):
    data, classes = f"use No; <?php\n{source}".encode(), {space + name for space in ("", "N\\") for name in "KLM"}
    assert php.fast_path(extract("php", data), classes) == php.full_parse(data, classes)


SAMPLES = {"go": ["package p", *GO_IMPORTS, *GO_GAPS], "rs": RUST + RUST_WRAPPERS, "rb": RUBY, "php": PHP}


@pytest.mark.parametrize("extension", SAMPLES)
@given(st.data())
def test_scrambled_code_is_still_read(extension, data):
    whole = "\n".join(SAMPLES[extension]).encode()
    cuts = data.draw(st.lists(st.tuples(st.integers(0, len(whole)), st.integers(1, 30)), max_size=12))
    scrambled = b"<?php " * (extension == "php") + b"".join(whole[start : start + size] for start, size in cuts)
    unknowns = snapshot_of({f"lib.{extension}": scrambled}).code.unknowns
    assert [unknown for unknown in unknowns if unknown.kind != "unresolved-import" or "failed" in unknown.detail] == []


@pytest.mark.parametrize(
    ("language", "units"),
    [
        ("go", ["/* ", "import /*", "// x\n"]),
        (
            "rust",
            [
                "/*",
                'r#"',
                "use a ",
                "#[cfg(test)] (",
                "mod a {",
                "a::",
                "; ",
                "pub(",
                "quote!(",
                "{",
                "/* /*",
                "mod a { fn b() {",
            ],
        ),
        ("ruby", ["# load 'a' ", " ", "load "]),
        ("php", ["/*", '"{$', "<<<A\n", "class A {", "function ", "?><"]),
    ],
)
def test_long_repetition_does_not_backtrack(language, units):
    """A pattern that went back over its input would take minutes here."""
    for unit in units:
        data = ("<?php " * (language == "php") + unit * 30_000).encode()
        assert len(extract(language, data).references) <= 1
