"""The words that a contract's line may share with some code, and how rare each is in the repository."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import log

from ...documents.words import spaced
from ...repository.source import read_code_or_nothing
from ...snapshot import Snapshot
from .change import is_evidence

_TOKEN = re.compile(r"\d++(?:\.\d++)++|\w++(?:-\w++)*+")
_ASCII_TOKEN = re.compile(_TOKEN.pattern, re.ASCII)
"""It finds the same in ASCII text, and sooner."""
_NO_TERMS = frozenset[str]()
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|es|ed|(?<!s)s|e|y)$")
FUNCTION_WORDS = frozenset(
    """about after all also always and any are been before but can does each for from has have here how into its just
    may more most must never not now one only other over same see should some such than that the their them then there
    these they this those through use used uses using via was were what when where which while who will with without
    would you your""".split()  # noqa: SIM905
)
_WHOLE = "="
"""It marks a name of several words, so that `max_turns`, `maxTurns` and `--max-turns` are one term."""
_LONGEST_TOKEN = 80
_SAMPLED_FILES, _SAMPLED_BYTES = 120, 4000
_FEWEST_FILES = 40
"""In a repository with fewer files than this, no word is common."""


def terms_of(texts: Iterable[str]) -> frozenset[str]:
    text = "\n".join(texts)
    tokens = (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)
    return _NO_TERMS.union(*map(_terms_of_token, set(tokens)))


def is_whole_name(term: str) -> bool:
    return term.startswith(_WHOLE)


@lru_cache(1 << 16)
def _terms_of_token(token: str) -> tuple[str, ...]:
    if len(token) > _LONGEST_TOKEN:
        return ()
    if "." in token:
        major, minor, *_ = token.split(".")
        return major, f"{_WHOLE}{major}.{minor}", _WHOLE + token
    words = spaced(token).split()
    kept = (word for word in words if (len(word) > 2 or token.isdigit()) and word not in FUNCTION_WORDS)
    return *(_ENDING.sub("", word) for word in kept), *([_WHOLE + "".join(words)] if words[1:] else ())


class Rarity:
    """How rare each term is, judged by the starts of some evenly spaced files, so that its cost does not grow."""

    def __init__(self, snapshot: Snapshot) -> None:
        files = [path for path in snapshot.tree.sorted_files if is_evidence(snapshot, path)]
        sample = files[:: len(files) // _SAMPLED_FILES + 1]
        starts = (read_code_or_nothing(snapshot.privacy, path)[:_SAMPLED_BYTES] for path in sample)
        self._holders = Counter(term for start in starts for term in terms_of([start.decode(errors="replace")]))
        self._total = max(len(sample), _FEWEST_FILES) + 1

    def of(self, term: str) -> float:
        """Return 1 for a term that no file has, down to 0 for one that they all have."""
        return log(self._total / (self._holders[term] + 1)) / log(self._total)
