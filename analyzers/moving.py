"""The analysed files as they would be after some moves, worked out with no parse."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial

from ..core.code.model import Import, MovedCode, Package
from ..core.repository import paths
from ..core.repository.origin import is_vendored
from ..core.repository.source import Source
from ..core.repository.tree import Tree
from .analysis import AnalysedFile, analysed_file
from .code_reader import AnalysedCode, ResolvedImports
from .interface import BARE, MODULE_DECLARATION, Extract, Project, Resolution, Resolver, WrittenImport
from .registry import analyzer


def after_moves(
    languages: Mapping[str, ResolvedImports],
    analysed: Mapping[str, AnalysedFile],
    source: Source,
    tree: Tree,
    homes: Mapping[str, str],
    manifests: Iterable[str],
) -> MovedCode:
    """See `CodeReader.after_moves`. No file may change its language."""
    moved = _moved_files(analysed, tree, homes)
    origins = {new: old for old, new in homes.items() if old in analysed}
    extracts: dict[str, dict[str, Extract]] = defaultdict(dict)
    for path, (file, extract) in moved.items():
        extracts[file.language][path] = extract
    declarers = _declarers(languages, analysed, moved, homes)
    for (_, target), files_above in declarers.items():
        language = analysed[target].file.language
        own, with_declaration = extracts[language], analyzer(language).with_declaration
        own |= {path: with_declaration(own[path], path, homes.get(target, target)) for path in files_above}
    projects = {name: Project(source, tree, extracts[name]) for name in languages}

    def mended(resolve: Resolver, path: str, reference: WrittenImport) -> Resolution:
        today = resolve(origins.get(path, path), reference)
        return today._replace(targets=tuple(homes.get(target, target) for target in today.targets))

    later = {name: ResolvedImports(projects[name], partial(mended, languages[name].resolve)) for name in languages}

    @cache
    def as_written(name: str) -> ResolvedImports:
        return ResolvedImports(projects[name], analyzer(name).resolver(projects[name]))

    package_homes = {paths.ROOT: paths.ROOT} | {
        paths.parent(manifest): paths.parent(homes.get(manifest, manifest)) for manifest in manifests
    }

    def is_between_moved_packages(path: str, spec: str, target: str) -> bool:
        """Tell whether an import names another package, and only whole packages move. A manifest mends that."""
        ends = [(end, paths.nearest(end, package_homes) or paths.ROOT) for end in (path, target)]
        if any(homes.get(end, end) != paths.moved(end, package, package_homes[package]) for end, package in ends):
            return False
        (_, near), (_, far) = ends
        has_full_names = analyzer(analysed[path].file.language).scoping.has_full_names
        spells_folder = far != package_homes[far] and far in spec.replace(".", "/") and not has_full_names
        has_moved = (near, far) != (package_homes[near], package_homes[far])
        return near != far and has_moved and not (spec.startswith(".") or spells_folder)

    def lost_imports(path: str) -> Iterator[tuple[int, str]]:
        file, extract = analysed[path]
        for reference in extract.references:
            reached = as_written(file.language).targets(homes.get(path, path), reference)
            for target in languages[file.language].targets(path, reference):
                later = homes.get(target, target)
                # A bare or quoted name that is found from the file's own folder is found elsewhere only by a guess.
                name = paths.name(target) if reference.form == BARE else reference.spec.strip('"')
                if name != reference.spec and paths.join(paths.parent(path), name) == target:
                    is_lost = later != paths.join(paths.parent(homes.get(path, path)), name)
                else:
                    is_lost = later not in reached
                if is_lost and target != path and not is_between_moved_packages(path, reference.spec, target):
                    yield reference.line, target

    def gained_imports(path: str) -> Iterator[Import]:
        file, extract = analysed[path]
        for one in extract.references:
            if not languages[file.language].targets(path, one):
                for target in as_written(file.language).targets(homes.get(path, path), one):
                    yield Import(path, target, one.line, one.kind, file.test or one.test, one.names)

    def new_declarer(imported: Import) -> str:
        source, target, line = imported[:3]
        files_above = declarers.get((source, target), ())
        if not files_above or homes.get(source, source) in files_above:
            return ""
        written = analysed[source].extract.references
        return files_above[0] if any((one.line, one.form) == (line, MODULE_DECLARATION) for one in written) else ""

    packages: list[Package] = []
    for name, project in projects.items():
        with suppress(Exception):  # The scan has reported it.
            packages += analyzer(name).packages(project)
    packages.sort(key=lambda package: package.directory)
    files = {path: one.file for path, one in moved.items()}
    return MovedCode(files, packages, AnalysedCode(later, moved), lost_imports, gained_imports, new_declarer)


def _declarers(
    languages: Mapping[str, ResolvedImports],
    analysed: Mapping[str, AnalysedFile],
    moved: Mapping[str, AnalysedFile],
    homes: Mapping[str, str],
) -> dict[tuple[str, str], Sequence[str]]:
    """Return the planned files that should declare a module, by today's declarer and module, if either moves."""
    declarers: dict[tuple[str, str], Sequence[str]] = {}
    for path in homes.keys() & analysed.keys():
        language = analysed[path].file.language
        declaring_files = analyzer(language).declaring_files
        for source in (path, *declaring_files(analysed, path)):
            written = (one for one in analysed[source].extract.references if one.form == MODULE_DECLARATION)
            for target in (target for one in written for target in languages[language].targets(source, one)):
                if path in (source, target) and target in analysed and source in declaring_files(analysed, target):
                    declarers[source, target] = declaring_files(moved, homes.get(target, target))
    return dict(sorted(declarers.items()))


def _moved_files(analysed: Mapping[str, AnalysedFile], tree: Tree, homes: Mapping[str, str]) -> dict[str, AnalysedFile]:
    files = {path: one for path, one in analysed.items() if path not in homes}
    for old, new in homes.items():
        if was := analysed.get(old):
            language, others = was.file.language, filter(None, map(files.get, tree.children(paths.parent(new))))
            beside = [other.extract for other in others if other.file.language == language]
            now = analysed_file(new, language, analyzer(language).after_move(was.extract, old, new, beside))
            # A header may say that a file is generated, wherever it lies.
            is_generated = was.file.origin == "generated" and not is_vendored(new)
            files[new] = now._replace(file=now.file._replace(origin="generated")) if is_generated else now
    return dict(sorted(files.items()))
