"""The fixes for a path that is gone: name what has taken its place, or delete its entry."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from ...declared.contracts.contract import Contract
from ...declared.names.spelling import Respelling, respell, spelled
from ...repository import paths
from ...repository.history import Commit
from ..edit_values import DeleteEntries, DeleteTreeLines, Replacement, ReplaceSpans
from ..grounds import Grounds
from ..judgement import Judgement, describe_breakage
from ..kind import Failure
from ..statement import Statement
from ..suggestion import Point, Suggestion, discovered_at
from ..sureness import doubt_about_deletion, doubt_about_move, mendable
from .rule_names import respell_name


class Successor(NamedTuple):
    path: str
    reason: str
    is_moved: bool = False
    """Whether history is what shows it, so that how sure it is depends on each line."""
    doubt: str = ""


def find_successor(grounds: Grounds, failure: Failure) -> Successor | None:
    """Return what may have taken the place of a finding's target."""
    gone = failure.target

    def moved(path: str, commit: Commit | None) -> Successor:
        when = f"in commit {commit.id[:7]}" if commit else "in uncommitted work"
        return Successor(path, f"git shows it moved to {path} {when}", is_moved=True)

    if corrected := failure.judgement.correction:
        return Successor(corrected, f"With another number of ../ the link reaches {corrected}")
    namesakes = [path for path in grounds.declared.names.namesakes(gone) if path != failure.judgement.path]
    if same := [path for path in namesakes if path.lower() == gone.lower()]:
        return Successor(same[0], f"{same[0]} differs only in letter case")
    if breakage := failure.judgement.breakage:
        if breakage.successor:
            return moved(breakage.successor, breakage.commit)
        # History shows that it was deleted, so a namesake is another thing.
        return None
    if move := grounds.past.moves.find_move(gone):
        return moved(move.to, move.commit)
    if len(namesakes) == 1 and grounds.declared.origins.is_written(namesakes[0]):
        reason = f"{namesakes[0]} is the only path of that name"
        return Successor(namesakes[0], reason, doubt="Only the name matches: git shows no such move")
    return None


def can_name(statement: Statement, path: str) -> bool:
    """Tell whether a statement can be made to name a path. A line of a drawn tree names only what its folder holds."""
    return statement.reference.form != "tree" or paths.holds(_folder_over(statement), path)


def suggest_successor(grounds: Grounds, failure: Failure, successor: Successor) -> Iterator[Suggestion]:
    """Suggest writing the new path in each statement that can be made to name it, if any can."""
    new = successor.path
    replacements = {
        one: list(_replacements(grounds, one, new)) for one in failure.judgements if can_name(one.statement, new)
    }
    if respelled := [one for one, some in replacements.items() if some]:
        mended = mendable(
            respelled, lambda one: doubt_about_move(grounds, one, new) if successor.is_moved else successor.doubt
        )
        edit = ReplaceSpans(tuple(chain.from_iterable(replacements[one] for one in mended.judgements)))
        why = Point(successor.reason, discovered_at(new, "exists"))
        yield suggest_replacement(failure, "stale-path", new, edit, why, mended.doubt)


def suggest_replacement(
    failure: Failure, kind: str, new: str, edit: ReplaceSpans, why: Point, doubt: str
) -> Suggestion:
    """Suggest writing something else for a finding's target. A `doubt` makes it a guess."""
    return failure.suggest(
        kind=kind,
        verb="replace",
        description=f"Replace {failure.target} with {new}",
        case_for=(Point(f"{failure.target} does not exist", failure.provenance), why),
        case_against=(Point(doubt or "The words around it may be out of date too", failure.provenance),),
        evidence=2,
        edit=edit,
        is_sure=not doubt,
    )


def suggest_deletion(grounds: Grounds, failure: Failure, kind: str) -> Suggestion:
    """Suggest deleting a thing's entries. Where it has any, its mentions in prose stay for a person to reword."""
    drawn = [one for one in failure.judgements if one.statement.reference.form == "tree"]
    entries = [one for one in failure.judgements if one.statement.opens_entry or one.statement.kind == "dependency"]
    if drawn or entries:
        mended = mendable(drawn or entries, partial(doubt_about_deletion, grounds))
        deleted, doubt = mended.statements, mended.doubt
    else:
        deleted, doubt = failure.statements, "The line may say more than where it is"
    history = describe_breakage(failure.judgement).rstrip(".")
    return failure.suggest(
        kind=kind,
        verb="delete",
        description=f"Remove the entry for {failure.target}, which does not exist",
        case_for=(Point(history or "Nothing is there, and nothing clearly took its place", failure.provenance),),
        case_against=(
            Point(doubt or "It may live on under another name", failure.provenance),
            *_mentions_left(failure, deleted),
        ),
        edit=DeleteTreeLines(deleted) if drawn else DeleteEntries(deleted),
        is_sure=not doubt,
    )


def _mentions_left(failure: Failure, deleted: tuple[Statement, ...]) -> Iterator[Point]:
    spans = {statement.span for statement in deleted}
    for statement in failure.statements:
        if statement.span not in spans:
            yield Point("It is also named here, which this edit leaves", statement.provenance)


def _replacements(grounds: Grounds, judgement: Judgement, new: str) -> Iterator[Replacement]:
    """Yield what makes a statement name another path.

    A rule may spell the path as a module or a glob, or inside a longer span. With no markup, it cannot be replaced.
    """
    contract, statement, gone = judgement.contract, judgement.statement, judgement.subject
    written, span = spelled(statement.reference), statement.span
    statements = grounds.statements.of(contract)
    is_module = "/" in written and bool(paths.extension(gone)) and not paths.extension(written)
    if "*" not in written and not is_module and (not judgement.is_in_rule or statement in statements):
        yield Replacement(statement, *_respelled(contract, statement, gone, new))
        return
    for around in statements if written else ():
        if (
            around.kind in ("path", "name", "dependency")
            and around.span[:2] <= span[:2]
            and span[2:] <= around.span[2:]
        ):
            yield Replacement(around, written, respell_name(written, gone, new))


def _respelled(contract: Contract, statement: Statement, gone: str, path: str) -> Respelling:
    reference = statement.reference
    if reference.form == "tree":
        return Respelling(
            reference.written,
            paths.relative(_folder_over(statement), path) + ("/" if reference.written.endswith("/") else ""),
        )
    base, folder = contract.placement.bases(reference)[0], _folder_over(statement)
    # A heading or a label may give the folder of the names under it.
    is_labelled = reference.form in ("code", "bare") and paths.holds(base, folder) and reference.written[0] != "."
    return respell(reference, folder if reference.form == "argument" or is_labelled else base, gone, path)


def _folder_over(statement: Statement) -> str:
    """Return the folder that a name is drawn or listed under, or that a command runs in."""
    written = paths.join(paths.ROOT, statement.reference.written.lstrip("/"))
    path = statement.path or paths.ROOT
    return (path.removesuffix(written).rstrip("/") if path.endswith(written) else "") or paths.ROOT
