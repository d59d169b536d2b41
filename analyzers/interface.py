"""What a language has to provide. Its package exposes one `ANALYZER`, and `registry` names the package."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar, cast

from ..core.code.conventions import Conventions
from ..core.code.definitions import Definition
from ..core.code.model import ImportKind, ImportStatement, Package, Requirement, Unknown
from ..core.code.runs import HowToRun, NoCall, RunCall, as_argument
from ..core.code.uses.model import Defined
from ..core.errors import Missing, Unreadable
from ..core.repository import paths
from ..core.repository.source import Source, read_code, read_code_or_nothing
from ..core.repository.tree import Tree
from .comments import CommentSyntax

if TYPE_CHECKING:
    from .name_syntax import NameSyntax

Parsed = TypeVar("Parsed")

MODULE_DECLARATION = "mod"
"""The `form` of an import that only makes its target a part of the importer."""

NAMED = "named"
"""The `form` of a name in the code, which is an import only if it leads to a file of the repository."""

BARE = "bare"
"""The `form` of a name that is sought in the file's own namespace, where that follows the file's folder."""

ACCESS_MODIFIER = r"\b(?:public|protected)\s"


class WrittenImport(NamedTuple):
    """An import as it is written, before it is resolved."""

    spec: str
    line: int
    kind: ImportKind = "runtime"
    names: tuple[str, ...] = ()
    """The names that it takes, as in `Import.names`."""
    test: bool = False
    """Whether it stands in test code inside a file that is not a test."""
    form: str = ""
    """Which of the language's ways to import it is, such as `require` or `mod`."""
    scope: str = ""
    """The namespace or inline module that it stands in, where that changes what it means."""
    used_words: str = ""
    """For an import of a whole namespace, the words of the file, which tell what part of it is meant."""


make_written_import: Callable[[tuple[object, ...]], WrittenImport] = partial(cast(Any, tuple).__new__, WrittenImport)
"""Takes every field in order. It is twice as fast as the constructor, for the loops that run once an import."""


class Extract(NamedTuple):
    """All that is kept of one file. It depends on that file alone, so files are read in parallel and one at a time."""

    references: tuple[WrittenImport, ...] = ()
    declares: tuple[str, ...] = ()
    """Whatever resolving *other* files' imports needs from this one, such as its package and top-level names."""
    scope: str = ""
    """Where the files of one package use each other with no import: a key that they, and only they, share."""
    problem: str = ""
    """Why some of the file's imports may be missing."""


class Resolution(NamedTuple):
    """Where an import leads. It is all empty for the standard library, and for whatever else needs no mention."""

    targets: tuple[str, ...] = ()
    third_party: str = ""
    problem: str = ""
    """Why an import that looks internal has no single target."""
    test: bool = False
    """Whether another file makes the importer test code, as Rust's `#[cfg(test)] mod fakes;` does."""


NOTHING = Resolution()
Resolver = Callable[[str, WrittenImport], Resolution]


def _read_text(source: Source, path: str) -> str:
    return read_code(source, path).decode("utf-8", "replace")


@dataclass(frozen=True)
class Project:
    """The repository as one language sees it."""

    source: Source
    tree: Tree
    extracts: Mapping[str, Extract]
    """This language's files. A resolver outlives a change to a file's references, so it keeps nothing made of them,
    and of files other than the importer it reads only `declares` and `scope`."""
    problems: set[Unknown] = field(default_factory=set[Unknown])
    manifest_contents: dict[str, object] = field(default_factory=dict[str, object])
    _built: dict[object, Any] = field(default_factory=dict[object, Any])

    def once(self, build: Callable[[Self], Parsed]) -> Parsed:
        """Build an index only once, though both `packages` and `resolver` need it."""
        if build not in self._built:
            self._built[build] = build(self)
        return self._built[build]

    def load(
        self,
        path: str,
        parse: Callable[[str], Parsed],
        *errors: type[Exception],
        read: Callable[[Source, str], str] = _read_text,
    ) -> Parsed | None:
        """Return a manifest or config, or None if it is missing, not checked out or malformed.

        `errors` are `parse`'s besides `ValueError`.
        """
        if path not in self.tree.files or path in self.tree.absent:
            return None
        try:
            return parse(read(self.source, path))
        except Missing:
            return None
        except (Unreadable, ValueError, RecursionError, *errors) as error:
            self.problems.add(Unknown("unreadable-file", path, None, " ".join(str(error).split())[:200]))
            return None

    def load_manifest(self, path: str, parse: Callable[[str], Parsed], *errors: type[Exception]) -> Parsed | None:
        """Load a manifest, and keep its content for core, so that nothing parses it again."""
        content = self.load(path, parse, *errors)
        if content is not None:
            self.manifest_contents[path] = content
        return content

    def homes(self, path: str, *names: str) -> list[str]:
        """Return the directories above a file that hold a file of one of some names, nearest first, or the root."""
        above, files = paths.lineage(paths.parent(path)), self.tree.files
        return [home for home in above if any(paths.child(home, name) in files for name in names)] or [paths.ROOT]


@dataclass(frozen=True, kw_only=True)
class LinkedProject(Project):
    """A project after the scan. It serves one snapshot, so what it reads and builds never goes stale."""

    is_test: Callable[[str], bool]
    statements_of: Callable[[str], Sequence[ImportStatement]]
    """Gives those of a source file's imports that resolve."""

    @staticmethod
    def of(
        project: Project,
        source: Source,
        is_test: Callable[[str], bool],
        statements_of: Callable[[str], Sequence[ImportStatement]],
    ) -> "LinkedProject":
        """Start from the manifests and indexes of a scanned project, and leave that project as it is."""
        known = dict(project.extracts), set[Unknown](), dict(project.manifest_contents), dict(project._built)
        return LinkedProject(source, project.tree, *known, is_test=is_test, statements_of=statements_of)

    def text(self, path: str) -> str:
        """Return a file's text, which is empty if the file is missing or cannot be read."""
        return read_code_or_nothing(self.source, path).decode(errors="replace") if path in self.tree.files else ""


CallOfTest = Callable[[LinkedProject, str], HowToRun]


def call_by_path(home: str, words: tuple[str, ...], test: str) -> RunCall:
    """Return the call of a runner that is started in `home`, and runs its whole suite unless it is given a path."""
    return RunCall(home, words, (as_argument(paths.relative(home, test)),), words)


def calls_from(module: str) -> CallOfTest:
    """Return a module's `test_call`. The module is imported only when a test is asked about, which no scan does."""
    return lambda project, path: import_module(module).test_call(project, path)


def with_no_runner(project: LinkedProject, path: str) -> HowToRun:
    return NoCall("driftmap knows no runner for its language") if project.is_test(path) else None


@dataclass(frozen=True, eq=False, repr=False)
class Analyzer(Conventions):
    """A language's readers, with the optional members of `Conventions`.

    `extract` and `outline` take a path and its bytes (no BOM, LF line ends), and may raise `Unreadable`.
    """

    extract: Callable[[str, bytes], Extract]
    resolver: Callable[[Project], Resolver]
    is_test: Callable[[str], bool]
    outline: Callable[[str, bytes], list[Definition]]
    packages: Callable[[Project], Iterable[Package]] = lambda _project: ()
    """The names by which a contract may mean its directories."""
    requirements: Callable[[Project], Iterable[Requirement]] = lambda _project: ()
    """What its build files require of the repository's other packages."""
    word_for: Callable[[Project, str], str] = lambda _project, _path: ""
    """The word that an import must hold for a new file to change where it leads. It is empty if any may change."""
    complete_outline: Callable[[str, bytes, Sequence[int] | None], list[Definition]] | None = None
    """All of a file's definitions, if `outline` leaves some out. Given sorted lines, only those that touch one."""
    is_accepted: Callable[[bytes], bool] = lambda _data: True
    """Tells whether a text is known to be valid, where the grammar forgives a layout that the language does not."""
    test_call: CallOfTest = with_no_runner
    """How to run the tests in a file. It is asked of any source file, since one of the product may hold tests too."""
    comments: CommentSyntax | None = None
    """Without this, a name in a comment counts as code."""
    name_syntax: "NameSyntax | None" = None
    """Without this, each whole word outside a comment may be a use."""
    top_names: Callable[[Extract, Callable[[], bytes]], Iterable[str]] = lambda _extract, _read: ()
    """See `CodeReader.top_names`. It is needed where a name is found without an import of its very file."""
    after_move: Callable[[Extract, str, str, Sequence[Extract]], Extract] = lambda extract, _old, _new, _beside: extract
    """Where a file's package follows its folder: what it declares at a new path, given the files that are there."""
    declaring_files: Callable[[Container[str], str], Sequence[str]] = lambda _files, _path: ()
    """Gives those of some files in which a `MODULE_DECLARATION` of a path belongs."""
    with_declaration: Callable[[Extract, str, str], Extract] = lambda extract, _declarer, _path: extract
    """Gives what such a file declares once it has that declaration."""


def in_no_file(_path: str) -> bool:
    return False


def is_not_private(defined: Defined, _around: Defined | None = None) -> bool:
    """Tell whether neither an underscore nor a modifier marks a definition as private."""
    name = defined.chain[-1]
    has_modifier = re.search(r"\b(?:private|internal)\s|^#", defined.signature.partition("(")[0])
    return not has_modifier and (not name.startswith("_") or name.endswith("__"))


def is_marked_public(mark: str, defined: Defined, around: Defined | None) -> bool:
    """Tell whether a signature has a pattern, which the members of an interface, a trait or an enum do not need."""
    is_open = around and re.search(r"\b(?:interface|trait|enum)\s", around.signature)
    return is_not_private(defined) and bool(is_open or re.search(mark, defined.signature))
