"""Adding a value to a JSON text and taking one out, with every other byte kept. The text may have comments."""

import json
import re

from .key_lines import EntrySpan, KeyPath, json_spans

_NEXT_COMMA = re.compile(r"(?:\s|//[^\n]*|/\*.*?\*/)*+,", re.DOTALL)


def with_entry(text: str, parent: KeyPath, key: str | None, value: object) -> str:
    """Add a value at the end of an object, or with no key of a list, laid out as the entries before it."""
    spans = json_spans(text)
    around, siblings = spans[parent], _entries(spans, parent)
    line_end = "\r\n" if "\r\n" in text else "\n"
    step = next(filter(None, (_indentation(text, one.start) for one in _entries(spans, ()))), "  ")
    name = "" if key is None else f"{json.dumps(key)}: "
    if siblings and "\n" not in text[around.value_start : siblings[-1].start]:
        return f"{text[: siblings[-1].end]}, {name}{json.dumps(value)}{text[siblings[-1].end :]}"
    outer = _indentation(text, around.start)
    inner = _indentation(text, siblings[-1].start) if siblings else outer + step
    entry = f"\n{name}{json.dumps(value, indent=step)}".replace("\n", line_end + inner)
    if siblings:
        return f"{text[: siblings[-1].end]},{entry}{text[siblings[-1].end :]}"
    inside = around.value_start + 1
    closing = "" if "\n" in text[inside : around.end] else line_end + outer
    return f"{text[:inside]}{entry}{closing}{text[inside:]}"


def without_entry(text: str, path: KeyPath) -> str:
    """Take a value out, with its key and one comma. Comments around it stay."""
    spans = json_spans(text)
    span, siblings = spans[path], _entries(spans, path[:-1])
    start = len(text[: span.start].rstrip())
    if text[start - 1] not in ",{[" or "//" in text[text.rfind("\n", 0, start) + 1 : start]:
        # What follows must not come to stand on a comment's line.
        start = start if text[span.end :].lstrip(", \t").startswith(("\r", "\n")) else span.start
    before = siblings[: siblings.index(span)]
    comma = _NEXT_COMMA.match(text, before[-1].end if before else span.end)
    cuts = sorted([(start, span.end), *([(comma.end() - 1, comma.end())] if comma else ())], reverse=True)
    for first, last in cuts:
        text = text[:first] + text[last:]
    return text


def _entries(spans: dict[KeyPath, EntrySpan], parent: KeyPath) -> list[EntrySpan]:
    return sorted(span for path, span in spans.items() if path and path[:-1] == parent)


def _indentation(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]
