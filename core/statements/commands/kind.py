"""A command that a contract gives: the finding when its target, script or package does not exist, and its fix."""

from collections.abc import Iterator, Mapping, Sequence

from ...past.breakage import Breakage
from ..edit_values import Replacement, ReplaceSpans
from ..grounds import Grounds
from ..judgement import Judgement
from ..kind import Failure, StatementCheck, StatementKind
from ..suggestion import Point, Suggestion
from ..sureness import doubt_about_line, mendable
from .judge import CommandJudge, judge_commands
from .reader import read_commands


def _meant_otherwise(_: Grounds, witnessed: Mapping[Judgement, Breakage]) -> list[Judgement]:
    """Return the commands that may be another project's or program's, and were written after ours had gone."""
    return [one for one, breakage in witnessed.items() if one.verdict != "broken" and not breakage.is_line_older]


def _advise(grounds: Grounds, judgement: Judgement) -> str:
    if successor := _successor(grounds, judgement):
        return f"Write `{successor.subject}` instead."
    return "A person must correct the command, or remove it."


def _successor(grounds: Grounds, judgement: Judgement) -> Judgement | None:
    """Return the verdict on the name that has taken a missing one's place, if that name exists."""
    names = (judgement.breakage and judgement.breakage.successor, judgement.correction)
    return next(filter(None, (_holding_with(grounds, judgement, name) for name in names if name)), None)


def _holding_with(grounds: Grounds, judgement: Judgement, name: str) -> Judgement | None:
    """Return the verdict on a command with another name in it, if the command would then hold."""
    tried = grounds.derived(CommandJudge).judge(judgement.contract, judgement.statement, name)
    return tried if tried and tried.verdict == "holds" else None


def _fix(grounds: Grounds, failures: Sequence[Failure]) -> Iterator[Suggestion]:
    for failure in failures:
        judgement = failure.judgement
        if not (successor := _successor(grounds, judgement)):
            continue
        old = judgement.statement.reference.written
        new = successor.subject.removeprefix(judgement.subject.removesuffix(old))
        holding = [one for one in failure.judgements if _holding_with(grounds, one, new)]
        if new == failure.moved_to:
            mended, why = mendable(holding, doubt_about_line), f"History shows that `{old}` became `{new}`"
        else:
            mended, why = mendable(holding, lambda _: "Only the names are alike"), f"`{new}` is spelled almost the same"
        doubt = mended.doubt or "It may do something other than the words around it say"
        yield failure.suggest(
            kind="stale-command",
            verb="replace",
            description=f"Replace {old} with {new}",
            case_for=[Point(judgement.reason, failure.provenance), Point(why, successor.evidence[0])],
            case_against=[Point(doubt, failure.provenance)],
            edit=ReplaceSpans(tuple(Replacement(statement, old, new) for statement in mended.statements)),
            is_sure=not mended.doubt,
            evidence=2,
        )


_MISSING_COMMAND = StatementCheck(
    code="DM005",
    severity="warning",
    title="Command does not exist",
    label="no command",
    group="ahead",
    meaning="A command's target, script or package does not exist",
    advice="Correct the command, or remove it",
    advise=_advise,
    fix=_fix,
)
COMMAND = StatementKind(
    name="command",
    read=lambda reading, _: read_commands(reading),
    judge=judge_commands,
    acquit=_meant_otherwise,
    checks=[_MISSING_COMMAND],
)
