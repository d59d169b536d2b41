"""`missing-contract` for a repository with no instruction file: a root AGENTS.md of what its people have said.

That is the project's purpose, the commands that CI runs, the config's rules, and the directories that describe
themselves. What the code only happens to do today is left out, since an agent would take it for an order.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ...declared.agents.table import AGENTS_MD
from ...declared.config import CONFIG
from ...declared.contracts.contract import Contract
from ...declared.purposes import brief
from ...documents.writing import code_span, escape, link_text, shell_word
from ...graph.main_parts import main_parts, purposes_of, telling
from ...repository import paths
from ...repository.credentials import holds_credential
from ...rules.description import describe_reading
from ...snapshot import Snapshot
from ...statements.edit_values import CreateFile
from ...statements.suggestion import Point, Suggestion, Urgency, Weight, discovered_at
from ...text import count, list_some
from ..edits.draft import Draft
from ..edits.rewording import judge_new_statements
from .everyday_commands import EverydayCommand, everyday_commands

_COMMANDS, _RULES, _LAYOUT = "Commands", "Import rules", "Layout"
_FEWEST_DIRECTORIES, _MOST_DIRECTORIES = 3, 12
_LONGEST_PURPOSE = 200
_DESCRIBED_SHARE = 1 / 3
"""How much of the source a layout must cover. One of a few lesser directories would mislead about the rest."""
_MARKUP = re.compile(r"[\[\]]|(?<!\S)[*_](?=[^\W_])|(?<=[^\W_])[*_](?!\w)")
"""The marks of emphasis, and of links whose addresses stay behind."""
_SAYS_WHAT_IT_IS = re.compile(r"^(?:An?|The) |^(?:\S+ ){1,4}(?:is (?:an?|the)|implements|provides|library|framework) ")
"""How the first sentence of a README starts if it is about the project, and not about a sponsor or a release."""


def first_contract(snapshot: Snapshot) -> Iterator[Suggestion]:
    if snapshot.tree.absent or snapshot.declared.own_contracts or snapshot.declared.names.is_hidden(AGENTS_MD):
        return
    commands, rules = _commands(snapshot), list(_rule_rows(snapshot))
    if not (commands or rules):
        return
    sections = {
        _COMMANDS: ["CI runs these on each change.", "", *map(_command_row, commands)] if commands else [],
        _RULES: rules,
        _LAYOUT: _layout_rows(snapshot),
    }
    blocks = [f"# {AGENTS_MD}", *islice(_project_purposes(snapshot), 1)]
    blocks += ("\n".join([f"## {title}", "", *rows]) for title, rows in sections.items() if rows)
    here = discovered_at(paths.ROOT, "has no instruction file")
    case_for = [Point("Coding agents have no instructions here, and start each task by finding all this out", here)]
    case_for += (Point(f"{command.job}: {command.line}", command.provenance) for command in commands)
    case_against = [Point("It has none of the conventions that only people know. `driftmap review` adds those", here)]
    if commands:
        case_against.append(Point("The commands were read and not run, so try each once", here))
    held = [count(len(commands), "command") + " from CI"] if commands else []
    held += (f"the {title.lower()}" for title in (_RULES, _LAYOUT) if sections[title])
    yield Suggestion(
        kind="missing-contract",
        verb="create",
        path=AGENTS_MD,
        target=paths.ROOT,
        description=f"Create a first {AGENTS_MD} with {list_some(held)}",
        case_for=tuple(case_for),
        case_against=tuple(case_against),
        weight=Weight(Urgency.INFO, len(snapshot.code.files)),
        edit=CreateFile("\n\n".join(blocks) + "\n"),
    )


def is_first_draft(contract: Contract) -> bool:
    """Tell whether a contract is the root's, and still has only the headings that a first one is given."""
    headings = [passage.text for passage in contract.reading.passages if passage.kind == "heading"]
    is_ours = headings[:1] == [AGENTS_MD] and set(headings[1:]) <= {_COMMANDS, _RULES, _LAYOUT}
    return contract.path == AGENTS_MD and len(headings) > 1 and is_ours


def _commands(snapshot: Snapshot) -> list[EverydayCommand]:
    """Return CI's commands, or none if they do not show how to run the tests that there are."""
    commands = [command for command in everyday_commands(snapshot) if _is_harmless(snapshot, _command_row(command))]
    has_tests = any(map(snapshot.code.is_test, snapshot.code.files))
    is_enough = any(command.runs_tests or command.job == "Check" or not has_tests for command in commands)
    return commands if is_enough else []


def _command_row(command: EverydayCommand) -> str:
    move = "" if command.directory == paths.ROOT else f"cd {shell_word(command.directory)} && "
    services = f" (CI starts {escape(list_some(command.services))} for it)" if command.services else ""
    only_checks = command.job == "Format" and re.search(r"check|--diff|--dry-run|--verify", command.line, re.IGNORECASE)
    return f"- {'Check formatting' if only_checks else command.job}: {code_span(move + command.line)}{services}"


def _project_purposes(snapshot: Snapshot) -> Iterator[str]:
    """Yield what the project says that it is. The manifest of a lesser language speaks only for its own part."""
    code = snapshot.code
    languages = [language for language, _ in Counter(file.language for file in code.files.values()).most_common()]
    lesser = {name for language in languages[1:] for name in code.languages[language].manifests}
    # A doc comment comes last, since it may be about the code's structure.
    for purpose in sorted(purposes_of(snapshot.graph, paths.ROOT), key=lambda one: one.source in code.files):
        words = _sentence(brief(purpose, _LONGEST_PURPOSE))
        is_about_project = _SAYS_WHAT_IT_IS.match(words) if purpose.kind == "declared" else purpose.source not in lesser
        if words and is_about_project and not Draft(snapshot, AGENTS_MD, words).count_said():
            yield words


def _rule_rows(snapshot: Snapshot) -> Iterator[str]:
    """Yield the config's rules in words, and then where they are kept."""
    if snapshot.privacy.reason(CONFIG) or not snapshot.rules.in_config:
        return
    rows: list[str] = []
    for rule in snapshot.rules.in_config:
        said = describe_reading(rule.reading, code_span) if rule.reading else ""
        said = said.replace("no layer may import one above it:", "layers, top to bottom:")
        row = f"- {said[:1].upper()}{said[1:]}."
        reasoned = f"{row} {escape(rule.reason)}" if rule.reason and not holds_credential(rule.reason) else row
        rows += islice((one for one in (reasoned, row) if _is_harmless(snapshot, one, rule.text)), 1)
    yield from (*rows, "") if rows else ()
    yield f"`driftmap check` enforces the rules in `{CONFIG}`."


def _layout_rows(snapshot: Snapshot) -> list[str]:
    """Return an entry for each of the weightiest directories that say what they are for, if those are enough."""
    every = sorted(main_parts(snapshot.graph, paths.ROOT), key=lambda part: -part.weight)
    folders = snapshot.tree.directories - {paths.ROOT}
    parts = {part.path: part for part in every if part.layer is not None and part.path in folders}
    rows: dict[str, str] = {}
    purposes = telling({path: list(purposes_of(snapshot.graph, path)) for path in parts})
    said = {path: _sentence(brief(purpose)) for path, purpose in purposes.items()}
    repeats = Counter(said.values())
    for path, words in said.items():
        row = f"- {code_span(f'{path}/')}: {words}"
        is_wanted = words and repeats[words] == 1 and len(rows) < _MOST_DIRECTORIES
        if is_wanted and Draft(snapshot, AGENTS_MD, row).count_said() == 1:
            rows[path] = row
    is_most = sum(parts[path].files for path in rows) >= _DESCRIBED_SHARE * sum(part.files for part in every)
    return sorted(rows.values()) if is_most and len(rows) >= _FEWEST_DIRECTORIES else []


def _sentence(purpose: str) -> str:
    """Return a purpose as one sentence of Markdown, or nothing if it is too short to say more than a name does."""
    words = _MARKUP.sub("", purpose)
    return link_text(words.rstrip(".") + ("" if words[-1] in "!?" else ".")) if len(words.split()) >= 3 else ""


def _is_harmless(snapshot: Snapshot, row: str, meaning: str = "") -> bool:
    """Tell whether `check` would find nothing wrong with a row, and would read no rule in it but `meaning`.

    A rule that the code breaks would be reported anew, since its accepted imports are stored with the config's rule.
    """
    draft = Draft(snapshot, AGENTS_MD, row)
    verdicts = (one.verdict for one in judge_new_statements(Draft(snapshot, AGENTS_MD, ""), draft))
    return {"broken", "doubtful"}.isdisjoint(verdicts) and all(
        rule.reading
        and rule.is_enforced
        and describe_reading(rule.reading) == meaning
        and not snapshot.rules.breaches(rule)
        for rule in draft.rules
    )
