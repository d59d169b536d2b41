"""The uses that one definition makes of others."""

import re
from collections.abc import Iterable, Iterator

from ..expressions import Symbol
from .files import SourceFiles
from .model import Defined, Use
from .resolution import Resolver
from .search import best_by_line, use_at

_WORD = re.compile(rb"#?[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+")


def uses_made_by(files: SourceFiles, user: Defined) -> list[Use]:
    """Return the uses that stand in a definition, by their lines. What it defines itself is left out."""
    rows = files.data(user.path).split(b"\n")[user.first_line - 1 : user.end_line]
    words = sorted({word.decode("utf-8", "replace") for word in _WORD.findall(b"\n".join(rows))})
    find = resolved_uses if files.scoping(user.path).is_followed else _by_name
    uses = find(files, user.path, words, range(user.first_line, user.end_line + 1))
    others = (use for use in uses if (use.of.path, use.of.chain[: len(user.chain)]) != (user.path, user.chain))
    return sorted(best_by_line(others), key=lambda use: (use.line, use.of.id))


def words_in(files: SourceFiles, path: str) -> set[str]:
    return {word.decode("utf-8", "replace") for word in set(_WORD.findall(files.data(path)))}


def resolved_uses(files: SourceFiles, path: str, words: Iterable[str], lines: range | None = None) -> Iterator[Use]:
    """Yield the uses that some words of a file surely make, in a language that has a resolver."""
    resolver = Resolver(files.pinned(), path)
    for word in words:
        for line, kind, expression in resolver.lookup.names(path).occurrences(word, lines):
            if kind == "parameter" or kind == "override":
                continue
            matches = resolver.matches(expression)
            if kind == "call":
                matches = [*matches, *resolver.constructed_by(expression)]
            for target in (match.target for match in matches):
                if isinstance(target, Symbol) and (defined := files.defined_by(target)):
                    yield use_at(files, path, line, defined, kind)


def _by_name(files: SourceFiles, path: str, words: list[str], lines: range) -> Iterator[Use]:
    """Match the words with the top-level definitions of the file, of its imports and of its neighbours."""
    imported = (home for own in files.code.imports_from(path) for home in files.at(own.target))
    for home in dict.fromkeys((path, *imported, *files.neighbours(path))):
        held = {word for word in words if files.holds(home, word)}
        for defined in files.definitions(home) if held else ():
            if not defined.is_member and defined.chain[-1] in held:
                for occurrence in files.names(path).occurrences(defined.chain[-1], lines):
                    yield use_at(files, path, occurrence.line, defined, "read")._replace(resolved=False)
