"""The callers of a changed signature that the change did not update."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ...repository.source import Source
from ..expressions import ANY_NUMBER, Expression, Function, MemberOf, Name, Symbol, overlap, undeferred
from ..tokens import CodeToken
from .file_version import WHOLE_FILE, FileVersion
from .finder import UseFinder
from .model import Defined, Use
from .signatures import keeps_signatures, signature_lines, written_parameters

MOST_SIGNATURES = 100
"""How many changed signatures have their callers looked for."""
_LONGEST_CALL = 200


def callers_not_updated(
    finder: UseFinder, before: Source | None, after: Source, paths: Sequence[str], signatures: Iterable[Defined]
) -> list[Use]:
    """Return the calls and overrides of some definitions that are written as they were, those matched by name last.

    `paths` are the changed files. Whether a call still fits is not judged, but those likeliest to be forgotten come
    first: the few that are left of a definition whose other callers were updated.
    """

    @cache
    def version(source: Source | None, path: str) -> FileVersion:
        return FileVersion(finder.files, source, path)

    changed = frozenset(paths)
    deleted = [path for path in paths if not version(after, path).data]

    def is_as_it_was(use: Use, is_result_only: bool) -> bool:
        if use.path not in changed:
            return True
        new, old = version(after, use.path), version(before, use.path)
        # A file that is new at its path may have been moved there.
        origins = [old] if old.data else [version(before, path) for path in deleted]
        return bool(new.data) and any(_is_in(origin, new, use, is_result_only) for origin in origins)

    called = {defined.id: defined for defined in signatures if not finder.files.is_fixture(defined)}
    groups: list[tuple[bool, list[Use]]] = []
    for defined in list(called.values())[:MOST_SIGNATURES]:
        callers = _callers(finder, version(before, defined.path), version(after, defined.path), defined)
        # A call through a base that changed too is listed once, as the base's.
        own = [use for use in callers if not (use.through and use.through.id in called)]
        then = version(before, defined.path).definitions.get(defined.chain, ())
        is_result_only = len(then) == 1 and written_parameters(then[0]) == written_parameters(defined)
        left = [use for use in own if is_as_it_was(use, is_result_only)]
        left.sort(key=lambda use: (use.is_test, use.path, use.line))
        groups.append((len(left) == len(own), left))
    groups.sort(key=lambda group: (group[0], len(group[1])))
    return sorted((use for _, left in groups for use in left), key=lambda use: use.is_by_name)


def _callers(finder: UseFinder, old: FileVersion, new: FileVersion, defined: Defined) -> Iterator[Use]:
    """Yield a definition's calls and overrides.

    Where it has overloads, those with a number of arguments that no changed overload took are left out.
    """
    name, then, now = defined.chain[-1], old.definitions.get(defined.chain, ()), new.definitions.get(defined.chain, ())
    lost = [one for one in then if not keeps_signatures(old, [one], new, now)] if len(then) > 1 else []
    symbols = finder.files.code.reader.names_of(old.path, old.data).symbols(name) if lost else ()
    arities = [
        _arities(symbol) for symbol in symbols if any(one.first_line <= symbol.line <= one.end_line for one in lost)
    ]

    def fits(use: Use) -> bool:
        occurrences = finder.files.names(use.path).occurrences(name, range(use.line, use.line + 1))
        written = [_arities(occurrence.expression) for occurrence in occurrences] or [ANY_NUMBER]
        return any(overlap(one, other) for one in written for other in arities)

    for use in finder.uses(defined):
        is_caller = use.kind in ("call", "override") or not (use.kind == "import" or finder.has_resolver(use.path))
        if is_caller and (not arities or fits(use)):
            yield use


def _arities(expression: Expression) -> range:
    """Return the numbers of arguments that a declaration takes, or that a call may be passing."""
    if isinstance(expression, Symbol) and isinstance(function := undeferred(expression.meaning), Function):
        return function.arities
    if isinstance(expression, Name | MemberOf) and (number := expression.wanted.arguments) is not None:
        return range(number, number + 1)
    return ANY_NUMBER


def _is_in(old: FileVersion, new: FileVersion, use: Use, is_result_only: bool) -> bool:
    """Tell whether an earlier version has the same call, or the same signature of an override.

    Where only the result has changed, it is the code around a call that is updated, so whole lines are compared.
    """
    around = use.within.chain if use.within and use.within.chain in old.definitions else WHOLE_FILE
    if use.kind == "override":
        return bool(around) and keeps_signatures(old, old.definitions[around], new, new.definitions[around])
    name = use.of.chain[-1].encode()
    rest = range(use.line, use.line + _LONGEST_CALL)
    calls = [call for line, call in _calls(new.tokens(rest), name) if line == use.line]
    # The name may stand there as something else too, as in `cmd := cmd()`.
    calls = [call for call in calls if call.startswith(b"\0%b\0(" % name)] or calls
    if calls and not is_result_only:
        earlier = {call for _, call in _calls(old.tokens(old.lines(around)), name)}
        return any(call in earlier for call in calls)
    # So they are if the call does not spell the name, as that of an alias or a constructor does not.
    written = _joined(new.tokens(signature_lines(new.rows, use.line, rest.stop)))
    return written in _joined(old.tokens(old.lines(around)))


def _calls(tokens: Sequence[CodeToken], name: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield each place where a name stands: its line, and the rest of the least construct that goes on after it."""
    for index, token in enumerate(tokens[:-1]):
        if token.text == name:
            depth, end = tokens[index + 1].depth, index + 1
            while end < len(tokens) and tokens[end].depth >= depth:
                end += 1
            yield token.line, _joined(tokens[index:end])


def _joined(tokens: Iterable[CodeToken]) -> bytes:
    return b"\0%b\0" % b"\0".join(token.text for token in tokens)
