"""From a required name to a file, through the load path that Bundler and the test runners would set up."""

from collections import defaultdict
from functools import cache

from ...core.repository import paths
from ..interface import NAMED, NOTHING, Project, Resolution, WrittenImport
from .autoloading import Autoloader
from .extract import LOADED, RELATIVE
from .gems import Bundle, read_bundles

_STANDARD = frozenset(
    """
    English abbrev base64 benchmark bigdecimal bundler cgi complex continuation coverage csv date date_core
    delegate did_you_mean digest drb enc enumerator erb error_highlight etc expect fcntl fiber fiddle fileutils
    find forwardable getoptlong io ipaddr irb json logger matrix mkmf monitor mutex_m net nkf objspace observer
    open3 openssl optionparser optparse ostruct pathname pp prettyprint prime prism pstore psych pty random
    rational rbconfig rdoc readline reline resolv ripper rubygems securerandom set shellwords singleton socket
    stringio strscan syntax_suggest syslog tempfile thread time timeout tmpdir tsort un unicode_normalize uri
    weakref win32ole yaml zlib
    """.split()  # noqa: SIM905
)
_TEST_FOLDERS = ("spec", "test")
_DEEPEST_GEMSPEC = 3
"""Bundler looks for gemspecs in a path source, its children and theirs."""


class RequireResolver:
    def __init__(self, project: Project) -> None:
        self._tree = project.tree
        self._autoloader = Autoloader(project.tree)
        self._bundles = {paths.ROOT: Bundle(paths.ROOT)} | project.once(read_bundles)
        self._gems: dict[str, list[Bundle]] = defaultdict(list)
        for bundle in self._bundles.values():
            for name in bundle.gems:
                self._gems[name].append(bundle)
        self._owner = cache(self._owner_of)
        self._added: dict[tuple[str, bool], dict[str, None]] = defaultdict(dict)
        for path, extract in project.extracts.items():
            for added in extract.declares:
                self._added[self._side(path)][paths.join(paths.parent(path), added)] = None
        self._search, self._visible = cache(self._search_for), cache(self._visible_from)

    def resolve(self, path: str, reference: WrittenImport) -> Resolution:
        form, spec = reference.form, reference.spec
        if form == NAMED:
            return Resolution(self._autoloader.find(path, reference))
        if spec.endswith((".so", ".bundle")) or spec.startswith(("/", "~")):
            return NOTHING
        file = spec if spec.endswith((".rb", ".rake")) else f"{spec}.rb"
        if form == RELATIVE:
            return self._at(paths.join(paths.parent(path), file))
        owner, in_tests = self._side(path)
        # These start from the working directory, which by custom is the project's.
        if spec.startswith(("./", "../")) or (form == LOADED and paths.join(owner, file) in self._tree.files):
            return self._at(paths.join(owner, file))
        return self._search(owner, in_tests, file)

    def _at(self, file: str) -> Resolution:
        return Resolution((file,)) if file in self._tree.files else Resolution(problem=f"there is no {file}")

    def _search_for(self, owner: str, in_tests: bool, file: str) -> Resolution:
        own = [*(self._bundles[owner].load_paths or [paths.child(owner, "lib")]), *self._added[owner, False]]
        if in_tests:
            own += [*(paths.child(owner, folder) for folder in _TEST_FOLDERS), *self._added[owner, True]]
        others = [folder for bundle in self._visible(owner) for folder in bundle.load_paths]
        if found := self._holding(own, file):
            return Resolution((found[0],))
        if len(found := self._holding(others, file)) > 1:
            return Resolution(problem=f"ambiguous: it is both {found[0]} and {found[1]}")
        return Resolution((found[0],)) if found else self._elsewhere(owner, own + others, file.removesuffix(".rb"))

    def _holding(self, folders: list[str], file: str) -> list[str]:
        return [path for folder in dict.fromkeys(folders) if (path := paths.join(folder, file)) in self._tree.files]

    def _elsewhere(self, owner: str, folders: list[str], name: str) -> Resolution:
        parts = name.split("/")
        bundles = [self._bundles[above] for above in paths.lineage(owner) if above in self._bundles]
        declared = {_squeezed(gem): gem for bundle in bundles for gem in bundle.dependencies}
        local = {gem for bundle in (self._bundles[owner], *self._visible(owner)) for gem in bundle.gems}
        # By custom `rack/test` comes from rack-test, and `active_support/json` from activesupport.
        for length in range(min(len(parts), 4), 0, -1):
            if (gem := declared.get(_squeezed("".join(parts[:length])))) and gem not in local:
                return Resolution(third_party=gem)
        if parts[0] in _STANDARD:
            return NOTHING
        if len(parts) > 1 and any(paths.join(folder, parts[0]) in self._tree.directories for folder in folders):
            return Resolution(problem=f"no folder on the load path has {name}.rb")
        return Resolution(third_party=parts[0])

    def _side(self, path: str) -> tuple[str, bool]:
        """Return the file's project, and whether the file is among its tests."""
        owner = self._owner(paths.parent(path))
        return owner, paths.relative(owner, path).partition("/")[0] in _TEST_FOLDERS

    def _owner_of(self, directory: str) -> str:
        return paths.nearest(directory, self._bundles) or paths.ROOT

    def _visible_from(self, owner: str) -> list[Bundle]:
        """Return the repository's gems that a path source offers and that this project needs, however indirectly."""
        above = (self._bundles[folder] for folder in paths.lineage(owner) if folder in self._bundles)
        gemfile = next((bundle for bundle in above if bundle.path_sources is not None), None)
        sources = set(gemfile.path_sources or ()) if gemfile else None
        found = {owner: self._bundles[owner]} | ({gemfile.directory: gemfile} if gemfile else {})
        found |= {source: self._bundles[source] for source in sorted(sources or ()) if source in self._bundles}
        pending = list(found.values())
        for bundle in pending:
            for gem in (gem for name in bundle.dependencies for gem in self._gems.get(name, ())):
                near = list(paths.lineage(gem.directory))[:_DEEPEST_GEMSPEC]
                if gem.directory not in found and (sources is None or not sources.isdisjoint(near)):
                    found[gem.directory] = gem
                    pending.append(gem)
        return pending[1:]


def _squeezed(name: str) -> str:
    return name.replace("-", "").replace("_", "").lower()
