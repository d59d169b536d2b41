"""A function, type, variable or package that a contract names: the finding when it is gone, and its fix."""

from collections.abc import Iterator, Sequence
from functools import partial

from ..edit_values import Replacement, ReplaceSpans
from ..grounds import Grounds, Stated
from ..judgement import Judgement, describe_breakage
from ..kind import Failure, StatementCheck, StatementKind
from ..paths.fix import suggest_deletion, suggest_replacement
from ..suggestion import Point, Suggestion
from ..sureness import doubt_about_rename, mendable
from .judge import judge_names, judge_placed_names, renamed
from .prompts import judge_prompts
from .survivors import find_survivors
from .unmarked import as_unmarked, read_unmarked_names


def _judge(grounds: Grounds, stated: Stated) -> Iterator[Judgement]:
    stated = list(stated)
    yield from map(as_unmarked, judge_names(grounds, stated))
    yield from judge_prompts(grounds, stated)


def _advise(_: Grounds, judgement: Judgement) -> str:
    if judgement.breakage and judgement.breakage.successor:
        return "Correct the name."
    return "Correct or remove its entry." if _is_deletable(judgement) else "Reword the sentence."


def _is_deletable(judgement: Judgement) -> bool:
    """Tell whether a name opens an entry, and is gone. One that is only somewhere else keeps its entry."""
    is_renamed_file = bool(judgement.breakage and judgement.breakage.was_moved)
    return judgement.statement.opens_entry and judgement.definition is None and not is_renamed_file


def _fix(grounds: Grounds, failures: Sequence[Failure]) -> Iterator[Suggestion]:
    for failure in failures:
        judgement = failure.judgement
        if new := renamed(grounds, judgement):
            mended = mendable(failure.judgements, partial(doubt_about_rename, grounds))
            edit = ReplaceSpans(tuple(Replacement(one, judgement.subject, new) for one in mended.statements))
            why = Point(describe_breakage(judgement).rstrip("."), failure.provenance)
            yield suggest_replacement(failure, "stale-name", new, edit, why, mended.doubt)
        elif judgement.breakage and _is_deletable(judgement):
            yield suggest_deletion(grounds, failure, "stale-name")


_MISSING_NAME = StatementCheck(
    code="DM004",
    severity="warning",
    title="Contract names something that is gone",
    label="name gone",
    group="ahead",
    meaning="A name is gone, or is not where the contract says",
    advice="Correct the name, or reword the sentence",
    advise=_advise,
    fix=_fix,
)
NAME = StatementKind(
    name="name",
    read=lambda reading, _: read_unmarked_names(reading),
    judge=_judge,
    judge_quickly=judge_placed_names,
    acquit=find_survivors,
    checks=[_MISSING_NAME],
)
