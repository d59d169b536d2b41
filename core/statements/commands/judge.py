"""Judging the commands that a contract tells its reader to run."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...code.tasks import make
from ...code.tasks.catalogue import Catalogue
from ...code.tasks.just import full_name
from ...code.tasks.runner import CommandUse
from ...code.tasks.targets import Answer, Targets, TaskFiles, surest
from ...code.words import Search
from ...declared.contracts.contract import Contract
from ...past.breakage import PathSearch
from ...provenance import Provenance
from ...repository import paths
from ...repository.origin import is_example, is_sample
from ..excuses import excuse
from ..grounds import Grounds, Stated
from ..judgement import Judgement
from ..statement import Statement

_PLACEHOLDER = re.compile(
    r"(?:^|[-_:/@])(?:foo|bar|baz|xyz|x+|my|your|some|name)(?:$|[-_:/])|^(?:my|your)[a-z]+$|\.\.\.|(?-i:^[A-Z_]+$)"
    r"|(?:^|/)(?:target|script|recipe|task|command|cmd|crate|package|pkg|workspace)(?:name)?$",
    re.IGNORECASE,
)
_SEPARATORS = str.maketrans("", "", "-_:")


def judge_commands(grounds: Grounds, stated: Stated) -> Iterator[Judgement]:
    judge = grounds.derived(CommandJudge)
    for contract, statement in stated:
        if judgement := judge.judge(contract, statement, statement.reference.written):
            yield judgement


class CommandJudge:
    def __init__(self, grounds: Grounds) -> None:
        self._grounds = grounds
        self._catalogue = Catalogue(TaskFiles(grounds.declared.privacy, grounds.tree, grounds.code.manifest_contents))
        self._spellings: dict[Targets, dict[str, list[str]]] = {}

    def judge(self, contract: Contract, statement: Statement, name: str) -> Judgement | None:
        """Judge a statement as if it gave `name`. A word that turns out to be a recipe's argument gets no verdict."""
        use = statement.detail
        if not isinstance(use, CommandUse):
            return None
        read = self._catalogue.read_by(use)
        if use.earlier:
            if not (meant := next(filter(None, (full_name(targets, use.earlier, name) for targets in read)), None)):
                return None
            name = meant
        noun = "package" if use.is_package else use.runner.noun
        judgement = Judgement(contract, statement, "unchecked", "", subject=name)
        answer = self._look_up(use, read, name)
        elsewhere = None if answer and not answer.doubt else self._elsewhere(use, name)
        if elsewhere and (_is_meant(contract, use, elsewhere.source) or use.is_shared(name)):
            answer = Answer(elsewhere)
        if answer and not answer.doubt:
            reason = f"{answer.place.source} has the {noun} `{name}`"
            return replace(judgement, verdict="holds", reason=reason, evidence=(answer.place,))
        if answer:
            return replace(judgement, reason=answer.doubt, evidence=(answer.place,))
        if reason := self._why_unchecked(statement, use, read, name):
            is_meant = not (
                read or use.packages or use.is_package or elsewhere or self._why_not_meant(statement, use, name)
            )
            # If the task file was there when the line was written, the command has been broken since.
            places = self._catalogue.places_of(use) if is_meant and not (use.may_be_prose or use.may_be_program) else ()
            return replace(judgement, reason=reason, question=PathSearch(places) if places else None)
        return self._missing(judgement, use, read, noun, elsewhere)

    def _look_up(self, use: CommandUse, read: Sequence[Targets], name: str) -> Answer | None:
        if use.is_package and read:
            return self._catalogue.find_package(name, use)
        return surest(targets.find(name) for targets in read)

    def _elsewhere(self, use: CommandUse, name: str) -> Provenance | None:
        """Return where a sub-project defines the name, if the command does not say where it runs."""
        is_placed = use.is_pinned or use.packages or use.file
        if use.is_package or not use.directories or (is_placed and not use.is_shared(name)):
            return None
        places = (targets.place_of(name) for targets in self._catalogue.all_of(use.runner) if name in targets.defined)

        def likelihood(place: Provenance) -> tuple[bool, bool]:
            return _is_named(use, place.source), not is_example(paths.parent(place.source))

        return max(places, key=likelihood, default=None)

    def _why_unchecked(self, statement: Statement, use: CommandUse, read: Sequence[Targets], name: str) -> str:
        if not use.directories:
            return "The command runs in a directory that is not in the repository"
        if not read:
            kind = "package that it names" if use.packages else f"{use.runner.title} that it would read"
            return f"The repository has no {kind}"
        return self._why_not_meant(statement, use, name)

    def _why_not_meant(self, statement: Statement, use: CommandUse, name: str) -> str:
        if reason := excuse(statement, "existence"):
            return reason
        if excuse(statement, "running"):
            return "The label over it rules it out"
        if _PLACEHOLDER.search(name):
            return f"`{name}` reads as a placeholder"
        if use.runner is make.RUNNER and make.may_build_with_no_rule(self._catalogue.files, use, name):
            return f"`{name}` may be a file, which make can build with no rule"
        return ""

    def _missing(
        self, judgement: Judgement, use: CommandUse, read: Sequence[Targets], noun: str, elsewhere: Provenance | None
    ) -> Judgement:
        statement, name, nearest = judgement.statement, judgement.subject, read[0].path
        is_wide = use.is_package or (len(read) > 1 and bool(use.packages))
        reason = f"The workspace has no {noun} `{name}`" if is_wide else f"{nearest} has no {noun} `{name}`"
        question = Search.for_word(statement.reference.written, paths.parent(nearest) if use.is_package else nearest)
        correction = "" if use.earlier else self._respelled(read, name)
        evidence = tuple(Provenance("discovered", targets.path, None, f"has no {noun} {name}") for targets in read[:3])
        judgement = replace(judgement, verdict="broken", reason=reason, evidence=evidence, question=question)
        is_hedged = bool(excuse(statement, "command"))
        if not (elsewhere or is_hedged or use.may_be_prose or (use.may_be_program and not correction)):
            return replace(judgement, correction=correction)
        if elsewhere:
            judgement = replace(
                judgement, reason=f"{reason}, though {elsewhere.source} has", evidence=(*evidence, elsewhere)
            )
        if self._grounds.words.find([question])[question] is None:
            return replace(judgement, verdict="doubtful", correction=correction)
        if use.may_be_program:
            return replace(
                judgement, verdict="unchecked", reason=f"`{name}` may be a dependency's program", question=None
            )
        # The task file still spells the word, so a witness must have defined it.
        return replace(judgement, verdict="doubtful", question=question._replace(need="binding"))

    def _respelled(self, read: Sequence[Targets], name: str) -> str:
        """Return the one defined name that differs only in letter case or separators."""
        for targets in read:
            if targets not in self._spellings:
                spellings = self._spellings[targets] = {}
                for defined in targets.defined:
                    spellings.setdefault(_folded(defined), []).append(defined)
        alike = {defined for targets in read for defined in self._spellings[targets].get(_folded(name), ())}
        return alike.pop() if len(alike) == 1 else ""


def _folded(name: str) -> str:
    return name.lower().translate(_SEPARATORS)


def _is_named(use: CommandUse, task_file: str) -> bool:
    folder = paths.name(paths.parent(task_file)).lower()
    return not is_sample(task_file) and any(folder in words for words in use.context)


def _is_meant(contract: Contract, use: CommandUse, task_file: str) -> bool:
    """Tell whether the contract says that a command is a sub-project's."""
    directory = paths.parent(task_file)
    is_governed = any(paths.holds(directory, glob.pattern) for glob in contract.scope.globs)
    return is_governed or _is_named(use, task_file)
