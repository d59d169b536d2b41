"""All the verdicts of one state of the repository."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from ..code.words import Search
from ..declared.contracts.contract import Contract
from ..past.breakage import Breakage, Lookup, PathSearch, Span
from ..past.witnesses import StepListener
from ..provenance import Provenance
from ..repository import paths
from .excuses import excuse
from .grounds import Grounds
from .judgement import BreakageWords, Judgement
from .kind import Judge, StatementKind
from .lesser import is_only_a_note, tells_of_change
from .paths.rule_names import has_lost_its_code, suspect_rule_names
from .registry import KINDS


def _describe_lost_file(breakage: Breakage) -> str:
    return f"{breakage.was_at} went away"


_LOST_FILE = BreakageWords(_describe_lost_file)


class Verdicts:
    """Judges the statements of every kind by the files, and then asks history about those that fail."""

    def __init__(self, grounds: Grounds) -> None:
        self.grounds, self._past, self._history = grounds, grounds.past, grounds.past.history
        self._failing: dict[StatementKind, list[Judgement]] = {}
        self._settled: list[Judgement] | None = None
        self._guard = grounds.past.scheduler.guard()

    @property
    def all(self) -> Sequence[Judgement]:
        """The judgements of contracts and supplements."""
        return self.settle()

    def failing(self, kind: StatementKind) -> Sequence[Judgement]:
        """Return the judgements of one kind that raise a finding. With no history, only that kind is judged."""
        if kind not in self._failing:
            judgements = (
                self.settle() if self._history.tip else self._judge(kind, kind.judge_quickly, in_supplements=False)
            )
            self._failing[kind] = [one for one in judgements if one.kind == kind.name and one.raises_finding]
        return self._failing[kind]

    def evidence_for(self, judgements: Iterable[Judgement]) -> Mapping[Judgement, tuple[Provenance, ...]]:
        """Return the best evidence of each judgement. For a name, that is its definition, which takes a search."""
        judgements = list(judgements)
        searches = {judgement.definition for judgement in judgements if judgement.definition}
        lines = self.grounds.words.find_best_lines(searches) if searches else {}

        def best(judgement: Judgement) -> tuple[Provenance, ...]:
            if judgement.definition is None or judgement.definition not in lines:
                return judgement.evidence
            return lines[judgement.definition], *(() if judgement.verdict == "holds" else judgement.evidence)

        return {judgement: best(judgement) for judgement in judgements}

    def settle(self, progress: StepListener = lambda _: None) -> Sequence[Judgement]:
        """Judge everything once, in the order of the contracts and their lines."""
        with self._guard:
            if self._settled is None:
                progress("Checking statements")
                judged: list[Judgement] = []
                for judgement in chain.from_iterable(map(self._judge, KINDS.values())):
                    if self._history.tip and (judgement.question or judgement.is_undated):
                        self._past.prepare()
                    judged.append(judgement)
                witnessed = self._with_witnesses(judged, progress) if self._history.tip else judged
                witnessed = _without_files_of_lost_names(witnessed)
                self._settled = sorted(witnessed, key=lambda one: (one.contract.path, one.statement.span))
            return self._settled

    def _judge(
        self, kind: StatementKind, judge: Judge | None = None, *, in_supplements: bool = True
    ) -> Iterator[Judgement]:
        declared = self.grounds.declared

        def files() -> Iterator[Contract]:
            """Yield the supplements last, since they are parsed only then."""
            yield from declared.own_contracts
            yield from declared.supplements.values() if in_supplements else ()

        statements = self.grounds.statements
        stated = ((file, one) for file in files() for one in statements.of(file) if one.kind == kind.name)
        for judgement in (judge or kind.judge)(self.grounds, stated):
            if judgement.verdict == "holds" and (why := excuse(judgement.statement, "presence")):
                yield replace(judgement, verdict="unchecked", reason=why)
            elif in_supplements and judgement.path in declared.supplement_files:
                yield _in_supplement(judgement)
            else:
                yield judgement

    def _with_witnesses(self, judgements: Sequence[Judgement], progress: StepListener) -> list[Judgement]:
        asking = [judgement for judgement in judgements if judgement.question]
        undated = [judgement for judgement in judgements if judgement.is_undated]
        suspects = list(suspect_rule_names(self.grounds))
        if not (asking or undated or suspects):
            return list(judgements)
        dated = self._past.scheduler.start(lambda: list(self._judge_by_history(undated)))
        lookups = {_lookup(judgement): judgement for judgement in (*asking, *suspects)}
        answers = self._past.find_breakages(lookups, progress) if lookups else {}
        breakages = {lookups[lookup]: breakage for lookup, breakage in answers.items()}
        gone = {one: breakages.pop(one) for one in suspects if one in breakages}
        moved = [self._broken(*pair) for pair in gone.items() if has_lost_its_code(self.grounds, *pair)]
        for judgement in list(self._acquitted(breakages)):
            del breakages[judgement]
        replaced = set(undated)
        kept = (judgement for judgement in judgements if judgement not in replaced)
        witnessed = [self._as_answered(judgement, breakages.get(judgement)) for judgement in kept]
        settled = (*_with_moved(witnessed, moved), *dated())
        return [_with_words(one) if one.breakage and one.words is not _LOST_FILE else one for one in settled]

    def _judge_by_history(self, undated: Sequence[Judgement]) -> Iterator[Judgement]:
        for kind in KINDS.values():
            if kind.judge_by_history and (own := [judgement for judgement in undated if judgement.kind == kind.name]):
                yield from kind.judge_by_history(self.grounds, own)

    def _acquitted(self, witnessed: Mapping[Judgement, Breakage]) -> Iterator[Judgement]:
        for kind in KINDS.values():
            if kind.acquit and (own := {one: breakage for one, breakage in witnessed.items() if one.kind == kind.name}):
                yield from kind.acquit(self.grounds, own)

    def _as_answered(self, judgement: Judgement, breakage: Breakage | None) -> Judgement:
        if breakage:
            broken = self._broken(judgement.if_witnessed or judgement, breakage)
            needed_witness = broken.verdict == "broken" and judgement.verdict != "broken"
            is_minor = needed_witness and is_only_a_note(self.grounds, judgement, breakage)
            return replace(broken, verdict="doubtful", is_noted=True) if is_minor else broken
        return KINDS[judgement.kind].without_witness(self.grounds, judgement) if judgement.question else judgement

    def _broken(self, judgement: Judgement, breakage: Breakage) -> Judgement:
        if tells_of_change(self.grounds, judgement, breakage):
            return replace(judgement, verdict="unchecked", reason="The line tells of the change", is_noted=False)
        if not isinstance(judgement.question, PathSearch):
            # Of a name that was a directory's, the successor is a path.
            successor = breakage.successor and paths.name(breakage.successor)
            if successor == judgement.subject or self.grounds.declared.privacy.reason(breakage.was_at):
                successor = None
            return replace(judgement, verdict="broken", breakage=breakage._replace(successor=successor))
        if judgement.kind in ("name", "command"):
            # It was looked for by the file that defined it, which is not what the line spells.
            return replace(judgement, verdict="broken", breakage=breakage._replace(successor=None), words=_LOST_FILE)
        # The place where the path was is the one that was meant. A finding that needs no witness keeps its id.
        is_reported = judgement.verdict == "broken" or judgement.is_noted
        path = judgement.subject if is_reported else breakage.was_at
        successor = breakage.successor if breakage.successor and breakage.successor in self.grounds.tree else None
        return replace(
            judgement,
            verdict="broken",
            reason=judgement.reason.replace(judgement.subject, breakage.was_at, 1),
            subject=path,
            evidence=(Provenance("discovered", successor, None, "is where it went"),) if successor else (),
            breakage=breakage._replace(successor=successor),
        )


def _with_words(judgement: Judgement) -> Judgement:
    return replace(judgement, words=KINDS[judgement.kind].words)


def _without_files_of_lost_names(judgements: Sequence[Judgement]) -> list[Judgement]:
    """Leave out the verdict that the file of a `path::name` exists, where the name is not in it."""
    lost = {(one.path, one.span) for one in judgements if one.kind == "name" and one.verdict != "holds"}
    return [
        one for one in judgements if one.verdict != "holds" or one.kind != "path" or (one.path, one.span) not in lost
    ]


def _lookup(judgement: Judgement) -> Lookup:
    statement = judgement.statement
    assert judgement.question
    line, written = statement.span.line, statement.reference.written
    needs_own_line = bool(excuse(statement, "history"))
    return Lookup(judgement.contract, line, written, judgement.question, needs_own_line, _span(judgement))


def _span(judgement: Judgement) -> Span:
    """Choose how far to look for a witness. Reading old versions of the code is most of what a check costs."""
    question = judgement.question
    if isinstance(question, Search) and judgement.verdict == "holds":
        # Code that goes on using a name which it has lost does not stay so for long.
        is_used = judgement.definition and judgement.definition.aside is False
        return "recent" if is_used else "mention"
    # An example, or a file to make, may well come and go after it was mentioned.
    if judgement.verdict == "unchecked" or excuse(judgement.statement, "mention"):
        return "mention"
    return "later" if isinstance(question, PathSearch) or judgement.contract.placement.role == "contract" else "mention"


def _with_moved(judgements: Sequence[Judgement], moved: Sequence[Judgement]) -> list[Judgement]:
    """Put the verdict on each moved name of a rule in place of the one that it has, unless that says as much."""

    def key(judgement: Judgement) -> tuple[str, int, str]:
        return judgement.contract.path, judgement.statement.span.line, judgement.statement.reference.written

    said = {key(one) for one in judgements if one.breakage and one.statement.kind != "name"}
    news = {key(one): one for one in reversed(moved) if key(one) not in said}
    return [*(one for one in judgements if key(one) not in news), *news.values()]


def _in_supplement(judgement: Judgement) -> Judgement:
    """Lower a supplement's broken statement to a doubtful one.

    A skill or a guide may speak of other repositories, so only a witness shows that it is wrong about this one.
    """
    if judgement.verdict in ("holds", "unchecked"):
        return judgement
    witnessed = judgement.if_witnessed and _in_supplement(judgement.if_witnessed)
    return replace(judgement, verdict="doubtful", is_noted=False, if_witnessed=witnessed)
