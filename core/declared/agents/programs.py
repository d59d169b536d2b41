"""The scripts that an agent's settings run, as hooks or as MCP servers."""

import re
from collections.abc import Iterator

from ...documents.markdown import MarkdownDocument
from ...documents.passages import Passage
from ...documents.settings import Setting, parse_settings
from ...documents.shell import ShellCommand, read_shell
from ...errors import Malformed
from ...text import lines

_COMMAND_KEYS = ("command", "bash", "args")
_PROJECT = re.compile(r"\$\{?(?:\w+_PROJECT_DIR|workspaceFolder)(?::-\.)?\}?/|\$\(git rev-parse --show-toplevel\)/")
"""The ways to start a path at the root."""
_SCRIPT = re.compile(r"[\w.][\w.@+-]*(?:/[\w.@+-]+)+")
_MOVES = ("cd", "--directory", "--cwd", "--prefix", "-C")
_DEEPEST = 8


def read_programs(path: str, text: str) -> MarkdownDocument:
    """Return settings as a document that holds one shell block for each script. Nothing else of them is kept."""
    document = MarkdownDocument(lines(text), {})
    try:
        settings = parse_settings(text, "toml" if path.endswith(".toml") else "json with comments")
    except Malformed:
        return document
    for script, line in _scripts(settings, _DEEPEST):
        if script in document.lines[line - 1]:
            document.code_blocks.append(Passage("code", line, [script], None, document.lines, {}, language="sh"))
    return document


def _scripts(setting: Setting, depth: int) -> Iterator[tuple[str, int]]:
    table = setting.table
    parts = (part for key in _COMMAND_KEYS if key in table for part in table[key].listed)
    words = [
        (word.text, part.line)
        for part in parts
        for step in read_shell(part.text or "")
        if isinstance(step, ShellCommand)
        for word in step.words
    ]
    if table.get("disabled", Setting()).value is True or table.get("enabled", Setting()).value is False:
        return
    has_moved = "cwd" in table or any(word in _MOVES for word, _ in words)
    for word, line in words:
        start = _PROJECT.match(word)
        if _SCRIPT.fullmatch(script := word[start.end() :] if start else word) and (start or not has_moved):
            yield script, line
    for inner in (*table.values(), *(setting.entries or ())) if depth else ():
        yield from _scripts(inner, depth - 1)
