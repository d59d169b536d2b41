"""When the words around a statement say that what it names need not exist. One table holds every such tag."""

from functools import cache
from typing import Literal, NamedTuple

from ..documents.lexicon import Tag
from .statement import Statement

Occasion = Literal[
    # The statement is true whether or not the thing exists, as a ban that the code has obeyed is.
    "existence",
    # The sentence says that the thing is not there, so finding it confirms nothing.
    "presence",
    # The same as "existence", for a command only.
    "running",
    # The line may be about a thing that was gone by then. It is stale only if that existed when it was written.
    "history",
    # A missing command, path in prose or path that opens an entry is a finding only with a witness.
    "command",
    "mention",
    "entry",
    # A missing path is not even worth a note.
    "note",
    # A value is not read as today's.
    "value",
    # What follows a path or command that opens an entry, and a command's comment, say what the thing does.
    # Only these tags there are about the thing itself.
    "opening path",
    "opening command",
    "comment",
]


class _Excuse(NamedTuple):
    """What a tag says, and the occasions on which it counts, by where it stands."""

    reason: str
    in_clause: tuple[Occasion, ...] = ()
    in_sentence: tuple[Occasion, ...] = ()
    in_label: tuple[Occasion, ...] = ()


_HEDGES: tuple[Occasion, ...] = ("command", "mention", "entry")
_EXCUSES: dict[Tag, _Excuse] = {
    "negation": _Excuse(
        "The sentence rules it out",
        in_clause=("existence", "comment"),
        in_sentence=_HEDGES,
        in_label=("running", "command", "entry"),
    ),
    "displaced": _Excuse(
        "The sentence prefers something else to it",
        in_clause=("existence", "history", "comment"),
        in_sentence=("history",),
        in_label=("existence", "history"),
    ),
    "other-time": _Excuse(
        "The sentence speaks of another time",
        in_clause=("existence", "presence", "history", "comment"),
        in_sentence=(*_HEDGES, "history", "value", "opening path", "opening command"),
        in_label=("existence", "history", "command", "entry"),
    ),
    "changing": _Excuse(
        "The sentence speaks of another time",
        in_clause=("existence", "history"),
        in_sentence=(*_HEDGES, "history", "value"),
        in_label=("history", "command", "entry"),
    ),
    "absent": _Excuse(
        "The sentence says that it need not be there",
        in_clause=("existence",),
        in_sentence=("mention", "entry", "opening path"),
        in_label=("entry",),
    ),
    "elsewhere": _Excuse(
        "The sentence speaks of another repository or a branch",
        in_clause=("existence", "history"),
        in_sentence=(*_HEDGES, "history", "value"),
        in_label=("existence", "history", "command", "entry", "note"),
    ),
    "bygone": _Excuse(
        "The sentence speaks of another time",
        in_clause=("history",),
        in_sentence=("history", "value"),
        in_label=("history",),
    ),
    "finished": _Excuse("The sentence tells of what has been done", in_clause=("existence",), in_label=("existence",)),
    "example": _Excuse("The sentence gives an example", in_sentence=_HEDGES, in_label=("command", "entry")),
    "creation": _Excuse(
        "The sentence tells of making it", in_clause=("command",), in_sentence=("mention", "entry"), in_label=("entry",)
    ),
    "condition": _Excuse("The sentence sets a condition", in_sentence=("mention", "entry")),
    "lists-names": _Excuse("The label is over something other than files", in_label=("entry",)),
}


def excuse(statement: Statement, occasion: Occasion) -> str:
    """Return the reason of the first tag that excuses a statement on an occasion, or nothing if none does."""
    if occasion == "existence" and statement.is_ruled_out:
        return _EXCUSES["negation"].reason
    for tag, row in _EXCUSES.items():
        if (
            (tag in statement.clause_tags and occasion in row.in_clause)
            or (tag in statement.tags and occasion in row.in_sentence)
            or (tag in statement.label_tags and occasion in row.in_label)
        ):
            return row.reason
    return ""


@cache
def excusing_tags(occasion: Occasion) -> frozenset[Tag]:
    """Return the tags that count on an occasion, for a reader that has words and no statement yet."""
    return frozenset(tag for tag, row in _EXCUSES.items() if occasion in (*row.in_clause, *row.in_sentence))
