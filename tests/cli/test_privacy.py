"""No text of a private file leaves by any command, tool or edit."""

import io
import json
import re
from collections import defaultdict
from itertools import product
from unittest.mock import patch

from driftmap.cli.main import COMMANDS, driftmap
from driftmap.cli.server.bounds import Budgeted, TwoForms, bounded
from driftmap.cli.server.tools import McpTools, Repository
from driftmap.core.errors import DriftmapError
from driftmap.workspace.scan import scan_directory
from support import commit, git, run, write

KEY = "-----BEGIN " + "PRIVATE KEY-----"
FILES = {
    "__init__.py": '"""Logs in with MARKdocstring."""\n',
    "conf.py": """# MARKcomment
import MARKpackage
from lib.base import connect
from .MARKimport import thing

DEFAULT_NAME_REGION = "MARKvalue"


def NAME_login(word="MARKsignature"):
    return connect("MARKcall")


def MARKfunction():
    connect(1)


def NAME_old_name(): ...
""",
    "gone.py": 'def NAME_gone(word="MARKdeleted"): ...\ndef MARKgone(): ...\n',
    "a.test.ts": 'import "./MARKspecifier";\nit("MARKtitle", () => {});\n',
    "package.json": '{"description": "Holds MARKdescription.", "engines": {"node": ">=20 MARKengine"}}',
    "tsconfig.json": '{"extends": "./MARKextends"}',
    "Makefile": "include $(MARKinclude)\nbuild:\n\techo MARKrecipe\n",
    "README.md": "# Set up MARKheading\n\nIt keeps MARKreadme. [CODE:MARKcitation.py:1]\n",
    "AGENTS.md": """# MARKname

It serves MARKpurpose. @MARKincluded.md

Owner: @MARKowner

Never import `ui/`, because of MARKrule.
The handlers should probably not depend on `lib/` MARKunclear.
Never import the MARKunread layer.

Call `MARKcalled_name()`, read `docs/MARKpath.md` and run `make MARKtarget`. [CODE:MARKcited.py:3] [GAP:MARKgap]
`pool_size` defaults to `"MARKstated"`. It calls `connect` with MARKpassage.

## Dependencies

- `lib/`: for MARKcondition
- `ui/` (MARKunused)
- `MARKdependency/`

## Open questions

- Is MARKquestion right?
""",
    ".acc-memory.md": "## Known gaps\n\n- MARKmemory\n",
    "note.md": """# MARKnote

> [!important] MARKcallout

## Relations

- depends on [lib](../lib/base.py): MARKwhy
- see also [[MARKlink]]
""",
    "work/deliverable.yaml": """id: MARKid
name: MARKdeliverable
needs:
  - {from: "doc:lib/base.py", condition: MARKneed}
  - {from: "external:MARKsupplier", condition: x}
  - {from: MARKmissing}
""",
    ".cursor/rules/a.mdc": "---\nglobs: MARKglob/*.py\n---\nMARKcursor\n",
    ".claude/skills/a/SKILL.md": "---\nname: a\ndescription: MARKskill\n---\nSee `lib/MARKskilled.py`.\n",
}
"""What each part holds. NAME stands for the part's name, and MARK for a mark that tells which part leaked."""
CODEOWNERS = {".github/CODEOWNERS": "lib/ @zq0owners0name\nui/ zq0owners0mistake\n"}
ROOT_LINES = """
- `NAME_region` (default: "north")
- Call `NAME_old_name()`, run `make -C PART deploy`, and see [how](PART/README.md#set-up-zq-NAME0headin).
"""
SETTINGS = {
    ".gitignore": "/ignored/\n/elsewhere/\n",
    ".git/info/exclude": "excluded/\n",
    ".gitattributes": "encrypted/** filter=git-crypt\n",
    ".cursorignore": "cursor/\nCODEOWNERS\n",
    ".claude/settings.json": '{"permissions": {"deny": ["Read(./claude/**)"]}}',
}
PRIVATE = ["ignored", "excluded", "encrypted", "skipped", "assumed", "cursor", "claude", "keyed", "linked", ".secrets"]
PUBLIC = "public"
PARTS = [*PRIVATE, PUBLIC]

ARGUMENTS = {
    "graph": [[], ["PART"]],
    "imports": [[]],
    "check": [[], ["--since", "HEAD~"], ["--staged"]],
    "statements": [[]],
    "rules": [[]],
    "discover": [[]],
    "audit": [[], ["PART/README.md"]],
    "uses": [
        ["connect"],
        ["PART/conf.py::NAME_login"],
        ["PART/conf.py::zqNAME0function"],
        ["zqNAME0function"],
        ["keeps"],
    ],
    "impact": [["lib/base.py::connect"], ["lib", "PART"]],
    "touches": [[], ["HEAD"]],
    "why": [["PART", "lib"]],
    "diff": [["HEAD~"], ["HEAD~2..HEAD~"]],
    "plan": [["--move", "PART", "open"], ["--move", "PART/conf.py", "lib", "--move", "lib", "kept"]],
    "hotspots": [[]],
    "report": [[], ["PART"]],
    "gaps": [[]],
    "slice": [[".", "--inferred", "--budget", "99999"], ["--task", "connect login"], ["PART/conf.py"]],
    "search": [["connect", "region", "logs", "--limit", "99"]],
    "skeleton": [[]],
    "context": [["PART/conf.py"]],
    "claim": [["PART/note.md"], ["import", "ui"]],
    "brief": [[], ["PART"], ["--since", "HEAD~"], ["--since", "HEAD~2", "--budget", "99999"]],
    "review": [["lib", "--dry-run"], ["--since", "HEAD~2", "--min-commits", "1", "--dry-run"]],
    "setup": [["claude"]],
}
WRITING = {"apply", "confirm", "dismiss", "propose"}
"""These are run last, with the ids that other commands gave."""
WITHOUT_ANSWERS = {"explore", "demo", "mcp"}
TOOLS = {
    "slice": [{"paths": ["."], "inferred": True}, {"task": "connect"}],
    "skeleton": [{}],
    "context": [{"path": "PART/conf.py"}],
    "search": [{"text": "connect region"}],
    "uses": [{"name": "connect"}, {"name": "NAME_login"}, {"name": "keeps"}],
    "impact": [{"paths": ["lib/base.py::connect"]}],
    "touches": [{}, {"rev": "HEAD"}],
    "why": [{"source": "PART", "target": "lib"}],
    "neighbours": [{"path": "PART"}],
    "check": [{}, {"since": "HEAD~"}],
    "diff": [{"rev": "HEAD~"}, {"rev": "HEAD~2..HEAD~"}],
    "discover": [{}],
    "report": [{}, {"path": "PART"}],
    "statements": [{}, {"path": "PART"}],
    "rules": [{}],
    "claim": [{"text": "PART/note.md"}, {"text": "import ui"}],
    "plan": [{}, {"move": [["PART", "open"]]}, {"move": [["lib", "kept"]]}],
    "hotspots": [{}],
    "gaps": [{}],
    "read": [{"path": "PART/conf.py"}, {"path": "PART"}],
    "brief": [{}, {"path": "PART"}, {"since": "HEAD~"}],
    "propose": [
        {"proposals": [{"path": "AGENTS.md", "line": 1, "old": "Shop", "new": "Store", "evidence": evidence}]}
        for evidence in ([{"path": "PART/conf.py", "quote": "connect"}], [{"path": "PART/gone.py"}])
    ],
}


def spelled(text, part):
    name = part.strip(".")
    for placeholder, word in {"DEFAULT_NAME": f"DEFAULT_{name.upper()}", "NAME": name, "PART": part}.items():
        text = text.replace(placeholder, word)
    return text.replace("MARK", f"zq0{name}0")


def with_key(path, text):
    return f'{text[:-1]}, "key": "{KEY}"}}' if path.endswith(".json") else f"{text}\n# {KEY}\n"


def make_repository(root):
    """Make three commits and some uncommitted work. The files become private only after the last commit."""
    commit(root, {"lib/base.py": "def connect(word): ...\n", "ui/page.py": "", "Makefile": "all:\n", "AGENTS.md": "#"})
    files = {f"{part}/{path}": spelled(text, part) for part in PARTS for path, text in FILES.items()}
    # The index can mark no file that is deleted.
    files |= {"skipped/gone.py": "", "assumed/gone.py": ""}
    for path in FILES:
        files[f"keyed/{path}"] = with_key(path, files[f"keyed/{path}"])
        write(root, {f"elsewhere/{path}": files.pop(f"linked/{path}")})
        (root / "linked" / path).parent.mkdir(parents=True, exist_ok=True)
        (root / "linked" / path).symlink_to(root / "elsewhere" / path)
    contract = "# Shop\n" + "".join(spelled(ROOT_LINES, part) for part in PARTS)
    rules = "".join(f'[[rules]]\nkind = "only"\nfrom = "{part}"\nto = ["ui"]\npackages = []\n' for part in PARTS)
    commit(
        root, files | CODEOWNERS | {"AGENTS.md": contract, ".driftmap/config.toml": rules, ".gitignore": "/elsewhere/"}
    )
    for part in PARTS:
        code = (root / part / "conf.py").read_text().replace("word=", "other=")
        code = code.replace(spelled("NAME_old_name", part), spelled("MARKrenamed_name", part))
        write(root, {f"{part}/conf.py": code, f"{part}/gone.py": None})
    commit(root, {})
    write(root, SETTINGS | {"lib/base.py": "def connect(word, more): ...\n"})
    for part, flag in (("skipped", "--skip-worktree"), ("assumed", "--assume-unchanged")):
        git(root, "update-index", flag, *git(root, "ls-files", part).splitlines())
    return root


def formats(name):
    """Every way to ask a command for its answer, at its longest."""
    options = {option.opts[0]: option for option in driftmap.get_command(None, name).params}
    choices = options["--format"].type.choices if "--format" in options else ()
    everything = ["--all"] if "--all" in options else []
    return [[*form, *everything] for form in ([], ["--json"], *(["--format", choice] for choice in choices))]


def for_both(calls):
    """A call about one part is made for a private one and for the public one."""
    return map(json.loads, sorted({spelled(json.dumps(call), part) for call in calls for part in ("ignored", PUBLIC)}))


def all_that_leaves(root):
    """Yield each way out, with all the text that left by it."""
    before = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def command(*words):
        outcome = run(root, *words)
        assert "Usage:" not in outcome.err, outcome.err
        return words[0], outcome.out + outcome.err

    # These change no file, so one scan serves them all.
    with patch("driftmap.cli.call.scan_directory", return_value=scan_directory(root)):
        for name in sorted(set(COMMANDS) - WRITING - WITHOUT_ANSWERS - {"hook"}):
            for words, form in product(for_both(ARGUMENTS[name]), formats(name)):
                yield command(name, *words, *form)
    with patch("sys.stdin", io.TextIOWrapper(io.BytesIO(b"{}"))):
        way, reminder = command("hook", "--since", "HEAD~")
    assert "breaks an import rule" in reminder and "AGENTS.md:" in reminder
    yield way, reminder
    tools = McpTools(Repository(root))
    for name in (name for name in vars(McpTools) if name.islower() and not name.startswith("_")):
        for arguments in for_both(TOOLS[name]):
            try:
                answer = getattr(tools, name)(**arguments)
                if isinstance(answer, TwoForms):
                    yield f"tool {name}", str(answer.json())
                    yield f"text of {name}", str(answer.text())
                else:
                    yield f"tool {name}", bounded(answer) if isinstance(answer, Budgeted) else answer
            except DriftmapError as error:
                yield f"tool {name}", str(error)
    evidence = ([{"path": f"{part}/conf.py", "quote": "connect"}] for part in PARTS)
    edits = [{"path": "AGENTS.md", "line": 1, "old": "#", "new": "##", "evidence": quoted} for quoted in evidence]
    edits += (
        {"path": f"{part}/AGENTS.md", "line": 1, "old": "#", "rule": {"kind": "acyclic", "members": "*"}}
        for part in PARTS
    )
    write(root, {".git/reply.json": json.dumps({"proposals": edits})})
    yield from (command("propose", ".git/reply.json", *form) for form in formats("propose"))
    suggestions = [found["id"] for found in run(root, "discover", "--all", "--json").result["suggestions"]]
    yield command("discover", *suggestions)
    yield from (command("apply", *suggestions, *form) for form in ([], ["--json"], ["--yes"]))
    rules = run(root, "rules", "--all", "--json").result["rules"]
    yield command("confirm", *(rule["id"] for rule in rules if rule["status"] == "unconfirmed"), "--json")
    findings = [found["id"] for found in run(root, "check", "--json").result["diagnostics"]]
    yield command("dismiss", *findings, "--reason", "Known")
    yield from (command("dismiss", "--list", *form) for form in formats("dismiss"))
    for path in root.rglob("*"):
        if path.is_file() and ".git" not in path.parts and path.read_bytes() != before.get(path):
            yield f"written {path.relative_to(root)}", path.read_text()


def test_no_text_of_a_private_file_leaves(tmp_path):
    leaks, public = set(), defaultdict(set)
    for way, text in all_that_leaves(make_repository(tmp_path)):
        for part, mark in re.findall(r"zq0([a-z]+)0([a-z]+)", text.lower()):
            if part == PUBLIC:
                public[way].add(mark)
            else:
                leaks.add((part, mark, way))
    assert not leaks, sorted(leaks)
    # The same files, where they are not private, show that each mark has a way out.
    assert set().union(*public.values()) >= set(re.findall("MARK([a-z]+)", "".join(FILES.values())))
    assert public["written AGENTS.md"] >= {"heading", "renamed", "value"}
    assert public["uses"] >= {"call", "function", "signature"}
    assert public["text of uses"] >= {"call", "function", "signature", "readme"}
