"""Exact token counts (o200k_base), offline."""

import re
from functools import cache
from typing import Any

# The encoder refuses 1,000,000 characters or 200,000 tokens, and a character can take four tokens.
_CHUNK = 45_000
# No token spans a line end, unless an empty line or a slash follows it.
_WHOLE_LINES = re.compile(r".*\n(?=[ \t]*[^\s/])", re.DOTALL)


@cache
def _encoding() -> Any:
    import bpe_openai  # Takes most of a second.

    return bpe_openai.get_encoding("o200k_base")


def count_tokens(text: str) -> int:
    """Count tokens exactly, but for a token or so in each line of over 45,000 characters."""
    encoding = _encoding()
    total = start = 0
    while len(text) - start > _CHUNK:
        lines = _WHOLE_LINES.match(text, start, start + _CHUNK)
        end = lines.end() if lines else start + _CHUNK
        total += len(encoding.encode_ordinary(text[start:end]))
        start = end
    return total + len(encoding.encode_ordinary(text[start:]))
