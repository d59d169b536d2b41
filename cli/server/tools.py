"""The tools. Each public method of `McpTools` is one, and an agent reads its docstring and annotations.

A tool returns its whole `ToolAnswer`, and the server bounds it.
"""

import json
import os
import threading
from collections.abc import Iterable, Sequence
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
from ...core.questions.propose import read_replies
from ...core.questions.rationale import RationaleRequest, ask_rationale
from ...core.questions.read import MOST_LINES, ReadRequest, ask_read
from ...core.questions.report import ReportRequest, ask_report
from ...core.questions.rules import RulesRequest, ask_rules
from ...core.questions.search import DEFAULT_LIMIT, SearchRequest, ask_search
from ...core.questions.skeleton import SkeletonRequest, ask_skeleton
from ...core.questions.slices.answer import DEFAULT_BUDGET, SliceRequest, ask_slice
from ...core.questions.statements import KINDS, StatementsRequest, Verdict, ask_statements
from ...core.questions.touches import TouchesRequest, ask_touches
from ...core.questions.uses import UsesRequest, ask_uses
from ...core.questions.why import WhyRequest, ask_why
from ...core.repository.paths import ROOT
from ...core.snapshot import Snapshot, Unknown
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
from .bounds import Budgeted

PathArgument = Annotated[
    str, Field(description="A file or directory, relative to the root, or a deliverable's id.", max_length=4096)
]
SubjectArgument = Annotated[str, Field(description="A path as for the other tools, or `path::name`.", max_length=4096)]
Revision = Annotated[str, Field(max_length=4096)]
Budget = Annotated[int, Field(description="Tokens at most. It is lowered if the answer would not arrive whole.")]
Depth = Annotated[int | None, Field(description="Follow at most this many hops.", ge=1)]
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

    def answer(self, result: Json, unknowns: Iterable[Unknown] = (), snapshot: Snapshot | None = None) -> Json:
        """Wrap a command's `result` as `--json` does. `snapshot` is the state that it is about, if not the disk's."""
        return envelope(self.name, snapshot or self.snapshot, result, unknowns)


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
        """Start a task here. Markdown within a token budget: the import rules and AGENTS.md passages that govern the
        paths or task, their links, the most relevant code, and its test commands. A definition that the task names,
        or that is given as path::name, comes whole with its call sites."""
        call = self._repository.call("slice")
        selected, pinned, excluded = ([*map(call.subject, given)] for given in (paths, pin, exclude))
        request = SliceRequest(tuple(selected), task, budget, frozenset(pinned), frozenset(excluded), inferred)
        return Budgeted(lambda tokens: ask_slice(call.slicer, replace(request, budget=tokens)).text, budget)

    def skeleton(self, path: PathArgument = ROOT, budget: Budget = DEFAULT_BUDGET) -> Budgeted:
        """The architecture with no code, as Markdown: each boundary's purpose, rules, owners and dependencies."""
        call = self._repository.call("skeleton")
        selection = call.path(path)
        return Budgeted(lambda tokens: ask_skeleton(call.slicer, SkeletonRequest(selection, tokens)).text, budget)

    def context(
        self,
        path: PathArgument = ROOT,
        agent: Annotated[str | None, Field(description=AGENT_HELP, max_length=100)] = None,
        cwd: Annotated[PathArgument, Field(description="The directory where the agent starts.")] = ROOT,
    ) -> Json:
        """Which instruction files a coding agent loads when it works on a path, when, and at what cost in tokens, and
        which contracts it misses and why. Use it to find the rules that you were not given."""
        call = self._repository.call("context")
        request = ContextRequest(call.path(path), cache(count_tokens), agent, call.path(cwd))
        return call.answer(context.result(ask_context(call.snapshot, request)))

    def search(self, text: str, limit: Annotated[int, Field(ge=1, le=100)] = DEFAULT_LIMIT) -> Json:
        """Rank files, AGENTS.md contracts and memory by words or identifiers, each with its best matching line."""
        call = self._repository.call("search")
        return call.answer(search.result(ask_search(call.slicer, SearchRequest(text, limit))))

    def read(
        self,
        path: PathArgument,
        start: Annotated[int, Field(description="The first line.", ge=1)] = 1,
        end: Annotated[
            int | None, Field(description=f"The last line. At most {MOST_LINES} come at once.", ge=1)
        ] = None,
    ) -> str:
        """A range of a file's lines with their numbers, or a directory's entries. Use it to check a line that `search`
        or `uses` gave. Private files are refused, and credentials are masked."""
        call = self._repository.call("read")
        return ask_read(call.slicer, ReadRequest(call.path(path), start, end)).text

    def brief(
        self,
        path: Annotated[str | None, Field(description="A contract, or a path under one.", max_length=4096)] = None,
        since: Annotated[Revision | None, Field(description='The start of the change, such as "HEAD".')] = None,
        budget: Budget = BRIEF_BUDGET,
        audit: Annotated[bool, Field(description="Check every line, whatever has changed.")] = False,
    ) -> Budgeted:
        """An AGENTS.md that a change has put at stake, with the evidence and the form for `propose`. Use it after a
        change, with `since`. Without that, it covers all since the last review, or else audits every line."""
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
    ) -> Json:
        """Propose corrections to AGENTS.md files, for a person to confirm. Every quote is checked, and a refusal says
        what to mend. It writes only .driftmap/proposals.jsonl, and never a contract."""
        call = self._repository.call("propose")
        reply = json.dumps(
            {"proposals": proposals, "base": base, "head": head, "reviewed": reviewed}, ensure_ascii=False
        )
        return call.answer(propose.result(take_replies(call.root, call.snapshot, read_replies(reply))))

    def uses(
        self,
        name: Annotated[str, Field(description="`refund`, `Cart.total`, `path::name`, or any text.", max_length=4096)],
    ) -> Json:
        """Where a function, class or other definition is used, through any alias or re-export, and which AGENTS.md
        statements name it. A name with several definitions gives those, and no uses. Mentions are the lines of
        strings, configs and documents that spell it, which is all that a route or an environment variable has."""
        call = self._repository.call("uses")
        return call.answer(uses.result(ask_uses(call.snapshot, UsesRequest.parse(name, call.path))))

    def impact(self, paths: Annotated[Sequence[SubjectArgument], Field(min_length=1)], depth: Depth = None) -> Json:
        """What is affected if these paths change: dependents by hop and severity with their chains, and the tests
        to run, with their commands."""
        call = self._repository.call("impact")
        request = ImpactRequest(tuple(map(call.subject, paths)), depth)
        return call.answer(impact.result(ask_impact(call.snapshot, request)))

    def touches(
        self,
        rev: Annotated[str | None, Field(description="A commit, or a range such as main...HEAD.")] = None,
        depth: Depth = None,
    ) -> Json:
        """The impact of a git change; by default, of the uncommitted work. Use it to choose the tests to run,
        and to find the callers of a changed signature that are not updated yet."""
        call = self._repository.call("touches")
        span = span_of(call.root, rev)
        after = snapshot_at(call.root, span.after) if span.after else call.snapshot
        answer = ask_touches(after, TouchesRequest(span.paths, touches.state_before(call.root, span), depth))
        return call.answer(touches.result(span, answer), answer.unmapped, after)

    def why(self, source: SubjectArgument, target: SubjectArgument) -> Json:
        """The shortest chains of imports and declarations by which `source` depends on `target`."""
        call = self._repository.call("why")
        return call.answer(why.result(ask_why(call.snapshot, WhyRequest(call.subject(source), call.subject(target)))))

    def neighbours(self, path: PathArgument) -> Json:
        """What a path depends on and what uses it, each edge declared or discovered, with the bans that concern it."""
        call = self._repository.call("neighbours")
        return call.answer(graph.result(ask_graph(call.snapshot, GraphRequest(call.path(path)))))

    def check(
        self,
        path: PathArgument = ROOT,
        since: Annotated[Revision | None, Field(description="Only the findings that this commit did not have.")] = None,
    ) -> Json:
        """Where the AGENTS.md files and the code disagree, worst first: broken rules, undeclared or stale
        dependencies, dead paths, names and commands. Use it after a change. `path` keeps the findings in or about that
        path, and `since="HEAD"` those that uncommitted work has added."""
        call = self._repository.call("check")
        snapshot, answer = check.ask(call.root, call.snapshot, call.path(path), since)
        return call.answer(check.result(answer), snapshot=snapshot)

    def diff(
        self, rev: Annotated[Revision, Field(description="A commit, or a range such as main...HEAD.")] = "HEAD"
    ) -> Json:
        """What changed in the architecture since a commit, or over a range: edges, cycles, public definitions with
        their users, statements that no longer hold, and new and resolved findings. By default, the uncommitted work."""
        call = self._repository.call("diff")
        comparison = compare_revisions(call.root, rev)
        answer = ask_diff(comparison.after, DiffRequest(comparison))
        return call.answer(diff.result(answer), comparison.unknowns, comparison.after)

    def discover(self, path: PathArgument = ROOT) -> Json:
        """Suggested edits to the AGENTS.md files at or under `path`, the most pressing first, each with its diff, the
        case for and against it, and whether it is sure or a guess. Nothing is written."""
        call = self._repository.call("discover")
        answer = ask_discover(call.snapshot, DiscoverRequest(call.path(path)))
        return call.answer(discover.result(call.snapshot, answer))

    def statements(
        self,
        path: PathArgument = ROOT,
        verdict: Annotated[Verdict | None, Field(description="Only those with this verdict.")] = None,
        kind: Annotated[_KindName | None, Field(description="Only those of this kind.")] = None,
    ) -> Json:
        """What the AGENTS.md files at or under `path` state (paths, names, commands, values, dependencies, rules), each
        with its verdict and evidence, the broken ones first. Use it to learn which instructions are still true."""
        call = self._repository.call("statements")
        request = StatementsRequest(call.path(path), [verdict] if verdict else [], [kind] if kind else [])
        return call.answer(statements.result(ask_statements(call.snapshot, request)))

    def rules(self, path: PathArgument = ROOT) -> Json:
        """The import rules that bind or name a path (bans, allow-lists, layers and so on), each with its sentence, its
        reading, its status and the imports that break it. Use it before you add an import between two parts."""
        call = self._repository.call("rules")
        answer = ask_rules(call.snapshot.without_history(), RulesRequest(call.path(path)))
        return call.answer(rules.result(answer))

    def claim(
        self, text: Annotated[str, Field(description="Words of a rule or note, or its path.", max_length=4096)]
    ) -> Json:
        """Find a design note, a rule in one, or an import ban, with its grounds, evidence and uses, what contradicts
        or supersedes it, and what is missing. Use it before you rely on a decision or change one."""
        call = self._repository.call("claim")
        return call.answer(claim.result(ask_rationale(call.snapshot, RationaleRequest(text))))

    def hotspots(self, path: PathArgument = ROOT) -> Json:
        """The large files that changed most in the last year, who knows each, and what tends to change with it."""
        call = self._repository.call("hotspots")
        return call.answer(hotspots.result(ask_hotspots(call.snapshot, HotspotsRequest(call.path(path)))))

    def report(self, path: PathArgument = ROOT) -> str:
        """One page of Markdown about a path: its parts, layers, rules, drift and hot spots. Use it to get your
        bearings."""
        call = self._repository.call("report")
        return ask_report(call.snapshot, ReportRequest(call.path(path))).markdown

    def gaps(self) -> Json:
        """What is not known: files and imports that could not be analysed, and what the repository has not declared."""
        call = self._repository.call("gaps")
        return call.answer(gaps.result(ask_gaps(call.snapshot, GapsRequest())))
