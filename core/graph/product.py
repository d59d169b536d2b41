"""Which source files are the product: the code that a program's entry points reach, or that a library ships.

Most languages can load code that nothing imports, such as a plugin or a page that a framework finds. So a package
counts whole, but for the folders that serve its makers, and those count only as far as the rest imports them.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Literal

from ..code.model import Code
from ..documents.file_names import is_markdown
from ..repository import paths
from ..repository.origin import is_example
from .graph import Graph

_Role = Literal["shipped", "support", "never"]

_TESTS = re.compile(r"tests|e2e|__\w*(?:tests|mocks)__", re.IGNORECASE)
_TEST_SUPPORT = re.compile(
    r"(?:.*[-_.])?(?:test(?:s|ing|utils?|helpers?|suite)?|e2e|mocks?)(?:[-_.].*)?", re.IGNORECASE
)
_WORKSHOP = re.compile(
    r"[._]*(?:scripts?|tool(?:s|ing)|tasks|typings|dev|hack|ci|xtask|build[-_]?(?:src|logic|tools?)|fuzz|contrib|playgrounds?"
    r"|(?:.*[-_])?bench(?:es|marks?|suite)?|(?:.*[-_])?(?:example|sample|demo)s?|docs?(?:[-_].*)?|www|(?:web)?site)",
    re.IGNORECASE,
)
"""The names of folders that serve the makers, where they stand at the top of a package or are one."""
_TOOL_CONFIG = re.compile(r"^\.|[._](?:config|conf|workspace)\.")
_PROGRAM_SHARE = 0.8
"""How much of a language's code its programs must reach. If they reach less, they are the tools of a library."""


def product_files(graph: Graph) -> frozenset[str]:
    """Return the product's source files. No test, sample or vendored file is among them."""
    code, manifests = graph.code, frozenset(graph.code.manifests)
    homes = {paths.ROOT, *map(paths.parent, manifests)}

    @cache
    def role_of(folder: str) -> _Role:
        if folder == paths.ROOT:
            return "shipped"
        above, name = paths.parent(folder), paths.name(folder)
        inherited = role_of(above)
        is_sample = is_example(folder) or not graph.declared.origins.is_ours(folder)
        if inherited == "never" or is_sample or _TESTS.fullmatch(name):
            return "never"
        is_workshop = not homes.isdisjoint((above, folder)) and _WORKSHOP.fullmatch(name)
        return "support" if is_workshop or name.startswith(".") or _TEST_SUPPORT.fullmatch(name) else inherited

    by_folder: dict[str, list[str]] = defaultdict(list)
    shipped: set[str] = set()
    for path, file in code.files.items():
        folder = paths.parent(path)
        if not file.test and file.origin != "vendored" and role_of(folder) != "never" and not is_markdown(path):
            by_folder[folder].append(path)
            is_config = folder in homes and (path in manifests or _TOOL_CONFIG.search(paths.name(path)))
            if file.origin == "written" and role_of(folder) == "shipped" and not is_config:
                shipped.add(path)
    return frozenset(_reached(code, by_folder, shipped - _unused_by_programs(code, by_folder, shipped, homes)))


def _unused_by_programs(
    code: Code, by_folder: Mapping[str, Sequence[str]], shipped: set[str], homes: Collection[str]
) -> set[str]:
    """Return what no program reaches, in the languages whose programs declare themselves and import all they run."""
    unused: set[str] = set()
    for language, conventions in code.conventions.items():
        if not conventions.program_package:
            continue
        own = {path for path in shipped if code.files[path].language == language}
        libraries = {paths.parent(path) for path in own if code.files[path].package != conventions.program_package}
        left = own - _reached(code, by_folder, (path for path in own if paths.parent(path) not in libraries))
        if libraries.isdisjoint(homes) and len(left) <= (1 - _PROGRAM_SHARE) * len(own):
            unused |= left
    return unused


def _reached(code: Code, by_folder: Mapping[str, Sequence[str]], starts: Iterable[str]) -> set[str]:
    """Return some files with all of those in `by_folder` that they import, directly or not."""
    reached = set(starts)
    left = {path for files in by_folder.values() for path in files} - reached
    targets = left.union(map(paths.parent, left))
    onward: dict[str, list[str]] = defaultdict(list)
    for imported in code.imports:
        if imported.target in targets and not imported.test:
            onward[imported.source].append(imported.target)
    waiting = [path for path in onward if path in reached]
    for path in waiting:
        for target in targets.intersection(onward.get(path, ())):
            targets.remove(target)
            new = left.intersection(by_folder.get(target, (target,))) - reached
            reached |= new
            waiting += new
    return reached
