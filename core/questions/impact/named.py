"""The links from a file to what its literals name, and from tests to what their runner's config loads."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from ...code.literals import STYLESHEETS, TEMPLATES, Spelled, read_literals
from ...code.model import Code
from ...documents.settings import Setting
from ...repository import paths
from ...repository.globs import matching
from ...repository.source import read_or_nothing
from ...repository.tree import Tree
from ...snapshot import Snapshot
from .loaded import ImplicitLink, files_of

_DOTTED = re.compile(r"[A-Za-z_]\w*+(?:\.\w++)++(?::[\w.]++)?")
_MOST_NAMESAKES = 3
_MOST_MATCHES = 2000

_VALUE = re.compile(r"[\w./-]++")
_OWN_DIRECTORY = re.compile(r"<\w+>")
"""A placeholder for the directory that a config lies in."""
_EXTENDS = r'"extends"\s*+:\s*+(\[[^\]]*+\]|"[^"]*+")'


class Spellings:
    """Finds the files that a literal spells: a path, a glob, a module, a class, or what its language adds."""

    def __init__(self, tree: Tree, code: Code) -> None:
        self._tree, self._code = tree, code
        self._by_ending = cache(self._ending_with)
        self._mock_folders = [one.mock_folder for one in code.toolchains.values() if one.mock_folder]

    def meant_by(self, holder: str, spelled: Spelled) -> Sequence[str]:
        text, directory = spelled.text, paths.parent(holder)
        if spelled.is_embedded or "*" in text:
            is_anchored = spelled.is_embedded or text.startswith(("./", "../"))
            return self._matches(paths.join(directory, text), spelled.is_embedded) if is_anchored else ()
        if holder.endswith(STYLESHEETS):
            folder, name = paths.parent(text), paths.name(text)
            stems = (name, f"_{name}", f"{name}/index", f"{name}/_index")
            return self._first(
                [paths.join(directory, folder, stem + end) for stem in stems for end in ("", *STYLESHEETS)]
            )
        return self._file(holder, text) or self._module(text)

    def module(self, name: str) -> Sequence[str]:
        return self._modules.get(name, ())[:_MOST_NAMESAKES]

    def _file(self, holder: str, text: str) -> Sequence[str]:
        directory, is_relative = paths.parent(holder), text.startswith(("./", "../"))
        candidates = [paths.join(directory, text)] if is_relative else []
        for toolchain in self._code.toolchains.values():
            candidates += toolchain.spelled_file(self._tree, directory, text)
        for path in self._first(candidates) if candidates else ():
            mocks = (paths.join(paths.parent(path), folder, paths.name(path)) for folder in self._mock_folders)
            return [path, *filter(self._tree.files.__contains__, mocks)]
        if paths.name(text) not in self._tree.by_name:
            return ()
        text = text.lstrip("/").removeprefix("./")
        # A source file's bare name, such as `index.js`, is too common to mean one that is not beside the holder.
        bases = paths.lineage(directory) if "/" in text else [directory]
        found = self._first([paths.join(base, text) for base in bases]) or self._by_ending(text)
        return found or (self._scripts_named(text) if self._code.is_test(holder) else ())

    def _scripts_named(self, name: str) -> Sequence[str]:
        """Return the source files of a name that no code imports. A test builds the path of such a script in parts."""
        code, namesakes = self._code, self._tree.named(name)
        if len(namesakes) > _MOST_NAMESAKES:
            return ()
        own = (path for path in namesakes if path in code.files and code.files[path].origin == "written")
        return [path for path in own if all(imported.test for imported in code.imports_into(path))]

    def _ending_with(self, text: str) -> Sequence[str]:
        """Return the templates or resources that end in a path, since they are named from an unknown search path."""
        found = [path for path in self._tree.named(paths.name(text)) if f"/{path}".endswith(f"/{text}")]
        return [path for path in found if path not in self._code.files] if len(found) <= _MOST_NAMESAKES else ()

    def _module(self, text: str) -> Sequence[str]:
        if not _DOTTED.fullmatch(text):
            return ()
        name = text.partition(":")[0]
        while "." in name:
            if found := self.module(name):
                return found
            name = name.rpartition(".")[0]
        return ()

    def _matches(self, pattern: str, with_directories: bool) -> Sequence[str]:
        matched = () if paths.escapes(pattern) else matching(self._tree, pattern)
        is_whole = with_directories or pattern.endswith(("**", "**/*"))
        found = [
            file
            for path in sorted(matched)
            if is_whole or path in self._tree.files
            for file in self._tree.files_under(path)
        ]
        return found if len(found) <= _MOST_MATCHES else ()

    def _first(self, candidates: Sequence[str]) -> Sequence[str]:
        return next(([path] for path in candidates if path in self._tree.files), ())

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        """The files that each dotted name may mean."""
        modules: dict[str, list[str]] = defaultdict(list)
        for path, file in self._code.files.items():
            for name in self._code.conventions_of(path).toolchain.module_names(self._tree, path, file.package):
                modules[name].append(path)
        return modules


def named_links(snapshot: Snapshot) -> Iterator[ImplicitLink]:
    """Yield every link that a literal or a config makes.

    A test runner's config makes one only by the keys that load code, or it would tie every module to every test.
    """
    tree, code = snapshot.tree, snapshot.code
    spellings = Spellings(tree, code)
    groups = _entry_points(code, spellings)
    configs = {language: _files_named(tree, toolchain.test_configs) for language, toolchain in code.toolchains.items()}
    skipped = {config for own in configs.values() for config in own}
    holders = (path for path, file in code.files.items() if file.origin != "vendored" and path not in skipped)
    for holder in (*holders, *tree.ending_in(*STYLESHEETS, *TEMPLATES)):
        imported: set[int] | None = None
        for spelled in snapshot.file_memo.of(holder, read_literals, code.conventions_of(holder).toolchain.directives):
            if targets := [*spellings.meant_by(holder, spelled), *groups.get(spelled.text, ())]:
                imported = {own.line for own in code.imports_from(holder)} if imported is None else imported
                for target in targets if spelled.line not in imported else ():
                    if target != holder:
                        yield ImplicitLink("literal", holder, target, "names", (holder, spelled.line))
    for language, toolchain in code.toolchains.items():
        for config in configs[language] if toolchain.setup_keys else ():
            for target, line in _loaded_by(snapshot, spellings, config, toolchain.setup_keys):
                for test in files_of(snapshot, paths.parent(config), language, tests=True):
                    yield ImplicitLink("loaded", test, target, "is set up by", (config, line))
        for config in sorted(_files_named(tree, toolchain.extending_configs)):
            for target, line in _loaded_by(snapshot, spellings, config, _EXTENDS):
                yield ImplicitLink("literal", config, target, "extends", (config, line))


def _files_named(tree: Tree, pattern: str) -> list[str]:
    return [path for name in filter(re.compile(pattern).fullmatch, tree.by_name) for path in tree.named(name)]


def _loaded_by(snapshot: Snapshot, spellings: Spellings, config: str, keys: str) -> Iterator[tuple[str, int]]:
    """Yield the files that the values of some keys name, each with its line."""
    text = _OWN_DIRECTORY.sub(".", read_or_nothing(snapshot.source, config))
    for match in re.finditer(keys, text):
        line = text.count("\n", 0, match.start()) + 1
        for value in _VALUE.findall(match[match.lastindex or 0]):
            files = (spellings.meant_by(config, Spelled(f"./{value}{end}", line)) for end in ("", ".json"))
            yield from ((target, line) for target in next(filter(None, files), None) or spellings.module(value))


def _entry_points(code: Code, spellings: Spellings) -> dict[str, list[str]]:
    """Return the modules of each group of entry points."""
    modules: dict[str, list[str]] = defaultdict(list)
    for path, content in code.manifest_contents.items():
        for place in code.manifest_keys(path).entry_points:
            for group, entries in Setting(content).get(*place.split(".")).pairs or ():
                for _, entry in entries.pairs or ():
                    modules[group] += spellings.module(str(entry.value).partition(":")[0])
    return modules
