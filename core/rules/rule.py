"""A rule about imports, and our reading of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

from ..code.model import ImportKind
from ..provenance import Provenance
from ..repository import paths
from ..repository.globs import Glob

RuleKind = Literal["ban", "only", "layers", "protected", "entry", "independent", "acyclic"]
RULE_KINDS: tuple[RuleKind, ...] = get_args(RuleKind)

RULE = "rule"
"""The kind under which decisions about rules are stored. It is a part of their ids, so it never changes."""
PROPOSED_RULE = "proposed-rule"
"""The kind of a decision that confirms a reader's reading. Its sentence need not look like a rule to us."""

Places = tuple[Glob, ...]
"""Paths and globs. Each match stands for all that lies under it."""

EVERYWHERE: Places = (Glob.of(paths.ROOT),)


def covers(places: Places, path: str) -> bool:
    return any(place.covers(path) for place in places)


@dataclass(frozen=True, slots=True)
class Reading:
    """What a rule forbids. The fields are the keys of a `[[rules]]` table."""

    kind: RuleKind
    sources: Places = ()
    targets: Places = ()
    packages: tuple[str, ...] | None = None
    """Third-party and standard modules. For `only`, None leaves all third-party packages open."""
    layers: tuple[Places, ...] = ()
    """The layers, highest first."""
    members: Places = ()
    through: Places = ()
    """The parts of the targets that may be imported all the same. Each pattern is relative to a target."""
    exempt: Places = ()
    allowed_kinds: tuple[ImportKind, ...] = ()
    is_indirect: bool = False
    are_peers_apart: bool = True
    """Whether the members of one layer may not import each other."""

    @property
    def ranks(self) -> dict[str, int]:
        """The layer of each path in `layers`, counted from the highest."""
        return {match: rank for rank, layer in enumerate(self.layers) for place in layer for match in place.matches}

    @property
    def bound(self) -> Places:
        """The code that can break it. For `protected` and `entry`, that is anything outside their targets."""
        if self.kind in ("protected", "entry"):
            return EVERYWHERE
        return (*self.sources, *self.members, *(place for layer in self.layers for place in layer))

    @property
    def places(self) -> Iterator[Glob]:
        """Every path and glob that it names."""
        for places in (self.sources, self.targets, *self.layers, self.members, self.through, self.exempt):
            yield from places

    def about(self, subjects: Iterable[str]) -> "Reading":
        """Return the reading with other paths as the code that it binds."""
        sources = tuple(map(Glob.of, subjects))
        return replace(self, sources=sources, exempt=tuple(place for place in self.exempt if place not in sources))

    def binds(self, path: str) -> bool:
        is_free = self.kind == "protected" and covers(self.sources, path)
        return covers(self.bound, path) and not (is_free or covers(self.exempt, path))


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    provenance: Provenance
    text: str
    """Its sentence. For a rule in a config, that is its reading."""
    reading: Reading | None
    """None if the sentence looks like a rule, and is not understood."""
    doubt: str = ""
    """Why its reading is not enforced until a person confirms it."""
    subjects: tuple[str, ...] = ()
    """The paths that its sentence may be about, the likeliest first."""
    reason: str = ""
    """Why a config has it."""
    directory: str | None = None
    """For a rule that binds its contract's globs, the directory that stands for all of them in a finding."""
    decision: Literal["confirmed", "rejected"] | None = None
    is_in_config: bool = False
    is_proposed: bool = False
    """Whether the reading is a reader's, and not ours."""

    @property
    def is_enforced(self) -> bool:
        return self.reading is not None and not self.doubt and self.decision != "rejected"

    @property
    def is_unconfirmed(self) -> bool:
        return self.reading is not None and bool(self.doubt) and self.decision != "rejected"

    @property
    def wording(self) -> str:
        """What its author wrote in words, on one line."""
        return " ".join((self.reason if self.is_in_config else self.provenance.detail).split())

    @property
    def has_choice_of_subject(self) -> bool:
        return self.reading is not None and self.reading.kind in ("ban", "only")

    def binds(self, path: str) -> bool:
        return self.reading is not None and self.reading.binds(path)


class Ban(NamedTuple):
    """One source and one target of an enforced ban on paths."""

    sources: Glob
    targets: Glob
    provenance: Provenance

    @property
    def source(self) -> str:
        return self.sources.pattern

    @property
    def target(self) -> str:
        return self.targets.pattern

    @property
    def sentence(self) -> str:
        return f"{self.source} must not import {self.target}"


def bans_of(rules: Iterable[Rule]) -> list[Ban]:
    """Return the enforced bans on paths. Of those that one contract repeats, the first is kept."""
    firsts: dict[tuple[object, str, str], Ban] = {}
    for rule in rules:
        if rule.is_enforced and rule.reading and rule.reading.kind == "ban":
            origin = rule.id if rule.is_in_config else rule.provenance.source
            for target in rule.reading.targets:
                for source in rule.reading.sources:
                    firsts.setdefault((origin, source.pattern, target.pattern), Ban(source, target, rule.provenance))
    return list(firsts.values())
