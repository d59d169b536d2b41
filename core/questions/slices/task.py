"""What a task says: its subject, its scope, the identifiers that it writes, and whether it is about tests."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ...documents.words import query_words, spaced

IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]{2,}")
_COMPOUND = re.compile(r"[^\W_]_+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
"""What only an identifier of several words holds."""

_TYPES = "fix|feat|chore|docs?|refactor|perf|tests?|build|ci|style|revert"
_PREFIX = re.compile(
    rf"^[ \t*-]*(?P<type>{_TYPES}|[a-z]+(?=\())(?: ?\((?P<scope>[^()\n]+)\))?!?:(?!:)[ \t]*",
    re.IGNORECASE | re.MULTILINE,
)
"""A conventional commit's `type(scope):`. A squashed commit has one on each of several lines."""
_SCOPE = re.compile(r"([\w./, -]{1,40}): |\[([^\]]{1,40})\]")
_REFERENCE = re.compile(r"https?://\S+|\(?(?<!\w)#\d+\b\)?")
_CODE = re.compile(r"`[^`\n]+`|\.\w+|\b\w+\(")
_SENTENCE_END = re.compile(r"\n|(?<=\w\w[.?!]) (?=[A-Z])")
_CLAUSE_END = re.compile(r"[,;(]| - |\b(?:and|with|without|so|because|but|then|plus|that|which|when|by|to)\b", re.I)
_TESTS = re.compile(
    r"^(?:unit[ -]?)?test (?:the|that|an?|how|whether)\b|\btest_\w|[\w-][._](?:test|spec)\.\w|\b(?:flaky|coverage)\b"
    r"|\b(?:(?:unit)?tests?|testing|specs|(?:add|write) (?:an? )?spec)"
    r"(?: (?:cases?|suites?|failures?))?(?:\W*$|:| (?:for|of|in|on|around|covering|fails?|is|are)\b)",
    re.IGNORECASE,
)
"""Tests as what is acted on, and not as a word that describes something else, as in "the test client"."""
_MOST_PHRASES = 48
_MOST_IDENTIFIERS = 24


@dataclass(frozen=True)
class Task:
    text: str
    """All that was written, without commit types, addresses and issue numbers."""
    subject: str
    """Its first line or sentence, which says what is to be done. The rest mostly says why."""
    scope: str
    """The part of the code that the subject opens with, as in `fix(scope):`, `scope:` or `[scope]`."""
    is_about_tests: bool

    @cached_property
    def words(self) -> tuple[str, ...]:
        return query_words(self.text)

    @cached_property
    def subject_words(self) -> tuple[str, ...]:
        return query_words(self.subject)

    @cached_property
    def stressed_words(self) -> tuple[str, ...]:
        """The words of the subject, and those that the rest repeats."""
        repeated = (word for word, times in Counter(spaced(self.text).split()).most_common() if times > 2)
        return query_words(" ".join([self.subject, *repeated]))

    @cached_property
    def phrases(self) -> list[str]:
        """The pairs of adjacent words."""
        return list(dict.fromkeys(map(" ".join, pairwise(spaced(self.text).split()))))[:_MOST_PHRASES]

    @cached_property
    def identifiers(self) -> list[str]:
        """The identifiers of several words."""
        return list(dict.fromkeys(filter(_COMPOUND.search, IDENTIFIER.findall(self.text))))[:_MOST_IDENTIFIERS]

    @cached_property
    def quoted(self) -> frozenset[str]:
        """The identifiers, of one word too, that stand in backticks, after a dot or before a parenthesis."""
        return frozenset(name for code in _CODE.findall(self.text) for name in IDENTIFIER.findall(code))

    def writes(self, name: str) -> bool:
        """Tell whether the task holds a name, in any case, as one word or as a few in a row."""
        return squeezed(name) in self._names

    @cached_property
    def _names(self) -> frozenset[str]:
        words = spaced(self.text).split()
        runs = ("".join(words[start : start + length]) for length in (2, 3) for start in range(len(words)))
        return frozenset([*map(squeezed, IDENTIFIER.findall(self.text)), *runs])


def squeezed(name: str) -> str:
    """Return what `parse_header`, `parse-header` and `ParseHeader` have in common."""
    return name.replace("_", "").replace("-", "").lower()


def read_task(written: str, names: Iterable[str] = ()) -> Task:
    """Read a task. The `names` of the definitions that were asked for beside it count as part of its subject."""
    prefix = _PREFIX.match(written)
    text = _PREFIX.sub(lambda found: f"{found['scope']}: " if found["scope"] else "", written)
    text = _REFERENCE.sub("", text).strip() or written
    subject = _SENTENCE_END.split(text, 1)[0].strip()
    scope = _SCOPE.match(subject)
    action = _CLAUSE_END.split(subject, 1)[0].strip()
    is_about_tests = bool(_TESTS.search(action)) or (prefix is not None and prefix["type"].lower().startswith("test"))
    asked = " ".join(names)
    return Task(
        f"{text} {asked}".strip(), f"{subject} {asked}".strip(), scope[1] or scope[2] if scope else "", is_about_tests
    )
