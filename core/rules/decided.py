"""What people have decided about the rules that contracts state, and how readers have proposed to read them."""

import json
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..declared.contracts.contract import Contract
from ..documents.excerpts import find_words
from ..provenance import stable_id
from ..repository.tree import Tree
from .rule import PROPOSED_RULE, Reading, Rule
from .tables import locate, table_of


class Confirmation(NamedTuple):
    id: str
    path: str
    sentence: str
    reading: Reading
    is_proposed: bool = False


class ProposedReading(NamedTuple):
    """A reader's reading of one sentence."""

    path: str
    sentence: str
    reading: Reading

    @property
    def id(self) -> str:
        return stable_id(PROPOSED_RULE, self.path, self.sentence, json.dumps(table_of(self.reading), sort_keys=True))


class RuleDecisions(NamedTuple):
    rejected_ids: Container[str] = ()
    """The ids of the rules that people have rejected."""
    confirmations: Sequence[Confirmation] = ()


def as_decided(rules: Sequence[Rule], decisions: RuleDecisions, tree: Tree) -> tuple[Rule, ...]:
    """Return one contract's rules, each with the reading that a person confirmed, if any."""
    confirmed = pair_confirmations(rules, decisions.confirmations)

    def decided(rule: Rule) -> Rule:
        if rule.id in decisions.rejected_ids:
            return replace(rule, decision="rejected")
        if found := confirmed.get(rule.id):
            return replace(rule, id=found.id, reading=locate(found.reading, tree), doubt="", decision="confirmed")
        return rule

    return tuple(map(decided, rules))


def pair_confirmations(rules: Sequence[Rule], confirmations: Iterable[Confirmation]) -> dict[str, Confirmation]:
    """Return the confirmations of one contract's rules, by the rules' ids.

    An id rests on our own reading, which can change with the code. Then the sentence alone identifies the rule.
    """
    by_id = {rule.id: rule for rule in rules}
    own = [found for found in confirmations if rules and found.path == rules[0].provenance.source]
    paired = {found.id: found for found in confirmations if found.id in by_id}
    for found in own:
        alike = (rule for rule in rules if rule.text == found.sentence and not (rule.is_enforced or rule.id in paired))
        if found.id not in by_id and (rule := next(alike, None)):
            paired[rule.id] = found
    return paired


def with_proposed(
    rules: Sequence[Rule], contract: Contract, proposed: Iterable[ProposedReading], decisions: RuleDecisions, tree: Tree
) -> Sequence[Rule]:
    """Add to our own rules the readers' readings, confirmed or not, of sentences that a contract still has.

    Each takes the place of a rule that we did not understand.
    """
    own = (one for one in proposed if one.path == contract.path and not unmatched_places(one.reading, tree))
    readings: dict[str, ProposedReading | Confirmation] = {one.id: one for one in own}
    readings |= {one.id: one for one in decisions.confirmations if one.is_proposed and one.path == contract.path}
    if not readings:
        return rules
    lines = {text: line for line, _, text in reversed([*_sentences(contract)])}
    added = [
        Rule(
            id,
            contract.reading.provenance(lines[one.sentence], one.sentence),
            one.sentence,
            locate(one.reading, tree),
            doubt="this is a model's reading",
            is_proposed=True,
        )
        for id, one in readings.items()
        if one.sentence in lines
    ]
    understood = {rule.text for rule in added if rule.id not in decisions.rejected_ids}
    kept = (rule for rule in rules if rule.reading or rule.text not in understood)
    return sorted((*kept, *added), key=lambda rule: rule.provenance.line or 0)


def sentence_around(contract: Contract, words: str, line: int) -> str | None:
    """Return the sentence, or else the passage, that holds some words which start on a line."""
    around = (text for first, last, text in _sentences(contract) if first <= line <= last)
    bare = re.sub(r"^\s*(?:[-*+>]|\d+[.)]|#+)\s+", "", words).strip("| \n")
    return next((text for text in around if find_words(text, bare)), None)


def unmatched_places(reading: Reading, tree: Tree) -> list[str]:
    return [place.pattern for place in locate(reading, tree).places if not place.matches]


def _sentences(contract: Contract) -> Iterator[tuple[int, int, str]]:
    """Yield each sentence and then its whole passage, with its first line and the passage's last."""
    for passage in (*contract.reading.passages, *contract.reading.code_blocks):
        last = passage.line + passage.text.count("\n")
        for number in range(len(passage.sentences) if passage.kind != "code" else 0):
            line, text = passage.quote_sentence(number)
            yield line, last, text
        yield passage.line, last, passage.quote()
