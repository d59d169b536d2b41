"""Turning each reference of a contract into a statement, with its place in the file and its tags."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import get_args

from ..declared.agents.table import SKILL_FILE
from ..declared.contracts.clauses import clause_tags
from ..declared.contracts.entry_resolver import ListedDependency
from ..declared.contracts.reading import ContractReading
from ..declared.names.absence import find_absence, is_dotfile, is_file_ending, looks_like_path, possible_places
from ..declared.names.resolver import NameResolver
from ..declared.names.spelling import spelled
from ..documents.file_names import is_markdown
from ..documents.lexicon import MeaningTag, Tag
from ..documents.passages import Passage
from ..documents.references import Reference
from ..documents.tokens import tags_of, token_at
from ..repository import paths
from .excuses import excusing_tags
from .names.prompts import prompt_use
from .names.reader import name_inside_file, name_use, stated_places
from .statement import Statement

MEANING_TAGS: frozenset[Tag] = frozenset(get_args(MeaningTag))
_FINISHED: frozenset[Tag] = frozenset({"finished"})
_DATED = re.compile(r"\W*(?:v?[\d.]+\W+)?20\d\d-\d\d-\d\d")


def read_references(reading: ContractReading, dependencies: Iterable[ListedDependency]) -> tuple[Statement, ...]:
    listed: dict[Passage, dict[Reference, ListedDependency]] = defaultdict(dict)
    for entry in dependencies:
        listed[entry.passage].setdefault(entry.reference, entry)
    inventories = _lists_of_existing_paths(reading)
    return tuple(
        statement
        for passage in reading.passages
        if passage.has_references or passage in listed
        for statement in _statements_of(reading, passage, listed.get(passage, {}), passage.parent in inventories)
    )


def statement_in(reading: ContractReading, passage: Passage, reference: Reference, kind: str) -> Statement:
    """Make a statement of a stretch of a passage's text, with what the label over the passage hands down."""
    span = passage.span_of(reference)
    label_tags = _label_tags(passage)
    provenance = reading.provenance(span.line, reference.written)
    return Statement(kind, reference._replace(line=span.line), span, provenance, label_tags=label_tags)


def _label_tags(passage: Passage) -> frozenset[Tag]:
    """Return what the nearest label hands down. An entry or a section that starts with a date tells of the past."""
    tags = _tags_from(passage.label, passage.parent)
    return tags | _FINISHED if _is_dated(passage) else tags


@lru_cache(32)
def _tags_from(label: Passage | None, parent: Passage | None) -> frozenset[Tag]:
    tags = tags_of(label.tokens if label else ()) & MEANING_TAGS
    return tags | _FINISHED if parent and any(map(_is_dated, (parent, *parent.above()))) else tags - _FINISHED


def _is_dated(passage: Passage) -> bool:
    return passage.kind != "code" and not passage.is_title and _DATED.match(passage.text) is not None


def argument_statement(
    reading: ContractReading, passage: Passage, reference: Reference, directories: Sequence[str]
) -> Statement:
    """Make a statement of a path that a command is given. The command runs in one of the `directories`."""
    tree, name = reading.names.tree, spelled(reference)
    places = tuple(dict.fromkeys(tree.spell(paths.join(directory, name)) for directory in directories))
    statement = statement_in(reading, passage, reference, "path")
    if target := next((place for place in places if place in tree), None):
        return statement._replace(target=target)
    return statement._replace(places=places)


def _statements_of(
    reading: ContractReading, passage: Passage, listed: Mapping[Reference, ListedDependency], is_in_inventory: bool
) -> Iterator[Statement]:
    tags_by_reference: dict[Reference, frozenset[Tag]] = dict.fromkeys(listed, frozenset[Tag]())
    homes: dict[Reference, str] = {}
    for sentence in passage.sentences:
        if sentence.references:
            tags_by_reference |= dict.fromkeys(sentence.references, tags_of(sentence.tokens) & MEANING_TAGS)
        if sentence.references[1:]:
            homes.update(stated_places(reading, sentence.tokens))
    if not tags_by_reference:
        return
    opening, near = _opening_reference(passage), clause_tags(passage)
    label_tags = _label_tags(passage)
    for reference, tags in tags_by_reference.items():
        statement = Statement(
            kind="name",
            reference=reference,
            span=passage.span_of(reference),
            provenance=reading.provenance(reference.line, reference.written),
            tags=tags & excusing_tags("opening path") if reference == opening else tags,
            label_tags=label_tags,
            is_ruled_out=reference in reading.ruled_out,
            opens_entry=reference == opening,
            is_in_inventory=is_in_inventory,
            clause_tags=near.get(reference, tags) & MEANING_TAGS,
        )
        if entry := listed.get(reference):
            places = (entry.absence.path,) if entry.absence else ()
            yield statement._replace(kind="dependency", target=entry.target, absence=entry.absence, places=places)
        else:
            yield from _as_path_or_name(reading, passage, statement, homes.get(reference))


def _as_path_or_name(
    reading: ContractReading, passage: Passage, statement: Statement, home: str | None
) -> Iterator[Statement]:
    names, reference = reading.names, _without_at_sign(reading, statement.reference)
    if reference is not statement.reference:
        statement = statement._replace(reference=reference)
    is_path = looks_like_path(names, reference)
    start = base = reading.placement.bases(reference)[0]
    if is_path and reference.form in ("code", "bare") and not reference.written.startswith("."):
        base = base_of(reading, passage, start)
    under_label = names.locate(spelled(reference), [base]) if base != start else None
    target = under_label or reading.resolve(reference)
    if target in names.tree.files and _is_another_kind(names, spelled(reference), target):
        target = None
    prompt = None if "protocol" in statement.tags | statement.label_tags else prompt_use(passage, reference)
    if prompt and not (target or (statement.opens_entry and _may_be_directory(reading, reference))):
        yield statement._replace(detail=prompt)
        return
    if target:
        yield statement._replace(kind="path", target=target)
        if inner := name_inside_file(reading, reference, target):
            yield statement._replace(detail=inner, opens_entry=False)
        return
    if is_file_ending(names, reference):
        return
    use = name_use(reference, home)
    if (is_path and not (use and use.name.startswith("@"))) or is_dotfile(names, reference):
        absence = find_absence(names, base, reference) if is_path else None
        yield statement._replace(kind="path", absence=absence, places=possible_places(names, base, reference))
    else:
        yield statement._replace(detail=use)


def _may_be_directory(reading: ContractReading, reference: Reference) -> bool:
    """Tell whether `/name` is that of a directory which no agent's command or skill accounts for."""
    names = reading.names
    namesakes = names.ending_in(reference.written) if reference.written.startswith("/") else ()
    folders = [path for path in namesakes if path in names.tree.directories]
    return bool(folders) and not any(paths.child(folder, SKILL_FILE) in names.tree for folder in folders)


def _without_at_sign(reading: ContractReading, reference: Reference) -> Reference:
    """Return the path in `@src/main.c`, by which people point an agent at a file. An alias or a package stays whole."""
    if not reference.written.startswith("@") or reference.form not in ("code", "bare"):
        return reference
    names, rest = reading.names, reference._replace(written=reference.written[1:])
    name = spelled(rest)
    first, is_file = name.partition("/")[0], "/" in name and bool(paths.extension(name))
    is_shaped = name.endswith("/") or paths.extension(name) in names.extensions
    if not (is_shaped or is_file) or not first or reading.resolve(reference) or names.is_in_library(f"@{name}"):
        return reference
    if is_shaped and (is_markdown(name) or names.locate(first, paths.lineage(reading.directory))):
        return rest
    # A file's folder may be gone, and the last file with its extension too.
    is_elsewhere = names.may_be_alias(f"@{first}") and not names.locate(first, paths.lineage(reading.directory))
    return rest if is_file and not (is_elsewhere or names.is_scope(f"@{first}")) else reference


def _is_another_kind(names: NameResolver, name: str, file: str) -> bool:
    """Tell whether a file is not what a name says: that is a directory's, or has the extension of the file's output."""
    stem, extension = paths.name(file).removesuffix(paths.extension(file)), paths.extension(name)
    is_output = extension != paths.extension(file) and paths.name(name) == stem + extension and bool(extension)
    return name.endswith("/") or (is_output and file in names.code.files and not name.startswith("."))


def _opening_reference(passage: Passage) -> Reference | None:
    """Return the reference that a list item or a row starts with and is about."""
    if passage.kind not in ("item", "row") or not passage.has_references or not passage.sentences[0].references:
        return None
    tokens = passage.tokens
    reference, following = tokens[0].reference, token_at(tokens, 1)
    if following.is_word:
        # As a sentence's subject, a name with no slash may be a product's, such as Next.js.
        is_series = following.has("joiner") and token_at(tokens, 2).reference
        return reference if reference and ("/" in reference.written or is_series) else None
    return reference


def _lists_of_existing_paths(reading: ContractReading) -> set[Passage | None]:
    """Return the parent of each list in which some entries, and at least a third, open with a path that exists."""
    existing: Counter[Passage | None] = Counter()
    missing: Counter[Passage | None] = Counter()
    for passage in reading.passages:
        if reference := _opening_reference(passage):
            if reading.resolve(reference) or _has_namesake(reading, spelled(reference)):
                existing[passage.parent] += 1
            elif looks_like_path(reading.names, reference) or reference.written.replace("_", "").isalpha():
                missing[passage.parent] += 1
    return {parent for parent, number in existing.items() if number * 2 >= missing[parent]}


def _has_namesake(reading: ContractReading, name: str) -> bool:
    """Tell whether some path ends in a name.

    Only one under the contract's own directory counts, since a large repository has one for most names.
    """
    namesakes = reading.names.ending_in(name) if name.strip("./") else ()
    return any(paths.holds(reading.directory, path) for path in namesakes)


def base_of(reading: ContractReading, passage: Passage, base: str) -> str:
    """Return the directory to read a path from. A map's entries lie in the one that the label over them names."""
    for above in reversed(list(passage.above())):
        for named in above.sentences[0].references[:1]:
            path = reading.names.resolve(base, named)
            if path in reading.names.tree.directories and paths.holds(reading.directory, path):
                base = path
    return base
