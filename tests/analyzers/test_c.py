import json

import pytest
from languages.resolved import edges, names, outline, problems, third_party

from driftmap.analyzers.c import ANALYZER

TWINS = {"app/main.c": '#include "api.h"\n', "one/h/api.h": "", "two/h/api.h": ""}
TO_TWO = {("app/main.c", "two/h/api.h")}
APP = "project(p)\nadd_executable(app app/main.c)\n"


@pytest.mark.parametrize(
    "script",
    [
        APP + "INCLUDE_DIRECTORIES(two/h one/h) # include_directories(BEFORE one/h)",
        APP + 'include_directories(one/h)\ninclude_directories(BEFORE "${PROJECT_SOURCE_DIR}/two/h")',
        APP + "set(D nowhere)\nlist(APPEND D two/h)\ntarget_include_directories(app PRIVATE ${D})",
        APP + "set(D two/h)\nif(A)\nlist(APPEND D one/h)\nendif()\ninclude_directories(${D})",
        APP + "#[[\ninclude_directories(one/h)\n]]\ninclude(two/flags.cmake)",
        APP + "list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/two)\ninclude(flags)",
        APP + "function(unused)\ninclude_directories(one/h)\nendfunction()\ninclude_directories(two/h)",
        APP + "add_subdirectory(two)\ntarget_link_libraries(app p::two)",
        APP
        + "add_subdirectory(two)\nadd_library(m)\ntarget_link_libraries(m PUBLIC two)\ntarget_link_libraries(app m)",
        "file(GLOB_RECURSE S app/*.c)\nadd_library(a ${S})\ntarget_include_directories(a PRIVATE two/h)\n"
        "add_library(b)\ntarget_include_directories(b PRIVATE one/h)",
    ],
)
def test_cmake_chooses_between_twins(script):
    files = {
        "two/flags.cmake": "include_directories(${CMAKE_CURRENT_LIST_DIR}/h)",
        "two/CMakeLists.txt": "add_library(two INTERFACE)\nadd_library(p::two ALIAS two)\n"
        "target_include_directories(two INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/h>"
        " $<INSTALL_INTERFACE:x>)",
    }
    assert edges(TWINS | files | {"CMakeLists.txt": script}) == TO_TWO


@pytest.mark.parametrize(
    "script",
    [
        "add_library(two)\ntarget_include_directories(two PRIVATE two/h)\ntarget_link_libraries(app two)",
        "add_library(two)\ntarget_include_directories(two PUBLIC two/h)\n"
        "add_library(m)\ntarget_link_libraries(m PRIVATE two)\ntarget_link_libraries(app m)",
        "if(WIN32)\ninclude_directories(one/h)\nelse()\ninclude_directories(two/h)\nendif()",
        "if(WIN32)\nset(P one)\nelse()\nset(P two)\nendif()\ninclude_directories(${P}/h)",
        "if(WIN32)\nset(P one/h)\nelse()\nset(P two/h)\nendif()\ninclude_directories(${P})",
        "if(A)\nlist(APPEND P one/h)\nelse()\nlist(APPEND P two/h)\nendif()\ninclude_directories(${P})",
        "include_directories(${UNSET}two/h)",
    ],
)
def test_what_cmake_does_not_settle_is_an_unknown(script):
    files = TWINS | {"CMakeLists.txt": APP + script}
    assert not edges(files)
    assert len(problems(files)) == 1


@pytest.mark.parametrize(
    "entry",
    [
        {"directory": "/home/x/p/build", "file": "../app/main.c", "command": 'cc -isystem ../one/h -I "../two/h" -c'},
        {"directory": "C:\\p", "file": "C:\\p\\app\\main.c", "arguments": ["cl", "/IC:\\p\\two\\h"]},
        {"directory": ".", "file": "app/main.c", "arguments": ["cc", "-Ione/h", "-iquote", "two/h"]},
    ],
)
def test_a_compilation_database_comes_before_cmake(entry):
    files = {"compile_commands.json": json.dumps([entry]), "CMakeLists.txt": APP + "include_directories(one/h)"}
    assert edges(TWINS | files) == TO_TWO


@pytest.mark.parametrize("text", ["{}", "[1]", '[{"file": 2}]', "["])
def test_a_database_of_the_wrong_shape_is_reported(text):
    assert len(problems({"compile_commands.json": text, "a.c": ""})) == 1


@pytest.mark.parametrize(
    "build",
    [
        {"Makefile": "CFLAGS=-Itwo/h # -Ione/h\n"},
        {"app/Makefile": "TOP := ..\nCFLAGS += -Wall \\\n  -I $(TOP)/two/h\n"},
        {"Makefile": "DIRS = two/h\nDIRS += none\nCFLAGS = $(addprefix -I,$(DIRS))\n"},
        {"configure.ac": "", "app/Makefile.am": "AM_CPPFLAGS = -I$(top_srcdir)/two/h\n"},
        {"compile_flags.txt": "-I\ntwo/h\n"},
    ],
)
def test_makefile_flags_choose_between_twins(build):
    assert edges(TWINS | build) == TO_TWO


def test_with_no_build_file_headers_are_found_where_convention_puts_them():
    files = {
        "a/src/deep/x.c": '#include <a.h>\n#include "base/log.h"\n#include <b/b.h>\n',
        "a/include/a.h": "",
        "a/src/base/log.h": "",
        "b/include/a.h": "",
        "b/include/b/b.h": "",
    }
    assert {target for _, target in edges(files)} == {"a/include/a.h", "a/src/base/log.h", "b/include/b/b.h"}


def test_system_and_library_headers_are_never_bound_to_a_namesake():
    headers = ("string.h", "sys/types.h", "vector", "zlib.h")
    files = {f"src/{name}": "" for name in headers} | {"include/string.h": "", "Makefile": "F = -Iinclude"}
    files["src/a.cc"] = "".join(f"#include <{name}>\n" for name in headers) + '#include "gtest/gtest.h"\n'
    assert not edges(files)
    assert not problems(files)
    assert third_party(files) == {"zlib", "gtest"}


def test_a_lone_namesake_a_missing_header_and_a_macro_are_unknowns():
    files = {
        "a/a.c": '#include "config.h"\n#include "gone.h"\n#include HEADER\n#include "version.h"\n',
        "deps/z/config.h": "",
        "a/version.h.in": "",
    }
    assert not edges(files)
    assert [file.partition(":")[0] for file in problems(files)] == ['"config.h"', '"gone.h"', "HEADER"]


def test_include_next_skips_the_header_itself():
    files = TWINS | {"one/h/api.h": '#include_next "api.h"', "CMakeLists.txt": APP + "include_directories(one/h two/h)"}
    assert edges(files) == {("app/main.c", "one/h/api.h"), ("one/h/api.h", "two/h/api.h")}


def test_only_code_under_if_0_is_left_out():
    code = '#if 0\n#ifdef A\n#else\n#include "a"\n#endif\n#include "b"\n#else\n#include "c"\n#endif\n#include "d\\e"\n'
    assert [(reference.spec, reference.line) for reference in ANALYZER.extract("a.c", code.encode()).references] == [
        ('"c"', 8),
        ('"d/e"', 10),
    ]


def test_cmake_files_that_include_themselves_or_double_a_variable_end():
    script = APP + "include(CMakeLists.txt)\nadd_subdirectory(.)\nset(A x)\n" + "set(A ${A}${A})\n" * 60
    assert edges(TWINS | {"CMakeLists.txt": script + "include_directories(two/h)"}) == TO_TWO


def test_contracts_can_name_cmake_projects_and_libraries():
    files = {"CMakeLists.txt": APP + "add_subdirectory(two)", "two/CMakeLists.txt": "add_library(motor)"}
    assert names(TWINS | files) == {"p": ".", "motor": "two"}


def test_tests_are_recognised():
    tests = ["tests/a.c", "db/db_test.cc", "src/test_io.c", "src/PenTest.cpp", "a/b_unittest.cc"]
    assert [path for path in (*tests, "src/latest.c", "contest/a.c") if ANALYZER.is_test(path)] == tests


def test_outlines_see_through_guards_namespaces_and_export_macros():
    code = "#ifndef A\nnamespace n {\nclass API A : B {\n A() : x(1) {}\n int f(int a,\n int b);\n};\n}\n#endif\n"
    assert outline("a.h", code) == ["class A : B", "  A()", "  int f(int a, int b);"]
    assert outline("a.c", "LIB_BEGIN_DECL\nAPI(int) f(void);\nint g() { return 1; }\n") == ["int f(void);", "int g()"]
