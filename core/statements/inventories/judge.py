"""Judging the lists of a folder's members. One that is left out counts only if it came after the list's last edit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...code.whole_words import holds_word
from ...declared.contracts.contract import Contract
from ...past.breakage import Breakage
from ...past.past import Past
from ...provenance import Provenance
from ...repository import paths
from ...text import count, list_some
from ..grounds import Grounds, Stated
from ..judgement import Judgement
from .reader import Inventory

_NEARLY_ALL = 0.8


def judge_inventories(grounds: Grounds, stated: Stated) -> Iterator[Judgement]:
    for contract, statement in stated:
        if isinstance(inventory := statement.detail, Inventory):
            folder = inventory.directory
            evidence = (Provenance("discovered", folder, None, "is listed"),)
            if others := _unmentioned(contract, inventory):
                names = list_some([paths.name(path) for path in others])
                reason = f"Its list of {paths.describe(folder)} leaves out {names}, and only history shows why"
                yield Judgement(contract, statement, "unchecked", reason, folder, evidence, is_undated=True)
            else:
                reason = f"It covers {paths.describe(folder)}, in {count(len(inventory.members), 'entry', 'entries')}"
                yield Judgement(contract, statement, "holds", reason, folder, evidence)


def date_inventories(grounds: Grounds, judgements: Sequence[Judgement]) -> Iterator[Judgement]:
    """Judge again those that leave members out: one judgement for each newer member, or one that holds.

    A list that left out much when it was written is a selection, and gets no judgement.
    """
    past = grounds.past
    edited = {judgement: _last_edit(judgement, past) for judgement in judgements}
    then = past.states.at({commit for commit in edited.values() if commit})
    newer: list[tuple[Judgement, list[str], str]] = []
    for judgement, commit in edited.items():
        inventory = judgement.statement.detail
        if commit is None or commit not in then or not isinstance(inventory, Inventory):
            yield judgement
            continue
        directories = past.directories_of(judgement.contract)
        names = {path: [paths.moved(path, directories[0], one) for one in directories] for path in inventory.others}
        older = {path for path in inventory.others if any(map(then[commit].had, names[path]))}
        if len(inventory.members) < _NEARLY_ALL * (len(inventory.members) + len(older)):
            continue
        later = [path for path in _unmentioned(judgement.contract, inventory) if path not in older]
        newer.extend((judgement, names[path], commit) for path in later)
        if not later:
            reason = f"Nothing has come into {paths.describe(inventory.directory)} since the list was written"
            yield replace(judgement, verdict="holds", reason=reason)
    edits = past.history.edits({name for _, names, _ in newer for name in names}, {commit for _, _, commit in newer})
    added = {above: edit.commit for edit in edits if not edit.before for above in paths.lineage(edit.path)}
    for judgement, names, commit in newer:
        path, adding = names[0], next((added[name] for name in reversed(names) if name in added), None)
        is_uncommitted = not adding and any(paths.holds(path, file) for file in past.history.uncommitted())
        yield replace(
            judgement,
            verdict="broken",
            reason=f"The list of {paths.describe(judgement.subject)} lacks {path}",
            subject=path,
            evidence=(Provenance("discovered", path, None, "is not listed"),),
            breakage=Breakage(commit, path, adding, is_uncommitted),
        )


def _unmentioned(contract: Contract, inventory: Inventory) -> list[str]:
    """Return the members that a list leaves out and its contract never names.

    A member that the contract names anywhere, with its extension or without, is known to its authors.
    """
    text = contract.text.encode()
    spellings = {
        path: (name := paths.name(path), name.removesuffix(paths.extension(name))) for path in inventory.others
    }
    return [path for path, (name, stem) in spellings.items() if not _is_named(text, name, stem)]


def _is_named(text: bytes, name: str, stem: str) -> bool:
    forms = (f"{name}/", f"/{name}", f"`{stem}`", f"**{stem}**")
    return (name != stem and holds_word(text, name)) or any(
        holds_word(text, form.strip("/")) and form.encode() in text for form in forms
    )


def _last_edit(judgement: Judgement, past: Past) -> str | None:
    """Return the last commit that wrote one of the entries."""
    inventory = judgement.statement.detail
    members = inventory.members if isinstance(inventory, Inventory) else ()
    return past.last_written(judgement.contract, [line for _, line in members])
