"""The maps of tsconfig and package.json, whose keys have one star."""

from collections.abc import Container, Iterable, Iterator

from ..shapes import items, table


def best_key(keys: Iterable[str], spec: str) -> tuple[str, str] | None:
    """Return the key that equals `spec`, or else matches it with the longest prefix; and what its star stands for."""
    best: tuple[int, int, str, str] | None = None
    for key in keys:
        if key == spec:
            return key, ""
        prefix, star, suffix = key.partition("*")
        if star and len(spec) >= len(key) - 1 and spec.startswith(prefix) and spec.endswith(suffix):
            match = (len(prefix), len(key), key, spec[len(prefix) : len(spec) - len(suffix)])
            best = max(best or match, match)
    return best and best[2:]


def mapped_targets(mapping: object, subpath: str, conditions: Container[str] | None) -> Iterator[str]:
    """Yield what an `exports` or `imports` field offers for a subpath, in order.

    With no `conditions`, all of them hold.
    """
    entries = table(mapping)
    if not any(key.startswith((".", "#")) for key in entries):
        entries = {".": mapping}
    match = best_key(entries, subpath)
    if match is None:
        return
    pending = [entries[match[0]]]
    while pending and (target := pending.pop()) is not None:
        if isinstance(target, str):
            yield target.replace("*", match[1]) if "*" in match[0] else target
        elif branches := table(target):
            pending += reversed([value for key, value in branches.items() if conditions is None or key in conditions])
        elif (choices := items(target)) is target:
            pending += reversed(choices)
