"""Finding the notes among the Markdown files, and reading them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from ...documents.file_names import MARKDOWN_EXTENSIONS, is_markdown, without_markdown_extension
from ...documents.markdown import MarkdownDocument, read_markdown
from ...documents.passages import Passage
from ...errors import Missing, NotCheckedOut, Unreadable
from ...provenance import Provenance
from ...repository import paths
from ...repository.file_memo import FileMemo
from ...repository.source import Source, read_document
from ...repository.tree import Tree
from ..contracts.contract import Contract
from ..contracts.named_paths import lines_with_missing_paths
from ..names.links import LinkResolver
from ..origins import Origins
from ..problems import MissingTarget, UnreadNote
from .note import Callout, CalloutKind, Note, NoteRelation
from .relations import KINDS, WrittenRelation, read_front_matter, read_section

_HEADING = re.compile(rb"relations(?![a-z])[^a-z\r\n]{0,20}(?:[\r\n]|\Z)")
_LINE_START = re.compile(rb"(?:\A|[\r\n])[^a-z\r\n]{0,40}\Z")
_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?---.*?[\r\n]---", re.DOTALL)
_KEY = re.compile(rf"[\r\n][ \t\"']*(?:{KINDS})[ \t\"']*:".encode())

SUMMARY_LIMIT = 400

_MARKER = re.compile(r"\[! ?(important|warning|summary) ?(?:\|[^\]\n]{0,80})?\][+-]?", re.IGNORECASE | re.ASCII)
_FIELD = re.compile(r"[*_]{0,2}[\w ]{1,20}[*_]{0,2}:.{0,60}$|[!#<]|\[!|[*_]{0,2}\w{1,20}[*_]{0,2}\.?$", re.DOTALL)


class Notes(NamedTuple):
    by_path: dict[str, Note]
    """The notes, sorted by path."""
    unread: list[UnreadNote]
    missing_targets: list[MissingTarget]


def read_notes(
    source: Source, memo: FileMemo, tree: Tree, links: LinkResolver, contracts: Mapping[str, Contract], origins: Origins
) -> Notes:
    reader = _NoteReader(source, links, contracts, origins)
    ours = filter(origins.is_ours, tree.ending_in(*MARKDOWN_EXTENSIONS))
    notes = {path: note for path in ours if memo.of(path, _may_be_note) and (note := reader.read(path))}
    for relation in [relation for note in notes.values() for relation in note.relations]:
        path = relation.target
        if path and path not in notes and path in tree.files and is_markdown(path):
            notes[path] = reader.read(path, relation.provenance) or _blank(path, relation.provenance)
    return Notes(dict(sorted(notes.items())), list(reader.unread.values()), list(reader.missing_targets.values()))


def _may_be_note(source: Source, path: str) -> bool:
    """Tell from its bytes whether a file may be a note, so that a repository without notes parses no Markdown."""
    try:
        # Without its NUL bytes a UTF-16 note passes too, and is then reported as unreadable.
        data = source.read(path).replace(b"\0", b"").lower()
    except Unreadable:
        return False
    if any(_LINE_START.search(data, max(0, at.start() - 41), at.start()) for at in _HEADING.finditer(data)):
        return True
    front = _FRONT_MATTER.match(data)
    return bool(front and _KEY.search(front[0]))


def _blank(path: str, provenance: Provenance) -> Note:
    return Note(path, without_markdown_extension(paths.name(path)), provenance)


class _NoteReader:
    def __init__(
        self, source: Source, links: LinkResolver, contracts: Mapping[str, Contract], origins: Origins
    ) -> None:
        self.unread: dict[str, UnreadNote] = {}
        self.missing_targets: dict[tuple[str, str], MissingTarget] = {}
        self._source = source
        self._links = links
        self._contracts = contracts
        self._origins = origins

    def read(self, path: str, named_by: Provenance | None = None) -> Note | None:
        document = read_markdown(self._text(path))
        line, written = read_section(document)
        front = read_front_matter(document.front_matter)
        # Other tools use the same keys for ids and grades, so a value counts only if it is a link or a path.
        keyed = [
            relation
            for relation in self._relations(path, front)
            if relation.target or relation.missing or "://" in relation.written
        ]
        if not self._origins.is_ours(path):
            keyed, written = [], []
        first = keyed[0].provenance.line if keyed else line
        origin = Provenance("declared", path, first, "relations") if first else named_by
        if origin is None:
            return None
        relations: dict[tuple[str, str], NoteRelation] = {}
        for relation in (*keyed, *self._relations(path, written)):
            key = relation.kind, relation.target or relation.written
            if key not in relations or (relation.why and not relations[key].why):
                relations[key] = relation
        callouts = tuple(_read_callouts(path, document))
        note = _blank(path, origin)
        return replace(
            note,
            title=next((heading.quote() for heading in document.headings if heading.is_title), "") or note.title,
            summary=_read_summary(callouts, document.passages),
            relations=tuple(relations.values()),
            callouts=callouts,
        )

    def _text(self, path: str) -> str:
        try:
            return read_document(self._source, path)
        except Unreadable as problem:
            if not isinstance(problem, Missing | NotCheckedOut) and path not in self._contracts:
                self.unread[path] = UnreadNote(path, problem)
            return ""

    def _relations(self, path: str, written: Iterable[WrittenRelation]) -> Iterable[NoteRelation]:
        contract = self._contracts.get(path)
        # What a contract's own reader has made of a line stands.
        taken = _lines_checked_in(contract) if contract else ()
        for kind, link, why in written:
            target, problem, is_ambiguous = self._links.find(path, link)
            if target == path or link.line in taken:
                continue
            shown = f"[[{link.written}]]" if link.form == "wiki" else link.written
            where = Provenance("declared", path, link.line, f"{kind} {shown}")
            if problem:
                advice = "Write more of its path." if is_ambiguous else "Correct the link, or remove it."
                message = f"The relation `{kind}` names {shown}, which {problem}. {advice}"
                self.missing_targets.setdefault((path, link.written), MissingTarget(where, link.written, message))
            yield NoteRelation(kind, target, shown, why, where, bool(problem))


def _lines_checked_in(contract: Contract) -> set[int]:
    """Return the lines on which a contract states a dependency, or a path that is surely gone."""
    return {*(entry.reference.line for entry in contract.listed), *lines_with_missing_paths(contract.reading)}


def _read_callouts(path: str, document: MarkdownDocument) -> Iterator[Callout]:
    for quote in document.quotes:
        if quote.texts and (marker := _MARKER.match(quote.texts[0])):
            kind = cast("CalloutKind", marker[1].lower())
            title, _, body = quote.texts[0][marker.end() :].partition("\n")
            title, body = title.strip(), " ".join((body, *quote.texts[1:])).strip()
            joint = ": " if title and body and title[-1] not in ".:!?" else " "
            if text := " ".join(f"{title}{joint}{body}".split()):
                yield Callout(kind, text, Provenance("declared", path, quote.line, f"[!{kind}]"))


def _read_summary(callouts: Sequence[Callout], passages: Sequence[Passage]) -> str:
    """Return the `[!summary]`, else the first paragraph that is not a field like `Status: draft`, else a rule."""
    if stated := [callout.text for callout in callouts if callout.kind == "summary"]:
        return " ".join(stated)
    prose = (
        passage.quote()
        for passage in passages
        if passage.kind == "paragraph" and passage.text.strip() and not _FIELD.match(passage.text.strip())
        if all(above.title != "relations" for above in passage.above())
    )
    text = next(prose, callouts[0].text if callouts else "")
    return text if len(text) <= SUMMARY_LIMIT else text[:SUMMARY_LIMIT].rsplit(" ", 1)[0] + " …"
