"""The tools. Each public method of `McpTools` is one, and an agent reads its docstring and annotations.

A tool returns its whole answer, and the server bounds it.
"""

import json
import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from ...core.questions.briefs.answer import BRIEF_BUDGET, BriefRequest, ask_brief
from ...core.questions.context import ContextRequest, ask_context
from ...core.questions.diff.answer import DiffRequest, ask_diff
from ...core.questions.discover import DiscoverRequest, ask_discover
from ...core.questions.gaps import GapsRequest, ask_gaps
from ...core.questions.graph import GraphRequest, ask_graph
from ...core.questions.hotspots import HotspotsRequest, ask_hotspots
from ...core.questions.impact.answer import ImpactRequest, ask_impact
from ...core.questions.plans.answer import PlanRequest, ask_plan
from ...core.questions.plans.steps import Cut, Move
from ...core.questions.propose import read_replies
from ...core.questions.rationale import RationaleRequest, ask_rationale
from ...core.questions.read import ReadRequest, ask_read
from ...core.questions.report import ReportRequest, ask_report
from ...core.questions.rules import RulesRequest, ask_rules
from ...core.questions.search import DEFAULT_LIMIT, SearchRequest, ask_search
from ...core.questions.skeleton import SkeletonRequest, ask_skeleton
from ...core.questions.slices.answer import DEFAULT_BUDGET, SliceRequest, ask_slice
from ...core.questions.source_lines import SourceLines
from ...core.questions.statements import KINDS, StatementsRequest, Verdict, ask_statements
from ...core.questions.touches import ask_touches
from ...core.questions.uses import UsesRequest, ask_uses
from ...core.questions.why import WhyRequest, ask_why
from ...core.repository.paths import ROOT
from ...core.snapshot import Snapshot, Unknown
from ...core.text import count
from ...workspace.proposals import take_replies
from ...workspace.revision import compare_revisions, resolve, snapshot_at, span_of
from ...workspace.scan import Scanner
from ...workspace.slicer import Slicer
from ...workspace.tokens import count_tokens
from ..commands import (
    check,
    claim,
    context,
    diff,
    discover,
    gaps,
    graph,
    hotspots,
    impact,
    plan,
    propose,
    rules,
    search,
    statements,
    touches,
    uses,
    why,
)
from ..commands.context import AGENT_HELP
from ..forms import Json, envelope
from . import texts
from .bounds import Budgeted, TwoForms
from .pages import TitledList, drawn, said

PathArgument = Annotated[str, Field(max_length=4096)]
Within = Annotated[PathArgument, Field(description="Only in this file or directory.")]
Revision = Annotated[str, Field(max_length=4096)]
Budget = Annotated[int, Field(description="Tokens at most.")]
_Ends = Annotated[Sequence[PathArgument], Field(min_length=2, max_length=2)]
Depth = Annotated[int | None, Field(description="Hops at most.", ge=1)]
_REVISIONS = "A commit, or a range such as main...HEAD. Default: the uncommitted work."
_PROPOSALS = (
    'Each is {"path", "line", "old", "new", "why", "evidence": [{"path", "quote"}]}. `old` is copied from that line of '
    'the contract, and `new` replaces it; "" deletes. Each `quote` is copied from another file; with none, the path '
    "came or went. A reading of an import rule has `rule` in place of `new`."
)

if TYPE_CHECKING:
    _KindName = str
else:
    _KindName = Literal[*KINDS]


@dataclass(frozen=True)
class ToolCall:
    """One call of a tool, with the repository as it then stood. It is to a tool what `Call` is to a command."""

    name: str
    root: Path
    slicer: Slicer

    @property
    def snapshot(self) -> Snapshot:
        return self.slicer.snapshot

    def path(self, given: str) -> str:
        """Return a path relative to the root, whatever the server's own directory is."""
        if os.path.isabs(given) and "\0" not in given:
            for place in (Path(os.path.normpath(given)), Path(os.path.realpath(given))):
                if place.is_relative_to(self.root):
                    return self.snapshot.require(place.relative_to(self.root).as_posix())
        return self.snapshot.require(given)

    def subject(self, given: str) -> str:
        return self.snapshot.require_subject(given, self.path)

    @property
    def source(self) -> SourceLines:
        return SourceLines(self.snapshot)

    def answer(
        self,
        result: Callable[[], Json],
        text: Callable[[], Sequence[TitledList]],
        unknowns: Sequence[Unknown] = (),
        snapshot: Snapshot | None = None,
    ) -> TwoForms:
        """Offer a command's `result`, wrapped as by `--json`. `snapshot` is its state, if that is not the disk's."""
        return TwoForms(lambda: envelope(self.name, snapshot or self.snapshot, result(), unknowns), text)

    def with_unknowns(self, text: Sequence[TitledList]) -> list[TitledList]:
        """Add to an answer that may miss something how much of the code could not be analysed."""
        unknowns = len(self.snapshot.code.unknowns)
        return [*text, *said(f"The scan has {count(unknowns, 'unknown')} (`gaps`)." if unknowns else "")]


class Repository:
    """The repository as the server sees it: looked at again for every call.

    It scans nothing until the first call, so that a client's start-up timeout never depends on its size.
    """

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._scanner = Scanner(root)
        self._slicer: Slicer | None = None
        self._lock = threading.Lock()

    def call(self, name: str) -> ToolCall:
        """Start a call of a tool, with the disk as it stands."""
        with self._lock:
            snapshot = self._scanner.refresh()
            if self._slicer is None or self._slicer.snapshot is not snapshot:
                self._slicer = Slicer(snapshot, self._slicer)
            return ToolCall(name, self.root, self._slicer)


class McpTools:
    WRITING = ("propose",)
    """The tools that write. All others only read."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def slice(
        self,
        paths: Sequence[PathArgument] = (),
        task: Annotated[str, Field(description="What you are about to do, with any identifiers you know.")] = "",
        budget: Budget = DEFAULT_BUDGET,
        pin: Annotated[Sequence[PathArgument], Field(description="Served first, in full if they fit.")] = (),
        exclude: Annotated[Sequence[PathArgument], Field(description="Left out, such as files you have read.")] = (),
        inferred: Annotated[bool, Field(description="Add unconfirmed guesses, labelled.")] = False,
    ) -> Budgeted:
        """Start a task here, in place of opening files one by one: the rules and AGENTS.md passages that govern the
        paths or task, the most relevant code, and its test commands. A definition that the task names, or that is
        given as path::name, comes whole with its call sites."""
        call = self._repository.call("slice")
        selected, pinned, excluded = ([*map(call.subject, given)] for given in (paths, pin, exclude))
        request = SliceRequest(tuple(selected), task, budget, frozenset(pinned), frozenset(excluded), inferred)
        return Budgeted(lambda tokens: ask_slice(call.slicer, replace(request, budget=tokens)).text, budget)

    def skeleton(self, path: PathArgument = ROOT, budget: Budget = DEFAULT_BUDGET) -> Budgeted:
        """Each part's purpose, rules, owners and dependencies, with no code. Prefer it to reading every AGENTS.md."""
        call = self._repository.call("skeleton")
        selection = call.path(path)
        return Budgeted(lambda tokens: ask_skeleton(call.slicer, SkeletonRequest(selection, tokens)).text, budget)

    def context(
        self,
        path: PathArgument = ROOT,
        agent: Annotated[str | None, Field(description=AGENT_HELP, max_length=100)] = None,
        cwd: Annotated[PathArgument, Field(description="Where the agent starts.")] = ROOT,
    ) -> TwoForms:
        """Which instruction files an agent loads for a path, and which it misses. Prefer it to searching for the rules
        that you were not given."""
        call = self._repository.call("context")
        request = ContextRequest(call.path(path), cache(count_tokens), agent, call.path(cwd))
        answer = ask_context(call.snapshot, request)
        return call.answer(lambda: context.result(answer), lambda: drawn(context.plain(answer, None)))

    def search(
        self, text: str, limit: Annotated[int, Field(ge=1, le=100)] = DEFAULT_LIMIT, path: Within = ROOT
    ) -> TwoForms:
        """Rank files by several words that the code may hold, in any case or inflection, each with its best line. It
        knows no synonyms. Prefer it to grep when no one word is rare enough."""
        call = self._repository.call("search")
        answer = ask_search(call.slicer, SearchRequest(text, limit, call.path(path)))
        return call.answer(lambda: search.result(answer), lambda: texts.of_search(answer, call.source))

    def read(
        self,
        path: PathArgument,
        start: Annotated[int, Field(ge=1)] = 1,
        end: Annotated[int | None, Field(ge=1)] = None,
    ) -> str:
        """A file's lines from `start` to `end`, or a directory's entries, with credentials masked. Use it only if you
        have no tool of your own that reads files."""
        call = self._repository.call("read")
        return ask_read(call.slicer, ReadRequest(call.path(path), start, end)).text

    def brief(
        self,
        path: Annotated[str | None, Field(description="A contract, or a path under one.", max_length=4096)] = None,
        since: Annotated[Revision | None, Field(description='The start of the change, such as "HEAD".')] = None,
        budget: Budget = BRIEF_BUDGET,
        audit: Annotated[bool, Field(description="Check every line, whatever has changed.")] = False,
    ) -> Budgeted:
        """An AGENTS.md that a change has put at stake, with the evidence and the form for `propose`. Prefer it to
        comparing that file with the diff yourself. With no `since`, it covers all since the last review."""
        call = self._repository.call("brief")
        commit = None if since is None or audit else resolve(call.root, since)
        request = BriefRequest(count_tokens, path and call.path(path), commit, budget, audit, most=1)
        return Budgeted(lambda tokens: ask_brief(call.snapshot, replace(request, budget=tokens)).with_rest, budget)

    def propose(
        self,
        proposals: Annotated[list[Any], Field(description=_PROPOSALS)],
        base: Annotated[Revision | None, Field(description="The commit at which removed lines still stood.")] = None,
        head: Annotated[Revision | None, Field(description="As the brief gives it.")] = None,
        reviewed: Annotated[Sequence[str], Field(description="As the brief gives it.")] = (),
    ) -> TwoForms:
        """Propose corrections to AGENTS.md files, for a person to confirm. Prefer it to editing one unasked. Every
        quote is checked, and a refusal says what to mend. It writes only .driftmap/proposals.jsonl."""
        call = self._repository.call("propose")
        reply = json.dumps(
            {"proposals": proposals, "base": base, "head": head, "reviewed": reviewed}, ensure_ascii=False
        )
        answer = take_replies(call.root, call.snapshot, read_replies(reply))
        return call.answer(lambda: propose.result(answer), lambda: texts.of_propose(answer))

    def uses(
        self,
        name: Annotated[str, Field(description="`refund`, `Cart.total`, `path::name`, or any text.", max_length=4096)],
        path: Within = ROOT,
    ) -> TwoForms:
        """The lines that use a function, method or class, and the strings and documents that mention it. Prefer it to
        grep for a common name: it follows types and aliases, and leaves out namesakes. Give a method with its class.
        For a rare name, grep is as good."""
        call = self._repository.call("uses")
        answer = ask_uses(call.snapshot, replace(UsesRequest.parse(name, call.path), under=call.path(path)))
        return call.answer(lambda: uses.result(answer), lambda: call.with_unknowns(texts.of_uses(answer, call.source)))

    def impact(self, paths: Annotated[Sequence[PathArgument], Field(min_length=1)], depth: Depth = None) -> TwoForms:
        """What depends on some paths or `path::name`, directly or not, and the commands for the tests to run. Before a
        change to shared code, prefer it to grep, which finds one hop."""
        call = self._repository.call("impact")
        request = ImpactRequest(tuple(map(call.subject, paths)), depth)
        answer = ask_impact(call.snapshot, request)
        return call.answer(
            lambda: impact.result(answer), lambda: call.with_unknowns(texts.of_impact(answer, call.source))
        )

    def touches(
        self,
        rev: Annotated[str | None, Field(description=_REVISIONS)] = None,
        depth: Depth = None,
    ) -> TwoForms:
        """What a change broke: AGENTS.md statements, rules, and callers not updated, with the commands for the tests
        to run. After editing, prefer it to running every test or searching for callers."""
        call = self._repository.call("touches")
        span = span_of(call.root, rev)
        after = snapshot_at(call.root, span.after) if span.after else call.snapshot
        answer = ask_touches(after, replace(touches.request(call.root, span, after), depth=depth))
        return call.answer(
            lambda: touches.result(span, answer),
            lambda: texts.of_touches(answer, span.paths, SourceLines(after)),
            answer.unmapped,
            after,
        )

    def why(self, source: PathArgument, target: PathArgument) -> TwoForms:
        """The shortest chains by which `source` depends on `target`, each a path or `path::name`. Prefer it to
        following imports by hand."""
        call = self._repository.call("why")
        answer = ask_why(call.snapshot, WhyRequest(call.subject(source), call.subject(target)))
        return call.answer(lambda: why.result(answer), lambda: call.with_unknowns(drawn(why.plain(answer))))

    def neighbours(self, path: PathArgument) -> TwoForms:
        """What a path imports and what imports it, with the bans that concern it. Prefer it to grep for a directory."""
        call = self._repository.call("neighbours")
        answer = ask_graph(call.snapshot, GraphRequest(call.path(path)))
        return call.answer(
            lambda: graph.result(answer), lambda: [*texts.of_bans(answer.bans, None), *drawn(graph.plain(answer))]
        )

    def check(
        self,
        path: PathArgument = ROOT,
        since: Annotated[Revision | None, Field(description='Only those new since a commit, such as "HEAD".')] = None,
    ) -> TwoForms:
        """Where the AGENTS.md files and the code disagree, worst first: broken rules, and dead paths, names and
        commands. Prefer it to verifying those files by reading."""
        call = self._repository.call("check")
        snapshot, answer = check.ask(call.root, call.snapshot, call.path(path), since)
        return call.answer(
            lambda: check.result(answer), lambda: texts.of_check(answer, since, call.source), snapshot=snapshot
        )

    def diff(self, rev: Annotated[Revision, Field(description=_REVISIONS)] = "HEAD") -> TwoForms:
        """What changed in the architecture since a commit: edges, cycles, public definitions and findings. Prefer it
        to `git diff` for the shape of a large change."""
        call = self._repository.call("diff")
        comparison = compare_revisions(call.root, rev)
        answer = ask_diff(comparison.after, DiffRequest(comparison))
        return call.answer(
            lambda: diff.result(answer), lambda: drawn(diff.plain(answer, None)), comparison.unknowns, comparison.after
        )

    def plan(
        self,
        move: Annotated[Sequence[_Ends], Field(description="Each is [from, to], as for `mv`, in order.")] = (),
        cut: Annotated[Sequence[_Ends], Field(description="Each is [importer, imported], after the moves.")] = (),
        path: Annotated[PathArgument | None, Field(description="Offer moves for this directory's cycles.")] = None,
    ) -> TwoForms:
        """What moving files or dropping a dependency would do to cycles, rules and AGENTS.md files, with each import to
        rewrite and the tests to run. Before you move a file, prefer it to grep. With no steps, it offers moves that end
        cycles."""
        call = self._repository.call("plan")

        def inside(ends: Sequence[str]) -> list[str]:
            return [plan.from_root(call.root, end) for end in ends]

        steps = [*(Move(*inside(ends)) for ends in move), *(Cut(ends[0], ends[1]) for ends in map(inside, cut))]
        answer = ask_plan(call.snapshot, PlanRequest(steps, directory=path and plan.from_root(call.root, path)))
        return call.answer(
            lambda: plan.result(answer),
            lambda: call.with_unknowns(texts.of_plan(answer, plan.work(answer, None), plan.effects(answer, None))),
        )

    def discover(self, path: PathArgument = ROOT) -> TwoForms:
        """Suggested edits to AGENTS.md files, with the case for and against. Prefer it to working out a fix for what
        `check` found. JSON has their diffs."""
        call = self._repository.call("discover")
        answer = ask_discover(call.snapshot, DiscoverRequest(call.path(path)))
        return call.answer(
            lambda: discover.result(call.snapshot, answer), lambda: drawn(discover.in_brief(call.snapshot, answer))
        )

    def statements(
        self,
        path: PathArgument = ROOT,
        verdict: Verdict | None = None,
        kind: _KindName | None = None,
    ) -> TwoForms:
        """What the AGENTS.md files at or under `path` state, each with its verdict and evidence, broken first. Prefer
        it to grep for whether an instruction is still true."""
        call = self._repository.call("statements")
        request = StatementsRequest(call.path(path), [verdict] if verdict else [], [kind] if kind else [])
        answer = ask_statements(call.snapshot, request)
        return call.answer(lambda: statements.result(answer), lambda: drawn(statements.plain(answer, is_whole=True)))

    def rules(self, path: PathArgument = ROOT) -> TwoForms:
        """The import rules that bind or name a path, and the imports that break them. Before you add an import between
        two parts, prefer it to reading each AGENTS.md."""
        call = self._repository.call("rules")
        answer = ask_rules(call.snapshot.without_history(), RulesRequest(call.path(path)))
        return call.answer(lambda: rules.result(answer), lambda: drawn(rules.plain(answer, None)))

    def claim(
        self, text: Annotated[str, Field(description="Words of a rule or note, or its path.", max_length=4096)]
    ) -> TwoForms:
        """A design note or import ban, with its grounds and what contradicts or supersedes it. Before you rely on a
        decision, prefer it to reading the note alone."""
        call = self._repository.call("claim")
        answer = ask_rationale(call.snapshot, RationaleRequest(text))
        return call.answer(lambda: claim.result(answer), lambda: drawn(claim.plain(answer, claim.MOST_SHOWN, None)))

    def hotspots(self, path: PathArgument = ROOT) -> TwoForms:
        """The large files that change most, who knows them, and what changes together. Prefer it to `git log`."""
        call = self._repository.call("hotspots")
        answer = ask_hotspots(call.snapshot, HotspotsRequest(call.path(path)))
        return call.answer(lambda: hotspots.result(answer), lambda: drawn(hotspots.plain(answer, None)))

    def report(self, path: PathArgument = ROOT) -> str:
        """One page about a path: its parts, layers, rules, drift and hot spots. To get your bearings, prefer it to
        listing directories."""
        call = self._repository.call("report")
        return ask_report(call.snapshot, ReportRequest(call.path(path))).markdown

    def gaps(self) -> TwoForms:
        """The files and imports that could not be analysed, and what is not declared. Use grep for those."""
        call = self._repository.call("gaps")
        answer = ask_gaps(call.snapshot, GapsRequest())
        return call.answer(lambda: gaps.result(answer), lambda: drawn(gaps.plain(answer, None)))
