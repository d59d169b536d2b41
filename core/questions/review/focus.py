"""What a review is about, and where its evidence is most likely to lie."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ...declared.contracts.contract import Contract
from ...documents.file_names import is_markdown
from ...errors import DriftmapError
from ...graph.edges import without_relations
from ...graph.selection import depends_on
from ...provenance import Provenance
from ...repository import paths
from ...snapshot import Snapshot
from ...statements.citations.checker import CitationChecker
from ...statements.edit_values import AddDependencies
from ...statements.suggestion import Suggestion
from ...text import count
from .audit import cited_lines

_DRIFT = ("banned", "undeclared")


@dataclass(frozen=True)
class Focus:
    path: str
    """The file or directory whose edges are shown."""
    edited: str
    """The file that corrections are for."""
    contract: str | None
    claim: Sequence[str]
    """What the roles argue over."""
    places: Sequence[tuple[str, int | None]]
    """The files and lines to show, the most relevant first."""
    suggestion: Suggestion | None = None
    before: Snapshot | None = None
    """An earlier snapshot. If it is given, the lines that differ from it come first."""

    @property
    def named(self) -> list[str]:
        """The paths that the claim speaks of."""
        edit, target = (self.suggestion.edit, self.suggestion.target) if self.suggestion else (None, None)
        declared = edit.targets if isinstance(edit, AddDependencies) else ()
        return [path for path in (self.path, self.edited, self.contract, target, *declared) if path]


def on_path(snapshot: Snapshot, path: str) -> Focus:
    """Focus on the nearest contract, as it applies to a file or directory."""
    path = snapshot.require(path)
    named = snapshot.declared.by_any_name.get(path)
    contract = named or _nearest(snapshot, path)
    if contract is None:
        raise DriftmapError(f"No AGENTS.md governs {path}, so there is nothing to review.")
    path = contract.directory if named else path
    claim = f"The contract {contract.path} is true of {paths.describe(path)}."
    return Focus(path, contract.path, contract.path, [claim], list(_places(snapshot, contract, path)))


def on_suggestion(snapshot: Snapshot, suggestion: Suggestion) -> Focus:
    directory = next(above for above in paths.lineage(paths.parent(suggestion.path)) if above in snapshot.tree)
    if contract := snapshot.declared.contracts.get(suggestion.path):
        directory = contract.directory
    contract = contract or _nearest(snapshot, directory)
    cited = [point.citation for point in (*suggestion.case_for, *suggestion.case_against)]
    target = suggestion.target
    imports = snapshot.code.imports_from(directory) if target else ()
    cited += [
        imported.provenance
        for imported in imports
        if target and paths.holds(target, imported.target) and not imported.test
    ]
    claim = [
        f"This suggested edit to {suggestion.path} is right: {suggestion.description}",
        *(f"Its text: {row}" for row in suggestion.paste.splitlines() if row.strip()),
    ]
    places = list(_at(place for place in cited if place.source in snapshot.tree.files))
    if not any(path in snapshot.code.files for path, _ in places):
        places += _places(snapshot, contract, directory)
    return Focus(directory, suggestion.path, contract and contract.path, claim, places, suggestion)


def on_change(before: Snapshot, after: Snapshot, files: Iterable[str]) -> dict[str, Focus | None]:
    """Return a focus for each changed boundary, sorted. It is None for one that no contract governs.

    Each further contract that speaks of its changed files has a focus too, under "boundary (contract)".
    """
    changed: dict[str, list[str]] = defaultdict(list)
    for file in files:
        if not paths.holds(".driftmap", file):
            changed[after.graph.boundaries.nearest(file)].append(file)
    focuses: dict[str, Focus | None] = {}
    for boundary, files in sorted(changed.items()):
        main = _nearest(after, boundary)
        focuses[boundary] = main and _on_boundary(before, after, boundary, main, files)
        for contract, covered in _further_contracts(after, main, files):
            focuses[f"{boundary} ({contract.path})"] = _on_boundary(before, after, boundary, contract, covered)
    return focuses


def _further_contracts(
    snapshot: Snapshot, main: Contract | None, files: Sequence[str]
) -> Iterable[tuple[Contract, list[str]]]:
    """Return the rules whose globs match changed files, the other guides beside `main`, and contracts that changed.

    A rule with no globs would be reviewed on every change, so it is left out unless it changed itself.
    """
    covered: dict[str, list[str]] = defaultdict(list)
    for file in files:
        if file in snapshot.declared.contracts:
            covered[file].append(file)
            continue
        for scope, contract in snapshot.declared.scopes_over(file):
            if scope.globs or (scope.is_general and main and scope.directory == main.directory):
                covered[contract.path].append(file)
    contracts = snapshot.declared.contracts
    return [(contracts[path], covered[path]) for path in sorted(covered) if contracts[path] is not main]


def _on_boundary(before: Snapshot, after: Snapshot, boundary: str, contract: Contract, files: Sequence[str]) -> Focus:
    kept = {file for file in files if file in after.tree.files}
    claim = [
        f"The contract {contract.path} is still true after the change to {paths.describe(boundary)}. "
        "New lines are marked +."
    ]
    if deleted := len(files) - len(kept):
        claim.append(f"The change also deleted {count(deleted, 'file')}.")
    changed = kept - {contract.path}
    usual = list(_places(after, contract, boundary))
    # Where only the contract changed, or files went, the code that is left is the evidence.
    places = [place for place in usual if place[0] in changed] if changed else usual
    places += [(file, None) for file in _most_imported(after, sorted(changed))]
    return Focus(boundary, contract.path, contract.path, claim, places, before=before)


def _nearest(snapshot: Snapshot, path: str) -> Contract | None:
    return next(iter(snapshot.declared.governing(path)), None)


def _places(snapshot: Snapshot, contract: Contract | None, path: str) -> Iterator[tuple[str, int | None]]:
    """Yield what the contract points at, the imports that go against it, then the files that are used most."""
    if contract:
        pointed = _pointed_at(snapshot, contract)
        yield from (place for place in pointed if path == contract.directory or paths.holds(path, place[0]))
    edges = without_relations(depends_on(snapshot.graph, path))
    yield from _at(edge.imports[0].provenance for edge in edges if edge.status in _DRIFT)
    files = snapshot.tree.files_under(path)
    own = [file for file in files if _nearest(snapshot, file) is contract and file in snapshot.code.files]
    yield from ((file, None) for file in _most_imported(snapshot, own or files))


def _pointed_at(snapshot: Snapshot, contract: Contract) -> Iterator[tuple[str, int | None]]:
    citations = CitationChecker(snapshot.source, snapshot.graph)
    for citation in contract.citations:
        path = citations.check(citation, contract.directory).target
        if citation.family != "GRAPH" and path and path in snapshot.tree.files:
            yield path, next(iter(cited_lines(citation)), None)
    named = (one.target for one in contract.named_paths if one.target in snapshot.tree.files)
    yield from ((path, None) for path in named if not is_markdown(path))


def _most_imported(snapshot: Snapshot, files: Sequence[str]) -> list[str]:
    """Return the source files, the most imported first.

    If there are none, return the tests, or else the other files.
    """
    code = snapshot.code
    own = [file for file in files if file in code.files and snapshot.declared.origins.is_written(file)]
    chosen = [file for file in own if not code.is_test(file)] or own or files
    return sorted(
        chosen,
        key=lambda file: (-sum(not imported.test for imported in code.imports_into(file)), is_markdown(file), file),
    )


def _at(places: Iterable[Provenance]) -> Iterator[tuple[str, int | None]]:
    return ((place.source, place.line) for place in places)
