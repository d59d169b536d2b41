"""What runtimes and frameworks provide: built-in modules, virtual modules and aliases."""

import re
from itertools import product

from ...core.repository import paths
from ...core.repository.tree import Tree

_BUILTINS = """
    assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel
    dns dns/promises domain events fs fs/promises http http2 https inspector inspector/promises module net os path
    path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl stream
    stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty url
    util util/types v8 vm wasi worker_threads zlib bun
"""
BUILTINS = frozenset(_BUILTINS.split())
"""The built-in modules that can be imported with no scheme."""

VIRTUAL = re.compile(
    r"""[A-Za-z][\w+.-]*: | __ | [A-Z\d_]+$
    | \$(?:app|env)/ | \$service-worker$
    | ~(?:icons|pages|build)\b
    | \#(?:app|imports|components|build|head|internal|ui)\b
    | @(?:theme|theme-original|theme-init|generated|docusaurus)/""",
    re.VERBOSE,
)
"""Schemes such as `node:` and `virtual:`, placeholders that a build fills in, and names that a framework makes up."""

GENERATED = re.compile(r"(?:^|/)(?:\$types(?:\.js)?$|\+types/|\.(?:svelte-kit|nuxt|next|astro)/)")
PACKAGE_NAME = re.compile(r"(?:@[\w~-][\w.~-]*/)?[A-Za-z0-9][\w.~-]*")

_CONFIG_EXTENSIONS = (".js", ".ts", ".mjs", ".mts", ".cjs")


def framework_aliases(tree: Tree) -> dict[str, dict[str, list[str]]]:
    """Return, by project directory, the `paths` that a framework writes into a generated tsconfig, which is not checked
    in.
    """
    found: dict[str, dict[str, list[str]]] = {}
    for framework, extension in product(("svelte", "nuxt", "docusaurus"), _CONFIG_EXTENSIONS):
        for directory in map(paths.parent, tree.named(f"{framework}.config{extension}")):
            for name, root in _roots(tree, framework, directory).items():
                found.setdefault(directory, {}).update({name: [root], f"{name}/*": [paths.child(root, "*")]})
    return found


def _roots(tree: Tree, framework: str, directory: str) -> dict[str, str]:
    if framework == "svelte":
        return {"$lib": paths.child(directory, "src/lib")}
    if framework == "docusaurus":
        return {"@site": directory}
    app = paths.child(directory, "app")
    source = app if any(f"{app}/{component}" in tree for component in ("app.vue", "pages", "components")) else directory
    return {"~": source, "@": source, "~~": directory, "@@": directory, "#shared": paths.child(directory, "shared")}
