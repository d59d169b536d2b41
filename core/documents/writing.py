"""Writing text into Markdown so that it stays text."""

import re

from ..text import one_line


def code_span(text: str) -> str:
    text = one_line(text)
    ticks = "`" * (_longest_run(text) + 1)
    padding = " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def fence(text: str, language: str = "") -> str:
    ticks = "`" * max(3, _longest_run(text) + 1)
    return f"{ticks}{language}\n{text.rstrip(chr(10))}\n{ticks}"


def escape(text: str) -> str:
    """Escape text for a sentence or a table's cell."""
    return re.sub(r"([\\`*_\[\]<>|~&])", r"\\\1", one_line(text))


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def with_condition(entry: str, condition: str) -> str:
    """Add a condition to an entry: in a table row's last empty cell, or else after the target."""
    if not condition:
        return entry
    if not entry.endswith("|"):
        return f"{entry} — {condition}"
    before, empty, after = entry.rpartition("| |")
    return f"{before}| {escape_cell(condition)} |{after}" if empty else f"{entry[:-1]}— {escape_cell(condition)} |"


def escape_cell(text: str) -> str:
    return text.replace("|", "\\|")
