"""Exact token counts (o200k_base), offline."""

from functools import cache
from typing import Any

# The encoder refuses 1,000,000 characters or 200,000 tokens, and a character can take four tokens.
_CHUNK = 45_000


@cache
def _encoding() -> Any:
    import bpe_openai  # Takes most of a second.

    return bpe_openai.get_encoding("o200k_base")


def count_tokens(text: str) -> int:
    """Exact up to 45,000 characters; past that it can err high by a token or so for each 45,000."""
    encoding = _encoding()
    return sum(len(encoding.encode_ordinary(text[start : start + _CHUNK])) for start in range(0, len(text), _CHUNK))
