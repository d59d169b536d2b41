"""All of a repository's rules held against its imports, with one rule to blame for each offending import."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ..code.model import Import
from ..declared.config import Config
from ..declared.contracts.contract import Contract
from ..declared.reader import Declared
from ..repository import paths
from ..repository.private import WITHHELD, place_only
from .config import read_config_rules
from .decided import ProposedReading, RuleDecisions, as_decided, with_proposed
from .evaluation.breaches import Breach, find_breaches
from .evaluation.forbidden_pairs import ForbiddenPairs
from .rule import Ban, Reading, Rule, bans_of
from .tables import locate
from .wordings.reader import read_rules

_BanNumbers = dict[tuple[str, str], list[int]]


class Violation(NamedTuple):
    """The imports by which one part breaks one rule, and reaches one target."""

    rule: Rule
    source: str
    target: str
    breaches: Sequence[Breach]

    @property
    def imports(self) -> tuple[Import, ...]:
        return tuple(breach.imported for breach in self.breaches)


class RuleBook:
    """The rules of the contracts and the config, as people have decided on them, and the imports that break them."""

    def __init__(
        self, declared: Declared, config: Config, decisions: RuleDecisions, proposed: Sequence[ProposedReading]
    ) -> None:
        self._declared, self._decisions, self._proposed = declared, decisions, proposed
        self._found: dict[Hashable, tuple[ForbiddenPairs, list[Breach]]] = {}
        self._by_contract: dict[str, Sequence[Rule]] = {}
        written, self.mistakes = read_config_rules(config.rule_tables)
        by_id: dict[str, Rule] = {}
        for rule in written:
            by_id.setdefault(rule.id, replace(rule, reading=rule.reading and locate(rule.reading, declared.names.tree)))
        self.in_config = list(by_id.values())

    def read(self, contract: Contract) -> Sequence[Rule]:
        """Read the rules of any contract, such as one that is being edited."""
        rules = [written.rule for written in read_rules(contract)]
        decisions, tree = self._decisions, self._declared.names.tree
        return as_decided(with_proposed(rules, contract, self._proposed, decisions, tree), decisions, tree)

    def of(self, path: str) -> Sequence[Rule]:
        """Return the rules of the contract at a path. Those of a private one are without their words."""
        if path not in self._by_contract:
            contract = self._declared.contracts.get(path)
            rules = self.read(contract) if contract else ()
            self._by_contract[path] = list(map(_redacted, rules)) if self._declared.privacy.reason(path) else rules
        return self._by_contract[path]

    @cached_property
    def all(self) -> list[Rule]:
        """Every rule. Where several are alike and forbid one import, the first is the one that a finding names."""
        main = dict.fromkeys(contract.path for contract in self._declared.main_contracts)
        others = (rule for path in self._declared.contracts if path not in main for rule in self.of(path))
        return [*(rule for path in main for rule in self.of(path)), *self.in_config, *others]

    @cached_property
    def own(self) -> list[Rule]:
        """The rules without those of the contracts that are not ours."""
        return [rule for rule in self.all if self._declared.origins.is_ours(rule.provenance.source)]

    @cached_property
    def enforced(self) -> list[Rule]:
        return [rule for rule in self.own if rule.is_enforced]

    @cached_property
    def bans(self) -> list[Ban]:
        return bans_of(self.all)

    def breaches(self, rule: Rule) -> Sequence[Breach]:
        """Return the imports that break a rule's reading, whether or not it is enforced."""
        return self._evaluate(rule.reading, rule.directory is not None)[1] if rule.reading else ()

    def breaches_of(self, reading: Reading) -> Sequence[Breach]:
        return self._evaluate(reading, False)[1]

    def open_breaches(self, rule: Rule) -> list[Breach]:
        """Return the breaches of an unconfirmed rule that no enforced one has reported."""
        return [breach for breach in self.breaches(rule) if breach.imported not in self.blamed]

    @cached_property
    def blamed(self) -> dict[Import, tuple[Rule, Breach]]:
        """Each import that breaks an enforced rule. A ban is blamed before other kinds, and the nearest one first."""

        def precedence(pair: tuple[Rule, Breach]) -> tuple[bool, int]:
            rule, breach = pair
            is_ban = rule.reading is not None and rule.reading.kind == "ban"
            return not is_ban, -len(list(paths.lineage(breach.source))) if is_ban else 0

        pairs = [(rule, breach) for rule in self.own if rule.is_enforced for breach in self.breaches(rule)]
        blamed: dict[Import, tuple[Rule, Breach]] = {}
        for pair in sorted(pairs, key=precedence):
            blamed.setdefault(pair[1].imported, pair)
        return dict(sorted(blamed.items()))

    @cached_property
    def violations(self) -> list[Violation]:
        """The blamed imports in groups. All that one glob of a ban binds is one group, as is a scoped contract."""
        groups: dict[Hashable, tuple[Rule, list[Breach]]] = {}
        for rule, breach in self.blamed.values():
            assert rule.reading, "an enforced rule has a reading"
            pairs = self._evaluate(rule.reading, rule.directory is not None)[0]
            side = pairs.pattern_of(breach.source) if rule.reading.kind == "ban" else breach.source
            groups.setdefault((rule.provenance.source, rule.directory or side, breach.target), (rule, []))[1].append(
                breach
            )
        return [
            Violation(rule, rule.directory or found[0].source, found[0].target, found)
            for rule, found in groups.values()
        ]

    @cached_property
    def doubted_imports(self) -> frozenset[Import]:
        """The imports that an unconfirmed rule would forbid."""
        return frozenset(breach.imported for rule in self.own if rule.is_unconfirmed for breach in self.breaches(rule))

    def bans_between(self, directory: str, target: str) -> list[Ban]:
        """Return, in order, the bans that keep a directory or a part of it from `target` or a part of that."""
        binding, inside = self._ban_numbers
        numbers = {number for above in paths.lineage(directory) for number in binding.get((above, target), ())}
        return [self.bans[number] for number in sorted(numbers.union(inside.get((directory, target), ())))]

    def is_banned(self, source: str, target: str) -> bool:
        """Tell whether an enforced ban keeps all of one path from all of another."""
        all_pairs = (pairs for above in paths.lineage(source) for pairs in self._whole_bans.get(above, ()))
        return any((side := pairs.side_of(source)) and pairs.forbids(side, source, target) for pairs in all_pairs)

    @cached_property
    def _ban_numbers(self) -> tuple[_BanNumbers, _BanNumbers]:
        """The bans by what they bind, and by what their sources lie in, each paired with what their targets lie in."""
        binding: _BanNumbers = {}
        inside: _BanNumbers = {}
        for number, ban in enumerate(self.bans):
            for target in paths.lineage(ban.target):
                for bound in ban.sources.matches:
                    binding.setdefault((bound, target), []).append(number)
                for above in paths.lineage(ban.source):
                    inside.setdefault((above, target), []).append(number)
        return binding, inside

    @cached_property
    def _whole_bans(self) -> dict[str, list[ForbiddenPairs]]:
        by_source: dict[str, list[ForbiddenPairs]] = {}
        for reading in (rule.reading for rule in self.own if rule.is_enforced and rule.reading):
            if reading.kind == "ban" and not (reading.exempt or reading.through or reading.allowed_kinds):
                pairs = ForbiddenPairs(reading)
                for bound in (match for place in reading.sources for match in place.matches):
                    by_source.setdefault(bound, []).append(pairs)
        return by_source

    def _evaluate(self, reading: Reading, is_one_body: bool) -> tuple[ForbiddenPairs, list[Breach]]:
        if (reading, is_one_body) not in self._found:
            pairs = ForbiddenPairs(reading, is_one_body)
            self._found[reading, is_one_body] = (
                pairs,
                find_breaches(reading, pairs, self._declared.names, self._declared.privacy),
            )
        return self._found[reading, is_one_body]


def _redacted(rule: Rule) -> Rule:
    return replace(rule, text=WITHHELD, provenance=place_only(rule.provenance), doubt=rule.doubt and "it is unclear")
