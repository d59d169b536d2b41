"""All that core knows of a language. An analyzer supplies it, and every member has a default that claims nothing.

Patterns are plain strings, so that a command which needs none of them compiles none.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..repository.tree import Tree
from .literals import Directives
from .uses.model import Defined

_ReadFile = Callable[[str], bytes]
EverydayJob = Literal["Set up", "Build", "Build and test", "Test", "Check types", "Lint", "Format", "Check"]


class Runtime(NamedTuple):
    """How a contract names a language, or what runs it, when it states a version."""

    title: str
    written: str
    """A pattern for the name."""
    exact_word: str = ""
    """A word that stands for the very version that the manifest has as its least."""
    has_whole_versions: bool = False
    """Whether a number with no dot is a version."""


class Language(NamedTuple):
    """What is known of a language even in a repository that has none of its files."""

    name: str
    """The name of its package in `analyzers`."""
    title: str
    """What people call it."""
    extensions: tuple[str, ...]
    manifests: tuple[str, ...] = ()
    """The names, or extensions, of the files that make their directory a package."""
    runtime: Runtime | None = None
    task_programs: tuple[str, ...] = ()
    """The programs whose command lines the `tasks` module of its package reads."""
    programs: str = ""
    """Its other well-known programs, with spaces between them. They mark a line as a command."""
    wrappers: Mapping[str, str] = {}
    """The commands that run the rest of their line, each with its options that take a value."""
    source_roots: tuple[str, ...] = ()
    """The folders at which packages' paths start. People leave out all between a module and such a path."""


class Scoping(NamedTuple):
    """How a name in one file leads to a definition in another."""

    is_followed: bool = False
    """Whether the analyzer reads bindings, scopes and expressions. If not, every use is matched by name."""
    imports_directories: bool = False
    """Whether a package is a directory that is imported whole, so that only its own files write its names bare."""
    has_full_names: bool = False
    """Whether an import writes a package's declared name, which all of its files share wherever they lie."""
    has_static_types: bool = False
    """Whether a library can give back a type of the repository only through a type parameter."""
    names_arguments: Callable[[str], bool] = lambda _path: True
    """Tells whether a caller can pass arguments by name to a file's functions, so that those names matter to it."""
    adds_from_anywhere: bool = False
    """Whether any file may add members to a type, and not only those of its package."""
    interface_member: bytes = b""
    """Where interfaces are implemented implicitly: a pattern for a member of one, with `%b` for its name."""
    has_headers: bool = False
    """Whether others reach a file's definitions through the files that it includes."""
    has_dotted_imports: bool = False
    """Whether imports are written with no slashes, so that no path can start with a third-party package."""
    autoloads: bool = False
    """Whether code can be loaded with no import, so that the absence of one proves nothing."""
    can_export: Callable[[str], bool] = lambda _name: True
    """Tells whether a definition with this name can be seen outside its package."""
    package_file: str = ""
    """The file that stands for its directory, and is loaded before any module in it."""
    barrels: tuple[str, ...] = ()
    """The starts of the names of files that often pass on a whole module. With none, no file passes names on."""
    exports: bytes = b""
    """A pattern that captures what an export gives out. Without one, every top-level name is given out."""
    wildcard: bytes = b""
    """A pattern for what passes on all the names of another module."""
    module_import: str = ""
    """A pattern for the line of an import that gives a whole module one name, and brings in none of its names bare."""
    compiled_extensions: tuple[str, ...] = ()
    """The extensions that an import may write in place of its target's own."""
    test_modules: tuple[str, ...] = ()
    """The names of the modules that hold tests inside a file that is no test."""
    fixture_decorator: bytes = b""
    """A pattern for the decorator of a function that a test asks for by naming a parameter after it."""
    fixture_file: str = ""
    """The file that is loaded for every test at or below its directory, and offers them its fixtures."""


class ManifestKeys(NamedTuple):
    """Where a manifest keeps some values, each as keys joined by dots. The first place that has a value counts."""

    description: tuple[str, ...] = ()
    least_version: tuple[str, ...] = ()
    """The range of the language's versions that the project allows."""
    version: tuple[str, ...] = ()
    dependencies: tuple[str, ...] = ()
    """Tables of ranges, or lists of requirements. Every one of these places counts."""
    subpaths: tuple[str, ...] = ()
    """A table whose keys, such as `./cache`, are the paths under its name by which a package can be imported."""
    entry_points: tuple[str, ...] = ()
    """A table of groups, each a table whose values start with a module's name."""


class Toolchain(NamedTuple):
    """What a language's build tools and test runners read and load."""

    rank: int = 9
    """Where the manifests or tools of several languages could answer, those of the lowest rank do."""
    manifests: Mapping[str, ManifestKeys] = {}
    """Where each manifest, by its name, keeps what core asks of it."""
    dependency_files: str = ""
    """A pattern for the names of the files that list a project's dependencies."""
    build_files: str = ""
    """A pattern for the names of the files that all source at or below their directory is built with."""
    built_with: Callable[[Tree, str], Iterable[str]] = lambda _tree, _path: ()
    """Gives the files that are built with a file, where `build_files` cannot say it."""
    test_configs: str = ""
    """A pattern for the names of the files that all tests at or below their directory are run with."""
    setup_keys: str = ""
    """A pattern that captures, in such a config, the files or modules that are loaded before each test."""
    extending_configs: str = ""
    """A pattern for the names of the JSON configs whose `extends` names another."""
    mock_folder: str = ""
    """The folder whose files a test runner loads in place of the modules, or packages, of the same name."""
    implemented_in: Callable[[str, Sequence[str], _ReadFile], Iterable[str]] | None = None
    """Is given a file, what it imports and a way to read files. Gives those imports whose declarations it fulfils."""
    directives: Directives = lambda _data: ()
    """Gives what a source file spells in some other way than as a string with a dot or a slash."""
    spelled_file: Callable[[Tree, str, str], Iterable[str]] = lambda _tree, _directory, _text: ()
    """Gives the files that a literal in a directory may mean, the likeliest first."""
    module_names: Callable[[Tree, str, str], Iterable[str]] = lambda _tree, _path, _package: ()
    """Gives the dotted names by which a string may mean a file of a package."""
    tools: Mapping[EverydayJob, str] = {}
    """A pattern for the start of each job's commands. Where it knows several tools, it captures the one that it met."""
    ci_options: str = ""
    """A pattern for the options of those commands that only shape CI's log or reports."""
    task_call: str = ""
    """A pattern that captures the task in a command whose task files have no reader."""
    actions: Mapping[str, str] = {}
    """The command that each of some GitHub actions runs, by its name in lower case."""


_BY_NAME_ALONE, _NO_TOOLCHAIN = Scoping(), Toolchain()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Conventions:
    """The optional members of an analyzer that core reads, through `Code.conventions`."""

    is_public: Callable[[Defined, Defined | None], bool] = lambda _defined, _around: False
    """Tells whether a definition is offered outside its own file or package, if the one around it is."""
    program_package: str = ""
    """The name of a package that is a program, and so offers nothing."""
    forbids_cycles_between: str = ""
    """What its compiler calls the units that it lets form no cycle, such as `packages`."""
    doc_comment: str = ""
    """A pattern that captures what a file says of itself."""
    doc_files: Callable[[Tree, str], Iterable[str]] = lambda _tree, _directory: ()
    """Gives the files whose doc comments speak for a directory, the most telling first."""
    folder_stems: tuple[str, ...] = ()
    """The stems of the files that serve their folder as a whole, and so are no entry in a list of its members."""
    has_defaults_in_lists: bool = False
    """Whether `name = value` before a comma or a closing bracket gives a default, as it does in a destructuring."""
    has_defaults_at_top: bool = False
    """Whether an assignment at a file's top level gives a default, whatever the name looks like."""
    move_needs: str = ""
    """A sentence on what a move of one of its files needs, or may break, that its imports do not show."""
    scoping: Scoping = _BY_NAME_ALONE
    toolchain: Toolchain = _NO_TOOLCHAIN


NO_CONVENTIONS = Conventions()
