"""A default or a version that a contract states: the finding when it is not the code's, and its fix."""

from collections.abc import Iterator, Sequence

from ..edit_values import Replacement, ReplaceSpans
from ..grounds import Grounds
from ..judgement import Judgement
from ..kind import Failure, StatementCheck, StatementKind
from ..suggestion import Point, Suggestion
from ..sureness import doubt_about_value
from .judge import judge_values
from .reader import StatedValue, read_values


def _advise(_: Grounds, judgement: Judgement) -> str:
    return f"Write {judgement.correction} instead." if judgement.correction else "A person must correct the value."


def _fix(_: Grounds, failures: Sequence[Failure]) -> Iterator[Suggestion]:
    for failure in failures:
        judgement = failure.judgement
        details = ((one, one.statement.detail) for one in failure.judgements if one.correction)
        stated = {one: detail for one, detail in details if isinstance(detail, StatedValue)}
        if judgement.correction:
            doubt = max((doubt_about_value(one, stated[one]) for one in stated), default="")
            replacements = (
                Replacement(one.statement, stated[one].value.strip("'\""), one.correction) for one in stated
            )
            yield failure.suggest(
                kind="stale-value",
                verb="update",
                description=f"Give {judgement.subject} the value {judgement.correction}",
                case_for=[Point(judgement.reason, judgement.evidence[0])],
                case_against=[Point(doubt or "The contract may be right, and the code wrong", failure.provenance)],
                edit=ReplaceSpans(tuple(replacements)),
                is_sure=not doubt,
                evidence=1,
            )


_DIFFERENT_VALUE = StatementCheck(
    code="DM006",
    severity="info",
    title="Stated value differs",
    label="differs",
    group="behind",
    meaning="A stated default or version differs from the code's",
    advice="Correct the value",
    advise=_advise,
    fix=_fix,
)
VALUE = StatementKind(
    name="value", read=lambda reading, _: read_values(reading), judge=judge_values, checks=[_DIFFERENT_VALUE]
)
