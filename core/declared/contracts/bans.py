"""What a contract forbids importing. A rule is enforced only when its subject, target and reach are all clear."""

import re
from collections.abc import Iterator
from itertools import product, zip_longest
from typing import NamedTuple

from ...documents.passages import Passage
from ...documents.sentences import Reference, Sentence
from ...repository import paths
from ..model import Ban, UnconfirmedBan
from .document import LIST, SELF, Document
from .listing import is_head, prohibition
from .scope import is_lapsed, may_narrow

_NOT = (
    r"(?:(?:must|should|shall|may|can|do) ?(?:not|never)(?: ever)?|(?:must|should|do|ca)n't|never"
    r"|(?:is|are) (?:not allowed|not permitted|forbidden) to)"
)
_IMPORT = (
    r"(?:directly )?(?:imports?|depends? (?:directly )?(?:on|upon)|(?:add|have|take) (?:an? |any )?dependenc\w+ on)"
)
_VERB = rf"(?:\w+ or )?{_IMPORT}(?: or \w+(?: on)?)?"
_FILLER = r":?(?: (?:directly|anything|any|code|modules|files|from|in|under|inside|of|on|the|either))*:? "
_OBJECT = rf"{_FILLER}(?P<object>{LIST}|[\w-]+(?:(?:,|,? or|,? and) [\w-]+)*)"
_FORBIDDEN = r"(?:forbidden|banned|prohibited|disallowed|not allowed)"
_FORMS = tuple(
    re.compile(form)
    for form in (
        rf"(?P<subject>.*?)\b{_NOT}:? {_VERB}{_OBJECT}(?P<tail>.*)",
        rf"(?:no |nothing ?)(?P<subject>.*?) ?(?:may|can|should|must|shall) (?:ever )?{_VERB}{_OBJECT}(?P<tail>.*)",
        rf"(?P<subject>.*?)\bno (?:direct )?(?:imports?|dependenc(?:y|ies)) (?=from|of|on)\w+{_OBJECT}(?P<tail>.*)",
        rf"(?P<subject>){_FORBIDDEN} (?:imports?|dependenc(?:y|ies)|deps){_OBJECT}(?P<tail>.*)",
        rf"(?P<subject>)imports?(?: from)?: (?:not|never){_OBJECT}(?P<tail>.*)",
        rf"(?P<subject>)(?:importing|imports|depending){_OBJECT} (?:is|are) {_FORBIDDEN}(?P<tail>.*)",
        rf"(?P<subject>)(?P<object>{LIST}) {_NOT} be imported(?P<tail> (?:here|by|from|in)\b.*)",
    )
)
_CODE = r"(?:(?:any |all |the )?(?:code|files?|modules?|anything|everything)\b ?)?(?:(?:in|under|inside) )?"
_KIND = r"(?: (?:package|module|crate|directory|folder|layer|code)s?)?"
_OURS = re.compile(rf"{_CODE}(?:{SELF}|here|you|)")
_NAMED = re.compile(rf"{_CODE}(?:the )?(?P<list>{LIST}|[\w-]+){_KIND}")
_TAIL = re.compile(
    rf"{_KIND}(?: directly| at all| ever)?(?: (?:from |in |into |by |inside |within )?(?:here|{SELF}|anywhere)"
    rf"| (?:from|in|into|by|inside|within) (?:the )?(?P<where>{LIST}){_KIND})?(?: directly)?"
    r"(?:$|[,;:)]| ?[—(|]| --? | (?:because|since|as|so|instead)\b)"
)
_EXCEPTION = re.compile(
    r"\b(?:except\w*|unless|other than|apart from|aside from|however|yet|for now|(?:if|where|when) possible"
    r"|(?:is|are) (?:still )?(?:allowed|permitted|fine|ok|okay|exempt)|but (?:\w+ ){0,3}(?:may|can)"
    r"|only (?:\S+ ){1,6}(?:may|can|does|should|imports?))\b"
    r"|^,? \(?(?:but|only|if|when|outside|beyond)\b"
)
_ROUTE = re.compile(r"\b(?:use|through|via|instead|prefer|import)\b")
_PREFACE = re.compile(
    r"^(?:(?:important|note|rule|critical|warning|constraints?|boundary|also|so|please|never)[:,]? ?)+"
)
# The forms open with a lazy wildcard, which is only safe on sentences of a human length.
_LONGEST = 1000
_LONGEST_SUBJECT = 80


class _Target(NamedTuple):
    path: str
    """For a glob, the directory that its matches lie under."""
    line: int
    pattern: str = ""
    matches: frozenset[str] | None = None


def read_bans(document: Document) -> tuple[tuple[Ban, ...], tuple[UnconfirmedBan, ...]]:
    bans: dict[tuple[str, str], Ban] = {}
    unclear: dict[tuple[str, str], UnconfirmedBan] = {}
    for passage, after in zip_longest(document.passages, document.passages[1:]):
        for source, target, doubt in _rules(document, passage, after):
            provenance = document.provenance(target.line, passage.quote())
            if doubt:
                unclear.setdefault((source, target.path), UnconfirmedBan(source, target.path, provenance, doubt))
            else:
                name = target.pattern or target.path
                bans.setdefault((source, name), Ban(source, name, provenance, targets=target.matches))
    return tuple(bans.values()), tuple(rule for pair, rule in unclear.items() if pair not in bans)


def _match(sentence: Sentence) -> re.Match[str] | None:
    if "import" not in sentence.words and "dep" not in sentence.words:
        return None
    return next(filter(None, (form.fullmatch(sentence.words[:_LONGEST]) for form in _FORMS)), None)


def _readings(document: Document, passage: Passage) -> Iterator[tuple[Sentence, re.Match[str], int, Passage, str]]:
    """Each sentence that forbids, with its index, the passage where its words start, and any doubt."""
    for index, sentence in enumerate(passage.sentences):
        start, match = passage, _match(sentence)
        label = passage.parent.parent if passage.kind == "row" and passage.parent else passage.parent
        # An item can finish the sentence that its label began: "Must not import:", then a list.
        if not match and index == 0 and label and passage.kind in ("item", "row", "paragraph"):
            opening = label.sentences[-1]
            if len(opening.words) < 200 and not _match(opening):
                sentence = Sentence(f"{opening.words} {sentence.words}", opening.references + sentence.references)
                start, match = label, _match(sentence)
        doubt = ""
        if not match and index == 0 and (entry := prohibition(document, passage)):
            sentence, doubt = entry
            start, match = passage, _match(sentence)
        if match:
            lapsed = any(map(is_lapsed, (step for step in passage.above() if step.kind != "item")))
            yield sentence, match, index, start, "its section is about the past or the future" if lapsed else doubt


def _rules(document: Document, passage: Passage, after: Passage | None) -> Iterator[tuple[str, _Target, str]]:
    """Source, target, and the doubt if there is one."""
    for sentence, match, index, start, first_doubt in _readings(document, passage):
        following = passage.sentences[index + 1 : index + 2]
        if after and not following and (after.parent is passage or after.words.startswith(("except", "unless"))):
            following = after.sentences[:1]
        rest = Sentence(match["tail"], sentence.within(*match.span("tail")))
        beside = [rest, *(other for other in following if not _match(other))]
        sources, doubt = _subjects(document, sentence, match, start)
        tail = _TAIL.match(rest.words)
        if tail and tail["where"]:
            sources, doubt = _named(document, rest, *tail.span("where"))
        doubt = first_doubt or doubt
        if not tail:
            doubt = doubt or "the words after the target narrow the rule"
        elif any(_EXCEPTION.search(other.words) for other in beside):
            doubt = doubt or "an exception stands beside it"
        named = [_target(document, reference) for reference in sentence.within(*match.span("object"))]
        if not named:
            words = map(document.resolve_word, re.split(r",? (?:or |and )?", match["object"]))
            named = [_Target(path, passage.line) for path in words if path]
            doubt = doubt or "the target is a plain word, which may not mean the directory"
        routes = [document.resolve(r) for other in beside if _ROUTE.search(other.words) for r in other.references[:20]]
        for target, source in product(filter(None, named), sources):
            if target.path not in (source, paths.ROOT):
                within = any(path and path != target.path and paths.holds(target.path, path) for path in routes)
                yield source, target, doubt or _reach(source, target.path, within, "§" in match["subject"])


def _target(document: Document, reference: Reference) -> _Target | None:
    if path := document.resolve(reference):
        return _Target(path, reference.line)
    if glob := document.targets.glob(document.directory, reference):
        above = next((step for step in paths.lineage(glob[0]) if step in document.targets.tree.directories), paths.ROOT)
        return _Target(above, reference.line, *glob)
    return None


def _reach(source: str, target: str, route_within: bool, subject_named: bool) -> str:
    if route_within:
        return "it points to a way in through the same directory"
    if paths.holds(source, target) and paths.extension(target) and not subject_named:
        return "the target is one of the directory's own files, which something must import"
    return ""


def _subjects(document: Document, sentence: Sentence, match: re.Match[str], start: Passage) -> tuple[list[str], str]:
    here = document.directory
    subject = _PREFACE.sub("", match["subject"]).strip(" :,—-(")
    if _OURS.fullmatch(subject):
        return ([here], "") if "this" in subject or "here" in subject else _implied(document, sentence, start)
    if named := _NAMED.fullmatch(subject):
        if "§" in named["list"]:
            return _named(document, sentence, *match.span("subject"))
        if path := document.resolve_word(named["list"]):
            return [path], "" if path == here else "the subject is a plain word, which may not mean the directory"
    if not sentence.within(*match.span("subject")) and re.match(r"this .*(?:and|[,;—]|so|but)(?: it)?$", subject):
        return [here], ""
    # So far into a sentence, the words describe a design and lay down no rule.
    if len(subject) > _LONGEST_SUBJECT:
        return [], ""
    first = next(filter(None, map(document.resolve, sentence.within(*match.span("subject")))), here)
    return [first], "it is not clear which code the rule binds"


def _named(document: Document, sentence: Sentence, start: int, end: int) -> tuple[list[str], str]:
    sources = [path for path in map(document.resolve, sentence.within(start, end)) if path]
    inside = all(paths.holds(document.directory, path) for path in sources)
    return sources, "" if inside else "it binds code outside this contract's directory"


def _implied(document: Document, sentence: Sentence, start: Passage) -> tuple[list[str], str]:
    """With no subject, a rule is about the contract's directory, unless what comes before is about a part of it."""
    here = document.directory
    opener = start.sentences[0]
    context = [] if opener is sentence or _match(opener) or start.words in sentence.words else [start]
    for passage in (*context, *start.above()):
        named = [*map(document.resolve, passage.sentences[0].references[:1]), document.resolve_word(passage.title)]
        part = next((path for path in named if path and path != here and paths.holds(here, path)), None)
        if part:
            return [part], f"it follows words about {part}, and may bind only that"
        if passage is not start and not is_head(passage) and may_narrow(document, passage):
            whole = "the repository" if here == paths.ROOT else "the directory"
            return [here], f"it has no subject, and its section may be about one part of {whole}"
    return [here], ""
