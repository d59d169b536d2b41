"""The leaves of a `use` declaration."""

import re

_PIECE = re.compile(r"([^{},;]*+)([{},;])")
_LEAF = re.compile(r"((?:[^ :]*+::)*+[^ :\d][^ :]*+)(?: as ([^ ]++))?")


def parse_use(statement: bytes) -> list[tuple[str, str]]:
    """Return each leaf's path and the name that it binds, or `*`.

    The declaration is masked, and runs from `use` to `;`. One that a macro fills in has no leaves.
    """
    text = statement[len("use") :].decode("utf-8", "replace").replace("$crate", "crate").replace("r#", "")
    if "$" in text or "#" in text:
        return []
    leaves: list[tuple[str, str]] = []
    prefixes: list[str] = []
    for piece, mark in _PIECE.findall(" ".join(text.split()).replace(":: ", "::").replace(" ::", "::")):
        if mark == "{":
            prefixes.append(piece.strip())
        elif leaf := _LEAF.fullmatch(piece.strip()):
            path = ("".join(prefixes) + leaf[1]).removesuffix("::self")
            leaves.append((path.removesuffix("::*"), leaf[2] or path.rpartition(":")[2]))
        if mark == "}" and prefixes:
            prefixes.pop()
    return leaves
