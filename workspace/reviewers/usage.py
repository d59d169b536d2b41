"""Reading how many tokens a server or an agent says that it used."""

from typing import Any, cast


def sum_counts(usage: Any, *keys: str) -> int:
    """Add up some counts of tokens. One that is missing is none."""
    counts = cast("dict[str, Any]", usage) if isinstance(usage, dict) else {}
    return sum(counts[key] for key in keys if type(counts.get(key)) is int and counts[key] > 0)
