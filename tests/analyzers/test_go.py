import pytest
from languages.resolved import outline, resolved

from support import snapshot_of


def go(*imports):
    return "package p\n" + "".join(f'import "{imported}"\n' for imported in imports)


SIBLINGS = {"a/go.mod": "module x.test/a\nrequire x.test/b v1.0.0\n", "a/a.go": go("x.test/b")}
SIBLINGS |= {"b/go.mod": "module x.test/b\n", "b/b.go": go(), "c/go.mod": "module x.test/c\n", "c/c.go": go()}


@pytest.mark.parametrize(
    ("work", "target"),
    [
        ("use (\r\n\t./a\r\n\t./b // both\r\n)\r\n", "b"),
        ("use ./a\nreplace x.test/b => ./c\n", "c"),
        ("use ./a\nreplace x.test/b v2.0.0 => ./c\n", None),
        ("use ./a\nreplace x.test/b => ../outside\n", None),
        ("use ./b\n", None),
    ],
)
def test_a_sibling_module_is_local_only_where_the_build_makes_it_so(work, target):
    found = resolved(SIBLINGS | {"go.work": work})
    assert set(found.edges) == ({f"a/a.go -> {target}"} if target else set())
    assert found.third_party == (set() if target else {"x.test/b"})
    assert ("x.test/b", "b") in found.packages


def test_missing_packages_and_unrequired_modules_are_unknowns_except_in_testdata():
    files = {"go.mod": "module m\n", "a.go": go("m/gone", "m/sub", "fmt", "C"), "testdata/t.go": go("m/gone")}
    found = resolved(files | {"sub/go.mod": "module m/sub\n", "sub/s.go": go()})
    assert (found.edges, found.third_party, found.unknowns) == ({}, set(), {"a.go:2", "a.go:3"})


def test_a_vendored_package_is_a_target_and_third_party():
    found = resolved(
        {"go.mod": "module m\nrequire v.test/l v1\n", "a.go": go("v.test/l/x"), "vendor/v.test/l/x/x.go": go()}
    )
    assert (set(found.edges), found.third_party) == ({"a.go -> vendor/v.test/l/x"}, {"v.test/l"})


def test_gopath_rules_apply_without_a_module():
    found = resolved({"src/a/a.go": go("b", "./c"), "src/b/b.go": go(), "src/a/c/c.go": go()})
    assert set(found.edges) == {"src/a/a.go -> src/b", "src/a/a.go -> src/a/c"}


def test_only_the_files_of_one_package_share_a_scope():
    sources = {"a.go": go(), "b.go": go(), "a_test.go": "package p_test", "gen.go": "//go:build ignore\n\npackage p"}
    files = snapshot_of(sources).code.files
    assert {path for path in files if files[path].scope == files["a.go"].scope} == {"a.go", "b.go"}


def test_outline():
    source = "package a\nconst (\n A = 1\n)\ntype T struct {\n N int\n}\nfunc (t T) F(a int) error { return nil }\n"
    assert outline("a.go", source) == ["const A = 1", "type T struct", "  N int", "func (t T) F(a int) error"]
