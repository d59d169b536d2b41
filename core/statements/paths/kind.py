"""A path that a contract names: the finding when it is gone, and which fix it gets."""

from collections.abc import Iterator, Sequence

from ...past.breakage import Breakage
from ..edit_values import Replacement, ReplaceSpans
from ..grounds import Grounds
from ..judgement import BreakageWords, Judgement
from ..kind import Failure, StatementCheck, StatementKind
from ..suggestion import Point, Suggestion
from .cited_lines import date_cited_lines
from .fix import can_name, find_successor, suggest_deletion, suggest_replacement, suggest_successor
from .judge import as_template, find_made_at_run_time, judge_paths
from .rule_names import is_confirmed
from .trees import read_trees


def _describe(breakage: Breakage) -> str:
    if breakage.successor:
        return f"It moved to {breakage.successor}"
    return "It was moved away" if breakage.was_moved else "It was deleted"


def _advise(grounds: Grounds, judgement: Judgement) -> str:
    if is_confirmed(grounds, judgement.contract, judgement.statement.reference.written):
        return "Correct the path, and confirm the rule again."
    if judgement.is_in_rule:
        return "No rule binds the new place until you correct the path."
    if judgement.is_undated:
        return "Correct the number, or name the definition in its place."
    return "Correct the path, or remove the mention."


def _fix(grounds: Grounds, failures: Sequence[Failure]) -> Iterator[Suggestion]:
    for failure in failures:
        statement = failure.judgement.statement
        is_entry_or_link = statement.opens_entry or statement.reference.form in ("link", "include")
        # What is wrong with a file that is there is a heading or a line in it.
        is_there, correction = statement.target or failure.judgement.is_undated, failure.judgement.correction
        if correction.startswith("#") or (is_there and not correction):
            yield from _suggest_anchor(failure, correction)
        elif (successor := find_successor(grounds, failure)) and can_name(statement, successor.path):
            yield from suggest_successor(grounds, failure, successor)
        elif successor and failure.moved_to in grounds.tree.directories:
            # Only a person can draw the folder in its new place, and deleting it would lose all its remarks.
            continue
        elif failure.judgement.verdict == "broken" and is_entry_or_link:
            yield suggest_deletion(grounds, failure, "stale-path")


def _suggest_anchor(failure: Failure, anchor: str) -> Iterator[Suggestion]:
    """Point a link at the one heading whose name is close to that which is gone."""
    if anchor:
        links = ((statement, statement.reference.written) for statement in failure.statements)
        replacements = (Replacement(one, old, old.partition("#")[0] + anchor, is_escaped=True) for one, old in links)
        edit = ReplaceSpans(tuple(replacements))
        why = Point(f"{anchor} is the only heading with a close name", failure.evidence[0])
        yield suggest_replacement(failure, "stale-path", anchor, edit, why, "Only the names are alike")


MISSING_PATH = StatementCheck(
    code="ACC070",
    severity="warning",
    may_be_info=True,
    title="Contract names a path that is gone",
    label="gone",
    group="ahead",
    meaning="A contract, or a rule in the config, names a path that is gone",
    advice="Correct the path, or remove the mention",
    advise=_advise,
    fix=_fix,
)
PATH = StatementKind(
    name="path",
    read=lambda reading, _: read_trees(reading),
    judge=judge_paths,
    judge_by_history=date_cited_lines,
    without_witness=as_template,
    acquit=find_made_at_run_time,
    checks=[MISSING_PATH],
    words=BreakageWords(_describe, file_label="", successor_label="Moved to"),
)
