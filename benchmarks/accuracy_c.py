"""C and C++ includes against gcc's, run with the flags that CMake works out. driftmap is not shown those flags.

Only the directives that gcc acts on are compared, as driftmap also reads the branches for other platforms.

Usage: python benchmarks/accuracy_c.py ROOT [CMAKE_OPTION...]
"""

import json
import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

from accuracy import report
from corpora import run

from driftmap.core.repository.history import Basis
from driftmap.workspace.disk import DiskSource
from driftmap.workspace.scan import scan

_EVENT = re.compile(r'^(?:# (\d+) "(.*)"( 1)?.*|#include(?:_next)? (.*))$', re.MULTILINE)


def opened(command):
    """The including file, the directive's line, and the header, for each header that gcc opens."""
    arguments = shlex.split(command["command"])
    output = run(*arguments[: arguments.index("-o")], "-E", "-dI", command["file"], cwd=command["directory"])
    file, line, counted, directive = "", 0, 0, None
    for event in _EVENT.finditer(output):
        if event[4]:
            directive = (file, line + output.count("\n", counted, event.start()) - 1)
            continue
        file, line, counted = os.path.normpath(event[2]), int(event[1]), event.end()
        if event[3] and directive:
            yield *directive, file
            directive = None


def main(root, *options):
    root = Path(root).resolve()
    with tempfile.TemporaryDirectory() as build:
        run("cmake", "-S", root, "-B", build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
        commands = json.loads(Path(build, "compile_commands.json").read_text())
        seen = {pair for command in commands for pair in opened(command)}
    seen = {(os.path.relpath(file, root), line, os.path.relpath(header, root)) for file, line, header in seen}
    acted_on = {(file, line) for file, line, _ in seen}
    oracle = {(file, header) for file, _, header in seen if not file.startswith("..") and not header.startswith("..")}
    imports = scan(DiskSource(root), Basis()).code.imports
    ours = {(imported.source, imported.target) for imported in imports if (imported.source, imported.line) in acted_on}
    return not report(f"{root.name} against gcc", ours, oracle)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
