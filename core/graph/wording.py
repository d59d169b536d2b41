"""The words for a cycle and its cut, which the map and the report share."""

from collections.abc import Callable

from .matrix import Cycle


def describe_kind(cycle: Cycle) -> str:
    """Say that a cycle is only between folders, or nothing if it is more."""
    if not cycle.forbidden_by:
        return ""
    unit = "crates" if cycle.forbidden_by == "Rust" else "packages"
    return f"This cycle is between folders: {cycle.forbidden_by} forbids one between {unit}."


def describe_best_move(cycle: Cycle, name: Callable[[str], str] = str) -> str:
    """Name the target that most of a cut goes to, if there is any to speak of."""
    if not cycle.imports:
        return ""
    (target, imports), total = cycle.by_target[0], len(cycle.imports)
    if len(imports) < 2:
        return ""
    share = f"All {total:,}" if len(imports) == total else f"{len(imports):,} of these {total:,}"
    return f"{share} imports go to {name(target)}. Moving what they take from it into a lower layer saves the most."
