"""TypeScript and JavaScript, and the script blocks of Vue and Svelte components."""

import re
from functools import partial

from ...core.code.conventions import Scoping
from ...core.code.uses.model import Defined
from ..comments import SLASHES_AND_BACKTICKS
from ..interface import Analyzer, calls_from, in_no_file, is_not_private
from .extract import extract
from .manifests import packages, requirements
from .outline import outline
from .resolve import ModuleResolver
from .scoping import SYNTAX
from .toolchain import TOOLCHAIN

_TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "__mocks__", "__fixtures__", "e2e", "cypress"})
_TEST_NAME = re.compile(
    r"[._/](?:(?<!_)(?:tests?|test-d|e2e|e2e-spec)|(?<=\.)(?:spec|spec-d|cy|bench|stories|(?:test|spec)\.svelte)"
    r"|(?<=_)(?:test|spec))\.\w+$"
)


def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    return not _TEST_FOLDERS.isdisjoint(folders) or _TEST_NAME.search(f"/{name}") is not None


def _is_public(defined: Defined, around: Defined | None) -> bool:
    is_exported = defined.signature.startswith(("export", "module.exports"))
    return is_not_private(defined) and (around is not None or is_exported)


ANALYZER = Analyzer(
    extract,
    lambda project: ModuleResolver(project).resolve,
    is_test,
    outline,
    packages,
    requirements,
    complete_outline=partial(outline, every_variable=True),
    test_call=calls_from(f"{__name__}.runners.calls"),
    comments=SLASHES_AND_BACKTICKS,
    name_syntax=SYNTAX,
    is_public=_is_public,
    move_needs=(
        "In JavaScript and TypeScript, a path made from `__dirname` or `import.meta.url` may break, and a "
        "framework may route by a file's place."
    ),
    has_defaults_in_lists=True,
    scoping=Scoping(
        is_followed=True,
        names_arguments=in_no_file,
        barrels=("index.",),
        exports=rb"export(?:s\b[^=\n]*=\s*(\{[^}]*|.*)|\s*(?:type\s*)?(\{[^}]*|default\s+[\w$]+|=.*))",
        wildcard=rb"export\s*(?:type\s*)?\*|exports\s*=\s*require",
        module_import=r"import\s+(?:type\s+)?\*\s*as\s+[\w$]+\s+from",
        compiled_extensions=(".js", ".jsx", ".mjs", ".cjs"),
    ),
    toolchain=TOOLCHAIN,
)
