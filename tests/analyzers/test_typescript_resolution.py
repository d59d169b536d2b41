"""The resolution rules of TypeScript, Node and the package managers."""

import json
from random import Random

import pytest

from driftmap.analyzers.wildcards import glob_matches
from support import snapshot_of


def code_of(files):
    """A list stands for a module that imports those specifiers, and a dict for JSON."""

    def text(content):
        if isinstance(content, list):
            return "".join(f'import "{spec}";\n' for spec in content)
        return json.dumps(content) if isinstance(content, dict) else content

    return snapshot_of({path: text(content) for path, content in files.items()}).code


def answers(files, *empty):
    """Targets, then third-party packages as `+name`, then unknowns as `?specifier`, each in the order of the lines."""
    code = code_of(dict.fromkeys(empty, "") | files)
    return [
        *(imported.target for imported in sorted(code.imports, key=lambda use: (use.source, use.line))),
        *(f"+{imported.package}" for imported in sorted(code.third_party, key=lambda use: (use.source, use.line))),
        *(f"?{unknown.detail.partition(': ')[0] if unknown.line else unknown.path}" for unknown in code.unknowns),
    ]


def options(**values):
    return {"compilerOptions": values}


def monorepo(library, *specs, wanted="*", importer="app/main.ts"):
    return {
        "package.json": {"workspaces": ["lib", "app"]},
        "lib/package.json": {"name": "lib", "version": "1.2.0"} | library,
        "app/package.json": {"name": "app", "dependencies": {"lib": wanted}},
        importer: list(specs),
    }


@pytest.mark.parametrize(
    ("spec", "manifest"),
    [
        ("lib/base", {}),
        ("lib/base.json", {}),
        ("lib", {"tsconfig": "base.json"}),
        ("lib/x", {"exports": {"./x": "./base.json"}}),
    ],
)
def test_extending_a_workspace_package_with_config_dir(spec, manifest):
    files = monorepo(manifest, "@/a") | {
        "lib/base.json": options(paths={"@/*": ["${configDir}/src/*"]}),
        "app/tsconfig.json": {"extends": spec},
    }
    assert answers(files, "app/src/a.ts", "lib/src/a.ts") == ["app/src/a.ts"]


def test_cycles_and_absent_bases_leave_a_configs_own_options():
    files = {
        "tsconfig.json": {"extends": ["./b", "@tsconfig/node20"], "references": [{"path": "."}]}
        | options(baseUrl="src"),
        "b.json": {"extends": "./tsconfig.json"},
        "main.ts": ["a"],
    }
    assert answers(files, "src/a.ts") == ["src/a.ts"]


def test_null_clears_an_inherited_option():
    files = {"b.json": options(baseUrl="."), "tsconfig.json": {"extends": "./b"} | options(baseUrl=None), "m.ts": ["a"]}
    assert answers(files, "a.ts") == ["+a"]


def test_include_exclude_and_files_choose_the_config():
    files = {
        "tsconfig.json": {"include": ["src"], "exclude": ["**/*.spec.ts"], "files": ["src/c.spec.ts"]}
        | options(paths={"x": ["./one.ts"]}),
        "tsconfig.spec.json": {"include": ["src/**/*.spec.ts"]} | options(paths={"x": ["./two.ts"]}),
    } | {path: ["x"] for path in ("src/a.ts", "src/b.spec.ts", "src/c.spec.ts", "tool.ts")}
    assert answers(files, "one.ts", "two.ts") == ["one.ts", "two.ts", "one.ts", "one.ts"]


def test_a_file_that_its_package_leaves_out_is_not_claimed_by_a_base_or_the_root():
    files = {
        "tsconfig.json": options(paths={"x": ["./root.ts"]}),
        "p/package.json": {},
        "p/tsconfig.base.json": {},
        "p/tsconfig.json": {"extends": "./tsconfig.base", "include": ["src"]} | options(paths={"x": ["./own.ts"]}),
        "p/test/a.ts": ["x"],
    }
    assert answers(files, "root.ts", "p/own.ts") == ["p/own.ts"]


@pytest.mark.parametrize(
    ("glob", "matching", "others"),
    [
        ("a/*", ["a/b"], ["a", "a/b/c", "ab/c"]),
        ("a/**", ["a", "a/b", "a/b/c"], ["b/a", "ab"]),
        ("**/t/**/*.ts", ["t/a.ts", "a/t/b/c.ts"], ["t.ts", "t/a.js"]),
        ("a/[id]/?.ts", ["a/[id]/x.ts"], ["a/i/x.ts", "a/[id]/xy.ts"]),
        ("**/" * 40 + "x", ["a/" * 40 + "x"], ["a/" * 40 + "y"]),
    ],
)
def test_globs(glob, matching, others):
    assert [path for path in matching + others if glob_matches(glob, path)] == matching


def test_root_dirs_and_module_suffixes():
    config = options(rootDirs=["src", "gen"], moduleSuffixes=[".ios", ""])
    files = {"tsconfig.json": config, "src/v/main.ts": ["./text", "./b"]}
    assert answers(files, "gen/v/text.ts", "src/v/b.ts", "src/v/b.ios.ts") == ["gen/v/text.ts", "src/v/b.ios.ts"]


def test_paths_try_each_target_then_packages():
    files = {
        "tsconfig.json": options(paths={"@/*": ["./a/*", "./b/*"], "*": ["./t/*"]}),
        "m.ts": ["@/x", "zod", "@/no"],
    }
    assert answers(files, "b/x.ts") == ["b/x.ts", "+zod", "?@/no"]


def test_builtins_beat_base_url():
    files = {"tsconfig.json": options(baseUrl="."), "m.ts": ["util", "fs/promises", "node:test", "util/own"]}
    assert answers(files, "util/index.ts", "util/own.ts") == ["util/own.ts"]


def test_javascript_and_typescript_prefer_their_own_files():
    assert answers({"m.js": ["./a"], "m.ts": ["./a.js"]}, "a.js", "a.ts") == ["a.js", "a.ts"]


def test_declarations_bring_their_implementation_unless_only_types_are_imported():
    assert answers({"m.ts": ["./a"]}, "a.d.ts", "a.js") == ["a.d.ts", "a.js"]
    assert answers({"m.ts": 'import type { A } from "./a";'}, "a.d.ts", "a.js") == ["a.d.ts"]


def test_assets_queries_and_loaders():
    files = {"m.ts": ["./a.css", "./b.svg?raw", "!!raw-loader!./c.txt", "./d", "/logo.png", "./e.css", "./no.png?url"]}
    assets = ["a.css", "b.svg", "c.txt", "d.json", "public/logo.png", "e.css.ts"]
    assert answers(files, *assets) == [*assets, "?./no.png?url"]


CONDITIONAL = {"exports": {"dev": "./dev.js", "require": "./c.js", "import": "./e.js"}}


@pytest.mark.parametrize(
    ("extra", "target"),
    [
        ({}, "lib/e.js"),
        ({"app/main.ts": 'import a = require("lib");'}, "lib/c.js"),
        ({"app/tsconfig.json": options(module="NodeNext")}, "lib/c.js"),
        ({"app/tsconfig.json": options(customConditions=["dev"])}, "lib/dev.js"),
    ],
)
def test_conditions(extra, target):
    assert answers(monorepo(CONDITIONAL, "lib") | extra, "lib/dev.js", "lib/c.js", "lib/e.js") == [target]


def test_exports_hide_what_they_do_not_list():
    exports = {"./open/*": "./*.js", "./open/secret": None, "./web": {"browser": ["./gone.js", "./a.js"]}}
    files = monorepo({"exports": exports}, "lib/open/a", "lib/web", "lib/open/secret", "lib/a.js")
    assert answers(files, "lib/a.js", "lib/secret.js") == ["lib/a.js", "lib/a.js", "?lib/open/secret", "?lib/a.js"]


def test_types_main_module_and_types_versions():
    assert answers(monorepo({"main": "m.js", "types": "t.ts"}, "lib"), "lib/m.js", "lib/t.ts") == ["lib/t.ts"]
    assert answers(monorepo({"main": "m.js", "types": "t.ts"}, "lib", importer="app/a.js"), "lib/m.js") == ["lib/m.js"]
    assert answers(monorepo({"module": "m.js"}, "lib"), "lib/m.js") == ["lib/m.js"]
    assert answers(monorepo({"typesVersions": {"*": {"*": ["src/*"]}}}, "lib/a"), "lib/src/a.ts") == ["lib/src/a.ts"]


@pytest.mark.parametrize(
    ("wanted", "answer"),
    [
        *(
            (wanted, "lib/index.js")
            for wanted in ("^1.0.0", "~1.2.0", "1.2.0", "workspace:^", "file:../lib", "portal:../lib")
        ),
        *((wanted, "+lib") for wanted in ("^2.0.0", "~1.1.0", "npm:other@1", "github:a/b", "file:../lib.tgz")),
        *((wanted, "+lib") for wanted in ("latest", "npm:lib@^2.0.0", "link:../../outside", "link:node_modules/x")),
        *((wanted, "?lib") for wanted in ("workspace:other@*", "npm:lib", "npm:lib@^1.0.0", "catalog:", "link:../no")),
    ],
)
def test_which_dependencies_are_linked(wanted, answer):
    assert answers(monorepo({}, "lib", wanted=wanted), "lib/index.js") == [answer]


def test_pnpm_links_by_version_only_when_told_to():
    files = monorepo({}, "lib") | {"pnpm-workspace.yaml": "packages: ['{lib,app}']"}
    assert answers(files, "lib/index.js") == ["+lib"]
    assert answers(files | {".npmrc": "link-workspace-packages = true"}, "lib/index.js") == ["lib/index.js"]


PNPM = {"pnpm-workspace.yaml": "packages: ['{lib,app}']"}
NPM_LINKS = {"package-lock.json": {"packages": {"app": {}, "node_modules/lib": {"link": True, "resolved": "lib"}}}}


def pnpm_lock(version):
    """In version 5 of the format. The cases in imports.json have later ones."""
    importer = f"  app:\n    specifiers:\n      lib: x\n    devDependencies:\n      lib: {version}\n"
    return {"pnpm-lock.yaml": f"lockfileVersion: 5.4\n\nimporters:\n\n{importer}\npackages:\n"}


@pytest.mark.parametrize(
    ("wanted", "more", "answer"),
    [
        ("npm:lib", PNPM, ["+lib"]),
        ("npm:lib", PNPM | {".npmrc": "link-workspace-packages=true"}, ["lib/index.js"]),
        ("npm:lib", PNPM | {"package.json": {"packageManager": "pnpm@8.15.0"}}, ["lib/index.js"]),
        ("npm:lib", PNPM | pnpm_lock("link:../lib"), ["lib/index.js"]),
        ("npm:lib", PNPM | pnpm_lock("file:lib(react@19.0.0)"), ["lib/index.js"]),
        ("npm:lib", PNPM | pnpm_lock("link:../gone"), ["?lib"]),
        ("^1.0.0", PNPM | pnpm_lock("1.3.0") | {".npmrc": "link-workspace-packages=true"}, ["+lib"]),
        ("npm:lib", NPM_LINKS, ["lib/index.js"]),
        ("npm:lib", NPM_LINKS | {"yarn.lock": '"lib@npm:lib":\n  version "1.2.0"\n'}, ["?lib"]),
        ("npm:lib", {"package-lock.json": "<<<<<<< ours"}, ["?lib", "?package-lock.json"]),
        ("npm:lib", {"bun.lock": "<<<<<<< ours"}, ["?lib", "?bun.lock"]),
        ("catalog:", {"package.json": {"workspaces": ["lib", "app"], "catalog": {"lib": "^1.0.0"}}}, ["lib/index.js"]),
        ("catalog:b", {"pnpm-workspace.yaml": "packages: ['*']\ncatalogs: {b: {lib: ^2.0.0}}"}, ["+lib"]),
        ("^9.0.0", PNPM | {"package.json": {"pnpm": {"overrides": {"lib": "workspace:*"}}}}, ["lib/index.js"]),
        ("^9.0.0", {"package.json": {"workspaces": ["app"], "resolutions": {"lib": "link:lib"}}}, ["lib/index.js"]),
    ],
)
def test_the_lockfile_or_the_settings_say_whether_a_member_is_meant(wanted, more, answer):
    assert answers(monorepo({}, "lib", wanted=wanted) | more, "lib/index.js") == answer


def test_a_link_to_the_folder_that_a_package_publishes_leads_to_the_package():
    files = monorepo({"publishConfig": {"directory": "dist"}}, "lib") | PNPM | pnpm_lock("link:../lib/dist")
    assert answers(files, "lib/index.js") == ["lib/index.js"]


def test_a_large_lockfile_with_a_bom_and_crlf_is_read():
    text = "\ufeff" + pnpm_lock("link:../lib")["pnpm-lock.yaml"].replace("\n", "\r\n") + "# padding\r\n" * 300_000
    assert answers(monorepo({}, "lib") | PNPM | {"pnpm-lock.yaml": text}, "lib/index.js") == ["lib/index.js"]


@pytest.mark.parametrize("wanted", ["workspace:*", "file:../lib", "*", "^1.0.0", "npm:other@1"])
def test_the_lockfile_is_not_read_where_the_manifests_decide(wanted):
    files = monorepo({}, "lib", wanted=wanted) | {"package-lock.json": "broken"}
    assert "?package-lock.json" not in answers(files, "lib/index.js")


def test_an_undeclared_member_of_a_pnpm_workspace_is_both_an_import_and_an_unknown():
    files = monorepo({}, "lib") | {"pnpm-workspace.yaml": "packages: ['{lib,app}']", "app/package.json": {}}
    assert answers(files, "lib/index.js") == ["lib/index.js", "?lib"]


def test_yarn_workspaces_with_an_exclusion_and_a_clash():
    files = {
        "package.json": {"workspaces": {"packages": ["./p/*/", "!p/old"]}},
        **{
            f"p/{folder}/package.json": {"name": name}
            for folder, name in (("a", "a"), ("old", "a"), ("b", "b"), ("c", "b"))
        },
        "m.js": ["a", "b"],
    }
    assert answers(files, "p/a/index.js", "p/b/index.js") == ["p/a/index.js", "?b"]


@pytest.mark.parametrize(
    ("main", "config", "source"),
    [
        ("gen/a.js", options(outDir="gen") | {"include": ["code"]}, "lib/code/a.ts"),
        ("gen/code/a.js", options(outDir="gen", composite=True), "lib/code/a.ts"),
        ("dist/esm/a.mjs", {}, "lib/src/a.tsx"),
        ("tool-dist/a.js", {}, "lib/src/a/index.ts"),
    ],
)
def test_unbuilt_entries(main, config, source):
    assert answers(monorepo({"main": main}, "lib") | {"lib/tsconfig.json": config}, source) == [source]


def test_an_entry_with_no_known_source_still_names_its_package():
    files = monorepo({"main": "dist/bundle.js"}, "lib")
    assert answers(files, "lib/src/index.ts") == ["lib/package.json", "?lib"]
    assert answers(files | {".gitignore": "dist/"}, "lib/src/index.ts") == ["lib/package.json"]


def test_framework_aliases():
    svelte = {"web/src/routes/+page.ts": ["$lib/a", "$lib", "$app/stores", "./$types", "$lib/no"]}
    assert answers(svelte, "web/svelte.config.js", "web/src/lib/a.ts", "web/src/lib/index.ts") == [
        "web/src/lib/a.ts",
        "web/src/lib/index.ts",
        "?$lib/no",
    ]
    assert answers({"app/pages/a.ts": ["~/b", "~~/b", "#imports"]}, "nuxt.config.ts", "app/b.ts", "b.ts") == [
        "app/b.ts",
        "b.ts",
    ]


def test_what_looks_internal_is_unknown_and_never_guessed():
    specs = ["./no", "./Shop", "../../out", "@/shop", "#shop", "parts/a", "@parts/a"]
    assert answers({"src/m.ts": specs}, "src/shop.ts", "src/parts/a.ts") == [f"?{spec}" for spec in specs]
    assert answers({"m.js": 'import(`./l/${a}.js`);\nrequire("./p/" + a);\nrequire(a);'}) == ["?./l/", "?./p/"]


def test_build_output_and_virtual_modules_are_quiet():
    files = {
        ".gitignore": "gen/\nschema.ts",
        "env.d.ts": 'declare module "~made/*";',
        "m.ts": ["./gen/a", "./gen", "./schema.js", "virtual:pwa", "https://example.invalid/a.js", "~made/a"],
    }
    assert answers(files) == []


def test_names_of_packages():
    manifest = {"name": "@shop/web", "devDependencies": {"@types/estree": "1"}, "imports": {"#z": "zod"}}
    files = {"package.json": manifest, "m.ts": ["@a/b/c", "lodash/fp", "estree", "#z", "./node_modules/q/a.js"]}
    assert answers(files) == ["+@a/b", "+lodash", "+@types/estree", "+zod", "+q"]
    assert [(package.name, package.directory) for package in code_of(files).packages] == [("@shop/web", ".")]


@pytest.mark.parametrize("path", ["package.json", "tsconfig.json", "pnpm-workspace.yaml"])
@pytest.mark.parametrize("content", ["{", "[1]", "- " * 2000 + "["], ids=["cut", "list", "deep"])
def test_a_malformed_file_is_named_and_the_rest_resolves(path, content):
    assert answers({path: content, "m.ts": ["./a", "b"]}, "a.ts") == ["a.ts", "+b", f"?{path}"]


def test_a_config_of_only_comments_is_valid():
    assert answers({"tsconfig.json": "// nothing", "m.ts": ["./a"]}, "a.ts") == ["a.ts"]


KEYS = "name exports imports main workspaces dependencies typesVersions extends references path include files"
OPTIONS = "compilerOptions paths baseUrl rootDirs rootDir outDir moduleSuffixes . ./* #a * lib"
LEAVES = [None, True, 1, "", ".", "..", "/", "*", "**", "./a", "lib", "{,}", "file:", "workspace:"]


def any_json(random, depth=2):
    children = [any_json(random, depth - 1) for _ in range(random.randint(0, 3) if depth else 0)]
    keyed = {random.choice(f"{KEYS} {OPTIONS}".split()): child for child in children}
    return random.choice([random.choice(LEAVES), children, keyed])


def test_fields_of_any_shape_stop_nothing():
    random = Random(0)
    for _ in range(150):
        check_shapes(*({key: any_json(random) for key in random.sample(keys.split(), 6)} for keys in (KEYS, OPTIONS)))


def check_shapes(fields, compiler):
    files = monorepo(fields, "./a.css", "lib", "lib/dist/a", "#a", "./no") | {"app/a.css": ""}
    files |= {f"{folder}/tsconfig.json": fields | options(**compiler) for folder in ("app", "lib")}
    code = code_of(files | {"lib/m.ts": ["#a", "lib"]})
    assert "app/a.css" in {imported.target for imported in code.imports}
    assert not [unknown for unknown in code.unknowns if unknown.kind == "unreadable-file" or "failed" in unknown.detail]


def test_an_alias_through_node_modules_leads_into_a_workspace_package():
    aliases = {"lib": ["./node_modules/lib/src/all.ts"], "zed": ["./node_modules/zed/src/all.ts"]}
    files = monorepo({}, "lib", "zed") | {"app/tsconfig.json": options(paths=aliases)}
    assert answers(files, "lib/src/all.ts") == ["lib/src/all.ts", "+zed"]
