"""Commands in contracts, judged against the task files."""

import json

import pytest

from driftmap.core.documents.shell import ShellCommand, read_shell
from driftmap.core.fixes.edits.planning import plan
from driftmap.core.fixes.suggestions.queue import suggest
from driftmap.core.repository.tree import Tree
from driftmap.core.statements.registry import read_statements
from support import commit, run, snapshot_of

MAKEFILE = {"Makefile": "lint:\n\ttrue\n"}


def package(name, *scripts, **fields):
    return json.dumps({"name": name, "scripts": dict.fromkeys(scripts, "true"), **fields}, indent=2)


WORKSPACE = {
    "package.json": package("loft", "lint", "test", devDependencies={"vitest": "3"}),
    "packages/loom/package.json": package("@loft/loom", "warp", "weft:all"),
    "packages/dye/package.json": package("colours", "dip"),
}


def judgements(files, kind="command"):
    return [judgement for judgement in snapshot_of(files).verdicts.all if judgement.statement.kind == kind]


def verdicts(text, files, contract="AGENTS.md"):
    return " ".join(f"{found.subject}={found.verdict}" for found in judgements({**files, contract: text}))


def shell(*lines):
    return "```sh\n" + "\n".join(lines) + "\n```\n"


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("a 1 && b 2; c | d || e &", ["a 1", "b 2", "c", "d", "e"]),
        ("a \\\n  b # c\nd &&\n  e", ["a b", "d", "e"]),
        ("a 'b; c' \"d && e\" f#g", ["a b; c d && e f#g"]),
        ("a > out 2>&1 b <in 2>>log", ["a b"]),
        ("cat <<'END' > out\nmake x\nEND\nb", ["cat", "b"]),
        ("$ a\nmake: done\n$ b \\\n  c", ["a", "b c"]),
        ("a <some name> $(b; c) d", ["a <some name> $(b; c) d"]),
        ("a b - runs it\nc d    Runs it\ne (runs it; twice)", ["a b", "c d", "e"]),
        ("a --type bug|task", ["a --type bug"]),
        ("it doesn't\nmake b\nit won't", ["it doesn't", "make b", "it won't"]),
    ],
)
def test_shell_text_is_split_into_commands(text, commands):
    steps = [step for step in read_shell(text) if isinstance(step, ShellCommand)]
    assert [" ".join(word.text for word in step.words) for step in steps] == commands


@pytest.mark.parametrize(
    "text",
    [
        "Run `make docs`.",
        "Run `CI=1 time uv run --with x make -j 4 -k docs V=1 2>&1 | tee log`.",
        "Run `make\ndocs` first.",
        "| Task | Command |\n|---|---|\n| Docs | `make docs \\| less` |",
        "- `make docs`: generates the pages, but does not publish them",
        "1. First:\n   > ```bash\n   > sudo -u me timeout 5m make 'docs'\n   > ```",
        "```console\n$ make docs\nmake other\n```",
        "```\nmake docs  # build (not publish)\n```",
        "Then:\n\n\tmake docs",
        "\ufeffRun `make docs`.\r\n",
        "# T\r\n\r\n```sh\r\nmake \\\r\n  docs\r\n```\r\n",
    ],
)
def test_a_target_is_found_with_its_own_span(text):
    (found,) = judgements({**MAKEFILE, "AGENTS.md": text})
    span = found.statement.span
    assert found.verdict == "broken"
    assert text.removeprefix("\ufeff").splitlines()[span.line - 1][span.column : span.end_column] == "docs"


@pytest.mark.parametrize(
    "text",
    [
        "To make docs, ask. `make` is needed.",
        "```\nmake sure it runs\nmake changes in the module\n```",
        "```\nmake small changes\n```",
        "```python\nmake docs\n```",
        "`make <target>`, `make test-*`, `make $T`, `make [docs]`, `make target`, `make test-foo`, `make TARGET`",
        "Never run `make docs`.",
        "`make docs` was removed.",
        "`make docs` does not exist.",
        "Use `make lint` instead of `make docs`.",
        "Add a target, such as `make docs`.",
        "Don't:\n\n```sh\nmake docs\n```",
        shell("# Never:", "make docs"),
        shell("docker exec web make docs", "echo make docs"),
        shell("git clone https://example.invalid/kiln", "cd kiln", "make docs"),
        "<!-- `make docs` -->",
    ],
)
def test_what_is_no_order_to_run_a_target_is_not_broken(text):
    assert "broken" not in verdicts(text, MAKEFILE)


@pytest.mark.parametrize(
    ("makefile", "verdict"),
    [
        ("a docs b: c", "holds"),
        ("docs::", "holds"),
        ("a \\\n\tdocs:", "holds"),
        ("\ufeffdocs:\r\n\ttrue\r\n", "holds"),
        ("do%:", "holds"),
        ("T = a\nT += docs\n$(T):", "holds"),
        ("T := cs\n$(addprefix do,$(T)):", "holds"),
        ("T := cs.x\n${T:%.x=do%}: do%: %.x", "holds"),
        ("ifdef X\n  docs:\nendif", "holds"),
        ("D = mk\ninclude $(D)/*.mk", "holds"),
        ("R := $(shell pwd)\ninclude $(R)/mk/more.mk", "holds"),
        ("include gone.mk", "unchecked"),
        ("-include $(X)", "unchecked"),
        ("%:\n\t@:", "unchecked"),
        (".DEFAULT:", "unchecked"),
        ("$(foreach t,a b,$(eval $(call rule,$t)))", "unchecked"),
        ("$(shell ls):", "unchecked"),
        ("\0", "unchecked"),
        (".PHONY: docs", "broken"),
        ("a: docs", "broken"),
        ("docs := a:b\nexport docs = c:d", "broken"),
        ("# docs:\na:\n\tdocs: x", "broken"),
        ("define HELP\ndocs: x\nendef", "broken"),
        ("-include .env\n$(info a: b)\n%.o: %.c", "broken"),
        ("B = $(shell pwd)/bin\n$(B) $(B)/tool:", "broken"),
        ("include Makefile\nA = $(A) b\n$(A):", "broken"),
    ],
)
def test_a_makefile_is_read_as_data(makefile, verdict):
    assert verdicts("`make docs`", {"Makefile": makefile, "mk/more.mk": "docs:\n"}) == f"docs={verdict}"


def test_a_target_that_holds_cites_its_line_and_a_file_needs_no_rule():
    files = {"Makefile": "include a.mk\n", "a.mk": "\n\ndocs:\n", "kiln.c": ""}
    assert judgements({**files, "AGENTS.md": "`make docs`"})[0].evidence[0].place == "a.mk:3"
    assert verdicts("`make kiln out/a.pdf`", files) == "kiln=unchecked out/a.pdf=unchecked"
    assert verdicts("`make docs`", {}) == "docs=unchecked"


def test_a_task_file_that_is_not_checked_out_leaves_its_targets_unchecked():
    snapshot = snapshot_of({**MAKEFILE, "AGENTS.md": "`make docs`"})
    object.__setattr__(snapshot, "tree", Tree([*snapshot.tree.files, "GNUmakefile"], absent=["GNUmakefile"]))
    assert [found.verdict for found in snapshot.verdicts.all if found.subject == "docs"] == ["unchecked"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (shell("cd tools && make weigh lint"), "weigh=holds lint=broken"),
        (shell("make -Ctools weigh", "make --directory=tools lint"), "weigh=holds lint=broken"),
        (shell("make -f tools/Makefile weigh lint"), "weigh=holds lint=broken"),
        (shell("(cd tools; make weigh) && make lint"), "weigh=holds lint=holds"),
        (shell("cd tools", "make weigh", "make lint", "cd tools && make weigh"), "weigh=holds lint=holds weigh=holds"),
        (shell("cd $DIR", "make docs", "cd tools", "make docs"), "docs=unchecked docs=broken"),
        (shell("cd tools") + shell("make weigh"), "weigh=holds"),
        ("## Tools\n\n`make weigh`", "weigh=holds"),
        ("In `tools/`, run `make weigh`.", "weigh=holds"),
        ("`make weigh`", "weigh=doubtful"),
    ],
)
def test_the_place_where_a_command_runs_chooses_its_task_file(text, expected):
    assert verdicts(text, {**MAKEFILE, "tools/Makefile": "weigh:\n"}) == expected


JUST = {
    "justfile": "set shell := ['a']\nx := 'a:b'\nimport 'more.just'\nmod web\nmod gone\nalias l := lint\n"
    "[private]\n@lint:\n  body: x\nfire cone='a:b' *rest: lint\n",
    "more.just": "import 'justfile'\nglaze:\n",
    "web/mod.just": "serve:\n",
    "tools/justfile": "set fallback\nweigh:\n",
    "src/a.py": "",
}
TASK = {
    "Taskfile.yml": "includes:\n  docs: {taskfile: ./docs, aliases: [d]}\n  flat: {taskfile: flat.yml, flatten: true}\n"
    "  far: '{{.HOME}}/a.yml'\ntasks:\n  Lint-All: {aliases: [l]}\n  start:*: echo\n",
    "docs/Taskfile.yaml": "tasks:\n  default: echo\n  serve: {aliases: [s]}\n",
    "flat.yml": "includes: {up: Taskfile.yml}\ntasks: {glaze: echo}\n",
}
CARGO = {
    "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\n[workspace.dependencies]\nserde = "1"\n',
    "crates/a/Cargo.toml": '[package]\nname = "anvil"\n',
}


@pytest.mark.parametrize(
    ("files", "command", "expected"),
    [
        (JUST, "just lint glaze fire hot slow", "lint=holds glaze=holds fire=holds"),
        (JUST, "just x=1 l", "l=holds"),
        (JUST, "just web serve", "web=holds web::serve=holds"),
        (JUST, "just web::bake", "web::bake=broken"),
        (JUST, "just web bake", "web=holds web::bake=broken"),
        (JUST, "just gone::bake", "gone::bake=unchecked"),
        (JUST, "just body hot", "body=broken"),
        (JUST, "just shell", "shell=broken"),
        (JUST, "just --list web", ""),
        (JUST, "just tools/weigh", "weigh=holds"),
        (JUST, "cd tools && just lint; cd ../src && just lint", "lint=holds lint=holds"),
        (TASK, "task Lint-All l glaze start:web", "Lint-All=holds l=holds glaze=holds start:web=holds"),
        (TASK, "task docs d:s docs:bake -- other", "docs=holds d:s=holds docs:bake=broken"),
        (TASK, "task far:bake", "far:bake=unchecked"),
        (TASK, "task -d docs serve glaze", "serve=holds glaze=broken"),
        (TASK, "task -g bake", ""),
        ({"Taskfile.yml": "tasks: ["}, "task bake", "bake=unchecked"),
        ({"Taskfile.yml": "tasks: 3\nincludes: [a]"}, "task bake", "bake=broken"),
        (CARGO, "cargo +nightly test -panvil --package=serde@1 -p tongs", "anvil=holds serde=holds tongs=broken"),
        (CARGO, "cargo update -p tongs; cargo run -- -p tongs", ""),
        (CARGO, "cargo test -p my_crate", "my_crate=unchecked"),
        ({"Cargo.toml": '[workspace]\nmembers = ["sub"]'}, "cargo test -p tongs", "tongs=unchecked"),
        ({"Cargo.toml": "[[["}, "cargo test -p tongs", "tongs=unchecked"),
        (WORKSPACE, "npm ci; pnpm add x; yarn; bun test; npx bake; npm run bake --if-present", ""),
        (WORKSPACE, "npm test; npm start; pnpm run bake; yarn a:b", "test=holds start=broken bake=broken a:b=broken"),
        (WORKSPACE, "pnpm vitest run; bun run bake", "vitest=unchecked bake=doubtful"),
        (WORKSPACE, "pnpm -F loom warp", "loom=holds warp=holds"),
        (WORKSPACE, "pnpm --filter=colours run warp", "colours=holds warp=broken"),
        (WORKSPACE, "pnpm --filter dye run dip", "dye=broken dip=unchecked"),
        (WORKSPACE, "pnpm --filter ./packages/dye... run warp", "warp=holds"),
        (WORKSPACE, "pnpm --filter '@loft/*' run dip", "dip=broken"),
        (WORKSPACE, "pnpm -r run dip; npm run bake -ws", "dip=holds bake=broken"),
        (WORKSPACE, "npm run dip -w packages/dye", "dip=holds packages/dye=holds"),
        (WORKSPACE, "yarn workspace colours dip", "colours=holds dip=holds"),
        (WORKSPACE, "yarn weft:all", "weft:all=holds"),
        (WORKSPACE, "npm --prefix packages/dye run lint", "lint=broken"),
        (WORKSPACE, "cd packages/dye && pnpm -w run lint", "lint=holds"),
        ({"package.json": "{"}, "npm run bake", "bake=unchecked"),
        ({"package.json": "[" * 100_000}, "npm run bake", "bake=unchecked"),
        ({"package.json": '{"scripts": 3}'}, "npm run bake", "bake=broken"),
    ],
)
def test_each_runner_is_read_by_its_own_rules(files, command, expected):
    assert verdicts(shell(command), files) == expected


def test_a_nested_contract_may_name_the_scripts_above_it():
    found = verdicts("`npm run warp`, `npm run lint`, `npm run bake`", WORKSPACE, "packages/loom/AGENTS.md")
    assert found == "warp=holds lint=holds bake=broken"


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("uv run pytest tests/a.py::test_b -q > out/report.txt", ["tests/a.py::test_b"]),
        ("./run.sh --config=conf/a.py -o out/a.py --output out/b.py", ["./run.sh", "conf/a.py"]),
        ("cp conf/a.py conf/b.py; mkdir -p a/b; touch a.py; git clone a/b c/d", ["conf/a.py"]),
        ("ruff https://a.io/b.py a.io/b src/*.py <dir>/a.py $X/a.py /etc/a ~/a.py @a/b 1/2", []),
        ("cd tests && python a.py", ["tests", "a.py"]),
        ("cd gone && python a.py", ["gone"]),
    ],
)
def test_the_paths_that_a_command_reads_are_statements(command, paths):
    contract = snapshot_of({"AGENTS.md": shell(command), "tests/a.py": ""}).declared.contracts["AGENTS.md"]
    assert [statement.reference.written for statement in read_statements(contract) if statement.kind != "name"] == paths


def test_a_respelled_target_is_replaced_where_it_stands():
    snapshot = snapshot_of({"Makefile": "type-check:\n", "AGENTS.md": "\ufeffTo typecheck: `make typecheck`.\r\n"})
    assert "Write `type-check` instead." in next(f.message for f in snapshot.findings if f.code == "DM005")
    assert [change.after.decode() for change in plan(snapshot, suggest(snapshot))] == [
        "\ufeffTo typecheck: `make type-check`.\r\n"
    ]


def test_a_fix_never_touches_the_same_word_in_a_command_that_works():
    text = shell("make -C tools typecheck", "make -C web typecheck")
    snapshot = snapshot_of({"tools/Makefile": "type-check:\n", "web/Makefile": "typecheck:\n", "AGENTS.md": text})
    assert [finding.target for finding in snapshot.findings if finding.code == "DM005"] == ["typecheck"]
    assert all(b"web typecheck" in change.after for change in plan(snapshot, suggest(snapshot)))


def test_history_settles_a_doubt_and_names_the_successor(tmp_path):
    commit(tmp_path, {"package.json": package("a", "verify", "bake"), "AGENTS.md": "`pnpm verify`, `pnpm tsc`\n"})
    commit(tmp_path, {"package.json": package("a", "inspect", "bake")}, "Rename the script")
    report = run(tmp_path, "check").out
    assert "Rename the script" in report
    assert "tsc" not in report
    assert run(tmp_path, "apply", "AGENTS.md", "--yes").status == 0
    assert (tmp_path / "AGENTS.md").read_text() == "`pnpm inspect`, `pnpm tsc`\n"


@pytest.mark.parametrize("piece", ["$(", "'a\"", "(", "<a ", "A=1 ", "time ", "cd .;", "\\\n", "<<A\n", "make a;", " "])
def test_a_huge_odd_block_is_read_to_its_end(piece):
    found = verdicts(shell(piece * (100_000 // len(piece))) + "`make lint`", MAKEFILE)
    assert found.endswith("lint=holds")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Makefile", "$(" * 200_000),
        ("Makefile", "a \\\n" * 100_000),
        ("Makefile", "".join(f"V{n + 1} = $(V{n}) $(V{n}) $(V{n})\n$(V{n}):\n" for n in range(5000))),
        ("Makefile", "A += b\n$(A):\n" * 20_000),
        ("justfile", "a '" * 200_000),
        ("justfile", "mod a 'justfile'\nimport 'b'\n" * 20_000),
    ],
    ids=range(6),
)
def test_a_huge_odd_task_file_is_read_to_its_end(name, text):
    assert verdicts("`make lint`, `just lint`", {name: "lint:\n" + text}).count("holds") == 1


def test_a_script_that_only_sub_projects_have_points_to_one_that_is_no_example():
    files = {**WORKSPACE, "examples/first/package.json": package("first", "warp"), "AGENTS.md": "Run `npm run warp`."}
    [judgement] = judgements(files)
    assert judgement.reason.endswith("though packages/loom/package.json has")
