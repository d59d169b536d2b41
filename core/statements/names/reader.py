"""Which code spans name a function, type, variable, flag or package, and where the contract says that it is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...declared.contracts.reading import ContractReading
from ...declared.contracts.series import read_series
from ...declared.names.spelling import spelled
from ...documents.references import Reference
from ...documents.tokens import Tokens, says, skip, token_at
from ...repository import paths

_WORD = r"[^\W\d]\w*"
_NAME = re.compile(
    rf"""(?:(?:new|await|class|def|fn|func|function|struct|trait|interface|enum|type)\ +|[@<.&*]|\$\{{?|\#\[)?
    (?P<name> {_WORD}(?:(?:\.|::|\#|->){_WORD})* | (?:--)?{_WORD}(?:-\w+)+ | @[\w.-]+/[\w.-]+ )
    !? (?: [(<\[].*[)>\]] | \ ?/?> | [}}\]] | \ ?=(?!=).* | :\ .+ | : )?""",
    re.VERBOSE,
)
_INSIDE_FILE = re.compile(rf".*\.\w+(?P<mark>::?)(?P<name>{_WORD}(?:(?:\.|::){_WORD})*)(?:\(.*\)|\[.*\])?")
_SHORTEST = 3
_VISIBILITIES = ("(crate)", "(super)")
"""These follow a keyword, which only looks like a call."""


class NameUse(NamedTuple):
    name: str
    """The name without its decoration: `Loom.beat` for `@Loom.beat(warp)`."""
    place: str | None = None
    """The existing file or directory in which the contract says that it is."""
    is_qualified: bool = False
    """Whether it is written as `path::name`, which can mean nothing else."""
    is_plain: bool = False
    """Whether it is one lower-case word, which any code may hold by chance."""


def name_use(reference: Reference, place: str | None) -> NameUse | None:
    """Read a reference that is no path as a name. A phrase, an expression or a command is none."""
    found = _NAME.fullmatch(reference.written) if reference.form == "code" else None
    if found is None or len(found["name"]) < _SHORTEST or reference.written.endswith(_VISIBILITIES):
        return None
    return NameUse(found["name"], place, is_plain=reference.written.isalpha() and reference.written.islower())


def name_inside_file(reading: ContractReading, reference: Reference, target: str) -> NameUse | None:
    """Read the name in `path::name` or `path:name`, or that after a package's directory, as in `web/pages.Routes`."""
    package, _, name = reference.written.removesuffix("()").rpartition(".")
    if target in reading.names.tree.directories and "/" in package and paths.name(package) == paths.name(target):
        return NameUse(name, target) if name.isidentifier() else None
    found = _INSIDE_FILE.fullmatch(reference.written)
    is_file = target in reading.names.tree.files and paths.name(spelled(reference)) == paths.name(target)
    if found and is_file and not re.fullmatch(r"L\d+", found["name"]):
        return NameUse(found["name"], target, is_qualified=found["mark"] == "::")
    return None


def stated_places(reading: ContractReading, tokens: Tokens) -> Iterator[tuple[Reference, str]]:
    """Yield each reference that a sentence puts in an existing path, as "`a` and `b` are defined in `c.py`" does."""
    end = 0
    for index, token in enumerate(tokens) if says(tokens, "in", "from", "(") else ():
        if token.reference is None or index < end:
            continue
        members, end = read_series(tokens, index)
        link = skip(tokens, end, "locating", "auxiliary")
        is_bracketed = token_at(tokens, link).text == "("
        link = skip(tokens, link + is_bracketed, "locating")
        is_linked = token_at(tokens, link).text in ("in", "from")
        at = link + is_linked
        path = token_at(tokens, at).reference
        # Of several paths, nothing says which has which name.
        is_alone = len(read_series(tokens, at)[0]) == 1 if path else False
        if path and is_alone and (is_linked or (is_bracketed and token_at(tokens, at + 1).text == ")")):
            place = reading.resolve(path)
            # A bare name that several files have stands for a kind of file.
            is_kind = "/" not in path.written and len(reading.names.ending_in(spelled(path))) > 1
            if place and not is_kind and (place in reading.names.tree.files or (is_linked and "/" in path.written)):
                yield from ((member.reference, place) for member in members)
