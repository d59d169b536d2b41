"""Working on one path where a line of a contract names it. `written` is the path as that line gives it."""

import re
from urllib.parse import quote, unquote

from .. import paths
from .spelling import path_from

_JOINER = r"(?:,? (?:and|or|&|\+|/) |, ?)"
_OPENING = r"[ \t>|]*(?:(?:\d+[.)]|[-*+])[ \t]+)?[^\w`\[./@]*"


def leads(entry: str, written: str) -> bool:
    """Whether the entry is about the path: it opens with it, and is not a sentence that goes on from it."""
    return re.match(rf"{_OPENING}{_dressed(written)}\s*(?:$|[^\w\s])", entry) is not None


def in_series(entry: str, written: str) -> bool:
    name = _dressed(written)
    return re.search(rf"{name}(?:, ?[\w@-]+(?:,|\.?$)|{_JOINER}\**[`\[])|[`)]\**{_JOINER}{name}", entry) is not None


def without(line: str, written: str) -> str:
    """A link in a sentence leaves its text behind."""
    name = _dressed(written)
    if in_series(line, written):
        return re.sub(rf"{_JOINER}{name}|{name}{_JOINER}", "", line, count=1)
    return re.sub(rf"( ?){name}", lambda found: found[1] + found[2] if found[2] else "", line, count=1).rstrip()


def respell(line: str, written: str, directory: str, old: str, new: str) -> str:
    """The line, of a contract in `directory`, with `new` in place of `old` and reached from the same place."""
    written = written.partition("#")[0]
    given = unquote(written).replace("\\", "/")
    linked = re.search(rf"(?:\]\(<?|\]:\s*<?|@){re.escape(written)}", line)
    base = next((above for above in paths.lineage(directory) if paths.join(above, given) == old), paths.ROOT)
    if given.startswith("/"):
        path = f"/{new}"
    elif given.startswith(("./", "../")) or (linked and base == directory):
        path = path_from(directory, new)
        path = f"./{path}" if given.startswith("./") and not path.startswith("../") else path
    else:
        path = paths.relative(base, new) if paths.holds(base, new) else new
    path += "/" * given.endswith("/")

    def replacement(found: re.Match[str]) -> str:
        return found[1] + quote(path, "/@+", errors="replace") if found[1] else path

    return re.sub(rf"(\]\(|\]: )?{_whole(written)}", replacement, line)


def _whole(written: str) -> str:
    return rf"(?<![\w./\\-]){re.escape(written)}(?![\w/\\-]|\.\w)"


def _dressed(written: str) -> str:
    """With the Markdown around it. The one group is a link's text."""
    name = _whole(written)
    return rf"\*{{0,2}}(?:\[([^\[\]]{{0,200}})\]\(<?{name}[^()]{{0,200}}\)|`{{0,3}}@?{name}`{{0,3}})\*{{0,2}}"
