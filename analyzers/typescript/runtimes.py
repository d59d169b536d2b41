"""What runtimes and frameworks provide: built-in modules, virtual modules and aliases."""

import re
from functools import cache

from ...core import paths
from ...core.tree import Tree

_BUILTINS = """
    assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel
    dns dns/promises domain events fs fs/promises http http2 https inspector inspector/promises module net os path
    path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl stream
    stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty url
    util util/types v8 vm wasi worker_threads zlib bun
"""
BUILTINS = frozenset(_BUILTINS.split())
"""Those that can be imported with no scheme."""

VIRTUAL = re.compile(
    r"[A-Za-z][\w+.-]*:|__[A-Z_]+$|\$(?:app|env)/|\$service-worker$|~(?:icons|pages|build)\b|/?@(?:vite|id|fs)/|/@"
    r"|#(?:app|imports|components|build|head|internal|ui)\b|@(?:theme|theme-original|theme-init|generated)/"
)
"""Schemes such as `node:` and `virtual:`, and names that a framework makes up."""

GENERATED = re.compile(r"(?:^|/)(?:\$types(?:\.js)?$|\+types/|\.(?:svelte-kit|nuxt|next|astro)/)")
PACKAGE_NAME = re.compile(r"(?:@[\w~-][\w.~-]*/)?[A-Za-z0-9][\w.~-]*")

_CONFIG_EXTENSIONS = (".js", ".ts", ".mjs", ".mts", ".cjs")


class Frameworks:
    """The aliases that a framework writes into a generated tsconfig, which is not checked in."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.aliases = cache(self._aliases)

    def _aliases(self, directory: str) -> dict[str, list[str]]:
        for step in paths.lineage(directory):
            if roots := self._roots(step):
                exact = {name: [root] for name, root in roots.items()}
                return exact | {f"{name}/*": [paths.child(root, "*")] for name, root in roots.items()}
        return {}

    def _roots(self, directory: str) -> dict[str, str]:
        if self._configured(directory, "svelte"):
            return {"$lib": paths.child(directory, "src/lib")}
        if self._configured(directory, "nuxt"):
            app = paths.child(directory, "app")
            nested = any(f"{app}/{each}" in self._tree for each in ("app.vue", "pages", "components", "layouts"))
            source = app if nested else directory
            return {
                "~": source,
                "@": source,
                "~~": directory,
                "@@": directory,
                "#shared": paths.child(directory, "shared"),
            }
        if self._configured(directory, "docusaurus"):
            return {"@site": directory}
        return {}

    def _configured(self, directory: str, framework: str) -> bool:
        stem = paths.child(directory, f"{framework}.config")
        return any(stem + extension in self._tree.files for extension in _CONFIG_EXTENSIONS)
