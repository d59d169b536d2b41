"""What each mark of the explorer means."""

from ...core.legend import MARKS
from .drift import GLYPHS

_MEANINGS = {
    "declared": "Declared: a contract or a config says so",
    "discovered": "Discovered: the code or a manifest shows it",
    "inferred": "Inferred: a guess, or a match by name only",
    "memory": "Memory: an agent's notes, never an edge, owner or rule",
    "holds": "In order: it holds, or is kept",
    "staged": "Staged: you have accepted it, and it is not written yet",
    "broken": "Broken: it is untrue, or an import breaks a rule",
    "doubtful": "Doubtful: it takes a person to tell",
    "unchecked": "Unchecked: the repository cannot show it",
    "warning": "A warning, or a point against",
    "info": "For information, as what only tests import; never drift",
    "unbacked": "Docs ahead of code: declared, but not there",
    "undeclared": "Docs behind code: there, but not declared",
    "cycle-new": "A cycle of imports, or of calls",
    "signature": "Changed",
    "removed": "Removed, or left out",
    "breaks": "A change would break it: it imports at run time",
    "may-break": "A change may affect it, through a weaker link",
}

LEGEND = (
    *((MARKS[name].glyph, name, meaning) for name, meaning in _MEANINGS.items()),
    (GLYPHS["not-loaded"], "not-loaded", "Not loaded: an agent misses this contract"),
    ("✎", "muted", "To be edited by hand"),
)
"""Each mark, with its style and its meaning."""
