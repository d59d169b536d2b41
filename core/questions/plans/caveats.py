"""What a plan may break that imports do not show."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...code.uses.mentions import mentions_of_text
from ...documents.writing import code_span
from ...graph.levels import refused_cycles
from ...provenance import Provenance
from ...repository import paths
from ...text import count, list_some
from ..impact.named import named_links
from .steps import Move
from .trial import Trial


class Caveat(NamedTuple):
    text: str
    """One or two sentences of Markdown."""
    places: Sequence[Provenance] = ()
    """The lines that it is about, in today's paths."""


def find_caveats(trial: Trial) -> list[Caveat]:
    """Return what is sure to need work first, and last what each language may need."""
    code, moved = trial.today.code, trial.places.moved
    of_languages = dict.fromkeys(code.conventions_of(path).move_needs for path in sorted(moved))
    return [
        *_refused_cycles(trial),
        *_hidden_packages(trial),
        *_private_names(trial),
        *_parted_members(trial),
        *_clashing_names(trial),
        *_missing_package_files(trial),
        *_moved_packages(trial),
        *_spelled_paths(trial),
        *_unseen(trial),
        *map(Caveat, filter(None, of_languages)),
    ]


def _names(names: Sequence[str]) -> str:
    return list_some([code_span(name) for name in dict.fromkeys(names)])


def _refused_cycles(trial: Trial) -> Iterator[Caveat]:
    today = {frozenset(map(trial.places.home, members)) for members in refused_cycles(trial.today.code)}
    for members, language in sorted(refused_cycles(trial.after.code).items(), key=lambda item: sorted(item[0])):
        if members not in today:
            yield Caveat(f"{_names(sorted(members))} would import each other, which {language} refuses to compile.")


def _hidden_packages(trial: Trial) -> Iterator[Caveat]:
    """Yield the moved files that would be imported in place of a third-party package of the same name."""
    hiding: dict[str, list[Provenance]] = defaultdict(list)
    for one in trial.imports.gained:
        if any(outside.line == one.line for outside in trial.today.code.third_party_from(one.source)):
            hiding[one.target].append(Provenance("discovered", one.source, one.line, "an import of a package"))
    for path, places in sorted(hiding.items()):
        yield Caveat(f"{code_span(path)} would be imported in place of the package that has its new name.", places)


def _private_names(trial: Trial) -> Iterator[Caveat]:
    today, hidden = trial.today, defaultdict[tuple[str, str], list[tuple[str, Provenance]]](list)

    for use in trial.imports.regrouping.private_crossings():
        name = "a name" if today.privacy.reason(use.of.path) or today.privacy.reason(use.path) else use.of.name
        hidden[use.path, use.of.path].append((name, Provenance("discovered", use.path, use.line, "a private name")))
    for (user, home), uses in sorted(hidden.items()):
        names, places = zip(*uses, strict=True)
        used = f"{code_span(user)} uses {_names(names)} of {code_span(home)}"
        yield Caveat(f"{used}, which another package cannot see. Export or move what it uses.", places[:1])


def _parted_members(trial: Trial) -> Iterator[Caveat]:
    """Yield the methods that would lie in another package than their type."""
    today, later, home = trial.today, trial.after.code.files, trial.places.home
    files, reader = today.uses.files, today.code.reader
    for folder in sorted(trial.imports.regrouping.folders):
        own = [path for path in today.tree.children(folder) if path in today.code.files and later[home(path)].scope]
        if len({later[home(path)].scope for path in own}) < 2:
            continue
        names = {path: set(reader.top_names(path, lambda path=path: files.data(path))) for path in own}
        for path in filter(lambda path: not today.privacy.reason(path), own):
            owners = {name.partition(".")[0] for name in names[path] if "." in name} - names[path]
            for other in own:
                is_neighbour = today.code.files[other].scope == today.code.files[path].scope
                is_parted = is_neighbour and later[home(other)].scope != later[home(path)].scope
                if is_parted and (types := sorted(owners & names[other])):
                    methods = f"{code_span(path)} has methods of {_names(types)}"
                    yield Caveat(f"{methods}, which must stay in one package with {code_span(other)}.")


def _clashing_names(trial: Trial) -> Iterator[Caveat]:
    """Yield the names that a file would define a second time in the package that it joins."""
    today, after = trial.today, trial.after

    def names(path: str) -> set[str]:
        if after.privacy.reason(path):
            return set()
        # Go lets every file have an `init` and a `_`.
        return set(after.code.reader.top_names(path, lambda: after.uses.files.data(path))) - {"init", "_", ""}

    for old, new in sorted(trial.places.moved.items()):
        if new in after.code.files and (scope := after.code.files[new].scope):
            for other in after.tree.children(paths.parent(new)):
                there = trial.places.origin(other)
                if other in after.code.files and after.code.files[other].scope == scope:
                    is_stranger = today.code.files[there].scope != today.code.files[old].scope
                    if is_stranger and (there == other or there < old) and (both := names(new) & names(other)):
                        yield Caveat(f"{code_span(old)} and {code_span(there)} both define {_names(sorted(both))}.")


def _missing_package_files(trial: Trial) -> Iterator[Caveat]:
    """Yield the folders that would lack the file that makes a package, which their modules' old folders have."""
    today, tree = trial.today, trial.places.tree
    wanted: set[str] = set()
    for old, new in trial.places.moved.items():
        name = today.code.conventions_of(old).scoping.package_file
        if name and paths.child(paths.parent(old), name) in today.tree:
            folders = list(paths.lineage(paths.parent(new)))
            has_one = [paths.child(folder, name) in tree for folder in folders]
            inside = folders[: len(folders) - has_one[::-1].index(True)] if any(has_one) else folders[:1]
            wanted.update(paths.child(folder, name) for folder in inside if folder not in today.tree)
    if missing := sorted(wanted - tree.files):
        yield Caveat(f"Add {_names(missing)}, since a new folder is not yet a package.")


def _moved_packages(trial: Trial) -> Iterator[Caveat]:
    code, moved = trial.today.code, trial.places.moved
    if packages := sorted({paths.parent(manifest) for manifest in code.manifests if manifest in moved}):
        joined = (one.manifest for one in code.requirements if (one.manifest in moved) != (one.target in packages))
        said = f"The workspace, the build files and the aliases must find {_names(packages)} at the new place."
        yield Caveat(said, [Provenance("discovered", manifest) for manifest in dict.fromkeys(joined)])


def _spelled_paths(trial: Trial) -> Iterator[Caveat]:
    """Yield the strings, configs and documents that spell a path or a module which would be gone."""
    today, places = trial.today, trial.places
    lines: set[tuple[str, int | None]] = {(edit.source, edit.line) for edit in trial.edits}
    lines |= {(places.origin(one.path), one.line) for one in trial.comparison.statements}

    def unlisted(spots: Sequence[tuple[str, int | None]]) -> list[Provenance]:
        fresh = [spot for spot in dict.fromkeys(spots) if spot not in lines]
        lines.update(fresh)
        return [Provenance("discovered", path, line, "spells a path that moves") for path, line in fresh]

    for path in dict.fromkeys(places.origin(step.source) for step in trial.steps if isinstance(step, Move)):
        texts = _spellings(trial, path) if path in places.homes else ()
        mentions = [one for text in texts for one in mentions_of_text(today.uses.files, today.tree, text)]
        if spots := unlisted([one for one in mentions if not _is_import(trial, *one)]):
            yield Caveat(f"{code_span(path)} is spelled on {count(len(spots), 'more line')}.", spots)
    if places.moved:
        kept = {(link.source, link.target) for link in named_links(trial.after)}
        lost = [
            link.place
            for link in named_links(today)
            if link.kind == "literal" and (places.home(link.source), places.home(link.target)) not in kept
        ]
        if spots := unlisted(lost):
            yield Caveat(f"{count(len(spots), 'string')} would no longer lead to the same file.", spots)


def _is_import(trial: Trial, path: str, line: int) -> bool:
    return any(one.line == line for one in trial.today.code.imports_from(path))


def _spellings(trial: Trial, path: str) -> list[str]:
    """Return the ways to write one of today's paths that a move ends. A bare word would match too much."""
    today, texts = trial.today, {path if "/" in path or "." in path else f"{path}/"}
    files = [child for child in today.tree.children(path) or [path] if child in today.code.files]
    for file in files:
        conventions, package = today.code.conventions_of(file), today.code.files[file].package
        if file == path or paths.name(file) == conventions.scoping.package_file:
            names = conventions.toolchain.module_names
            later = names(
                trial.places.tree, trial.places.home(file), trial.after.code.files[trial.places.home(file)].package
            )
            texts.update(name for name in set(names(today.tree, file, package)).difference(later) if "." in name)
    return sorted(texts)


def _unseen(trial: Trial) -> Iterator[Caveat]:
    if unknowns := [one for one in trial.today.unknowns if one.path in trial.places.moved and one.may_quote]:
        said = f"The scan could not follow {count(len(unknowns), 'import or file', 'imports or files')} of what moves."
        yield Caveat(said, [one.provenance for one in unknowns])
