"""Exact token counts (o200k_base), offline."""

from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any


@cache
def _tokenizer() -> Any:
    """Load the package's compiled module alone.

    Importing the package first builds tables that counting never uses, and takes ten times as long. The module is not
    public, so the package's version is pinned.
    """
    package = find_spec("bpe_openai")
    compiled = PathFinder.find_spec("bpe_openai._bindings", package and package.submodule_search_locations)
    assert compiled and compiled.loader, "bpe-openai is installed with driftmap"
    bindings = module_from_spec(compiled)
    compiled.loader.exec_module(bindings)
    return bindings.tokenizer_for_encoding("o200k_base")


def count_tokens(text: str) -> int:
    # A name that is not UTF-8 holds lone surrogates, which are printed as question marks.
    return _tokenizer().count(text.encode(errors="replace").decode())
