import pytest
from languages.resolved import edges, names, outline, problems, third_party

from driftmap.analyzers.jvm import ANALYZER
from support import snapshot_of


def java(package, name, *imports, body=""):
    return (
        f"package {package};\n"
        + "".join(f"import {imported};\n" for imported in imports)
        + f"class {name} {{ {body} }}\n"
    )


def pom(artifact, *dependencies, extra=""):
    listed = "".join(
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>".format(
            *f"{dependency}:".split(":")
        )
        for dependency in dependencies
    )
    return (
        '<project xmlns="http://maven.apache.org/POM/4.0.0"><groupId>org.inn</groupId><version>2</version>'
        f"<artifactId>{artifact}</artifactId>{extra}<dependencies>{listed}</dependencies></project>"
    )


@pytest.mark.parametrize("statement", ["static a.b.Room.open", "static a.b.Room.*", "a . b\n./* x */Room", "a.b.Side"])
def test_an_import_names_the_file_of_the_top_level_type(statement):
    files = {"x/Desk.java": java("x", "Desk", statement), "y/Room.java": java("a.b", "Room") + "enum Side {}"}
    assert edges(files) == {("x/Desk.java", "y/Room.java")}


def test_imports_survive_syntax_that_the_grammar_rejects():
    files = {"A.java": "import module java.base;\nimport b.B;\nclass A { int ] ( {", "B.java": java("b", "B")}
    assert edges(files) == {("A.java", "B.java")}
    assert not problems(files)


def test_main_code_never_binds_to_test_code():
    files = {
        "src/main/java/A.java": java("org.inn", "A", "org.inn.fake.Fake"),
        "src/test/java/Fake.java": java("org.inn.fake", "Fake"),
    }
    assert not edges(files)
    assert "only in test code" in problems(files)[0]


def test_a_test_class_hides_the_main_one_from_tests_only():
    files = {f"src/{folder}/java/Clock.java": java("t", "Clock") for folder in ("main", "test")}
    files |= {f"src/{folder}/java/Use.java": java("u", "Use", "t.Clock") for folder in ("main", "test")}
    assert edges(files) == {
        (f"src/{folder}/java/Use.java", f"src/{folder}/java/Clock.java") for folder in ("main", "test")
    }


def test_a_wildcard_over_a_split_package_names_the_directories_used():
    files = {
        "src/test/java/u/Use.java": java("u", "Use", "p.*", body='Real real; String s = "Fake";'),
        "src/main/java/p/Real.java": java("p", "Real"),
        "src/test/java/p/Fake.java": java("p", "Fake"),
    }
    assert edges(files) == {("src/test/java/u/Use.java", "src/main/java/p")}


def test_a_class_added_to_a_standard_package_does_not_capture_its_wildcard():
    files = {"u/Use.java": java("u", "Use", "java.util.*", body="List l;"), "p/Patch.java": java("java.util", "Patch")}
    assert not edges(files)


TWINS = {
    "app/src/main/java/App.java": java("org.inn", "App", "org.inn.db.Store"),
    "sql/src/main/java/Store.java": java("org.inn.db", "Store"),
    "mem-store/src/main/java/Store.java": java("org.inn.db", "Store"),
}
TO_MEMORY = {("app/src/main/java/App.java", "mem-store/src/main/java/Store.java")}
POMS = {"sql/pom.xml": pom("sql"), "mem-store/pom.xml": pom("mem")}
PARENT = "<parent><groupId>org.inn</groupId><artifactId>top</artifactId></parent>"


@pytest.mark.parametrize(
    "build",
    [
        {"app/pom.xml": pom("app", "${project.groupId}:mem")},
        {"app/pom.xml": pom("app", "org.inn:mid"), "mid/pom.xml": pom("mid", "org.inn:mem:2")},
        {"app/pom.xml": pom("app", extra=PARENT), "pom.xml": pom("top", "org.inn:mem")},
        {"app/pom.xml": pom("app", "org.inn:mem"), "app/src/test/resources/pom.xml": pom("mem")},
    ],
    ids=["direct", "transitive", "inherited", "beside a fixture"],
)
def test_maven_dependencies_choose_between_twins(build):
    assert edges(TWINS | POMS | build) == TO_MEMORY


@pytest.mark.parametrize("dependency", ["org.inn:mem:1", "org.other:mem"])
def test_another_version_or_group_is_not_the_module(dependency):
    assert not edges(TWINS | POMS | {"app/pom.xml": pom("app", dependency)})


@pytest.mark.parametrize(
    ("settings", "dependency"),
    [
        ("include 'app', 'sql',\n 'mem-store'", "project(':mem-store')"),
        ('include(":app", ":sql")\ninclude(":mem-store")', "projects.memStore"),
        ("include 'app', 'sql', 'm'\nproject(':m').projectDir = file('mem-store')", "project(path: ':m')"),
    ],
)
def test_gradle_dependencies_choose_between_twins(settings, dependency):
    script = f"dependencies {{ implementation({dependency})\n// api(project(':sql'))\n}}"
    assert edges(TWINS | {"settings.gradle": settings, "app/build.gradle.kts": script}) == TO_MEMORY


def test_twins_with_no_dependency_to_choose_by_are_an_unknown():
    files = TWINS | {"settings.gradle": "include 'app', 'sql', 'mem-store'"}
    assert not edges(files)
    assert "could be mem-store/src/main/java/Store.java or sql/" in problems(files)[0]


def test_another_gradle_build_is_seen_only_when_included():
    files = TWINS | {f"{folder}/settings.gradle": "" for folder in ("app", "sql", "mem-store")}
    assert not edges(files)
    assert edges(files | {"app/settings.gradle": "includeBuild '../mem-store'"}) == TO_MEMORY


def test_what_is_not_declared_here_is_standard_third_party_or_unknown():
    imports = ("java.util.List", "org.junit.jupiter.api.Test", "com.google.common.base.Joiner", "org.inn.gone.Gone")
    files = {
        "pom.xml": pom("app", "org.junit.jupiter:junit-jupiter", "org.inn.sdk:client"),
        "src/main/java/A.java": java("org.inn.app", "A", *imports, "org.inn.sdk.Client", "org.inn.app.R"),
    }
    assert third_party(files) == {"org.junit.jupiter", "com.google.common", "org.inn.sdk"}
    assert problems(files) == ["org.inn.gone.Gone: no file declares it; it may be generated"]


def test_a_malformed_pom_is_reported_and_imports_still_resolve():
    files = {"pom.xml": "<project>", "A.java": java("a", "A", "b.B"), "B.java": java("b", "B")}
    assert edges(files) == {("A.java", "B.java")}
    assert [unknown.path for unknown in snapshot_of(files).code.unknowns] == ["pom.xml"]


@pytest.mark.parametrize(
    "declaration",
    [
        "typealias it = Int",
        "fun interface it { fun run() }",
        "inline fun <T : Comparable<T>> Map<T, () -> Unit>?.it() {}",
        "fun (() -> Unit).it() {}",
        "internal val <T> List<T>.it: Int get() = 1",
        'val s = "${"}"}"\n/* /* */ { */\nconst val it = 1',
    ],
)
def test_kotlin_top_level_declarations(declaration):
    files = {
        "Use.kt": "import p.it",
        "Yes.kt": f"package p\n{declaration}",
        "No.kt": "package p\nclass No(val it: Int) { fun it() {} }\nprivate fun it(x: Int) {}",
    }
    assert edges(files) == {("Use.kt", "Yes.kt")}


def test_a_kotlin_import_takes_in_every_overload():
    files = {"Use.kt": "import p.show", "A.kt": "package p\nfun Int.show() {}", "B.kt": "package p\nfun B.show() {}"}
    assert edges(files) == {("Use.kt", "A.kt"), ("Use.kt", "B.kt")}


@pytest.mark.parametrize(
    ("statement", "target"), [("p.Text_toolsKt", "text-tools.kt"), ("static p.Util.two", "Two.kt")]
)
def test_java_imports_kotlin_through_facades(statement, target):
    shared = '@file:JvmName("Util")\n@file:JvmMultifileClass\npackage p\n'
    files = {
        "text-tools.kt": "package p\nfun f() {}",
        "One.kt": shared + "fun one() {}",
        "Two.kt": shared + "val two = 2",
    }
    assert edges(files | {"U.java": java("u", "U", statement)}) == {("U.java", target)}


@pytest.mark.parametrize(
    ("importer", "target"), [("commonMain", "commonMain"), ("jvmTest", "jvmMain"), ("jsMain", "jsMain")]
)
def test_multiplatform_code_binds_to_its_own_platform(importer, target):
    files = {f"src/{folder}/kotlin/Io.kt": "package p\nclass Io" for folder in ("commonMain", "jvmMain", "jsMain")}
    use = f"src/{importer}/kotlin/Use.kt"
    assert edges(files | {use: "import p.Io"}) == {(use, f"src/{target}/kotlin/Io.kt")}


def test_a_build_script_imports_nothing_into_the_module():
    assert not edges({"a/build.gradle.kts": "import logic.Rule", "buildSrc/Rule.kt": "package logic\nclass Rule"})


def test_a_scope_is_one_package_of_one_module():
    def scope(path, package):
        return ANALYZER.extract(path, f"package {package};".encode()).scope

    main = scope("a/src/main/java/p/A.java", "p")
    assert main == scope("a/src/test/kotlin/ATest.kt", "p")
    assert main not in (scope("b/src/main/java/p/A.java", "p"), scope("a/src/main/java/q/A.java", "q"))


@pytest.mark.parametrize(
    ("path", "test"),
    [
        ("a/src/main/java/org/test/AbTest.java", False),
        ("src/latest/java/A.java", False),
        ("src/org/Contest.java", False),
        ("a/src/androidTest/kotlin/A.kt", True),
        ("src/testFixtures/java/A.java", True),
        ("src/test/resources/demo/src/main/java/A.java", True),
        ("javatests/org/A.java", True),
    ],
)
def test_tests_are_recognised(path, test):
    assert ANALYZER.is_test(path) == test


def test_contracts_can_name_modules_and_packages_that_mean_one_directory():
    files = TWINS | POMS | {"settings.gradle": "rootProject.name = 'inn'\ninclude 'app'"}
    found = names(files)
    assert {"mem": "mem-store", "org.inn:mem": "mem-store", ":app": "app", "inn": "."}.items() <= found.items()
    assert found["org.inn"] == "app/src/main/java"
    assert "org.inn.db" not in found


def test_outlines_hold_whole_signatures_without_annotations_or_bodies():
    code = (
        '@Entity(\n"a")\nclass A<T> {\n @Id\n int id;\n abstract int f(int a, // one\n int b);\n void g() { f(); }\n}'
    )
    assert outline("A.java", code) == ["class A<T>", "  int id;", "  abstract int f(int a, int b);", "  void g()"]
    code = "data class A(val x: Int) {\n @Deprecated\n fun f(): Int = 1\n}\nval y: Int get() = 2\n"
    assert outline("A.kt", code) == ["data class A(val x: Int)", "  fun f(): Int", "val y: Int"]
