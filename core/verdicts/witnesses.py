"""Asking history about the statements that fail: was the thing there when the contract said so, and what ended it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from ..repository.history import History
from ..repository.source import DOCUMENT_LIMIT
from ..text import count, lines
from .authorship import Authorship
from .background import in_background
from .excuses import may_tell_history
from .judgement import Breakage, Grounds, Judgement, PathSearch
from .past_paths import trace_paths, trace_uncommitted_path
from .past_states import PastState, PastStates
from .past_words import Holder, find_holders, find_new_name, trace_words
from .words import Search, holds_word, size_limit

Progress = Callable[[str], None]
"""A function that is told, in a few words, what is being done. An exception from it cancels the work."""


class _Question(NamedTuple):
    """All that an answer depends on, besides the commits."""

    contract: str
    directory: str
    line: str
    written: str
    search: Search | PathSearch
    needs_own_line: bool
    """Whether only the commits that have this very line can witness it, and no earlier mention."""


@dataclass
class Testimony:
    """What commits have shown so far. It holds whatever is edited, so one serves all the states of a working tree."""

    answers: dict[Hashable, Breakage | None] = field(default_factory=dict[Hashable, Breakage | None])
    authorship: dict[str | None, Authorship] = field(default_factory=dict[str | None, Authorship])


class Witnesses:
    def __init__(self, grounds: Grounds, history: History, states: PastStates, testimony: Testimony) -> None:
        self._grounds, self._history, self._states, self._testimony = grounds, history, states, testimony
        self._lines = cache(lines)

    @cached_property
    def authorship(self) -> Authorship:
        """The authorship of all contracts and skills, which is read again only for a new commit or file."""
        files = (*self._grounds.contracts, *self._grounds.declared.skill_files.values())
        wanted = Authorship(self._history, [file.placement for file in files])
        known = self._testimony.authorship.get(self._history.tip)
        if known is None or not known.files >= wanted.files:
            known = wanted
            self._testimony.authorship = {self._history.tip: known}
        return known

    def hear(self, judgements: Sequence[Judgement], progress: Progress) -> dict[Judgement, Breakage]:
        """Return what broke each failing statement that has a witness."""
        questions = {judgement: self._question(judgement) for judgement in judgements}
        history, answers = self._history, self._testimony.answers
        found = dict(self._in_uncommitted_work(set(questions.values())))
        keys = {
            question: (history.tip, history.base, question) for question in questions.values() if question not in found
        }
        if new := [question for question, key in keys.items() if key not in answers]:
            heard = self._in_commits(new, progress)
            answers.update((keys[question], heard.get(question)) for question in new)
        found.update((question, answers[key]) for question, key in keys.items())
        return {judgement: breakage for judgement, question in questions.items() if (breakage := found[question])}

    def _question(self, judgement: Judgement) -> _Question:
        contract, statement = judgement.contract, judgement.statement
        assert judgement.question
        line = self._lines(contract.text)[statement.span.line - 1].removeprefix("\ufeff").strip()
        search, names = judgement.question, self._grounds.declared.names
        # A line that was rewritten after a move may mean the path that now ends in the same way.
        has_namesake = isinstance(search, PathSearch) and bool(search.tail and names.ending_in(search.tail))
        needs_own_line = has_namesake or may_tell_history(statement)
        return _Question(contract.path, contract.directory, line, statement.reference.written, search, needs_own_line)

    def _in_uncommitted_work(self, questions: Iterable[_Question]) -> Iterator[tuple[_Question, Breakage | None]]:
        """Answer for the things that the last commit has."""
        history, tip = self._history, self._history.tip
        if not (tip and history.uncommitted()):
            return
        sightings = self._look({question: [tip] for question in questions}, self._states.at([tip]))
        said = self._said_at(tip, sightings)
        for question, holder in sightings.items():
            if question not in said:
                yield question, None
            elif isinstance(question.search, PathSearch) or not holder.content:
                yield question, trace_uncommitted_path(self._grounds, history, tip, holder.path)
            else:
                before = dict(history.read({holder.content: size_limit(holder.path)})).get(holder.content, b"")
                after = dict(self._grounds.words.read([holder.path])).get(holder.path, b"")
                successor = find_new_name(question.search, holder.path, before, after)
                yield question, Breakage(tip, holder.path, is_uncommitted=True, successor=successor)

    def _in_commits(self, questions: Sequence[_Question], progress: Progress) -> dict[_Question, Breakage]:
        history, authorship = self._history, self.authorship
        progress("Reading the contracts' history")
        at_base = self._said_at(history.base, questions) if history.base else ()
        mentions = authorship.first_mentions(question.written for question in questions)
        commits: dict[_Question, list[str]] = {}
        for question in questions:
            written = authorship.written_at(question.contract, question.line)
            first = None if question.needs_own_line else mentions.get(question.written)
            own = (history.base if question in at_base else None, written and written.id, first and first.id)
            commits[question] = [commit for commit in dict.fromkeys(own) if commit and commit != history.tip]
        progress(f"Seeking witnesses for {count(len(questions), 'statement')}")
        states = self._states.at({commit for some in commits.values() for commit in some})
        of_words = {question: some for question, some in commits.items() if isinstance(question.search, Search)}
        of_paths = {question: some for question, some in commits.items() if question not in of_words}
        tracing = in_background(lambda: self._trace(self._look(of_paths, states)))
        sightings = self._look(of_words, states)
        progress("Finding what broke them")
        return self._trace(sightings) | tracing.result()

    def _trace(self, sightings: Mapping[_Question, Holder]) -> dict[_Question, Breakage]:
        by_search = {question.search: found for question, found in sightings.items() if found.content}
        holders = {search: found for search, found in by_search.items() if isinstance(search, Search)}
        gone = {found.path: found.commit for found in sightings.values() if not found.content}
        of_words, of_paths = trace_words(self._history, holders), trace_paths(self._grounds, self._history, gone)
        return {
            question: of_words[question.search]
            if isinstance(question.search, Search) and found.content
            else of_paths[found.path]
            for question, found in sightings.items()
        }

    def _look(
        self, commits: Mapping[_Question, Sequence[str]], states: Mapping[str, PastState]
    ) -> dict[_Question, Holder]:
        """Return where each question's thing was, at the first of its commits that had it."""
        searches: dict[str, set[Search]] = defaultdict(set)
        for question, some in commits.items():
            for commit in some:
                if isinstance(question.search, Search):
                    searches[commit].add(question.search)
        holders = find_holders(self._grounds, self._history, states, searches)

        def sighting(question: _Question, commit: str) -> Holder | None:
            search, state = question.search, states.get(commit)
            if isinstance(search, Search):
                if holder := holders.get((commit, search)):
                    return holder
                path = state and state.find_namesake(search)
            else:
                path = state and state.find_path(search, question.directory)
            return Holder(commit, path, "") if path and not self._grounds.declared.names.is_hidden(path) else None

        found = (
            (question, sighting(question, commit)) for question, some in commits.items() for commit in reversed(some)
        )
        return {question: holder for question, holder in found if holder}

    def _said_at(self, commit: str, questions: Iterable[_Question]) -> set[_Question]:
        """Return the questions whose contract had their line at a commit or, where that will do, their words."""
        state = self._states.at([commit]).get(commit)
        if state is None:
            return set()
        questions = list(questions)
        contents = {state.contents.get(question.contract) for question in questions}
        texts = dict(self._history.read({content: DOCUMENT_LIMIT for content in contents if content}))

        def was_said(question: _Question) -> bool:
            if question.contract not in state.contents:
                return True
            text = texts.get(state.contents[question.contract] or "", b"")
            return question.line.encode() in text or (
                not question.needs_own_line and holds_word(text, question.written)
            )

        return set(filter(was_said, questions))
