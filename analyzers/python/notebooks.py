"""The Python code in a Jupyter notebook, on the lines that it has in the file."""

import json
import re

_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_SOURCE = re.compile(rb'"source"\s*+:\s*+(\[(?:\s*+%b\s*+,?)*+\s*+\]|%b)' % (_STRING, _STRING))
_MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
_PYTHON_CELL = re.compile(r"(?!%%)|%%(?:time|timeit|capture|prun)\b")


def code_of(path: str, data: bytes) -> bytes:
    """Return any other file as it is. A notebook that is malformed, or of another language, has no code."""
    if not path.endswith(".ipynb"):
        return data
    try:
        notebook = json.loads(data)
        if notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python").lower() != "python":
            return b""
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError):
        return b""
    # An output may have a key of the same name, so each cell is found by its text.
    places = ((found.start(1), found[1]) for found in _SOURCE.finditer(data))
    lines: list[str] = []
    for kind, code in cells:
        start, written = next((place for place in places if "".join(json.loads(place[1])) == code), (0, b""))
        if kind == "code" and _PYTHON_CELL.match(code):
            lines += [""] * (data.count(b"\n", 0, start) + written.startswith(b"[\n") - len(lines))
            lines += _MAGIC.sub(r"\1pass", code).splitlines()
    return "\n".join([*lines, ""]).encode("utf-8", "replace")
