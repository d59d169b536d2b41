"""The definitions that a change touched, found by comparing their code before and after it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from ...errors import Unreadable
from ...repository.source import Source, is_binary
from ..names import Chain
from ..tokens import CodeToken
from .file_version import WHOLE_FILE, FileVersion
from .finder import UseFinder
from .model import Defined
from .signatures import keeps_signatures, written_parameters

MOST_FILES = 300
"""A change of more source files is answered by files alone, since each would be parsed twice."""


class ChangedDefinition(NamedTuple):
    defined: Defined
    """A removed one has the lines that it had before."""
    change: Literal["changed", "removed", "added"]
    has_new_signature: bool = False
    """Whether it can be called, and has other parameters or another result."""


class CodeChange(NamedTuple):
    definitions: Sequence[ChangedDefinition] = ()
    """Those that were removed, changed or added, with those of tests last."""
    members: Sequence[Defined] = ()
    """The removed and changed members of those files in which nothing else was removed or changed."""
    same_code: Sequence[str] = ()
    """The files that changed only in layout, or in comments that no tool obeys."""

    @property
    def signatures(self) -> list[Defined]:
        """The definitions that have a new signature."""
        return [one.defined for one in self.definitions if one.has_new_signature]


def code_change(finder: UseFinder, before: Source | None, after: Source, paths: Iterable[str]) -> CodeChange:
    """Compare some files. A private one is left out.

    A class counts only for its own lines. A definition that only moved, or has another layout or other comments, has
    not changed.
    """
    files = finder.files.code.files
    written = [path for path in paths if path in files and files[path].language and files[path].origin == "written"]
    if len(written) > MOST_FILES:
        return CodeChange()
    definitions: list[ChangedDefinition] = []
    members: list[Defined] = []
    same_code: list[str] = []
    for path in (path for path in written if not finder.files.privacy.reason(path)):
        old, new = (FileVersion(finder.files, source, path) for source in (before, after))
        changes = [_unless_it_stays(finder, one) for one in _in_file(old, new)]
        if not changes and before and _has_same_code(finder, before, after, old, new):
            same_code.append(path)
        definitions += changes
        altered = [one.defined for one in changes if one.change != "added"]
        if altered and all(defined.is_member for defined in altered) and _only_imports_more(finder, old, new):
            members += altered
    order = ("removed", "changed", "added")
    definitions.sort(key=lambda one: (finder.files.code.is_test(one.defined.path), order.index(one.change)))
    return CodeChange(definitions, members, same_code)


def _unless_it_stays(finder: UseFinder, one: ChangedDefinition) -> ChangedDefinition:
    """Take a member that has left its file's outline for a changed one, if its type still has it."""
    field = finder.as_implied_member(one.defined.path, one.defined.chain) if one.change == "removed" else None
    return ChangedDefinition(field, "changed") if field else one


def _has_same_code(finder: UseFinder, before: Source, after: Source, old: FileVersion, new: FileVersion) -> bool:
    """Tell whether a file that is there on both sides has another text, and the same code."""
    try:
        then, now = before.read(old.path), after.read(new.path)
    except Unreadable:
        return False
    # With the same bytes, it is the file's mode that changed. A system reads a shebang with any BOM and CR.
    is_started_alike = b"#!" not in then[:5] or then.partition(b"\n")[0] == now.partition(b"\n")[0]
    if then == now or not is_started_alike or is_binary(then) or is_binary(now):
        return False
    return finder.files.code.reader.reads_alike(new.path, old.data, new.data)


def _in_file(old: FileVersion, new: FileVersion) -> Iterator[ChangedDefinition]:
    @cache
    def is_same_as_a_whole(chain: Chain) -> bool:
        return old.has_same_code(old.lines(chain), new, new.lines(chain))

    def has_changed(chain: Chain) -> bool:
        if old.has_same_code(old.own_lines(chain), new, new.own_lines(chain)):
            return False
        # Definitions that share a line own other code once they are laid out on several.
        shared = (side.holder_of_shared_line(chain) for side in (old, new))
        return not any(holder is not None and is_same_as_a_whole(holder) for holder in shared)

    came_or_went = old.definitions.keys() ^ new.definitions.keys()
    for chain, overloads in (old.definitions | new.definitions).items():
        if chain in came_or_went:
            # The members of a class that came or went as a whole are not listed.
            if chain[:-1] not in came_or_went:
                yield ChangedDefinition(overloads[0], "added" if chain in new.definitions else "removed")
        elif has_changed(chain):
            yield ChangedDefinition(overloads[0], "changed", _has_new_signature(old, new, chain))


def _has_new_signature(old: FileVersion, new: FileVersion, chain: Chain) -> bool:
    then, now = old.definitions[chain], new.definitions[chain]
    if keeps_signatures(old, then, new, now):
        return False
    if now[0].kind == "class":
        # Without static types, what follows a class's name is its bases.
        return new.scoping.has_static_types and written_parameters(then[0]) != written_parameters(now[0])
    return now[0].kind in ("function", "method")


def _only_imports_more(finder: UseFinder, old: FileVersion, new: FileVersion) -> bool:
    """Tell whether the code outside a file's definitions is as it was, but for further imports."""
    then, now = (_statements(side.tokens(side.own_lines(WHOLE_FILE))) for side in (old, new))
    remaining = (token.text for statement in now for token in statement)
    if not new.data or not all(token.text in remaining for statement in then for token in statement):
        return False
    known = {tuple(token.text for token in statement) for statement in then}
    imports = [statement.line for statement in finder.files.code.reader.statements_of(new.path)]
    return all(
        tuple(token.text for token in statement) in known
        or any(statement[0].line <= line <= statement[-1].line for line in imports)
        for statement in now
    )


def _statements(tokens: Iterable[CodeToken]) -> list[list[CodeToken]]:
    statements: list[list[CodeToken]] = []
    for token in tokens:
        if token.depth <= 0:
            statements.append([])
        statements[-1].append(token)
    return statements
