"""A definition with its place, and a use of one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...provenance import Provenance
from ..definitions import Definition, DefinitionKind
from ..names import Chain, UseKind

SEPARATOR = "::"


class Defined(NamedTuple):
    path: str
    chain: Chain
    kind: DefinitionKind
    line: int
    end_line: int
    first_line: int
    """Where its decorators or attributes start."""
    signature: str
    is_member: bool
    """Whether it belongs to a class, so that a value of unknown type may lead to it."""
    is_extension: bool = False
    """Whether it only adds to a type that is defined elsewhere."""

    @property
    def name(self) -> str:
        return ".".join(self.chain)

    @property
    def id(self) -> str:
        return f"{self.path}{SEPARATOR}{self.name}"

    @property
    def provenance(self) -> Provenance:
        return Provenance("discovered", self.path, self.line, f"definition of {self.name}")


class Use(NamedTuple):
    path: str
    line: int
    within: Defined | None
    """The innermost definition that it stands in."""
    resolved: bool
    """Whether imports, scopes and types lead to the definition. If not, it is `through` another, or matched by name."""
    is_test: bool
    of: Defined
    kind: UseKind = "read"
    """An `override` is the line that defines a member in place of this one. That member is then `within`."""
    through: Defined | None = None
    """The member of a base or an interface that the code names, and that may dispatch to the definition."""

    @property
    def is_by_name(self) -> bool:
        """Whether only the name matches, since the receiver's type is unknown."""
        return not self.resolved and self.through is None

    @property
    def target(self) -> str:
        return self.of.id

    @property
    def provenance(self) -> Provenance:
        if self.resolved:
            noun = self.kind if self.kind in ("import", "override") else "use"
            return Provenance("discovered", self.path, self.line, f"{noun} of {self.of.name}")
        if self.through:
            return Provenance("discovered", self.path, self.line, f"use of {self.of.name} through {self.through.name}")
        return Provenance("inferred", self.path, self.line, f"use of {self.of.name}, matched by name")


def placed(path: str, definitions: Sequence[Definition]) -> Iterator[Defined]:
    """Give each named definition its whole name. A container without a name adds nothing to it."""
    around: list[Definition] = []
    for found in definitions:
        del around[found.depth :]
        if found.name and (found.kind == "test" or not any(mark in found.name for mark in " ,{[.")):
            outers = (outer.name for outer in around if not outer.is_transparent)
            chain = tuple(filter(None, (*outers, found.owner, found.name)))
            is_member = len(chain) > 1 and (bool(found.owner) or around[-1].kind not in ("module", "test"))
            first = found.line - found.lines_above
            yield Defined(
                path,
                chain,
                found.kind,
                found.line,
                found.end_line,
                first,
                found.signature,
                is_member,
                found.is_extension,
            )
        around.append(found)


def chain_of(name: str) -> Chain:
    """Split a name as a person writes it, such as `Cart.total()` or `Cart::total`."""
    return tuple(re.split(r"::|[.#]", name.strip().removesuffix("()")))


def split_id(given: str) -> tuple[str, str]:
    """Split `path::name`. The name is empty for a plain path."""
    path, _, name = given.partition(SEPARATOR)
    return path, name
