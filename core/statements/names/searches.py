"""The searches by which a name is judged. How it is written says which kind of evidence it needs."""

import re
from typing import NamedTuple

from ...code.searched_file import Need
from ...code.words import Search, is_distinctive
from ...repository import paths

_SEPARATOR = re.compile(r"\.|::|#|->")
RECEIVERS = ("self", "this", "cls", "crate", "super")
_CALL = re.compile(r"[^(=]*\w!?\((?P<arguments>.*)\)")
_NESTED = re.compile(r"""\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>|"[^"]*"|'[^']*'""")
_PARAMETER = re.compile(r"\s*(?:\*{1,2}|\.\.\.)?([a-z_]\w*)\??\s*(?:[=:](?![=>:]).*)?")
_VALUES = ("true", "false", "null", "nil", "undefined", "_", *RECEIVERS)


def parts_of(name: str) -> list[str]:
    """Split a qualified name, leaving out a receiver such as `self`."""
    parts = [name] if name.startswith("@") else _SEPARATOR.split(name)
    return [part for part in parts if part not in RECEIVERS] or parts


def last_two_parts(name: str) -> str:
    """Return the end of a qualified name as it is written, such as `Loom::beat`."""
    *_, owner, member = parts_of(name)
    return name[name.rindex(owner, 0, name.rindex(member)) :]


def parameters_in(written: str) -> tuple[str, ...] | None:
    """Return the arguments of a call that are plain names or keywords, or None if no call is written."""
    if not (call := _CALL.fullmatch(written)):
        return None
    arguments = call["arguments"]
    while (flat := _NESTED.sub("0", arguments)) != arguments:
        arguments = flat
    named = filter(None, map(_PARAMETER.fullmatch, arguments.split(",")))
    return tuple(match[1] for match in named if match[1] not in _VALUES)


def any_spelling(part: str, under: str = paths.ROOT) -> Search:
    """Return a search for a name in each of its spellings.

    A flag, a key or a component is often written with hyphens and declared without.
    """
    words = part.lstrip("-").split("-")
    if len(words) == 1 or part.startswith("@"):
        return Search.for_word(part, under)
    titled = [word.capitalize() for word in words]
    spellings = ("-".join(words), "_".join(words), "".join([words[0], *titled[1:]]), "".join(titled))
    return Search(tuple((spelling,) for spelling in dict.fromkeys(spellings)), under)


def as_written(part: str) -> Search:
    """Return a search for a name only as it is written.

    Another spelling may keep a name alive, but it is too weak to show that the name ever was.
    """
    word = part.lstrip("-")
    spellings = (word, word.replace("-", "_")) if part.startswith("--") else (word,)
    return Search(tuple((spelling,) for spelling in dict.fromkeys(spellings)))


def looks_like_type(word: str) -> bool:
    return word[:1].isupper() and not word.isupper()


class WordSearches(NamedTuple):
    """The searches for one word, from the best evidence to the weakest."""

    defined: Search
    """It is defined outside the tests, in the way that it is written."""
    used: Search
    """The code outside the tests uses it."""
    quoted: Search
    """A string outside the tests has it. That is nothing for a function, or for a type that is one plain word."""
    defined_aside: Search
    spelled: Search


def word_searches(word: str, under: str, *, is_call: bool) -> WordSearches:
    """Return the searches for a word. Where the contract gives its place, that counts even if it is a test."""
    spelled = any_spelling(word, under)
    in_product = spelled._replace(aside=False if under == paths.ROOT else None)
    need: Need = "definition" if is_call else "type" if looks_like_type(word) else "binding"
    # A flag, a package or an environment variable has no definition, so its use is the best evidence that there is.
    # Nor does a key or a variable of one plain word show more than its use.
    can_be_defined = word.isidentifier() and not word.isupper() and (need != "binding" or is_distinctive(word))
    used = in_product._replace(need="code" if can_be_defined else "word")
    defined = in_product._replace(need=need) if can_be_defined else used
    quoted = used if is_call or (need == "type" and not is_distinctive(word)) else in_product
    return WordSearches(defined, used, quoted, spelled._replace(need="binding", aside=True), spelled)
