"""Which definitions a change touched, and which of their callers it left."""

import pytest

from driftmap.core.code.uses.callers import callers_not_updated
from driftmap.core.code.uses.changes import code_change
from driftmap.core.repository.memory import MemorySource
from support import snapshot_of

ONLY_LAYOUT = [
    ("a.py", "def f(a,b):\n  return a+b\n", "def f(\n    a,  # first\n    b,\n):\n\n    return a + \\\n        b\n"),
    ("a.py", 'class A:\n    """Old."""\n    def f(self): pass\n', 'class A:\n\tdef f(self):\n\t\t"New."\n\t\tpass\n'),
    ("a.py", 'def f():\n    g("a" "b")\n', 'def f():\r\n    g("a"\r\n      "b")\r\n'),
    (
        "a.ts",
        "class A { f() { return 1 } g() {} }\n",
        "class A {\n  /** F. */\n  f() {\n    return 1\n  }\n  g() {}\n}\n",
    ),
    ("a.ts", "function f(a: A) {}; function g() {}\n", "function f(/* one */ a : A) {};\nfunction g() {\n}\n"),
    ("a.tsx", "const F = () => <p>one two</p>\n", "const F = () =>\n  <p>\n    one\n    two\n  </p>\n"),
    ("a.vue", "<script>\nfunction f() { g(1) }\n</script>\n", "<p/>\n<script>\nfunction f() {\n g( 1 ) }\n</script>\n"),
    ("a.go", "package a\ntype T struct {\nA int\n}\n", "package a\n\ntype T struct {\n\t// A.\n\tA   int // one\n}\n"),
    ("a.go", "package a\nfunc f() { g(1, 2) }\n", "package a\nfunc f() {\n\tg(\n\t\t1,\n\t\t2,\n\t)\n}\n"),
    (
        "a.rs",
        "fn f<'a>(a:&'a u8,b:&'a u8){g(a)}\n",
        "/// F.\nfn f<'a>(a: &'a u8, b: &'a u8) {\n  /* /* */ */ g(a)\n}\n",
    ),
    ("a.rs", "enum E { A, B }\n", "enum E {\n    A,\n    /// B.\n    B,\n}\n"),
    ("A.java", "class A {\n int f() { return 1; }\n}\n", "class A\n{\n  int f()\n  {\n    return 1; // One.\n  }\n}\n"),
    ("a.kt", "fun f(a:Int):Int {\n return a\n}\n", "fun f(a: Int): Int {\n    // A.\n    return a\n\n}\n"),
    ("a.cs", "class A {\n int F() { return 1; }\n}\n", "class A\n{\n  /// F.\n  int F()\n  {\n    return 1;\n  }\n}\n"),
    ("a.c", "int f(int*a){return *a;}\n", "int f(int *a)\n{\n  return *a; /* A. */\n}\n"),
    ("a.rb", "def f(a)\n  a+1\nend\n", "def f( a )\n=begin\nF.\n=end\n    a + 1 # One.\nend\n"),
    ("a.php", "<?php\nfunction f($a){return $a;}\n", "<?php\nfunction f($a)\n{\n  # A.\n  return $a;\n}\n"),
]
SPACES_THAT_MATTER = [
    ("a.py", "def f():\n    if a:\n        g()\n    h()\n", "def f():\n    if a:\n        g()\n        h()\n"),
    ("a.py", 'def f():\n    return "a b\\n"\n', 'def f():\n    return "a  b\\n"\n'),
    ("a.py", 'def f():\n    return """a\n"""\n', 'def f():\n    return """a \n\n"""\n'),
    ("a.py", 'def f():\n    return "# a"\n', 'def f():\n    return "# b"\n'),
    ("a.py", "def f():\n    return (\n        a\n    )\n", "def f():\n    return (\n        a,\n    )\n"),
    ("a.py", "f = 1\n", "f = 1,\n"),
    ("a.ts", "function f() {\n  return a\n}\n", "function f() {\n  return\n  a\n}\n"),
    ("a.ts", "function f() {\n  g(/a b/)\n}\n", "function f() {\n  g(/a  b/)\n}\n"),
    ("a.ts", "function f() {\n  g(`${a} ${b}`)\n}\n", "function f() {\n  g(`${a}${b}`)\n}\n"),
    ("a.tsx", "const f = () => <p>a <b/></p>\n", "const f = () => <p>a<b/></p>\n"),
    ("a.tsx", "const f = () => <p>{a} {b}</p>\n", "const f = () => <p>{a}{b}</p>\n"),
    ("a.go", "package a\nfunc f() { g(`\n// a\n`) }\n", "package a\nfunc f() { g(`\n// b\n`) }\n"),
    ("a.go", "package a\nfunc f() { g(' ') }\n", "package a\nfunc f() { g('\t') }\n"),
    ("a.rs", 'fn f() {\n g!("a\n b");\n}\n', 'fn f() {\n g!("a\n  b");\n}\n'),
    ("a.kt", 'fun f() {\n g("$a $b")\n}\n', 'fun f() {\n g("$a  $b")\n}\n'),
    ("a.rb", "def f\n  <<-A\n  a\n  A\nend\n", "def f\n  <<-A\n    a\n  A\nend\n"),
    ("a.php", "<?php\nfunction f() { return '$a $b'; }\n", "<?php\nfunction f() { return '$a  $b'; }\n"),
]


def change(before, after):
    snapshot = snapshot_of(before | after)
    return snapshot, code_change(snapshot.uses, MemorySource(before), snapshot.source, list(after))


@pytest.mark.parametrize(("path", "before", "after"), ONLY_LAYOUT)
def test_layout_and_comments_change_no_definition(path, before, after):
    for old, new in ((before, after), (after, before)):
        snapshot, found = change({path: old}, {path: new})
        assert snapshot.uses.definitions(path) and not found.definitions


@pytest.mark.parametrize(("path", "before", "after"), SPACES_THAT_MATTER)
def test_spaces_that_mean_something_change_the_definition(path, before, after):
    _, found = change({path: before}, {path: after})
    assert [(one.defined.name, one.change, one.has_new_signature) for one in found.definitions] == [
        ("f", "changed", False)
    ]


@pytest.mark.parametrize(
    ("path", "before", "after", "is_new"),
    [
        ("a.py", "def f(a, b):\n    one\n", "def f(\n    a,  # it's A\n    b,\n):\n    two\n", False),
        ("a.py", "def f(\n    a,  # A\n    b,\n):\n    one\n", "def f(\n    a,  # A\n    c,\n):\n    one\n", True),
        ("a.py", 'def f(a=" "):\n    one\n', 'def f(a=""):\n    one\n', True),
        ("a.ts", "function f(a) {\n one\n}\n", "function f(/* A */ a) {\n two\n}\n", False),
        ("a.ts", "const f = (a) => one\n", "const f = (a) => two\n", False),
        ("a.ts", "const f = (a) => one\n", "const f = (a, b) => one\n", True),
        ("a.kt", "fun f(a: A) = one\n", "fun f(a: A) = two\n", False),
        ("A.java", "class A {\n void f() {}\n}\n", "class A {\n void f() {}\n void f(int a) {}\n}\n", False),
    ],
)
def test_a_signature_is_new_only_if_its_code_is(path, before, after, is_new):
    assert [one.has_new_signature for one in change({path: before}, {path: after})[1].definitions] == [is_new]


CART = "import os\nfrom a import b\nclass Cart:\n    def total(self):\n        return 1\nsetup()\n"


@pytest.mark.parametrize(
    ("old", "new", "members"),
    [
        ("import os", "import os  # OS.", ["Cart.total"]),
        ("import os", "import os\nimport sys", ["Cart.total"]),
        ("import b", "import (\n    b,\n    c,\n)", ["Cart.total"]),
        ("setup()", "setup()\ndef helper(): ...", ["Cart.total"]),
        ("from a", "from other", []),
        ("setup()", "setup(1)", []),
        ("setup()", "setup()\nmore()", []),
        ("Cart:", "Cart(Base):", []),
    ],
)
def test_a_change_is_of_members_alone_if_the_rest_of_the_file_only_gained_imports_and_definitions(old, new, members):
    _, found = change({"cart.py": CART}, {"cart.py": CART.replace("1", "2").replace(old, new)})
    assert [member.name for member in found.members] == members


def left(before, after):
    snapshot = snapshot_of({path: text for path, text in (before | after).items() if text})
    old, paths = MemorySource(before), list(after)
    signatures = code_change(snapshot.uses, old, snapshot.source, paths).signatures
    return [(use.path, use.line) for use in callers_not_updated(snapshot.uses, old, snapshot.source, paths, signatures)]


def test_a_new_body_leaves_no_caller_to_update():
    assert not left({"a.py": "def f(): one\nf()\n"}, {"a.py": "def f(): two\nf()\n"})


def test_a_variable_with_the_functions_name_does_not_make_its_call_seem_as_it_was():
    text = "package a\nfunc cmd(%s) (int, error) {}\nfunc f() {\n\tcmd, err := cmd(%s)\n}\nfunc g() {\n\tcmd()\n}\n"
    assert left({"a.go": text % ("", "")}, {"a.go": text % ("n int", "1")}) == [("a.go", 7)]


GO = "package a\nfunc f(%s) int { return 1 }\nfunc g() { f(1, 2) }\n"
LONG = ", ".join(f"parameter{number} int" for number in range(20))


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "is_left"),
    [
        ("a.go", GO, "a, b int", "a, total int", False),
        ("a.go", GO, f"{LONG}, a int", f"{LONG}, b int", False),
        ("a.go", GO, "a, b int", "b, a int", True),
        ("a.go", GO, "a, b int", "a, c int64", True),
        ("a.go", GO, "int, Old", "int, New", True),
        ("a.rs", "fn f(%s) {}\nfn g() { f(1) }\n", "a: u8", "_a: u8", False),
        ("A.java", "class A {\n  void f(%s) {}\n  void g() { f(1); }\n}\n", "int a", "int b", False),
        ("a.ts", "function f(%s) {}\nf(1);\n", "a: number", "b: number", False),
        ("a.ts", "function f(%s) {}\nf(x);\n", "{ k, a }", "{ k, b }", True),
        ("a.kt", "fun f(%s) {}\nfun g() { f(a = 1) }\n", "a: Int", "b: Int", True),
        ("a.py", "def f(%s): ...\nf(a=1)\n", "a", "b", True),
    ],
)
def test_a_renamed_parameter_leaves_callers_only_where_they_can_name_it(path, text, old, new, is_left):
    assert bool(left({path: text % old}, {path: text % new})) == is_left


def test_a_caller_that_takes_a_new_result_is_updated():
    text = "package a\nfunc has(n int) %s {}\nfunc f() {\n\t%s := has(1)\n}\nfunc g() {\n\tok := has(1)\n}\n"
    assert left({"a.go": text % ("bool", "ok")}, {"a.go": text % ("(bool, error)", "ok, err")}) == [("a.go", 7)]


def test_a_language_with_no_resolver_has_its_callers_by_name():
    before = {"a.rb": "def grow(a)\nend\n", "b.rb": "require_relative 'a'\ngrow 1\ngrow 2\n"}
    after = {"a.rb": "def grow(a, b)\nend\n", "b.rb": "require_relative 'a'\ngrow 1, 0\ngrow 2\n"}
    assert left(before, after) == [("b.rb", 3)]


def test_a_caller_is_updated_only_if_its_own_call_is():
    before = {
        "reed.py": "def grow(a): ...\ndef own():\n    grow(1)\n",
        "same.py": "import reed\nreed.grow(1)\n",
        "edited.py": (
            "from reed import grow\ndef a():\n    x = grow(1)\ndef b():\n    grow(\n        1,\n    )\n"
            "def c():\n    grow(2)\n    grow(3)\n"
        ),
        "alias.py": "from reed import grow as g\ndef a():\n    g(1)\ndef b():\n    g(2)\n",
        "old.py": "import reed\nreed.grow(7)\nreed.grow(8)\n",
    }
    after = {
        "reed.py": "def grow(a, b): ...\ndef own():\n    grow(1)\n",
        "edited.py": (
            "from reed import grow\ndef a():\n    y = grow( 1 )  # LEFT\ndef b():\n    grow(\n        1,\n        2,\n"
            "    )\ndef c():\n    grow(2, 0)\n    grow(3)  # LEFT\ndef d():\n    grow(4, 0)\n"
        ),
        "alias.py": "from reed import grow as g\ndef a():\n    g(1, 0)\ndef b():\n    g(2)\n",
        "old.py": "",
        "moved.py": "import reed\nreed.grow(7, 0)\nreed.grow(8)\n",
    }
    assert left(before, after) == [
        ("alias.py", 5),
        ("edited.py", 3),
        ("edited.py", 11),
        ("moved.py", 3),
        ("reed.py", 3),
        ("same.py", 2),
    ]


@pytest.mark.parametrize(
    ("files", "old", "new", "lines"),
    [
        ({"a.kt": "package p\nclass A(val n: Int)\nval a = A(1)\nvar b: A? = null\n"}, "Int", "Int, m: Int", [3]),
        ({"a.kt": "package p\nclass A(val n: Int) : B(1)\nval a = A(1)\n"}, "B(1)", "B(2), C", []),
        ({"A.java": "package p;\nrecord A(int n) {}\nclass B { A a = new A(1); }\n"}, "int n", "long n", [3]),
        ({"a.py": "class A(B): ...\nA()\n"}, "(B)", "(C)", []),
        ({"a.py": "class A:\n    def __init__(self): ...\nA()\n"}, "self", "self, n", [3]),
        ({"a.tsx": "function C(p: {a: 1}) {}\nconst x = <C a={1} />\n"}, "a: 1", "b: 1", [2]),
        ({"test_a.py": "@fixture\ndef pail(): ...\ndef test_a(pail): ...\n"}, "pail()", "pail(tmp_path)", []),
    ],
)
def test_constructors_and_components_have_callers_and_fixtures_have_none(files, old, new, lines):
    assert [line for _, line in left(files, {path: text.replace(old, new) for path, text in files.items()})] == lines


@pytest.mark.parametrize("new", ["", "void m(int a, int b, int c) {}"])
def test_the_callers_of_an_overload_that_stayed_need_no_update(new):
    old = "void m(int a, int b) {}"
    text = f"package p;\nclass A {{\nvoid m(int a) {{}}\n{old}\n}}\n"
    user = "package p;\nclass B extends A {\nvoid m(int a) {}\nvoid m(int a, int b) {}\n"
    user += "void f(A a) {\na.m(1);\na.m(1, 2);\n}\n}\n"
    assert ("B.java", 7) in (found := left({"A.java": text, "B.java": user}, {"A.java": text.replace(old, new)}))
    assert {line for _, line in found}.isdisjoint({3, 6})


def test_a_call_through_a_base_is_listed_once_when_its_override_changed_too():
    text = "class A:\n    def m(self): ...\nclass B(A):\n    def m(self): ...\ndef f(a: A):\n    a.m()\n"
    assert left({"a.py": text}, {"a.py": text.replace("self", "self, n")}) == [("a.py", 6)]
