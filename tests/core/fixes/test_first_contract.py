"""A first contract says only what the repository's people have said, all of it holds, and a review completes it."""

import json
from textwrap import indent

import pytest

from driftmap.core.findings.proof import Proof
from driftmap.core.fixes.suggestions.everyday_commands import everyday_commands
from driftmap.core.fixes.suggestions.queue import suggest
from support import commit, run, snapshot_of, write

CI = ".github/workflows/ci.yml"


def workflow(*steps, job="test", on="pull_request", more=""):
    """Return a workflow of one job. A step is a script, or else a table as it is written after `- `."""
    rows = (step if step.startswith("- ") else f"- run: |\n{indent(step, '    ')}" for step in steps)
    body = more + "steps:\n" + "\n".join(rows)
    return f"on: {on}\nenv: {{TOOL: cargo}}\njobs:\n  {job}:\n{indent(body, '    ')}\n"


def described(folder, words):
    return {f"{folder}/README.md": f"# Part\n\n{words}\n"}


SCRIPTS = dict.fromkeys(("build", "test", "test:unit", "test:int", "lint", "deploy", "build:docs"), "tsc")
CODE = {
    "package.json": json.dumps({"description": "A shop for the tests. More words.", "scripts": SCRIPTS}),
    "src/db/x.ts": "export const x = 1;\n",
    "src/log/x.ts": "export const x = 1;\n",
    "src/mail/send.ts": 'import "../log/x";\n',
    "src/pay/charge.ts": 'import "../db/x";\nimport "../log/x";\n',
    "src/ui/page.ts": 'import "../db/x";\n',
    "tests/pay.test.ts": "",
}
FRESH = (
    CODE
    | {CI: workflow("pnpm install --frozen-lockfile", "pnpm lint", "pnpm build\npnpm test", "pnpm deploy")}
    | described("src/db", "Keeps the [rows](x.md) of _each_ `Order`. More words.")
    | described("src/log", "Must not import src/db/ at all.")
    | described("src/pay", "Takes the customer's money.")
    | described("src/ui", "Draws the shop's pages")
)
OTHER_LANGUAGES = {"a.py": "", "a.go": "package a\n", "a.rs": "", "A.java": "class A {}", "a.c": ""}
SHELL_SCRIPTS = {"ci/run-tests.sh": "", "ci/test-completions": ""}


def draft(files):
    return next((one.paste for one in suggest(snapshot_of(files)) if one.path == "AGENTS.md"), None)


def commands(*steps, files=None, **parts):
    snapshot = snapshot_of(CODE | OTHER_LANGUAGES | SHELL_SCRIPTS | {CI: workflow(*steps, **parts)} | (files or {}))
    return [f"{one.job}: {one.line}" for one in everyday_commands(snapshot)]


def test_it_leads_the_queue_and_all_of_it_holds():
    first = suggest(snapshot_of(FRESH))[0]
    assert (first.kind, first.path, first.is_optional) == ("missing-contract", "AGENTS.md", False)
    assert first.paste.split("\n\n") == [
        *("# AGENTS.md", "A shop for the tests.", "## Commands", "CI runs these on each change."),
        "- Set up: `pnpm install --frozen-lockfile`\n- Build: `pnpm build`\n- Test: `pnpm test`\n- Lint: `pnpm lint`",
        "## Layout",
        "- `src/db/`: Keeps the rows of each Order.\n- `src/pay/`: Takes the customer's money.\n"
        "- `src/ui/`: Draws the shop's pages.",
    ]
    after = snapshot_of(FRESH | {"AGENTS.md": first.paste})
    assert {one.verdict for one in Proof(after).statements if not one.statement.is_summary} == {"holds"}
    assert after.findings == []


def test_a_file_as_windows_saves_it_gives_the_same_draft():
    assert draft(FRESH | {CI: "\ufeff" + FRESH[CI].replace("\n", "\r\n")}) == draft(FRESH)


@pytest.mark.parametrize(
    "change",
    [
        {CI: ""},
        {CI: "on: push\njobs: [\n"},
        {CI: "on: push\njobs:\n  a: 1\n  b: {steps: [1, {run: [x]}, {run: 2}, {uses: {}}]}\n"},
        {CI: workflow("pnpm install", "pnpm build", "pnpm lint")},
        {CI: workflow("pnpm test", on="{push: {tags: [v*]}}")},
        {CI: workflow("pnpm test", on="[release, schedule]")},
        {CI: workflow("pnpm run test:gone")},
        {"CLAUDE.md": "Be brief.\n"},
    ],
)
def test_there_is_none_without_a_way_to_test_or_beside_other_instructions(change):
    assert draft(FRESH | change) is None


@pytest.mark.parametrize(
    ("readme", "purpose"),
    [
        ("# Shop\n\n![badge](b.svg)\n\n**Shop** is a store for socks. It is fast.\n", "Shop is a store for socks."),
        ("# Shop\n\nThanks to our sponsors!\n", "## Commands"),
        ("# Shop\n\nA store that lives in `src/gone/main.ts`.\n", "## Commands"),
    ],
)
def test_a_readme_gives_the_purpose_only_if_it_says_what_the_project_is(readme, purpose):
    files = FRESH | {"package.json": json.dumps({"scripts": SCRIPTS}), "README.md": readme}
    assert draft(files).split("\n\n")[1] == purpose


def test_the_manifest_of_a_lesser_language_does_not_speak_for_the_project():
    assert "A shop" not in draft(FRESH | {f"m{number}.py": "" for number in range(9)})


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("uv sync --locked\nuv run pytest -vv --cov=a", ["Set up: uv sync --locked", "Test: uv run pytest"]),
        ("go test -race -coverprofile=$HOME/c.out ./... | tee log", ["Test: go test -race ./..."]),
        ("cargo test --workspace --target ${{ matrix.target }}", ["Test: cargo test --workspace"]),
        ("cargo test --workspace ${{ matrix.flags }}", ["Test: cargo test --workspace"]),
        ("./gradlew -Pjava=${{ matrix.java }} build --scan", ["Build and test: ./gradlew build"]),
        ("ruff check . \\\n  --output-format=github\nmypy a.py", ["Check types: mypy a.py", "Lint: ruff check ."]),
        ("npm run test:unit\nnpm run test:int", ["Test: npm run test:unit", "Test: npm run test:int"]),
        ("npm run test:unit\nnpm test -- --bail\nnpm test", ["Test: npm test"]),
        ("- uses: golangci/golangci-lint-action@v8", ["Lint: golangci-lint run"]),
        ("${{ env.TOOL }} test --workspace", ["Test: cargo test --workspace"]),
        ("mvn -X verify -B --file pom.xml", ["Build and test: mvn verify"]),
        ("cmake -B out\nctest --test-dir out", ["Set up: cmake -B out", "Test: ctest --test-dir out"]),
        ("bash ci/run-tests.sh", ["Test: bash ci/run-tests.sh"]),
        (
            "yarn\nnpx playwright install\nyarn test",
            ["Set up: yarn", "Set up: npx playwright install", "Test: yarn test"],
        ),
        ("ci/test-completions", []),
        ("source $VENV\npytest", []),
        ("pytest ${{ matrix.folder }}", []),
        ("go test $(go list ./...)", []),
        ("API_KEY=${{ secrets.KEY }} pytest", []),
        ("API_TOKEN=ghp_0123456789abcdefghijklmnopqrstuvwxyz pytest", []),
        ("- run: pytest\n  env: {KEY: '${{ secrets.KEY }}'}", []),
        ("- run: pytest\n  working-directory: ${{ matrix.folder }}", []),
        ("node server.js &\nnpm test", []),
        ("if true; then\n  npm test\nfi", []),
        ("cargo build --release", []),
        ("cargo build --target ${{ matrix.target }}", []),
        ("GOARCH=arm64 go build ./...", []),
        ("./gradlew build -x test", []),
        ("npm run build:docs", []),
    ],
)
def test_a_step_gives_only_what_a_person_could_run(step, expected):
    assert commands(step) == expected


@pytest.mark.parametrize(
    ("recipe", "job", "expected"),
    [
        ("go build .", "ci", ["Build: make build"]),
        ("go build .", "release", []),
        ("go build .", "cross-compile", []),
        ("echo\n\tdocker buildx build .", "ci", []),
        ("GOARCH=arm64 go build .", "ci", []),
    ],
)
def test_a_build_for_other_machines_is_not_called_build(recipe, job, expected):
    makefile = f"build:\n\t{recipe}\nimage:\n\tdocker build .\n"
    assert commands("make build", files={"Makefile": makefile}, job=job) == expected


def test_the_set_up_is_that_of_the_tests_and_may_lie_in_an_action_of_the_repository():
    files = {
        ".github/workflows/a.yml": workflow("npm ci --ignore-scripts", "npm run lint", job="lint"),
        ".github/setup/action.yml": "runs:\n  steps:\n    - run: npm ci\n",
        CI: workflow("- uses: ./.github/setup", "npm test"),
    }
    found = [(one.line, one.provenance.place) for one in everyday_commands(snapshot_of(CODE | files))]
    assert found[:2] == [("npm ci", ".github/setup/action.yml:3"), ("npm test", f"{CI}:7")]


def test_a_command_says_where_it_runs_and_what_ci_starts_for_it():
    more = "defaults: {run: {working-directory: src}}\nservices: {postgres: {}}\n"
    files = CODE | {"src/a.py": "", CI: workflow("pytest", "cd db\nmypy .", more=more)}
    assert draft(files).endswith("change.\n\n- Test: `cd src && pytest` (CI starts postgres for it)")


RULES = """
[[rules]]
kind = "ban"
from = ["src/db"]
to = ["src/ui"]
reason = "Rows know nothing of pages."

[[rules]]
kind = "ban"
from = ["src/pay"]
to = ["src/log"]

[[rules]]
kind = "layers"
layers = ["src/ui", "src/db"]
"""


def test_the_rules_are_the_configs_and_an_accepted_import_stays_accepted(tmp_path):
    root = write(tmp_path, CODE | {".driftmap/config.toml": RULES})
    (broken,) = run(root, "check", "--json").result["diagnostics"]
    run(root, "dismiss", broken["id"])
    run(root, "apply", "AGENTS.md", "--yes")
    assert (root / "AGENTS.md").read_text().partition("## Import rules\n\n")[2].splitlines() == [
        "- `src/db` must not import `src/ui`. Rows know nothing of pages.",
        "- Layers, top to bottom: `src/ui` > `src/db`.",
        "",
        "`driftmap check` enforces the rules in `.driftmap/config.toml`.",
    ]
    assert run(root, "check", "--strict", "--json").result["diagnostics"] == []


def test_a_review_is_offered_and_can_add_to_it(tmp_path):
    guides = {
        "CONTRIBUTING.md": "Never edit `src/db/x.ts`, which is generated.\n",
        "README.md": "# Shop\n\n## Use\n\nBuy socks.\n\n## Development\n\nSign each commit.\n",
    }
    commit(tmp_path, FRESH | guides)
    assert "`driftmap review` asks your agent to add" in run(tmp_path, "apply", "AGENTS.md", "--yes").out
    brief = run(tmp_path, "brief").out
    assert all(words in brief for words in ("so complete it too", "1|Never edit", "9|Sign each commit."))
    assert "Buy socks" not in brief
    assert run(tmp_path, "review", "--dry-run").out.count("The contract is a first draft, and a proposal may") == 2

    section = "## Conventions\n\n- Never edit `src/db/x.ts`: it is generated.\n- Sign each commit.\n\n"
    evidence = [{"path": "CONTRIBUTING.md", "quote": "Never edit"}, {"path": "README.md", "quote": "Sign each commit."}]
    proposal = {"path": "AGENTS.md", "line": 14, "old": "## Layout", "new": f"{section}## Layout", "evidence": evidence}
    write(tmp_path, {"reply.json": json.dumps({"proposals": [proposal]})})
    (accepted,) = run(tmp_path, "propose", "reply.json", "--json").result["accepted"]
    assert "review" not in run(tmp_path, "apply", accepted["id"], "--yes").out.splitlines()[-1]
    assert f"- Lint: `pnpm lint`\n\n{section}## Layout\n" in (tmp_path / "AGENTS.md").read_text()
    assert run(tmp_path, "check", "--strict").status == 0
    assert "so complete it too" not in run(tmp_path, "brief").out
