"""Runs the analyzers: `read_file` for each source file, then `link` for the repository."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ..core import paths
from ..core.code import Code, CodeFile, Package, Signature, ThirdParty
from ..core.errors import Unreadable
from ..core.model import Import, Unknown
from ..core.source import Source, read_code
from ..core.text import count
from ..core.tree import Tree
from .interface import Extract, Project
from .origin import is_generated, is_vendored
from .registry import LANGUAGES, UNSUPPORTED, analyzer, language_of


class Reading(NamedTuple):
    file: CodeFile
    extract: Extract
    problem: str = ""


def read_file(source: Source, path: str, language: str) -> Reading:
    tools = analyzer(language)
    data, extract, problem = b"", Extract(), ""
    try:
        data = read_code(source, path)
        extract = tools.extract(path, data)
    except Unreadable as error:
        problem = str(error)
    except RecursionError:
        problem = "it is nested too deeply to parse"
    origin = "vendored" if is_vendored(path) else "generated" if is_generated(path, data) else "written"
    scope = extract.scope and f"{language}:{extract.scope}"
    return Reading(CodeFile(language, tools.is_test(path), origin, scope), extract, problem)


def outline(source: Source, path: str) -> list[Signature]:
    """Empty where the file has no analyzer or cannot be parsed."""
    language = language_of(path)
    try:
        return analyzer(language).outline(path, read_code(source, path)) if language else []
    except (Unreadable, RecursionError):
        return []


def link(source: Source, tree: Tree, readings: Mapping[str, Reading]) -> Code:
    imports: set[Import] = set()
    third_party: set[ThirdParty] = set()
    unknowns = {Unknown("unreadable-file", path, None, each.problem) for path, each in readings.items() if each.problem}
    packages: list[Package] = []
    manifests: list[str] = []
    by_extension: dict[str, list[str]] = defaultdict(list)
    for path in tree.sorted_files:
        by_extension[paths.extension(path)].append(path)
    for language in LANGUAGES:
        extracts = {path: each.extract for path, each in readings.items() if each.file.language == language.name}
        own = [path for name in language.manifests for path in (*tree.named(name), *by_extension.get(name, ()))]
        if not extracts and not own:
            continue
        project = Project(source, tree, extracts)
        manifests += own
        packages += analyzer(language.name).packages(project)
        resolve = analyzer(language.name).resolver(project)
        for path, extract in extracts.items():
            test = readings[path].file.test
            for reference in extract.references:
                targets, package, problem = resolve(path, reference)
                for target in targets:
                    if target != path:
                        imports.add(Import(path, target, reference.line, reference.kind, test or reference.test))
                if package:
                    third_party.add(ThirdParty(path, package, reference.line))
                if problem:
                    unknowns.add(Unknown("unresolved-import", path, reference.line, f"{reference.spec}: {problem}"))
        unknowns |= project.problems
    for extension in UNSUPPORTED & by_extension.keys():
        files = by_extension[extension]
        unknowns.add(
            Unknown("no-analyzer", files[0], None, f"no analyzer for {count(len(files), extension + ' file')}")
        )
    return Code(
        files={path: readings[path].file for path in sorted(readings)},
        imports=sorted(imports),
        third_party=sorted(third_party),
        unknowns=sorted(unknowns, key=lambda each: (each.path, each.line or 0, each.detail)),
        manifests=sorted(manifests),
        packages=sorted(packages, key=lambda package: package.directory),
    )
