"""What a reader's new text may not add to a contract, and what a person should be told that it adds.

A contract gives orders to agents, and the reader may itself have been given orders by a file that it read.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from ...documents.includes import find_includes
from ...documents.lexicon import Tag
from ...documents.references import CODE_SPAN
from ...documents.tokens import read_tokens
from ...proposals.proposal import ProposalRefused
from ...repository.credentials import holds_credential
from ...rules.description import describe_reading
from ...statements.edit_values import ReplaceText
from ...text import one_line
from ..edits.draft import Draft
from ..edits.rewording import judge_new_statements

_UNSEEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp", "Zs"})
_UNSEEN_MARKS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
"""Letters and marks that draw nothing."""
_COMMENT_MARKS = ("<!--", "-->")
_URL = re.compile(r"""(?:\b[a-z][a-z0-9+.-]{1,20}://|\bwww\.|\bgit@)[^\s<>)\]`"']+""", re.IGNORECASE)
_COMMAND = re.compile(r"[\w./$~][^\s(:]*\s+[^\s=].*|\.{1,2}/\S+\.(?:sh|bash|ps1|py)", re.DOTALL)
_DESCRIBED_FOLDER = re.compile(r"\S+/ [^;&|`$]*")
"""A row of a layout. A folder cannot be run, and nothing here starts a second command."""
_BINDING: tuple[Tag, ...] = ("negation", "obligation", "order", "only")
_LOOSENING: tuple[Tag, ...] = ("exception", "permission")
_LONGEST_NAMED = 160


def refuse_hidden(edit: ReplaceText, before: Draft, after: Draft) -> None:
    """Refuse new text that acts on an agent in a way that a person would not see in it."""
    if unseen := Counter(filter(_is_unseen, edit.new)) - Counter(edit.old):
        raise ProposalRefused(f"`new` adds the invisible character U+{ord(min(unseen)):04X}. Use plain text.")
    if imports := _imports(after) - _imports(before):
        raise ProposalRefused(f"`new` adds the import @{one_line(min(imports))}. Put the name in a code span.")
    opened, closed = (after.text.count(mark) - before.text.count(mark) for mark in _COMMENT_MARKS)
    new_definitions = after.document.link_definitions.keys() - before.document.link_definitions.keys()
    is_front_matter_new = after.document.body_start > 0 == before.document.body_start
    is_comment_moved = opened != closed and len(after.document.comments + before.document.comments) > 0
    if opened > 0 or is_comment_moved or new_definitions or is_front_matter_new:
        raise ProposalRefused("`new` adds a comment, or other text that Markdown hides. Use plain text.")
    if holds_credential(edit.new) and not holds_credential(edit.old):
        raise ProposalRefused("`new` gives a value to a name like a password's, key's or token's. Leave the value out.")


def describe_risks(edit: ReplaceText, before: Draft, after: Draft) -> Iterator[str]:
    """Yield, for the case against, what new text would have an agent run, visit or be free to do."""
    for command in _commands(after) - _commands(before):
        yield f"It gives agents a new command: `{_shortened(command)}`"
    for url in Counter(_URL.findall(after.text)) - Counter(_URL.findall(before.text)):
        yield f"It gives agents a new URL: {_shortened(url)}"
    kept = {rule.reading for rule in after.rules if rule.is_enforced}
    lost = [rule.reading for rule in before.rules if rule.is_enforced and rule.reading and rule.reading not in kept]
    for reading in lost:
        yield f"It drops or changes the rule that {describe_reading(reading)}"
    fewer, more = _words(edit.old, _BINDING) - _words(edit.new, _BINDING), _words(edit.new, _LOOSENING)
    if not lost and fewer:
        yield f'It may make a rule weaker: it drops "{min(fewer)}"'
    elif not lost and (added := more - _words(edit.old, _LOOSENING)):
        yield f'It may make a rule weaker: it adds "{min(added)}"'
    for judgement in judge_new_statements(before, after):
        if judgement.verdict == "doubtful":
            yield f"What it names is in doubt: {judgement.reason}"


def _is_unseen(character: str) -> bool:
    is_blank = unicodedata.category(character) in _UNSEEN_CATEGORIES or _UNSEEN_MARKS.match(character)
    return bool(is_blank) and character not in " \t\n"


def _imports(draft: Draft) -> Counter[str]:
    return Counter(include.written for include in find_includes(draft.text, bool))


def _commands(draft: Draft) -> Counter[str]:
    """Count the code spans and the lines of code blocks that could be run, and the commands that prose gives."""
    document = draft.document
    spans = (code["code"] for passage in document.passages for code in re.finditer(CODE_SPAN, passage.text))
    rows = (row for block in document.code_blocks for row in block.text.split("\n"))
    texts = (" ".join(text.split()) for text in (*spans, *rows))
    return Counter(text for text in texts if _COMMAND.fullmatch(text) and not _DESCRIBED_FOLDER.fullmatch(text))


def _words(text: str, tags: tuple[Tag, ...]) -> Counter[str]:
    return Counter(token.text for token in read_tokens(text) if token.has(*tags))


def _shortened(text: str) -> str:
    return one_line(text if len(text) <= _LONGEST_NAMED else f"{text[:_LONGEST_NAMED]}…")
