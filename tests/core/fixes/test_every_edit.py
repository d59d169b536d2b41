"""What holds for every kind of edit, alone and in a batch, over generated contracts."""

import re
from collections import Counter
from dataclasses import replace
from itertools import count
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driftmap.core.declared.reader import Declared
from driftmap.core.documents.excerpts import Vicinity
from driftmap.core.fixes.edits import batches
from driftmap.core.fixes.edits.draft import Draft, PasteOnly
from driftmap.core.fixes.edits.operations import carry_out
from driftmap.core.fixes.edits.planning import plan, plan_each
from driftmap.core.fixes.suggestions.queue import suggest
from driftmap.core.statements.edit_values import (
    AddDependencies,
    AddEntry,
    AddTreeLine,
    AppendLine,
    CreateFile,
    DeleteEntries,
    DeleteTreeLines,
    Edit,
    Meaning,
    Replacement,
    ReplaceSpans,
    ReplaceText,
)
from driftmap.core.statements.registry import read_statements
from driftmap.core.statements.suggestion import Suggestion, Urgency, Weight
from support import run, snapshot_of, write

CONTRACT = "app/AGENTS.md"
NUMBERS = range(4)
CODE = {f"{name}{n}/x.ts": "" for name in ("lib", "new") for n in NUMBERS} | {
    "app/main.ts": "",
    "base/x.ts": "",
    "drawn/x.ts": "",
}
UNDER = [[], ["{}Keep this line."], ["Keep this at the margin."], ["{}keep this too"], ["<!-- Keep -->"], [""]]
"""What may stand directly under an entry. `{}` is the entry's own indentation."""
LISTS = [("", "-"), ("", "*"), ("", "1."), ("> ", "-"), ("  ", "-")]


@st.composite
def contracts(draw):
    def entries(title, names):
        indent, marker = draw(st.sampled_from(LISTS))
        yield from [f"- {title}:"] if indent == "  " else [f"## {title}", ""]
        for name in names:
            yield f"{indent}{marker} `{name}`" + draw(st.sampled_from(["", " — a reason"]))
            yield from (line.format(indent) for line in draw(st.sampled_from(UNDER)))
        yield ""

    lines = [
        *("Title", "=======", ""),
        *entries("Dependencies", ["base/", *(f"lib{n}/" for n in NUMBERS)]),
        *entries("Files", [f"app/gone{n}.ts" for n in NUMBERS]),
        *("~~~", ".", *(f"├── {name}" for name in ("base/", "lost0/", "drawn/", "lost1/")), "└── app/", "~~~"),
        *draw(st.sampled_from([[], ["```", "<<<<<<< an example", "```"]])),
    ]
    ending = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    return draw(st.sampled_from(["", "\ufeff"])) + ending.join(lines) + draw(st.sampled_from(["", ending])), ending


def edits_of(kind, contract):
    """Return some edits of a kind, each with the one path whose lines it may take away."""
    stated = [statement for statement in read_statements(contract) if statement.path and statement.kind != "inventory"]
    drawn = [statement for statement in stated if statement.reference.form == "tree"]
    named = [statement for statement in stated if statement.path != "base" and statement not in drawn]
    return {
        CreateFile: [(CreateFile("# App\n", ("base",)), None)],
        ReplaceSpans: [
            (ReplaceSpans((Replacement(statement, statement.reference.written, f"new{n}/"),)), statement.path)
            for n, statement in enumerate(named[::2])
        ],
        ReplaceText: [
            (ReplaceText(statement.reference.written, f"new{n}/", statement.span.line, Vicinity()), statement.path)
            for n, statement in enumerate(named[::2])
        ],
        AddDependencies: [(AddDependencies((f"new{n}",)), None) for n in NUMBERS],
        AddEntry: [(AddEntry(statement, f"new{n}"), None) for n, statement in enumerate(named[::2])],
        AppendLine: [
            (AppendLine(f"This directory must not import `new{n}/`.", Meaning("ban", f"new{n}", "app")), None)
            for n in NUMBERS
        ],
        AddTreeLine: [(AddTreeLine(after, f"new{n}"), None) for after in drawn[1:2] for n in NUMBERS],
        DeleteTreeLines: [
            (DeleteTreeLines((statement,)), statement.path) for statement in drawn if not statement.target
        ],
        DeleteEntries: [(DeleteEntries((statement,)), statement.path) for statement in named],
    }[kind]


def suggestions_for(edits):
    blank = Suggestion(
        kind="test",
        verb="",
        path=CONTRACT,
        target=None,
        description="",
        case_for=(),
        case_against=(),
        weight=Weight(Urgency.INFO),
    )
    return [replace(blank, target=str(number), edit=edit) for number, (edit, _) in enumerate(edits)]


@pytest.mark.parametrize("kind", get_args(Edit))
def test_an_edit_keeps_every_line_that_it_does_not_name_and_a_batch_equals_its_parts(kind, monkeypatch):
    monkeypatch.setattr(batches, "MOST_READ_ALONE", 1)
    written = []

    @settings(max_examples=25)
    @given(contracts())
    def check(generated):
        text, ending = generated
        snapshot = snapshot_of(CODE | {CONTRACT: text})
        edits = edits_of(kind, snapshot.declared.contracts[CONTRACT])
        suggestions = suggestions_for(edits)
        [change] = plan(snapshot, suggestions)
        after = change.after.decode()
        written.append(change.writes)

        assert after.startswith("\ufeff") == text.startswith("\ufeff")
        assert not set(after.replace(ending, "")) & set("\r\n")
        named = [path for (_, path), made in zip(edits, suggestions, strict=True) if path and made.id in change.ids]
        # A tree's last branch becomes a fork when a line follows it.
        remaining = iter(after.replace("└", "├").split(ending))
        for line in text.replace("└", "├").removesuffix(ending).split(ending):
            assert any(path in line for path in named) or line in remaining
        assert not any(path in after for path in named)

        draft, made = Draft.read(snapshot, CONTRACT), []
        for suggestion in suggestions:
            try:
                draft = carry_out(suggestion.edit, draft).draft
                made.append(suggestion.id)
            except PasteOnly:
                continue
        # A batch can do more: deleting one entry alone may break the list for those that the batch deletes too.
        assert set(made) <= set(change.ids)
        # One at a time, new members can make a list long enough to be read as a folder's, which then places the rest.
        if len(made) == len(change.ids) and kind is not AddTreeLine:
            assert draft.saved == after
        for alone, suggestion in zip(plan_each(snapshot, suggestions), suggestions, strict=True):
            [expected] = plan(snapshot, [suggestion])
            assert not expected.writes or [one.after for one in alone] == [expected.after]
        again = [suggestion for suggestion in suggestions if suggestion.id in made]
        assert not any(change.writes for change in plan(snapshot_of(CODE | {CONTRACT: after}), again))

    check()
    assert any(written) == (kind is not CreateFile), "only creating a file never changes one that exists"


@pytest.mark.parametrize("kind", get_args(Edit))
@settings(max_examples=10)
@given(contracts(), st.data())
def test_no_edit_touches_a_file_with_a_conflict(kind, generated, data):
    text, ending = generated
    edits = edits_of(kind, snapshot_of(CODE | {CONTRACT: text}).declared.contracts[CONTRACT])
    lines = text.split(ending)
    index = data.draw(st.integers(1, lines.index("~~~")))
    lines[index:index] = ["<<<<<<< HEAD", "=======", "- `new0/`", ">>>>>>> topic"]
    [change] = plan(snapshot_of(CODE | {CONTRACT: ending.join(lines)}), suggestions_for(edits))
    assert not change.writes and len(change.paste_only) == len(edits)
    assert all(f"{CONTRACT}:{index + 1} marks a merge conflict" in left.why for left in change.paste_only)


def test_apply_refuses_a_conflict_and_names_its_place(tmp_path):
    text = "## Dependencies\n\n- lib0/\n<<<<<<< HEAD\n- lib1/\n=======\n>>>>>>> topic\n"
    outcome = run(write(tmp_path, CODE | {CONTRACT: text}), "apply", CONTRACT, "--yes")
    assert outcome.status == 1 and f"{CONTRACT}:4" in outcome.out
    assert (tmp_path / CONTRACT).read_text() == text


@pytest.mark.parametrize(
    ("under", "left"),
    [
        ("Ask before adding one.\n", "Ask before adding one.\n"),
        ("  which wraps\nAsk first.\n", "Ask first.\n"),
        ("which wraps\n", None),
    ],
)
def test_an_unindented_line_under_a_deleted_entry_stays(under, left):
    kept = "## Files\n\n- `app/main.ts`\n"
    snapshot = snapshot_of(CODE | {CONTRACT: f"{kept}- `app/gone.ts` — a file\n{under}"})
    [suggestion] = suggest(snapshot)
    [change] = plan(snapshot, [suggestion])
    assert change.after == (f"{kept}{left}".encode() if left else change.before)
    assert suggestion.paste.endswith(under.splitlines()[-1])


def test_many_edits_to_a_contract_take_no_more_readings_than_few(monkeypatch):
    readings, read = [], Declared.read
    monkeypatch.setattr(Declared, "read", lambda *arguments: readings.append(1) or read(*arguments))

    def readings_for(size):
        blocks = ["## Dependencies\n\n", "- `p{}/`\n", "\n## Files\n\n", "- `app/gone{0}.ts`\n- `app/moved{0}.ts`\n"]
        blocks += ["\n## Rules\n\n", "- Never import `q{}/`, except in emergencies.\n"]
        text = "".join("".join(map(block.format, range(size))) if "{" in block else block for block in blocks)
        files = {path.format(n): "" for path in ("p{}/x.ts", "q{}/x.ts", "app/in/moved{}.ts") for n in range(size)}
        snapshot = snapshot_of(files | {CONTRACT: text})
        readings.clear()
        [change] = plan(snapshot, suggest(snapshot, None))
        assert len(change.ids) == 3 * size and b"## Dependencies\n\n- None.\n" in change.after
        return len(readings)

    assert readings_for(40) == readings_for(4)


@pytest.mark.parametrize("kind", [AddEntry, AddTreeLine, DeleteTreeLines])
def test_edits_to_a_folders_list_take_few_readings_though_some_fail(kind, monkeypatch):
    readings, read = [], Declared.read
    monkeypatch.setattr(Declared, "read", lambda *arguments: readings.append(1) or read(*arguments))
    monkeypatch.setattr(batches, "MOST_READ_ALONE", 1)

    def readings_for(size):
        line = "- `{}` — a part\n" if kind is AddEntry else "├── {}  # a part\n"
        text = "".join(line.format(f"{name}{n}.py") for n in range(size) for name in ("a", "b", "c", "gone"))
        new = [f"app/new{n}{odd}.py" for n in range(size) for odd in ("", "\x1b")]
        files = dict.fromkeys([*new, *(f"app/{name}{n}.py" for n in range(size) for name in "abc")], "")
        snapshot = snapshot_of(files | {CONTRACT: text if kind is AddEntry else f"```\napp/\n{text}```\n"})
        stated = read_statements(snapshot.declared.contracts[CONTRACT])
        if kind is DeleteTreeLines:
            edits = [kind((one,)) for one in stated if "gone" in one.reference.written]
        else:
            beside = next(one for one in stated if one.target == "app/a0.py")
            edits = [kind(beside, path, "Wraps app/b0.py") for path in new]
        suggestions = suggestions_for((edit, None) for edit in edits)
        readings.clear()
        [change] = plan(snapshot, suggestions)
        # A list can name any path, by a link's address. A drawn tree cannot.
        assert len(change.ids) == (2 * size if kind is AddEntry else size) and b"\x1b" not in change.after
        assert sum(alone.writes for [alone] in plan_each(snapshot, suggestions)) == len(change.ids)
        return len(readings)

    assert readings_for(30) == readings_for(4)


def test_an_edit_that_does_not_read_back_spoils_no_other_in_its_batch():
    snapshot = snapshot_of(CODE | {CONTRACT: "# App\n"})
    edits = edits_of(AppendLine, snapshot.declared.contracts[CONTRACT])
    edits[1] = AppendLine("Hello.", edits[1][0].meaning), None
    suggestions = suggestions_for(edits)
    [change] = plan(snapshot, suggestions)
    assert [left.id for left in change.paste_only] == [suggestions[1].id]
    assert change.after.count(b"must not import") == 3 and b"Hello" not in change.after


MENTION, NOTE = "Edit `app/gone.ts` and `app/lost.ts` with care.", "- `app/gone.ts` → `new0/`"


def first_mentions_replaced(text):
    statements = read_statements(snapshot_of(CODE | {CONTRACT: text}).declared.contracts[CONTRACT])[:2]
    return [ReplaceSpans((Replacement(one, one.reference.written, f"new{n}/"),)) for n, one in enumerate(statements)]


@pytest.mark.parametrize("other", [NOTE, MENTION])
@pytest.mark.parametrize("above", ["", "# Added since\n\n"])
def test_an_edit_changes_only_the_mention_that_it_was_given(other, above):
    text = f"{MENTION}\n\n{other}\n"
    edits = first_mentions_replaced(text)
    draft = Draft.read(snapshot_of(CODE | {CONTRACT: above + text}), CONTRACT)
    for edit in (*edits, *edits):
        draft = carry_out(edit, draft).draft
    assert draft.saved == f"{above}Edit `new0/` and `new1/` with care.\n\n{other}\n"
    again = snapshot_of(CODE | {CONTRACT: draft.saved})
    assert not plan(again, suggestions_for((edit, None) for edit in edits))[0].writes


@pytest.mark.parametrize(
    ("since", "after"),
    [
        (f"{NOTE}\n\n{MENTION}\n", f"{NOTE}\n\n{MENTION.replace('app/gone.ts', 'new0/')}\n"),
        (f"{MENTION} Test it.\n", f"{MENTION.replace('app/gone.ts', 'new0/')} Test it.\n"),
        (f"{NOTE}\n", f"{NOTE}\n"),
    ],
)
def test_an_edit_follows_its_line_through_a_persons_changes(since, after):
    edit = first_mentions_replaced(f"{MENTION}\n")[0]
    [change] = plan(snapshot_of(CODE | {CONTRACT: since}), suggestions_for([(edit, None)]))
    assert change.after.decode() == after


LIVING = [f"app/{name}" for name in ("a.py", "b.py", "c.py", "d.py", "e.py", "in/x.py", "in/y.py", "z.py")]
AWKWARD = [
    "new.py",
    "a b.py",
    "[id].py",
    "(g).py",
    "p|q.py",
    "t`k.py",
    "a*b*.py",
    "__x__.py",
    "it's.py",
    "$v.py",
    "é.py",
]
WORLD = dict.fromkeys([*LIVING, "app/in/w.py", *(f"app/{name}" for name in AWKWARD)], "") | {
    "app/a.py": "def still_here(): pass\n",
    "app/Makefile": "lint:\n\techo\n",
}
TRUE_REMARKS = ["see `app/z.py`", "calls `still_here()`", "run `make lint`"]


@st.composite
def mixed_contracts(draw):
    """Give a contract's text, and its entries and other pieces as lists of lines. Each dead path is in one piece."""
    numbers, pieces = count(), []

    def remark():
        return f"word{next(numbers)}x"

    def tree(names, margin):
        for name in names:
            is_last, is_dead = name == names[-1], "gone" in name and "inner" not in name
            below = margin + ("    " if is_last else "│   ")
            shared = draw(st.sampled_from(["", "", "", " and z.py", ", z.py", "  z.py"])) if is_dead else ""
            own = [f"{margin}{'└' if is_last else '├'}── {name}{shared}"]
            if length := draw(st.integers(0, 3)):
                own = [f"{own[0]}  # {remark()}", *(f"{below}        # {remark()}" for _ in range(length - 1))]
            pieces.append(own)
            pieces.extend(draw(st.sampled_from([[], [], [], [[below.rstrip()]], [[f"Ask about {remark()} first."]]])))
            if name == "in/":
                tree(draw(st.permutations(["x.py", "y.py", "gone5.py"])), below)
            elif name.endswith("/"):
                tree(["gone2inner.py"], below)

    def described():
        return " ".join([remark(), *draw(st.sampled_from([[], [], *([words] for words in TRUE_REMARKS)]))])

    pieces.append(["# App", "", "```", "app/"])
    tree(draw(st.permutations(["a.py", "b.py", "c.py", "d.py", "in/", "gone1.py", "gone2/"])), "")
    pieces.append(["```", "", "| File | Job |", "|---|---|"])
    for name in draw(st.permutations(["a.py", "b.py", "gone3.py"])):
        wrapped = draw(st.sampled_from([[], [f"| | {remark()} |"]]))
        pieces.append([f"| `app/{name}` | {described()} |", *wrapped])
    pieces.append(["", "## Files", ""])
    for name in draw(st.permutations(["c.py", "d.py", "gone4.py"])):
        under = draw(st.sampled_from([[], [f"  {described()}"], ["  - `app/in/x.py`"]]))
        spelled = draw(st.sampled_from(["`app/{0}`", "app/{0}", "[{0}]({0})"])).format(name)
        pieces.append([f"- {spelled} — {described()}", *under])
    pieces += [[""], ["```sh"], ["python app/gone6.py app/b.py && make lint"], ["```"], ["", "The end."]]
    endings = st.sampled_from(draw(st.sampled_from([["\n"], ["\r\n"], ["\n", "\r\n"], ["\n", "\r\n", "\r"]])))
    text = ""
    for line in (line for piece in pieces for line in piece):
        text += line + ("\r" if text.endswith("\r") and not line else draw(endings))
    return text, pieces


def awkward_edits(kind, contract, names):
    paths = [statement for statement in read_statements(contract) if statement.kind == "path"]
    dead = [statement for statement in paths if "gone" in statement.reference.written]
    living = [statement for statement in paths if statement.target and statement.opens_entry]
    is_drawn = kind in (AddTreeLine, DeleteTreeLines)
    if kind is ReplaceSpans:
        pairs = ((one, one.reference.written, name) for one, name in zip(dead, names, strict=False))
        return [ReplaceSpans((Replacement(one, old, re.sub("gone.*", name, old)),)) for one, old, name in pairs]
    if kind in (DeleteEntries, DeleteTreeLines):
        return [kind((one,)) for one in dead if (one.reference.form == "tree") == is_drawn]
    beside = {one.target: one for one in living if (one.reference.form == "tree") == is_drawn}
    added = [("app/b.py", name) for name in names[:2]] + [("app/d.py", name) for name in names[2:4]]
    return [
        kind(beside[model], f"app/{name}", "Does a | b, as `app/c.py` does")
        for model, name in [*added, ("app/in/x.py", "in/w.py")]
        if model in beside
    ]


def holding(snapshot):
    judgements = (one for one in snapshot.verdicts.all if one.verdict == "holds")
    return Counter((one.statement.kind, one.subject) for one in judgements if one.statement.kind != "inventory")


def without_branches(lines):
    return "".join(f"\n{re.sub('[│├└]', ' ', line).rstrip()}" for line in lines) + "\n"


@pytest.mark.parametrize("kind", [ReplaceSpans, AddEntry, AddTreeLine, DeleteEntries, DeleteTreeLines])
def test_no_edit_breaks_a_statement_that_held_or_parts_an_entry_from_its_lines(kind):
    written = []

    @settings(max_examples=30)
    @given(mixed_contracts(), st.permutations(AWKWARD))
    def check(generated, names):
        text, pieces = generated
        snapshot = snapshot_of(WORLD | {CONTRACT: text})
        edits = awkward_edits(kind, snapshot.declared.contracts[CONTRACT], names)
        for change in plan(snapshot, suggestions_for((edit, None) for edit in edits)):
            written.append(change.writes)
            edited = snapshot_of(WORLD | {CONTRACT: change.after})
            assert holding(snapshot) <= holding(edited)
            assert {one.id for one in edited.findings} <= {one.id for one in snapshot.findings}
            after = change.after.decode()
            shown = without_branches(re.split(r"\r\n|\r|\n", after))
            for piece in pieces:
                dead = re.search(r"gone\d", piece[0])
                if not dead or dead[0] in after:
                    assert without_branches(piece) in shown or (kind is ReplaceSpans and dead)
                elif kind is not ReplaceSpans:
                    assert "z.py" not in piece[0], "a living name went with a dead one"
                    assert not any(word in after for word in re.findall(r"word\d+x", " ".join(piece)))
            if kind is ReplaceSpans:
                assert re.findall(r"word\d+x|\r\n|\r|\n", after) == re.findall(r"word\d+x|\r\n|\r|\n", text)

    check()
    assert sum(written) >= len(written) / 4, "most edits are made, and not only refused"
