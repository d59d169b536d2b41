"""The callers of a changed signature that the change did not update."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ...repository.source import Source
from ..tokens import CodeToken
from .file_version import WHOLE_FILE, FileVersion
from .finder import UseFinder
from .model import Defined, Use
from .signatures import keeps_signatures, signature_lines

MOST_SIGNATURES = 100
"""How many changed signatures have their callers looked for."""
_LONGEST_CALL = 200


def callers_not_updated(
    finder: UseFinder, before: Source | None, after: Source, paths: Sequence[str], signatures: Iterable[Defined]
) -> list[Use]:
    """Return the calls and overrides of some definitions that are written as they were, those matched by name last.

    `paths` are the changed files. Whether a call still fits the new signature is not judged.
    """

    @cache
    def version(source: Source | None, path: str) -> FileVersion:
        return FileVersion(finder.files, source, path)

    changed = frozenset(paths)
    deleted = [path for path in paths if not version(after, path).data]

    def is_as_it_was(use: Use) -> bool:
        if use.path not in changed:
            return True
        new, old = version(after, use.path), version(before, use.path)
        # A file that is new at its path may have been moved there.
        origins = [old] if old.data else [version(before, path) for path in deleted]
        return bool(new.data) and any(_is_in(origin, new, use) for origin in origins)

    called = {defined.id: defined for defined in signatures if not _is_fixture(version(after, defined.path), defined)}
    callers = (
        use
        for defined in list(called.values())[:MOST_SIGNATURES]
        for use in finder.uses(defined)
        if use.kind in ("call", "override") or not (use.kind == "import" or finder.has_resolver(use.path))
    )
    return sorted(filter(is_as_it_was, callers), key=lambda use: (use.is_by_name, use.is_test, use.path, use.line))


def _is_fixture(file: FileVersion, defined: Defined) -> bool:
    """Tell whether it is a test runner that passes a function its arguments."""
    decorators = "\n".join(file.rows[defined.first_line - 1 : defined.line - 1])
    return bool(file.scoping.fixture_decorator and re.search(file.scoping.fixture_decorator.decode(), decorators))


def _is_in(old: FileVersion, new: FileVersion, use: Use) -> bool:
    """Tell whether an earlier version has the same call, or the same signature of an override."""
    around = use.within.chain if use.within and use.within.chain in old.definitions else WHOLE_FILE
    if use.kind == "override":
        return bool(around) and keeps_signatures(old, old.definitions[around], new, new.definitions[around])
    name = use.of.chain[-1].encode()
    rest = range(use.line, use.line + _LONGEST_CALL)
    calls = [call for line, call in _calls(new.tokens(rest), name) if line == use.line]
    if calls:
        earlier = {call for _, call in _calls(old.tokens(old.lines(around)), name)}
        return any(call in earlier for call in calls)
    # The call does not spell the name, as that of an alias or a constructor does not, so its whole lines are compared.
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
