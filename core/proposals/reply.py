"""Reading a reader's reply. Nothing in it is trusted, and a fault in one part costs no other."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..documents.settings import Setting
from ..errors import DriftmapError
from ..text import one_line
from .proposal import Proposal, ProposalRefused, normal_path, read_offered

REPLY_LIMIT = 1024 * 1024
MOST_PROPOSALS = 200

_OPENING = re.compile(r'\{\s*"')
_OLD_KEY = re.compile(r'(?<!\\)"old"\s*:')
_LIST_KEY = re.compile(r'"proposals"\s*:')
_BASE_KEY = re.compile(r'"base"\s*:\s*"(\w+)"')
_MOST_OPENINGS = 20 * MOST_PROPOSALS


class UnusableReply(DriftmapError):
    """A reply has nothing that can be read."""


class Reply(NamedTuple):
    """The answer to one brief."""

    entries: Sequence[Proposal | ProposalRefused]
    base: str = ""
    head: str = ""
    """The commit at which the brief was written."""
    reviewed: Sequence[str] = ()


def read_replies(text: str) -> list[Reply]:
    """Return the replies in a text, of which a chat about several briefs has several. Raises `UnusableReply`.

    The JSON may stand in a fence, among prose, or after any length of thinking. If it is damaged, each proposal that is
    whole is still read.
    """
    answer = without_thinking(text)
    replies: list[Reply] = []
    loose: list[Proposal | ProposalRefused] = []
    unparsed = ""
    for skipped, found in find_objects(answer):
        loose += (_unreadable() for _ in _OLD_KEY.findall(skipped))
        unparsed += skipped
        if found and "proposals" in found.table:
            replies.append(_whole_reply(found))
        elif found and "old" in found.table:
            loose.append(_entry(found))
    if _LIST_KEY.search(unparsed) and not any(isinstance(entry, ProposalRefused) for entry in loose):
        loose.append(_unreadable())
    if loose:
        base = _BASE_KEY.search(unparsed)
        replies.append(Reply(loose, base[1] if base else ""))
    if not replies:
        raise not_as_asked(answer, '{"proposals": [...]}')
    if sum(len(reply.entries) for reply in replies) > MOST_PROPOSALS:
        raise UnusableReply(f"The reply is over the limit of {MOST_PROPOSALS} proposals. Send it in parts.")
    return replies


def _whole_reply(found: Setting) -> Reply:
    """Read one whole object of the reply's form. Raises `UnusableReply`."""
    base, head = (found.get(key).text for key in ("base", "head"))
    if base is None or head is None:
        raise UnusableReply("`base` and `head` must be commits' ids, as the brief gives them.")
    reviewed = list(map(normal_path, found.get("reviewed").texts()))
    return Reply(list(map(_entry, found.get("proposals").listed)), base, head, reviewed)


def without_thinking(text: str) -> str:
    """Return a reply's answer. Raises `UnusableReply` if that is empty or too large."""
    answer = text.partition("</think>")[2] if text.lstrip().startswith("<think>") else text
    if len(answer.encode(errors="replace")) > REPLY_LIMIT:
        raise too_large()
    if not answer.strip():
        raise UnusableReply("The reply was empty.")
    return answer


def find_objects(text: str) -> Iterator[tuple[str, Setting | None]]:
    """Yield each outermost JSON object that is whole, with the text skipped before it, and lastly the rest."""
    decoder, done = json.JSONDecoder(strict=False), 0
    for opening in islice(_OPENING.finditer(text), _MOST_OPENINGS):
        if opening.start() >= done:
            with suppress(ValueError, RecursionError):
                value, end = decoder.raw_decode(text, opening.start())
                yield text[done : opening.start()], Setting(value)
                done = end
    yield text[done:], None


def too_large() -> UnusableReply:
    return UnusableReply(f"The reply is over the limit of {REPLY_LIMIT // 1024:,} KB.")


def not_as_asked(answer: str, form: str) -> UnusableReply:
    start = one_line(" ".join(answer.split())[:120])
    return UnusableReply(f"The reply is malformed: it holds no JSON of the form {form}. It began: {start}")


def _entry(entry: Setting) -> Proposal | ProposalRefused:
    try:
        return read_offered(entry)
    except ProposalRefused as refusal:
        return refusal


def _unreadable() -> ProposalRefused:
    return ProposalRefused("The reply is cut off here, or is not valid JSON. Send this proposal, and any more, again.")
