from driftmap.core.declared.purposes import own_purposes
from driftmap.core.graph.main_parts import main_parts
from driftmap.core.questions.dependency_map import MapRequest, ask_map
from driftmap.core.questions.edges import EdgesRequest, ask_edges
from driftmap.core.questions.overview import OverviewRequest, ask_overview
from driftmap.core.questions.report import ReportRequest, ask_report
from driftmap.core.questions.rule_drafts import draft_layers
from driftmap.core.questions.tree import TreeRequest, ask_tree
from support import snapshot_of


def stacks(files, directory="."):
    parts = main_parts(snapshot_of(files).graph, directory)
    return [[(part.name, part.layer) for part in stack] for stack in parts.stacks]


def go(package, *imports):
    return f"package {package}\n" + "".join(f'import "{name}"\n' for name in imports)


PROGRAM = {
    "go.mod": "module x.io/m\nrequire y.io/lib v1.0.0\n",
    "main.go": go("main", "x.io/m/pkg/app"),
    **{f"pkg/app/a{n}.go": go("app", "x.io/m/pkg/store", "y.io/lib") for n in range(5)},
    **{f"pkg/store/s{n}.go": go("store") for n in range(4)},
    "pkg/store/s_test.go": go("store", "x.io/m/pkg/fakes"),
    "pkg/fakes/f.go": go("fakes"),
    "cmd/integration_test/main.go": go("main", "x.io/m/pkg/integration/tests/t0"),
    **{f"pkg/integration/tests/t{n}/t.go": go(f"t{n}", "x.io/m/pkg/app") for n in range(30)},
    **{f"vendor/y.io/lib/l{n}.go": go("lib") for n in range(40)},
}


def test_a_program_is_what_its_entry_points_reach():
    assert stacks(PROGRAM) == [[("main.go", 2), ("pkg/app", 1), ("pkg/store", 0)]]


def test_the_first_screen_the_map_and_the_report_name_the_same_parts():
    snapshot, wanted = snapshot_of(PROGRAM), [".", "pkg/app", "pkg/store"]
    assert [part.path for part in ask_overview(snapshot, OverviewRequest(".")).parts.stacks[0]] == wanted
    assert [child.path for child in ask_map(snapshot, MapRequest(".")).matrix.children] == wanted
    inside = ask_edges(snapshot, EdgesRequest(".")).inside
    assert {end for group in inside.groups for edge in group.edges for end in (edge.source, edge.target)} == {*wanted}
    report = ask_report(snapshot, ReportRequest()).markdown
    assert "The 3 parts" in report and "vendor" not in report and "integration" not in report
    tree = ask_tree(snapshot, TreeRequest())
    assert tree.first_open == {".", "pkg"}
    assert tree.children("pkg", {})[:2] == ["pkg/app", "pkg/store"]


def test_with_tests_the_map_has_every_folder_and_drilling_out_ends_at_the_main_parts():
    snapshot = snapshot_of(PROGRAM)
    assert "vendor/" in ask_map(snapshot, MapRequest(".", tests=True)).names
    assert ask_map(snapshot, MapRequest("pkg/app")).outer == "."
    assert ask_map(snapshot, MapRequest(".")).outer is None


def test_a_library_ships_what_its_own_tool_does_not_use():
    files = {"go.mod": "module x.io/m\n", "cmd/dump/main.go": go("main", "x.io/m/a")}
    files |= {f"{name}/{name}.go": go(name) for name in "abc"}
    assert stacks(files) == [[("cmd/dump", 1), ("a", 0)], [("b", None), ("c", None)]]


def test_the_makers_folders_count_only_if_the_product_imports_them():
    files = {
        "pyproject.toml": "",
        "setup.py": "import app.main\n",
        "app/main.py": "import tools.search\nimport examples.one\n",
        "app/plugin.py": "",
        "tools/search.py": "",
        "scripts/release.py": "import app.main\n",
        "docs/conf.py": "import app.main\n",
        "examples/one.py": "",
        "testing/helpers.py": "import app.main\n",
    }
    assert stacks(files) == [[("app", 1), ("tools", 0)]]


def test_what_holds_none_of_the_product_is_described_by_its_own_source():
    files = {"scripts/a.py": "import b\n", "scripts/b.py": ""}
    assert stacks(files) == stacks(files | {"app/main.py": ""}, "scripts") == [[("a.py", 1), ("b.py", 0)]]


def test_lone_folders_and_groups_of_packages_are_passed_through():
    files = {"src/shop/api/a.py": "import shop.db.a\n", "src/shop/db/a.py": "", "tests/test_a.py": "import shop.api.a"}
    assert stacks(files) == [[("api", 1), ("db", 0)]]
    for name, text in (("site", "import 'kit'"), ("web", "import 'kit'"), ("kit", "")):
        files |= {f"packages/{name}/package.json": f'{{"name": "{name}"}}', f"packages/{name}/index.ts": text}
    files["package.json"] = '{"workspaces": ["packages/*"]}'
    files["packages/kit/vite.config.ts"] = "import '../web'"
    assert stacks(files) == [[("packages/web", 1), ("packages/kit", 0)], [("src/shop/api", 1), ("src/shop/db", 0)]]


def test_a_java_package_is_no_sample_for_its_name():
    home = "src/main/java/org/acme/samples/clinic"
    files = {
        "pom.xml": "<project/>",
        f"{home}/web/Page.java": "package org.acme.samples.clinic.web;\nimport org.acme.samples.clinic.db.Row;\n",
        f"{home}/db/Row.java": "package org.acme.samples.clinic.db;\npublic class Row {}\n",
        "examples/Try.java": "class Try {}",
    }
    assert stacks(files) == [[("web", 1), ("db", 0)]]


def test_a_cycle_keeps_its_layers_and_counts_the_imports_that_run_upward():
    files = {"api/a.py": "import db.a\nimport db.b\n", "db/a.py": "import api.a\n", "db/b.py": ""}
    snapshot = snapshot_of(files)
    assert [(part.name, part.layer, part.upward) for part in main_parts(snapshot.graph, ".")] == [
        ("api", 1, 0),
        ("db", 0, 1),
    ]
    assert [child.layer for child in ask_map(snapshot, MapRequest(".")).matrix.children] == [1, 0]


def test_a_rule_drafted_from_the_main_parts_names_no_folder_that_holds_another():
    files = PROGRAM | {"main.go": go("main", "x.io/m/pkg"), "pkg/run.go": go("pkg", "x.io/m/pkg/app")}
    files |= {f"pkg/app/b{n}.go": go("app") for n in range(9)} | {"pkg/store/s0.go": go("store")}
    snapshot = snapshot_of(files)
    found = ask_map(snapshot, MapRequest(".")).matrix
    assert [child.path for child in found.children] == [".", "pkg", "pkg/app", "pkg/store"]
    (rule,) = draft_layers(snapshot, found)
    assert '"pkg/app' in rule.text and '"pkg"' not in rule.text and '"pkg/"' not in rule.text


def test_the_only_package_of_a_group_stays_one_part_and_a_generators_readme_is_no_purpose():
    files = {
        "package.json": '{"workspaces": ["*/*"]}',
        "apps/shop/package.json": '{"name": "shop"}',
        "apps/shop/README.md": "This is a [Next.js](https://nextjs.org) project bootstrapped with `create-next-app`.",
        **{f"apps/shop/m{n}.ts": "import '../../tooling/style/web'" for n in range(3)},
        "tooling/style/package.json": '{"name": "style", "description": "The shared colours"}',
        "tooling/style/web.ts": "import './base'",
        "tooling/style/base.ts": "",
    }
    assert stacks(files) == [[("apps/shop", 1), ("tooling/style", 0)]]
    assert ask_overview(snapshot_of(files), OverviewRequest(".")).parts.purposes == {
        "tooling/style": "The shared colours"
    }


def test_the_tree_leaves_closed_a_part_with_many_files_of_its_own():
    files = PROGRAM | {f"pkg/app/b{n}.go": go("app", "x.io/m/pkg/app/inner") for n in range(20)}
    files["pkg/app/inner/i.go"] = go("inner")
    assert ask_tree(snapshot_of(files), TreeRequest()).first_open == {".", "pkg"}


def test_a_banner_that_is_drawn_in_signs_is_no_purpose():
    files = {"art.py": 'r"""\n  ____  __\n / __ \\/ /\n"""\n', "said.py": '"""Fires the kiln."""\n'}
    snapshot = snapshot_of(files)
    said = {path: [one.detail for one in own_purposes(snapshot.tree, snapshot.code, files.get, path)] for path in files}
    assert said == {"art.py": [], "said.py": ["Fires the kiln."]}
