import pytest
from languages.resolved import outline, resolved


def cargo(name, rest=""):
    return f'[package]\nname = "{name}"\nedition = "2021"\n{rest}'


CRATE = {
    "Cargo.toml": cargo("app", '[dependencies]\nkit = { path = "kit" }\nlog = "1"\nmd-5 = "1"\n'),
    "src/lib.rs": "mod a; mod user; extern crate kit as tools;",
    "src/a.rs": "pub mod b;",
    "src/a/b.rs": "",
    "kit/Cargo.toml": cargo("kit"),
    "kit/src/lib.rs": "pub mod part; mod log; pub use part as again;",
    "kit/src/part.rs": "",
    "kit/src/log.rs": "",
}
A, B, KIT, PART = "src/a.rs", "src/a/b.rs", "kit/src/lib.rs", "kit/src/part.rs"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("fn f(_: [u8; 2]) { use crate::a::X; }", {A: "deferred"}),
        ("use crate::a as z; fn f() { z::b::g(); }", {A: "runtime", B: "runtime"}),
        ("fn f() { use crate::a; } fn g() { a::b::h(); }", {A: "deferred"}),
        ("#[cfg(test)] mod t { use super::super::a::X; } use kit::Y;", {A: "test", KIT: "runtime"}),
        ("#[cfg(all(test, unix))] use kit::X; #[cfg(any(test, unix))] use crate::a;", {KIT: "test", A: "runtime"}),
        ('#[cfg(not(test))] use kit::X; #[cfg(feature = "test")] use crate::a;', {KIT: "runtime", A: "runtime"}),
        ("struct S { #[cfg(test)] x: kit::X, y: crate::a::Y }", {KIT: "test", A: "runtime"}),
        ("#[tokio::test] async fn t<P, Q>() { kit::f() }", {KIT: "test"}),
        ("use kit::*; fn f() { part::f(); log::info!(); }", {KIT: "runtime", PART: "runtime"}),
        ("use kit::again::X;", {KIT: "runtime"}),
        ("use tools::part::X;", {PART: "runtime"}),
        ("use kit::kit; use kit::part::X;", {KIT: "runtime", PART: "runtime"}),
        ("macro_rules! m { ($kit:ident) => { $crate::a::f(); $kit::f() } }", {A: "runtime"}),
        ("fn f() { quote! { use crate::a::X; }; quote::quote!(kit::f()); } pub(in crate::a) struct S;", {}),
        ('include!("a/b.rs");', {B: "runtime"}),
    ],
)
def test_paths(code, expected):
    found = resolved(CRATE | {"src/user.rs": code})
    assert {
        edge.split(" -> ")[1]: kind for edge, kind in found.edges.items() if edge.startswith("src/user")
    } == expected
    assert not found.unknowns


def test_the_file_of_a_test_only_module_is_test_code():
    found = resolved(CRATE | {"src/lib.rs": "#[cfg(test)] mod a;", B: "use kit::X;"})
    assert found.edges[f"{B} -> {KIT}"] == "test"


def test_third_parties_and_unknowns():
    found = resolved(
        CRATE | {"src/user.rs": "use md5::X;\nuse std::fmt;\nuse crate::gone::X;\nmod lost;\nuse nope::X;"}
    )
    assert (found.third_party, found.unknowns) == ({"md-5"}, {"src/user.rs:3", "src/user.rs:4", "src/user.rs:5"})


def test_inline_modules_and_conditional_paths_find_their_files():
    root = 'mod x { mod y; #[path = "q.rs"] mod z; } cfg_if! { if #[cfg(a)] { #[cfg_attr(b, path = "u.rs")] mod os; } }'
    files = ["src/x/y.rs", "src/x/q.rs", "src/u.rs", "src/os.rs"]
    found = resolved({"Cargo.toml": cargo("a"), "src/lib.rs": root} | dict.fromkeys([*files, "src/y.rs"], ""))
    assert set(found.edges) == {f"src/lib.rs -> {file}" for file in files}


def test_a_workspace_gives_its_edition_and_patches():
    found = resolved(
        {
            "Cargo.toml": '[workspace.package]\nedition = "2021"\n[patch.crates-io]\nmy-b = { path = "b" }',
            "a/Cargo.toml": '[package]\nname = "a"\nedition.workspace = true\n[[bin]]\npath = "run.rs"\n'
            '[target.x.dependencies]\nmy-b = "1"',
            "a/run.rs": "mod m { mod n; use n::X; use my_b::Y; }",
            "a/m/n.rs": "",
            "b/Cargo.toml": cargo("my-b"),
            "b/src/lib.rs": "",
        }
    )
    assert (set(found.edges), found.unknowns) == ({"a/run.rs -> a/m/n.rs", "a/run.rs -> b/src/lib.rs"}, set())
    assert found.packages == {("a", "a"), ("my-b", "b"), ("my_b", "b")}


def test_a_manifest_of_the_wrong_shape_loses_no_module():
    manifest = 'bin = 3\ndependencies = [1]\ntarget = "x"\n[package]\nname = "a"\nedition = 1\n[[lib]]'
    assert set(resolved({"Cargo.toml": manifest, "src/lib.rs": "mod a;", A: ""}).edges) == {f"src/lib.rs -> {A}"}


def test_outline():
    source = "pub struct A { x: u8 }\nimpl T for A { fn f(&self) -> u8 { 1 } }"
    assert outline("a.rs", source) == ["pub struct A", "  x: u8", "impl T for A", "  fn f(&self) -> u8"]


def test_a_manifest_may_spread_an_inline_table_over_lines_as_toml_1_1_allows():
    manifest = cargo("app", '[dependencies]\nkit = {\n  path = "kit",\n}\n')
    found = resolved(CRATE | {"Cargo.toml": manifest, "src/user.rs": "use kit::part::X;"})
    assert found == resolved(CRATE | {"src/user.rs": "use kit::part::X;"})
