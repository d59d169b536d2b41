"""Finding the notes among the Markdown files, and reading them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ...checks.check import Finding
from ...documents import markdown
from ...documents.passages import passages_of
from ...errors import Missing, Unreadable
from ...provenance import Provenance
from ...repository import paths
from ...repository.samples import is_sample
from ...repository.source import Source, read_document
from ...repository.tree import Tree
from ..model import Contract
from ..names.links import EXTENSIONS, Names, is_markdown, stem
from .callouts import read_callouts, read_summary, read_title
from .note import Note, NoteRelation
from .relations import KINDS, WrittenRelation, read_front_matter, read_section

_HEADING = re.compile(rb"relations(?![a-z])[^a-z\r\n]{0,20}(?:[\r\n]|\Z)")
_LINE_START = re.compile(rb"(?:\A|[\r\n])[^a-z\r\n]{0,40}\Z")
_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?---.*?[\r\n]---", re.DOTALL)
_KEY = re.compile(rf"[\r\n][ \t\"']*(?:{KINDS})[ \t\"']*:".encode())


def read_notes(
    source: Source, tree: Tree, names: Names, contracts: Mapping[str, Contract]
) -> tuple[dict[str, Note], list[Finding]]:
    """By path, sorted."""
    reader = _Reader(source, names, contracts)
    candidates = (file for file in tree.ending_in(*EXTENSIONS) if not is_sample(file.lower()))
    notes = {path: note for path in candidates if _may_be_note(source, path) and (note := reader.read(path))}
    for relation in [relation for note in notes.values() for relation in note.relations]:
        path = relation.target
        if path and path not in notes and path in tree.files and is_markdown(path):
            notes[path] = reader.read(path, relation.provenance) or _blank(path, relation.provenance)
    return dict(sorted(notes.items())), list(reader.findings.values())


def _may_be_note(source: Source, path: str) -> bool:
    """From the bytes alone, so that a repository without notes parses no Markdown."""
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
    return Note(path, stem(paths.name(path)), provenance)


class _Reader:
    def __init__(self, source: Source, names: Names, contracts: Mapping[str, Contract]) -> None:
        self.findings: dict[tuple[str, str], Finding] = {}
        self._source = source
        self._names = names
        self._contracts = {contract.path: contract for contract in contracts.values()}

    def read(self, path: str, named_by: Provenance | None = None) -> Note | None:
        text = self._text(path)
        tokens, definitions = markdown.parse(text)
        passages = passages_of(tokens, definitions)
        line, written = read_section(tokens, passages)
        front = [
            each for token in tokens[:1] if token.type == "front_matter" for each in read_front_matter(token.content)
        ]
        # Other tools use the same keys for ids and grades, so a value counts only if it is a link or a path.
        keyed = [each for each in self._relations(path, front) if each.target or each.missing or "://" in each.written]
        if is_sample(path.lower()):
            keyed, written = [], []
        first = keyed[0].provenance.line if keyed else line
        origin = Provenance("declared", path, first, "relations") if first else named_by
        if origin is None:
            return None
        relations: dict[tuple[str, str], NoteRelation] = {}
        for each in (*keyed, *self._relations(path, written)):
            key = each.kind, each.target or each.written
            if key not in relations or (each.why and not relations[key].why):
                relations[key] = each
        callouts = tuple(read_callouts(path, tokens))
        note = _blank(path, origin)
        return replace(
            note,
            title=read_title(tokens) or note.title,
            summary=read_summary(callouts, passages),
            relations=tuple(relations.values()),
            callouts=callouts,
        )

    def _text(self, path: str) -> str:
        try:
            return read_document(self._source, path)
        except Unreadable as problem:
            if not isinstance(problem, Missing) and path not in self._contracts:
                message = f"This note was not read: {problem}. Mend it, or `ignore` it."
                where = Provenance("declared", path, None, "note")
                self.findings[path, ""] = Finding("ACC041", "warning", path, None, None, message, where)
            return ""

    def _relations(self, path: str, written: Iterable[WrittenRelation]) -> Iterable[NoteRelation]:
        contract = self._contracts.get(path)
        # What a contract's own reader has made of a line stands.
        taken = {each.provenance.line for each in (*contract.declarations, *contract.findings)} if contract else ()
        for kind, link, why in written:
            target, problem = self._names.find(path, link)
            if target == path or link.line in taken:
                continue
            shown = f"[[{link.written}]]" if link.form == "wiki" else link.written
            where = Provenance("declared", path, link.line, f"{kind} {shown}")
            if problem:
                advice = (
                    "Write more of its path." if problem.startswith("could be") else "Correct the link, or remove it."
                )
                message = f"The relation `{kind}` names {shown}, which {problem}. {advice}"
                finding = Finding("DM003", "warning", path, link.line, link.written, message, where)
                self.findings.setdefault((path, link.written), finding)
            yield NoteRelation(kind, target, shown, why, where, bool(problem))
