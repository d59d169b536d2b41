"""Whatever a declaration file holds, it is read, and every fact points into the file and the repository."""

from hypothesis import given
from hypothesis import strategies as st

from driftmap.core.declared.config import ACC_CONFIG, CONFIG
from driftmap.core.documents.citations import find_citations
from driftmap.core.rules.rule import bans_of
from driftmap.core.statements.citations.checker import CitationChecker
from driftmap.core.statements.registry import read_statements
from driftmap.core.text import lines
from support import snapshot_of

FILES = {"src/pay/a.ts": "import '../db/b'", "src/db/b.ts": "", ".agents/skills/s/SKILL.md": "", "AGENTS.md": ""}
SNAPSHOT = snapshot_of(FILES)

NAMES = st.sampled_from(
    [
        "src/db",
        "../db/",
        "a.ts",
        "src/gone/",
        "/",
        ".",
        "..",
        "../../..",
        "db",
        "@/",
        "@a/b",
        "::",
        "%00",
        "\\",
        "*",
        "",
    ]
)
PIECES = st.one_of(
    st.sampled_from(
        [
            *("\n", "\n\n", "\n- ", "\n  - ", "\n## ", "\n> ", "\n| ", " | ", "\n|-|-|\n", "\r", "\n```\n", "\n---\n"),
            *("Dependencies", "Depends on", "must not import", "Owner", "Owns", "skill", "None", " from ", " and "),
            *(" ", ": ", ", ", ". ", " (", ") ", "**", "~~", "<!--", "-->", "`", "[", "]", "§", "İ", "\0"),
        ]
    ),
    st.builds(str.format, st.sampled_from([" {} ", "`{}`", "[x]({})", "[CODE:{}:1]", "[GRAPH:{0}->{0}]"]), NAMES),
    st.text(max_size=3),
)
OPENINGS = st.sampled_from(["", "## Dependencies\n- ", "Dependencies: ", "Must not import ", "Owns: ", "Owner: "])
TEXTS = st.builds(lambda opening, pieces: opening + "".join(pieces), OPENINGS, st.lists(PIECES, max_size=25))


@given(TEXTS, st.sampled_from(["AGENTS.md", "src/pay/AGENTS.md"]))
def test_any_contract(text, path):
    contract = SNAPSHOT.declared.read(path, text)
    rules = SNAPSHOT.rules.read(contract)
    facts = (*contract.dependencies, *bans_of(rules), *contract.named_paths, *contract.owns)
    assert all(fact.target in SNAPSHOT.tree for fact in facts)
    assert all(
        statement.absence.path not in SNAPSHOT.tree for statement in read_statements(contract) if statement.absence
    )
    assert all(
        1 <= statement.provenance.line <= len(lines(text))
        for statement in (*facts, *contract.owners, *read_statements(contract))
    )
    with_crlf = SNAPSHOT.declared.read(path, "\r\n".join(lines(text)))
    assert (with_crlf, SNAPSHOT.rules.read(with_crlf)) == (contract, rules)
    citations = CitationChecker(SNAPSHOT.source, SNAPSHOT.graph)
    assert all(citations.check(citation).reason for citation in find_citations(text))


SETTINGS = st.lists(
    st.sampled_from(
        [
            *("ignore", "forbidden_deps", "from", "to", "version", '"src/db"', '"**"', "1", "@a", "!!int", "&a", "*a"),
            *(" = ", ": ", "\n", "\n  - ", "[", "]", "{", "}", ", ", " ", "\\", "/", "? ", "\x07"),
        ]
    ),
    max_size=14,
).map("".join)


@given(SETTINGS, st.sampled_from([CONFIG, ACC_CONFIG, "CODEOWNERS"]))
def test_any_config(text, path):
    usual = {finding.code for finding in snapshot_of(FILES).findings}
    assert {finding.code for finding in snapshot_of(FILES | {path: text}).findings} <= {
        "ACC060",
        "ACC070",
        "ACC024",
        *usual,
    }
