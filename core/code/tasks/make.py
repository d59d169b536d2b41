"""The targets of a Makefile. Both sides of every condition count."""

import re
from collections.abc import Iterator, Sequence

from ...documents.shell import Word
from ...repository import paths
from ...repository.globs import matching
from .make_variables import UNKNOWN, Variables, references
from .options import read_options, word_set
from .runner import CommandUse, Invocation, TaskRunner
from .targets import Targets, TaskFiles

NAMES = ("GNUmakefile", "makefile", "Makefile")

_COMMENT = re.compile(r"(?<!\\)#.*")
_DIRECTIVE = re.compile(
    r"(?:(?:export|override|private)\s+){0,3}"
    r"(define|endef|[-s]?include|ifn?eq|ifn?def|else|endif|vpath|export|unexport|undefine)(?![^\s(])(?!\s*[:?+!]*=)"
)
_SEPARATOR = re.compile(r":{0,3}=|[?+!]=|&?(?<!\\):")
_MAY_MAKE_RULES = re.compile(r"\$(?!\((?:if|shell) )")
_HOLDS_NO_RULES = re.compile(r"(?:^|[./])env(?:\.\w+)?$|\.(?:d|dep|envrc)$")
"""Settings, and a compiler's lists of headers."""


def read_makefile(files: TaskFiles, path: str, directory: str) -> Targets:
    """Read a Makefile as make does when it runs in `directory`."""
    reader = _MakeReader(files, Targets(path), directory)
    reader.read(path)
    return reader.targets


class _MakeReader:
    def __init__(self, files: TaskFiles, targets: Targets, directory: str) -> None:
        self.targets = targets
        self._files, self._directory = files, directory
        self._variables = Variables()
        self._variables.assign("CURDIR", ".")
        self._seen: set[str] = set()

    def read(self, path: str) -> None:
        if path in self._seen:
            return
        self._seen.add(path)
        open_definitions = 0
        for number, line in _logical_lines(self._files.text_for(self.targets, path)):
            directive = _DIRECTIVE.match(line)
            keyword = directive[1] if directive else ""
            if keyword in ("define", "endef"):
                open_definitions = max(0, open_definitions + (1 if keyword == "define" else -1))
            elif open_definitions:
                continue
            elif directive and keyword.endswith("include"):
                self._include(line[directive.end() :], path, number)
            elif keyword in ("", "export"):
                self._statement(line, path, number, is_export=bool(keyword))

    def _statement(self, line: str, path: str, number: int, *, is_export: bool) -> None:
        separator = _SEPARATOR.search(_without_references(line))
        if separator and separator[0].endswith("="):
            value = UNKNOWN if separator[0] == "!=" else line[separator.end() :].strip()
            for name in line[: separator.start()].split()[-1:]:
                self._variables.assign(name, value)
            if separator[0].startswith(":") and "$(eval" in value:
                self.targets.doubt_all(path, number, f"{path} makes rules as it runs")
        elif is_export:
            return
        elif separator:
            for name in self._variables.expand(line[: separator.start()]).split():
                self._rule(name.removeprefix("./").replace("\\:", ":"), path, number)
        elif "$(eval" in line or (_MAY_MAKE_RULES.match(line) and self._variables.expand(line).strip()):
            self.targets.doubt_all(path, number, f"{path} makes rules as it runs")

    def _rule(self, name: str, path: str, number: int) -> None:
        pieces = re.split(f"[%*{UNKNOWN}]", name)
        if name in ("%", ".DEFAULT"):
            self.targets.doubt_all(path, number, f"{path} has a rule for any target")
        elif len(pieces) == 1:
            self.targets.define(name, path, number)
        else:
            doubt = f"{path} works out the names of some targets as it runs" if UNKNOWN in name else ""
            self.targets.allow(pieces[0], pieces[-1], path, number, doubt)

    def _include(self, written: str, path: str, number: int) -> None:
        for name in self._variables.expand(written).split():
            if _HOLDS_NO_RULES.search(name):
                continue
            found = self._included(name, path)
            for included in found:
                self.read(included)
            if not found:
                doubt = f"{path} includes {written.strip()[:100]}, which is not in the repository"
                self.targets.doubt_all(path, number, doubt)

    def _included(self, name: str, path: str) -> list[str]:
        """Return the files that an include names.

        A path that starts with a worked-out folder is looked for beside the Makefile, and then above it.
        """
        bases = [self._directory]
        if name.startswith(UNKNOWN):
            name, bases = name.lstrip(f"{UNKNOWN}/"), list(paths.lineage(paths.parent(path)))
        tree = self._files.tree
        for place in (tree.real_path(paths.join(base, name)) for base in bases):
            if found := sorted(tree.files.intersection(matching(tree, place) if "*" in place else (place,))):
                return found
        return []


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line that is no recipe, with its continuations and without its comment."""
    pieces: list[str] = []
    for number, line in enumerate((*text.split("\n"), ""), 1):
        pieces.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if not pieces[0].startswith("\t") and (joined := _COMMENT.sub("", " ".join(pieces)).strip()):
                yield number - len(pieces) + 1, joined
            pieces = []


def _without_references(line: str) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in references(line):
        pieces += (line[done:start], "_" * (end - start))
        done = end
    return "".join((*pieces, line[done:]))


_FILE, _DIRECTORY = word_set("-f --file --makefile"), word_set("-C --directory")
_VALUED = (
    _FILE
    | _DIRECTORY
    | word_set("-I -o -W -E --include-dir --eval --old-file --assume-old --what-if --new-file --assume-new")
)


def _read_line(words: Sequence[Word], use: CommandUse) -> Invocation:
    options = read_options(words, _VALUED)
    use = use.with_file(options.values(_FILE))
    # A number belongs to `-j` or `-l`, whose values are optional.
    named = [(word, use) for word in options.targets if not word.text.isdigit()]
    return Invocation(named, options.values(_DIRECTORY))


def may_build_with_no_rule(files: TaskFiles, use: CommandUse, name: str) -> bool:
    """Tell whether a target may be a file, or a program that a built-in rule makes from a source beside it."""
    sources = [name + extension for extension in (".c", ".cc", ".cpp", ".o", ".s", ".f", ".sh")]
    return "." in name or "/" in name or any(files.first_in(directory, sources) for directory in use.directories)


RUNNER = TaskRunner("target", "Makefile", NAMES, _read_line, read_makefile, looks_upward=False)
