"""Whom the words under a heading or label are about: the whole directory, a part of it, or another time."""

import re

from ...documents.passages import Passage
from ...repository import paths
from .document import Document

_GENERAL = re.compile(
    r"(?:rule|constraint|gotcha|convention|layer|import|dep|invariant|guideline|guardrail|note|principle|pattern"
    r"|pitfall|mistake|restriction|requirement|standard|practice|instruction|warning|caveat|limit|contract|thing"
    r"|agent|do|don't)s?|(?:boundar|dependenc|responsibilit|polic)(?:y|ies)|architectur(?:e|al)|layering|style|design"
    r"|overview|purpose|scope|summary|guidance|direction|isolation|anti|non|negotiables?|do's|avoid|never|always|must"
    r"|not|allowed|forbidden|banned|prohibited|disallowed|hard|key|general|critical|important|global|common|best|core"
    r"|strict|golden|local|internal|code|coding|development|module|package|crate|directory|folder|project|working"
    r"|ai|what|to|for|in|of|on|and|the|this|here|depends?"
)
_LAPSED = re.compile(
    r"\b(?:no longer|(?:old|former|previous|legacy) rules?|obsolete|superseded|historical|future|planned|proposed"
    r"|roadmap|todo)\b"
)
_NARROW = re.compile(r"\b(?:tests?|testing|migrations?|consumers?|callers?|examples?|only|deprecated)\b")
_CONDITION = re.compile(r"(?:in|inside|for|when|if|while|during) (?!.*\b(?:this|here)\b)")
_PARTS = re.compile(
    r"(?:\w+ )?(?:sub-?)?(?:modules|packages|crates|components|directories|folders|files|services|apps|plugins)"
)


def is_lapsed(label: Passage) -> bool:
    """Whether it heads what once held, or is yet to."""
    return not label.is_title and _LAPSED.search(label.words[:200]) is not None


def may_narrow(document: Document, label: Passage) -> bool:
    """Whether a rule with no subject, under this label, may be meant for less than the whole directory."""
    if label.is_title or label.kind == "header":
        return False
    own = {*_words(document.directory.lower()), *_words(_title(label))}
    words = " ".join(word for word in _words(label.words) if word not in own)
    if _NARROW.search(words):
        return True
    # A line that leads into a list is a sentence, and no vocabulary covers those.
    if label.kind != "heading" and document.directory != paths.ROOT:
        return _CONDITION.match(label.words) is not None
    return not all(word in own or _GENERAL.fullmatch(word) for word in _words(label.title))


def is_about_other(document: Document, label: Passage) -> bool:
    """Whether a heading or item names a path, or is one of the parts that its own heading introduces."""
    if label.kind not in ("heading", "item") or label.is_title:
        return False
    parent = label.parent
    if parent and label.words.startswith("§"):
        return True
    named = document.resolve_word(label.title)
    if named and paths.holds(named, document.directory):
        return False
    return bool(named or (parent and not parent.is_title and _PARTS.fullmatch(parent.title)))


def _title(label: Passage) -> str:
    return next((above.title for above in label.above() if above.is_title), "")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_][\w']*", text[:200].replace("_", " "))
