"""References in a row, such as "`a`, `b` (for rows) and `c`"."""

from typing import NamedTuple

from ...documents.references import Reference
from ...documents.tokens import Tokens, skip, token_at


class Member(NamedTuple):
    reference: Reference
    remark: Tokens
    """What stands in brackets after it."""


class Series(NamedTuple):
    members: list[Member]
    end: int
    """The index just past the last reference, so that the last member's remark is also part of what follows."""


def read_series(tokens: Tokens, start: int) -> Series:
    """Read the series that starts at an index. It has no members if no reference stands there."""
    members: list[Member] = []
    index = end = start
    while reference := token_at(tokens, index).reference:
        end = index + 1
        after_noun = skip(tokens, end, "unit", "parts")
        after_remark = bracket_end(tokens, after_noun)
        members.append(Member(reference, tokens[after_noun + 1 : after_remark - 1]))
        index = next_member(tokens, after_remark)
    return Series(members, end)


def next_member(tokens: Tokens, index: int) -> int:
    """Return where the next member would stand after a joiner, or the number of tokens if the series ends here."""
    mark = token_at(tokens, index).text
    after_joiner = skip(tokens, index + (mark == ";"), "joiner")
    start = skip(tokens, after_joiner, "filler")
    following = token_at(tokens, start + 1)
    # After a comma or a semicolon, a reference may be the subject of the next clause instead.
    is_subject = token_at(tokens, start).reference and (
        following.is_word and not following.has("joiner", "unit", "parts")
        if mark == ";"
        else mark == "," and following.has("obligation", "permission", "negation", "depending")
    )
    return len(tokens) if after_joiner == index or is_subject else start


def bracket_end(tokens: Tokens, index: int) -> int:
    """Return the index past the bracket that opens at an index, or that index if none opens there."""
    if token_at(tokens, index).text == "(":
        for later in range(index + 1, len(tokens)):
            if tokens[later].text in ("(", ")"):
                return later + 1 if tokens[later].text == ")" else index
    return index
