"""Folders drawn in a code block, with branches or by indentation alone."""

import re
from dataclasses import dataclass, field

from .passages import Passage
from .references import Reference

BRANCH = re.compile(r"[├└┣┗╰╠╚][─━═┬-]*|[|+`\\]--+")
_LINE = re.compile(
    rf"(?P<lead>(?:[\s│┃║|]*?(?P<branch>{BRANCH.pattern})\s*|[\s│┃║]*+(?:[-*]\s)?)(?:[📁📂📄📦]\s*)?)"
    r"(?P<name>[^\s#│|,:]++)(?P<rest>.*)"
)
_REMARK = re.compile(r":?\s*$|:?\s+(?:#|//|[-—–←→(<]|\s)|:\s")
_PLAIN_LANGUAGES = ("", "text", "txt", "plaintext", "plain", "tree", "none")
_DEEPEST = 40


@dataclass(eq=False)
class TreeLine:
    reference: Reference
    remark: str
    """What follows the name."""
    column: int
    has_branch: bool
    children: "list[TreeLine]" = field(default_factory=list["TreeLine"])

    @property
    def last_line(self) -> int:
        return self.children[-1].last_line if self.children else self.reference.line


def read_tree(block: Passage) -> list[TreeLine]:
    """Return the top lines of the tree that a code block draws. There are none if it holds anything else."""
    lines: list[TreeLine] = []
    offset = strays = 0
    is_drawn = ("─" in block.text or "--" in block.text or "━" in block.text) and bool(BRANCH.search(block.text))
    if not (is_drawn or (block.language.lower() in _PLAIN_LANGUAGES and "/" in block.text)):
        return []
    for number, text in enumerate(block.text.split("\n"), block.line):
        found = _LINE.match(text[:400])
        if found and (found["branch"] or _REMARK.match(found["rest"])):
            reference = Reference(
                found["name"], "tree", number, offset + found.start("name"), offset + found.end("name")
            )
            lines.append(TreeLine(reference, found["rest"], len(found["lead"].expandtabs(4)), bool(found["branch"])))
        elif found:
            strays += 1
        offset += len(text) + 1
    if any(line.has_branch for line in lines):
        # Among branches, a line without one is the top of a tree, or else a remark that has run over.
        return _nested([line for line in lines if line.has_branch or line.column == lines[0].column])
    is_listing = len(lines) > max(2, 4 * strays) and any("/" in line.reference.written for line in lines)
    return _nested(lines) if is_listing else []


def _nested(lines: list[TreeLine]) -> list[TreeLine]:
    tops: list[TreeLine] = []
    above: list[TreeLine] = []
    for line in lines:
        # A column of difference is a slip of the hand, and no level.
        while above and (above[-1].column + 1 >= line.column or len(above) > _DEEPEST):
            above.pop()
        (above[-1].children if above else tops).append(line)
        above.append(line)
    return tops
