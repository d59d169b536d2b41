"""The commands that a contract tells its reader to run."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...code.tasks.catalogue import read_invocation
from ...code.tasks.options import unwrap
from ...declared.contracts.reading import ContractReading
from ...documents.drawn_trees import BRANCH
from ...documents.passages import Passage
from ...documents.references import Reference
from ...documents.shell import SHELL_LANGUAGES, ShellCommand, ShellStep, Word, has_prompts, read_shell
from ...documents.tokens import has, read_tokens
from ...repository import paths
from ..names.arguments import read_arguments
from ..names.reader import name_inside_file
from ..reader import argument_statement, statement_in
from ..statement import Statement
from .arguments import is_plain_path, is_program, path_arguments
from .places import Place, Walk
from .surroundings import Contexts, said_by, said_in

_SESSIONS = frozenset({"console", "shell-session", "shellsession", "terminal"})
_UNMARKED = frozenset({"", "text", "txt", "plaintext"})
_ENGLISH_PROGRAMS = frozenset({"make", "just", "task"})
_COMMAND_SPAN = re.compile(r"[\w.($]\S*+\s")


def read_commands(reading: ContractReading) -> Iterator[Statement]:
    reader = _CommandReader(reading)
    for block in reading.code_blocks:
        language = block.language.lower()
        if language in SHELL_LANGUAGES or language in _SESSIONS or language in _UNMARKED:
            is_shell = language in SHELL_LANGUAGES or has_prompts(block.text)
            yield from reader.read(block, read_shell(block.text), is_shell)
    for passage in reading.passages:
        if "`" in passage.text:
            yield from _in_prose(reader, passage)


def _in_prose(reader: "_CommandReader", passage: Passage) -> Iterator[Statement]:
    text, one_line = passage.text, passage.text.replace("\n", " ")
    found: dict[Reference, list[Statement]] = {}
    for span in (reference for sentence in passage.sentences for reference in sentence.references):
        if span.form == "code" and _COMMAND_SPAN.match(span.written):
            start = text.index(span.written, span.start)
            if statements := list(reader.read(passage, read_shell(one_line, start, start + len(span.written)), False)):
                found[span] = statements
    for span, said in said_in(passage) if found else ():
        for statement in found.get(span, ()):
            is_ruled_out = span in reader.reading.ruled_out
            yield statement._replace(tags=said.tags, clause_tags=said.clause_tags, is_ruled_out=is_ruled_out)


class _CommandReader:
    def __init__(self, reading: ContractReading) -> None:
        self.reading = reading
        self._tree, self._code = reading.names.tree, reading.names.code
        self._contexts = Contexts()
        scopes = reading.placement.scopes
        self._starts = tuple(dict.fromkeys(above for scope in scopes for above in paths.lineage(scope.directory)))

    def read(self, passage: Passage, steps: Iterable[ShellStep], is_shell: bool) -> Iterator[Statement]:
        """Read a block or a code span. Unless it `is_shell` for sure, only well-known programs count."""
        walk = Walk(self._tree, self._starts)
        for step in steps:
            if step == "(":
                walk.enter_subshell()
            elif step == ")":
                walk.leave_subshell()
            elif step == "\n":
                walk.end_line()
            elif statements := list(self._statements(passage, step, walk, is_shell)):
                tags, clause_tags = said_by(step.comment, passage.tongue)
                yield from (statement._replace(tags=tags, clause_tags=clause_tags) for statement in statements)

    def _statements(self, passage: Passage, command: ShellCommand, walk: Walk, is_shell: bool) -> Iterator[Statement]:
        words, directories, is_wrapped = unwrap(self._code, command.words)
        program = words[0].text if words else ""
        if program in ("cd", "pushd", "popd"):
            step = next((word for word in words[1:] if word.text == "-" or not word.text.startswith("-")), None)
            if step and is_plain_path(step) and walk.made.isdisjoint(step.text.split("/")):
                yield from self._paths(passage, [step], walk.origin)
            walk.change(step)
            for directory in walk.place.directories[:1]:
                self._contexts.visit(directory)
            return
        walk.note(words)
        if not words or not (is_shell or is_wrapped or is_program(self._code, program)) or _is_prose(words):
            return
        invocation = read_invocation(self._code, words)
        place, moves = walk.place, (*directories, *invocation.directories)
        for move in moves:
            yield from self._paths(passage, [move] if is_plain_path(move) else (), place)
            place = place.moved(self._tree, move)
        is_unmarked = passage.kind == "code" and not is_shell
        may_be_prose = is_unmarked and program in _ENGLISH_PROGRAMS and len(invocation.named) > 1
        for word, use in invocation.named:
            detail = use._replace(
                directories=place.directories,
                is_pinned=place.is_pinned,
                may_be_prose=may_be_prose,
                context=self._contexts.of(passage),
            )
            statement = statement_in(self.reading, passage, _reference(passage, word), "command")
            whole = " ".join(other.text for other in words if other.start <= word.start)
            yield statement._replace(detail=detail, provenance=self.reading.provenance(statement.span.line, whole))
        taken = {word.start for word in moves} | {word.start for word, use in invocation.named if not use.earlier}
        arguments = path_arguments(words, self.reading.names.extensions)
        if not is_program(self._code, program):
            # To a program that we do not know, one word with a slash after it may be an address or a prefix.
            arguments = (word for word in arguments if "/" in word.text.removesuffix("/") or "." in word.text)
        # A script that runs in a workspace's package reads its arguments from there.
        packages = [word.text for word, use in invocation.named if use.is_package and use.runner.runs_in_package]
        if packages:
            homes = self.reading.names.package_directories(packages[0]) if not packages[1:] else ()
            place = Place((*homes, *place.directories) if homes else ())
        given = list(self._paths(passage, (word for word in arguments if word.start not in taken), place))
        yield from given
        tasks = [word for word, use in invocation.named if not use.is_package]
        yield from self._names(passage, words, given, tasks[-1] if tasks else None)

    def _names(
        self, passage: Passage, words: Sequence[Word], given: Sequence[Statement], task: Word | None
    ) -> Iterator[Statement]:
        """Read the tests' ids among the paths, and what follows a task or a script that the command runs."""
        for statement in given:
            if statement.target and (inner := name_inside_file(self.reading, statement.reference, statement.target)):
                yield statement._replace(kind="name", target=None, detail=inner)
        first = given[0] if given and given[0].reference.start < words[:2][-1].end else None
        script = first.target if first and first.target in self._tree.files else None
        if first and script and not (task or self._code.is_test(script)):
            yield from read_arguments(self.reading, passage, _after(words, first.reference.start), script)
        elif task:
            yield from read_arguments(self.reading, passage, _after(words, task.start), "")

    def _paths(self, passage: Passage, words: Iterable[Word], place: Place) -> Iterator[Statement]:
        for word in words if place.directories else ():
            yield argument_statement(self.reading, passage, _reference(passage, word), place.directories)


def _after(words: Sequence[Word], start: int) -> list[Word]:
    return [word for word in words if word.start > start]


def _reference(passage: Passage, word: Word) -> Reference:
    """Narrow a word to the name in it, without its quotes or the option before it."""
    start = passage.text.rfind(word.text, word.start, word.end)
    span = (start, start + len(word.text)) if start >= 0 else (word.start, word.end)
    return Reference(word.text, "argument", passage.line, *span)


def _is_prose(words: Sequence[Word]) -> bool:
    """Tell "make sure that it runs", or a line of a drawn tree, from a command."""
    if not words[0].text[:1].isascii() or BRANCH.match(words[0].text):
        return True
    if words[0].text not in _ENGLISH_PROGRAMS:
        return False
    plain = [word.text for word in words[1:] if word.text.isalpha() and word.text != "all"]
    if plain[:1] == ["sure"]:
        return True
    return len(plain) > 1 and has(read_tokens(" ".join(plain)), "pronoun", "preposition", "filler", "joiner")
