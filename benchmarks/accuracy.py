"""Precision and recall of driftmap's imports against an oracle's. An edge is (importing file, imported path)."""

from collections import defaultdict

from driftmap.core.repository.history import Basis
from driftmap.workspace.disk import DiskSource
from driftmap.workspace.scan import scan

TARGET = 0.995
_EXAMPLES = 5


def edges(root, language):
    code = scan(DiskSource(root), Basis()).code
    return {
        (imported.source, imported.target)
        for imported in code.imports
        if code.files[imported.source].language == language
    }


def module_file(snapshot, module):
    """The file of a Python module that an oracle names."""
    stem = module.replace(".", "/")
    return f"{stem}/__init__.py" if f"{stem}/__init__.py" in snapshot.tree.files else f"{stem}.py"


def report(title, ours, oracle, explain=lambda edge, side: None):
    """Print the figures and the differences, and say whether both figures reach the target.

    `explain` gives the reason for a difference, or None; its `side` is "extra" or "missing". An explained difference
    still counts against the figures.
    """
    agreed = len(ours & oracle)
    precision, recall = agreed / max(1, len(ours)), agreed / max(1, len(oracle))
    print(f"{title}: {len(ours):,} edges against the oracle's {len(oracle):,}")
    print(f"  precision {precision:.2%}, recall {recall:.2%}")
    reasons = defaultdict(list)
    for side, differing in (("extra", ours - oracle), ("missing", oracle - ours)):
        for edge in sorted(differing):
            reasons[side, explain(edge, side) or "unexplained"].append(edge)
    for (side, reason), found in sorted(reasons.items()):
        print(f"  {len(found):,} {side}: {reason}")
        for source, target in found[:_EXAMPLES]:
            print(f"    {source} -> {target}")
    return min(precision, recall) >= TARGET
