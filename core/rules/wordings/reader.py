"""From a contract's sentences to its rules."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from ...declared.contracts.contract import Contract
from ...declared.contracts.dependency_lists import place_in_list
from ...declared.contracts.reading import ContractReading
from ...documents.lexicon import Tag
from ...documents.passages import Passage
from ...documents.references import SLOT, Reference
from ...documents.tokens import COLON, Tokens, has, read_tokens, says, split_at, tags_of, token_at
from ...provenance import stable_id
from ...repository.globs import Glob
from ..rule import RULE, Reading, Rule
from ..tables import table_of
from .allowances import read_allowances, reconcile
from .bans import read_bans
from .clause import NOT_UNDERSTOOD, Clause, Interpretation, by_columns, completions
from .exclusions import read_cycle_ban
from .guards import read_guard
from .orders import ARROW, read_fenced_orders, read_orders
from .prohibitions import LONGEST_SENTENCE, Prohibition, find_prohibitions, may_forbid
from .table import wordings

_LIMITING_TAGS: frozenset[Tag] = frozenset({"only", "permission", "nothing", "everything"})
_IMPORTING_TAGS: frozenset[Tag] = frozenset({"depending", "standard-library", "third-party"})
_ORDERING_TAGS: frozenset[Tag] = frozenset({"downward", "upward", "one-way"})
_MOST_COMPARED = 200
"""The most allowances of one contract that are fitted to each other."""


class WrittenRule(NamedTuple):
    """A rule with the words that it was read from."""

    rule: Rule
    clause: Clause
    prohibition: Prohibition | None


def read_rules(contract: Contract) -> list[WrittenRule]:
    """Return the rules that a contract states, in order, before anyone has decided on them."""
    has_list = contract.list_line is not None
    found = [pair for clause in _clauses(contract.reading) for pair in _read_sentence(clause, has_list)]
    found += _in_fences(contract.reading)
    allowances = [interpretation for _, interpretation in found if _is_allowance(interpretation)][:_MOST_COMPARED]
    rules: dict[str, WrittenRule] = {}
    for clause, interpretation in found:
        for rule in _as_rules(
            clause, reconcile(interpretation, allowances) if _is_allowance(interpretation) else interpretation
        ):
            if rule.id not in rules or (rule.is_enforced and rules[rule.id].rule.is_unconfirmed):
                rules[rule.id] = WrittenRule(rule, clause, interpretation.prohibition)
    return sorted(rules.values(), key=lambda written: written.rule.provenance.line or 0)


def _is_allowance(interpretation: Interpretation) -> bool:
    return interpretation.reading is not None and interpretation.reading.kind == "only"


def _read_sentence(clause: Clause, has_dependency_list: bool) -> list[tuple[Clause, Interpretation]]:
    """Read a sentence by its columns, as it stands, and as the end of a ban that a label began.

    It is listed as not understood only if nothing in it is.
    """
    columns = list(by_columns(clause)) if clause.number == 0 else []
    found = [
        (column, interpretation) for column in columns for interpretation in _read_words(column, has_dependency_list)
    ]
    found = found or [(clause, interpretation) for interpretation in _read_words(clause, has_dependency_list)]
    for completed in completions(clause) if clause.number == 0 and not columns else ():
        if (bans := read_bans(completed)) and not any(find_prohibitions(clause.tokens)):
            found += [(completed, ban) for ban in bans]
            break
    if not found and any(_looks_like_rule(words.tokens) for words in columns or [clause]):
        return [(clause, NOT_UNDERSTOOD)] if _may_hold_rule(clause, has_dependency_list) else []
    return [(words, interpretation) for words, interpretation in found if interpretation.reading] or found[:1]


def _read_words(clause: Clause, has_dependency_list: bool) -> list[Interpretation]:
    """Try each family of wordings for which a clause has the tags. Most have those of none."""
    tags = tags_of(clause.tokens)
    if "cycle" in tags and (interpretations := read_cycle_ban(clause)):
        return interpretations
    interpretations = read_bans(clause) if "negation" in tags or says(clause.tokens, "zero") else []
    if tags & _LIMITING_TAGS and tags & _IMPORTING_TAGS:
        guard = read_guard(clause) if "only" in tags or "passive" in tags else None
        interpretations += [guard] if guard else read_allowances(clause, has_dependency_list)
    if tags & _ORDERING_TAGS or _has_arrow(clause.passage.text):
        interpretations += read_orders(clause)
    return interpretations


@lru_cache(1)
def _has_arrow(passage: str) -> bool:
    """Tell whether a passage's text has an arrow. Each of its sentences asks in turn."""
    return ARROW.search(passage) is not None


def _looks_like_rule(tokens: Tokens) -> bool:
    """Tell a sentence that lays down a rule about imports, whether or not any reader understands it."""
    if not (has(tokens, "depending") and (may_forbid(tokens) or has(tokens, "obligation", "only", "one-way"))):
        return False
    openings = split_at(split_at(tokens, "(")[0], ":", "—", ",", ";")
    return any(map(wordings("no-imports").match, openings)) or any(
        any(wordings("unread").find_all(words)) for words in split_at(tokens, ";", "—", "(", ")")
    )


def _may_hold_rule(clause: Clause, has_dependency_list: bool) -> bool:
    """Tell a sentence from a title, from a line that only leads into a list, and from a dependency list's entry."""
    passage = clause.passage
    is_lead_in = clause.tokens[-1] == COLON and passage in clause.contract.children
    is_listed = has_dependency_list and place_in_list(clause.contract, passage) and not has(clause.tokens, "negation")
    return not (passage.kind in ("heading", "header") or is_lead_in or is_listed)


def _clauses(contract: ContractReading) -> Iterator[Clause]:
    for passage, following in zip_longest(contract.passages, contract.passages[1:]):
        for number, sentence in enumerate(passage.sentences):
            tokens = _with_self_named(contract, passage, sentence.tokens[:LONGEST_SENTENCE])
            yield Clause(contract, tokens, passage, following, number, passage)


def _with_self_named(contract: ContractReading, passage: Passage, tokens: Tokens) -> Tokens:
    """Put a verb and the directory's path in place of "import this", where a word such as "package" follows."""
    for index, token in enumerate(tokens):
        if "importing-self" in token.tags and token_at(tokens, index + 1).has("unit"):
            own = Reference(f"/{contract.directory}", "code", passage.line)
            return [*tokens[:index], *read_tokens(f"import {SLOT}", [own]), *tokens[index + 1 :]]
    return tokens


def _in_fences(contract: ContractReading) -> Iterator[tuple[Clause, Interpretation]]:
    for block in contract.code_blocks:
        if block.parent and block.language in ("", "text", "txt", "plain", "plaintext") and ARROW.search(block.text):
            clause = Clause(contract, (), block, None, 0, block)
            labels = (
                label.sentences[-1].tokens
                for label in (block.parent, block.parent.parent)
                if label and not label.is_title
            )
            lead_in = next((words for words in labels if has(words, "depending", "layering", *_ORDERING_TAGS)), ())
            yield from ((clause, interpretation) for interpretation in read_fenced_orders(clause, lead_in))


def _as_rules(clause: Clause, interpretation: Interpretation) -> Iterator[Rule]:
    """Yield the rules of an interpretation.

    A rule on a contract's own directory binds all that the contract governs, and only that.
    """
    contract, passage, reading = clause.contract, clause.passage, interpretation.reading
    placement, (line, text) = contract.placement, passage.quote_sentence(clause.number)
    own = Glob.of(contract.directory)
    variants: list[tuple[Reading | None, str | None]] = [(reading, None)]
    if reading and reading.kind in ("ban", "only") and own in reading.sources:
        others = tuple(place for place in reading.sources if place != own)
        variants = [
            (
                replace(reading, sources=(*(scope.globs or [Glob.of(scope.directory)]), *others)),
                scope.directory if scope.globs else None,
            )
            for scope in placement.scopes
        ]
    for variant, directory in variants:
        yield Rule(
            id=stable_id(RULE, placement.name_at(), text, json.dumps(variant and table_of(variant), sort_keys=True)),
            provenance=contract.provenance(interpretation.line or line, passage.quote()),
            text=text,
            reading=variant,
            doubt=interpretation.doubt,
            subjects=interpretation.subjects,
            directory=directory,
        )
