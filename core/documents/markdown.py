"""Reading Markdown with its line numbers, and writing text into Markdown so that it stays text."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ..text import lines

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


class Section(NamedTuple):
    """A heading and the lines up to the next heading of any level. Text above the first has level 0."""

    title: str
    level: int
    line: int
    text: str


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    # Inline parsing is off: it loses line numbers, turns `pkg/__init__.py` bold, and is slow on brackets.
    return MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline").use(front_matter_plugin)


def parse(text: str) -> tuple[list["Token"], dict[str, str]]:
    """Block tokens, whose `inline` tokens hold raw text, and the reference links by upper-case label."""
    environment: dict[str, dict[str, dict[str, str]]] = {}
    tokens = _parser().parse(text, environment)
    return tokens, {label: link["href"] for label, link in environment.get("references", {}).items()}


def sections(text: str) -> list[Section]:
    """Without front matter or empty sections."""
    tokens, _ = parse(text)
    first = next((token.map[1] for token in tokens[:1] if token.type == "front_matter" and token.map), 0)
    starts = [("", 0, first)] + [
        (tokens[index + 1].content, int(token.tag[1]), token.map[0])
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.map and token.level == 0
    ]
    rows = lines(text)
    ends = [start for _, _, start in starts[1:]] + [len(rows)]
    found = [
        Section(title, level, start + 1, "\n".join(rows[start:end]).rstrip())
        for (title, level, start), end in zip(starts, ends, strict=True)
    ]
    return [section for section in found if section.text]
