import pytest

from driftmap.core.repository.credentials import holds_credential, mask_credentials
from driftmap.workspace.revision import snapshot_at
from driftmap.workspace.scan import Scanner, scan_directory
from support import commit, git, run, snapshot_of, write

CODE = ["a.py", "app/a.py", "app/keys/b.py", "keys/b.py", "keys/deep/c.py"]


def private_files(snapshot, among=CODE):
    return [path for path in among if snapshot.privacy.reason(path)]


def denying(*rules):
    return str({"permissions": {"allow": ["Read(**)"], "deny": list(rules)}}).replace("'", '"')


@pytest.mark.parametrize(
    ("settings", "private"),
    [
        ({".claude/settings.json": denying("Edit(a.py)", "Bash(cat a.py)", "Read")}, []),
        ({".claude/settings.json": denying("Read(a.py)")}, ["a.py", "app/a.py"]),
        ({".claude/settings.json": denying("Read(/a.py)")}, ["a.py"]),
        ({".claude/settings.json": "\ufeff" + denying("Read(./app/a.py)") + "\r\n"}, ["app/a.py"]),
        ({".claude/settings.json": denying("Read(keys/**)")}, CODE[2:]),
        ({".claude/settings.json": denying("Read(/keys/**)")}, CODE[3:]),
        ({".claude/settings.json": denying("Read(//**/b.py)", "Read(//a.py)")}, CODE[2:4]),
        ({".claude/settings.json": denying("Read(/ROOT/app/**)")}, CODE[1:3]),
        ({".claude/settings.json": denying("Read(~/work/a.py)", "Read(~/.ssh/**)")}, ["a.py"]),
        ({".claude/settings.json": denying("Read(~/**)")}, CODE),
        ({".claude/settings.json": denying("Read(/a.py)")[:-2]}, ["a.py"]),
        ({".claude/settings.local.json": denying("Read(c.py)"), ".gitignore": ".claude/"}, CODE[4:]),
        ({"app/.claude/settings.json": denying("Read(/a.py)")}, ["app/a.py"]),
        ({".cursorignore": "*.py\r\n!a.py\r\n", ".gitignore": ".cursorignore"}, CODE[2:]),
        ({".cursorignore": "a.py", ".geminiignore": "!a.py"}, CODE[:2]),
        ({"app/.aiderignore": "/keys"}, ["app/keys/b.py"]),
        ({"keys/.aiexclude": ""}, CODE[3:]),
        ({".aiexclude": "a.py\n!app/a.py"}, CODE[:2]),
    ],
)
def test_what_agents_are_denied(tmp_path, monkeypatch, settings, private):
    monkeypatch.setenv("HOME", str(tmp_path))
    root = tmp_path / "work"
    write(root, dict.fromkeys(CODE, "") | {path: text.replace("ROOT", str(root)) for path, text in settings.items()})
    assert private_files(scan_directory(root)) == private


@pytest.mark.parametrize(
    "attributes",
    [
        {".gitattributes": "keys/** filter=git-crypt diff=git-crypt\r\n*.py text\r\n"},
        {".gitattributes": "keys filter=git-crypt\n/a.py filter=sops\n# b.py filter=sops\nc.py filter=lfs"},
        {".gitattributes": "* filter=git-crypt-team\na.py !filter\n", "keys/.gitattributes": "/b.py -filter"},
        {".gitattributes": '[attr]locked filter=git-crypt\n"app/a.py" locked', "keys/.gitattributes": "c.py locked"},
        {".gitattributes": "/** filter=git-crypt\n/a.py !filter"},
        {".gitattributes": "*.py filter=lfs", ".git/info/attributes": "b.py filter=git-crypt"},
    ],
)
def test_encrypted_files_are_those_that_git_gives_the_filter(tmp_path, attributes):
    commit(tmp_path, dict.fromkeys(CODE, ""))
    write(tmp_path, attributes)
    filters = git(tmp_path, "check-attr", "filter", *CODE).splitlines()
    encrypted = [path for path, line in zip(CODE, filters, strict=True) if "crypt" in line or "sops" in line]
    assert encrypted and private_files(scan_directory(tmp_path)) == encrypted


def test_marks_above_the_root_count(tmp_path):
    marks = {".cursorignore": "/app/a.py", ".gitattributes": "app/keys/* filter=git-crypt"}
    commit(tmp_path, dict.fromkeys([*CODE, "app/c.py"], "") | marks)
    assert private_files(scan_directory(tmp_path / "app"), ["a.py", "c.py", "keys/b.py"]) == ["a.py", "keys/b.py"]


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize(
    "home", [{"git/ignore": "b.py"}, {".gitconfig": "[core]\n\texcludesFile = ~/mine\n", "mine": "b.py"}]
)
def test_the_users_own_ignore_file_counts(tmp_path, monkeypatch, home, has_git):
    commit(tmp_path / "work", dict.fromkeys(CODE, ""))
    for name in ("HOME", "XDG_CONFIG_HOME", *(() if has_git else ["PATH"])):
        monkeypatch.setenv(name, str(write(tmp_path / "home", home)))
    monkeypatch.delenv("GIT_CONFIG_GLOBAL", raising=False)
    assert private_files(scan_directory(tmp_path / "work")) == CODE[2:4]


def test_git_may_ignore_letter_case(tmp_path):
    commit(tmp_path, dict.fromkeys(CODE, ""))
    write(tmp_path, {".gitignore": "/A.py"})
    for setting, private in (("false", []), ("true", ["a.py"])):
        git(tmp_path, "config", "core.ignoreCase", setting)
        assert private_files(scan_directory(tmp_path)) == private


def test_a_package_named_secrets_keeps_only_its_data_private():
    public = ["app/secrets/store.go", "app/secrets/go.mod", "app/secrets/AGENTS.md", "secretsauce/a.txt"]
    private = ["app/secrets/prod.yaml", "ops/Secrets/db", "ops/Secrets/logins.md", ".secrets/a.py"]
    assert private_files(snapshot_of(dict.fromkeys(public + private, "")), public + private) == private


def test_a_commit_has_its_own_marks_and_those_of_the_working_tree(tmp_path):
    commit(tmp_path, dict.fromkeys(CODE, "") | {".cursorignore": "c.py"})
    commit(tmp_path, {".cursorignore": None, "keys/b.py": None})
    write(tmp_path, {".git/info/exclude": "/keys/b.py"})
    git(tmp_path, "update-index", "--skip-worktree", "a.py")
    assert private_files(snapshot_at(tmp_path, "HEAD~")) == ["a.py", *CODE[3:]]


@pytest.mark.parametrize(
    "mark",
    [
        ("update-index", "--assume-unchanged", "a.py"),
        {".git/info/exclude": "/a.py"},
        {".git/info/attributes": "/a.py filter=git-crypt"},
        {".gitattributes": "/a.py filter=git-crypt"},
        {".claude/settings.local.json": denying("Read(/a.py)")},
    ],
)
@pytest.mark.parametrize("is_watched", [True, False])
def test_a_running_scanner_sees_a_new_mark(tmp_path, mark, is_watched):
    commit(tmp_path, dict.fromkeys(CODE, "") | {".gitignore": ".claude/"})
    scanner = Scanner(tmp_path)
    assert private_files(scanner.scan()) == []
    if isinstance(mark, dict):
        write(tmp_path, mark)
    else:
        git(tmp_path, *mark)
    named = [path.partition("/")[0] for path in mark] if isinstance(mark, dict) else [".git"]
    assert private_files(scanner.update(named) if is_watched else scanner.refresh()) == ["a.py"]


def test_a_private_contract_is_still_judged_and_its_findings_keep_their_ids(tmp_path):
    contract = "Never import `ui/`.\n\nRun `make docs`.\n\n## Dependencies\n\n- `gone/`\n"
    commit(tmp_path, {"app/AGENTS.md": contract, "app/a.py": "import ui.b", "ui/b.py": "", "Makefile": "all:"})

    def findings():
        result = run(tmp_path, "check", "--json").result
        places = [[found[key] for key in ("id", "severity", "path", "line")] for found in result["diagnostics"]]
        return places, result["summary"]

    public = findings()
    write(tmp_path, {".cursorignore": "app/"})
    assert len(public[0]) == 3 and findings() == public


@pytest.mark.parametrize(
    "line",
    [
        "pytest --api-key=VALUE -x",
        "deploy --token VALUE",
        "DB_PASSWORD=VALUE make test",
        "PGPASSWORD=VALUE psql",
        "mvn test -Dsonar.token=VALUE",
        'db_password: str = "VALUE"',
        'connect(user="me", password="VALUE")',
        '{"clientSecret": "VALUE"}',
        "config['SECRET_KEY_BASE'] = 'VALUE'",
        "'api_key' => 'VALUE',",
        'apiKey := "VALUE"',
        "  npmAuthToken: VALUE",
        "pytest --db=postgres://me:VALUE@db/x",
    ],
)
def test_a_credential_is_masked(line):
    assert mask_credentials(line.replace("VALUE", "s3-cret")) == line.replace("VALUE", "***")


@pytest.mark.parametrize(
    "line",
    [
        "pytest --maxfail=1 --keyword=slow",
        "max_tokens = 100",
        "PASSWORD_MIN_LENGTH = 8",
        "token = read_token()",
        'password = os.environ["X"]',
        'if token == "x":',
        'password = ""',
        "TOKEN=$GITHUB_TOKEN",
        "token: ${{ secrets.TOKEN }}",
        "monkey = 'x'",
        "See https://example.org:8080/a@b.",
    ],
)
def test_other_text_is_no_credential(line):
    assert not holds_credential(line)


def test_no_credential_is_copied_into_a_contract(tmp_path):
    steps = "on: push\njobs: {a: {steps: [run: pytest --api-key=hunter2, run: pytest -x, run: ruff check --preview]}}"
    write(tmp_path, {".github/workflows/ci.yml": steps, "a.py": ""})
    run(tmp_path, "apply", "AGENTS.md", "--yes")
    first = (tmp_path / "AGENTS.md").read_text()
    assert "`pytest -x`" in first and "`ruff check --preview`" in first
    write(tmp_path, {"AGENTS.md": '- `db_password` (default: "changeme")\n', "a.py": 'DEFAULT_DB_PASSWORD = "hunter2"'})
    shown = "".join(run(tmp_path, name, "--json").out for name in ("check", "statements", "discover"))
    assert "DM006" in shown and "hunter2" not in shown


@pytest.mark.parametrize(
    ("encoding", "is_read"), [("utf-8", True), ("utf-16", False), ("utf-16-le", False), ("latin-1", False)]
)
def test_a_nul_in_a_string_does_not_make_a_file_binary(encoding, is_read):
    code = snapshot_of({"a.py": 'separator = "é\0"\nimport b\nprint(b)\n'.encode(encoding), "b.py": ""}).code
    assert ([found.target for found in code.imports], not code.unknowns) == (["b.py"] if is_read else [], is_read)


def test_a_default_in_a_private_file_is_not_corrected_from_another_file():
    files = {"a.py": "DEFAULT_POOL_SIZE = 5", "b.py": "DEFAULT_POOL_SIZE = 9", ".cursorignore": "a.py"}
    (judgement,) = (
        found
        for found in snapshot_of(files | {"AGENTS.md": "`pool_size` defaults to 5."}).verdicts.all
        if found.statement.kind == "value"
    )
    assert (judgement.verdict, judgement.reason) == ("unchecked", "A private file gives `pool_size` a default")


def test_what_a_private_file_gives_an_owner_is_still_owned():
    files = {"a/AGENTS.md": "Owner: @ann", "b/x.py": "", "CODEOWNERS": "b/ @bob", ".cursorignore": "a/\nCODEOWNERS"}
    declared = snapshot_of(files).declared
    assert [owner.name for path in "ab" for owner in declared.owners(path)] == ["(private)", "(private)"]


def test_a_private_owner_is_no_rival():
    files = {"a/AGENTS.md": "Owner: @ann", "b/AGENTS.md": "Owner: @bob\n\nOwns: `a/`"}
    assert "ACC030" in [finding.code for finding in snapshot_of(files).findings]
    files |= {"a/AGENTS.md": "Owner: @bob", ".cursorignore": "a/"}
    assert "ACC030" not in [finding.code for finding in snapshot_of(files).findings]
