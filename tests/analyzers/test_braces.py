"""The narrowed reading of Java, Kotlin, C# and C++ equals a full parse, and no input breaks it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from languages.braces import full, narrowed
from languages.resolved import problems

from driftmap.analyzers.registry import analyzer, language_of

# Each language's file is some pieces of each list, in order. NAME becomes a different name each time.
COMMENTS = ["// import a.NAME; class NAME { \" '", '/* " \nimport a.NAME;\nusing NAME;\n#include "NAME.h"\n { **/', ""]
PIECES = {
    "A.java": (
        ["import a.NAME;", "import static a.b.NAME.*;", "import a\n . /* ; */ NAME ;import é.$b.*;", *COMMENTS],
        [
            "@Mark(of = {A.class}) public final class NAME<T> { class Inner {} char c = '{', q = '\"', e = '\\''; }",
            'interface NAME { String s = "} class No { \\" // "; }',
            'enum NAME { A { }; String t = """\n " } \\""" \nimport a.No;\n"""; }',
            "record NAME(int record) {}",
            "@interface NAME {}",
            *COMMENTS,
        ],
    ),
    "A.kt": (
        ["import a.NAME", "import a.`in`.NAME as B", "import a.object_.*", "/* /* import a.No */ { */", *COMMENTS],
        [
            "data class NAME(val no: Int, var never: () -> Unit) {\n fun member() {}\n}",
            "fun <T : List<T>> Map<T, Int>.NAME(): Char { return '}' }",
            'val NAME = "a ${ listOf("}", "\\"").map { "$it" } } fun no() {"',
            'val NAME = """\nimport a.No ${ "x" } " \\ """',
            "private const val NAME = 1",
            "private suspend fun NAME() {}",
            "fun `NAME isn't {`() {}",
            "val NAME = A::class",
            "val NAME = object : A() {\n val no = 1\n}",
            "val String.NAME: Int get() = 1",
            "fun interface NAME {\n fun no()\n}",
            "typealias NAME = (Int) -> Unit",
            "object NAME",
            *COMMENTS,
        ],
    ),
    "A.cs": (
        [
            "using A.NAME;",
            "global using static global::A\n.@NAME;",
            "using X = A.NAME<int, B.C>;",
            "#region isn't using No;\n#endregion",
            *COMMENTS,
        ],
        [
            "namespace NAME.B { using C.NAME; namespace D { struct NAME {} } enum NAME : byte { A } }",
            "class NAME<T, U> where T : class where U : struct { class No {} void F() { using var x = G(this); } }",
            'class NAME { string a = @"\\"" }", b = $"{{ {(x ? "}" : "")} \\"", c = $@"{x}\\"; char d = \'}\'; }',
            'class NAME { string a = """\n "" } using No;\n """; }',
            "static class NAME { static T NAME<T>(this T t) => t; }",
            "public delegate List<int> NAME<T>(T t);",
            "record NAME(int A);",
            "record struct NAME(int A);",
            *COMMENTS,
        ],
    ),
    "a.cpp": (
        [
            '#include "NAME.h"',
            "  #  include <a/NAME.h> // it's",
            '#ifdef A\n#include"NAME.h"\n#endif',
            '#if 0\n#if B\n#include "no.h"\n#endif\n#else\n#include "NAME.h"\n#endif',
            'auto NAME = R"x(\n#include "no.h"\n)" )x";',
            'auto NAME = "/* \\" #include <no.h>";',
            "char NAME = '\"'; int NAME = 1'000;",
            '// continued \\\n#include "no.h"',
            "#define NAME(include) #include",
            *COMMENTS,
        ],
    ),
}


@pytest.mark.parametrize("path", PIECES)
@given(data=st.data())
def test_the_narrowed_reading_equals_a_full_parse(path, data):
    pieces = [piece for choices in PIECES[path] for piece in data.draw(st.lists(st.sampled_from(choices), max_size=6))]
    header = "package p.q;\n" if language_of(path) == "jvm" else ""
    first, *rest = (header + "\n".join(pieces) + "\n").split("NAME")
    code = (first + "".join(f"N{number}{part}" for number, part in enumerate(rest))).encode()
    assert narrowed(path, code) == full(path, code)


TOKENS = [
    *'{ } ( ) < > [ ] ; . , = * # $ @ ` \' " \\ ? : :: """ ${ $" @" R"( /* */ // é a A'.split(),  # noqa: SIM905
    *(f"{word} " for word in "import package using static namespace class delegate fun val this private".split()),  # noqa: SIM905
    *("\n", " ", "#include ", "#if 0\n", "@file:", "fun <", "using a<", "using a=", "namespace a{", "a.", "(this a"),
]


@pytest.mark.parametrize("path", PIECES)
@given(tokens=st.lists(st.sampled_from(TOKENS), max_size=40), noise=st.binary(max_size=4))
def test_any_input_gives_references_on_its_own_lines(path, tokens, noise):
    code = "".join(tokens).encode() + noise
    tools = analyzer(language_of(path))
    found = (*tools.extract(path, code).references, *tools.outline(path, code))
    assert all(1 <= written.line <= code.count(b"\n") + 1 for written in found)


@pytest.mark.parametrize(
    ("path", "statement"),
    [("A.java", "import a.B;"), ("A.kt", "import a.B"), ("A.cs", "using a.B;"), ("a.c", "#include <a>")],
)
def test_a_long_run_of_any_token_loses_no_import_before_it(path, statement):
    """At this length a pattern that backtracks would take minutes."""
    for token in TOKENS:
        code = f"{statement}\n;\n{token * 10_000} static include".encode()
        assert analyzer(language_of(path)).extract(path, code).references[0].line == 1


BUILD_TOKENS = [
    *("set(", "list(APPEND ", "file(GLOB ", "add_library(", "target_link_libraries(", "include(", "project(", "if("),
    *("${", "}", "$(", "(", ")", '"', "'", " ", "\n", "a", "..", "/", "*", ":", "ALIAS ", "-I", "=", "[[", "include "),
]


@settings(max_examples=50)
@given(tokens=st.lists(st.sampled_from(BUILD_TOKENS), max_size=30))
def test_no_build_script_stops_imports_from_resolving(tokens):
    files = dict.fromkeys(("CMakeLists.txt", "Makefile", "settings.gradle", "build.gradle"), "".join(tokens))
    assert not problems(files | {"a.c": "#include <a.h>", "A.java": "import org.b.B;"})
