"""How `discover` and `apply` grow with their input: python benchmarks/growth.py [ROW ...] [--driftmap PROGRAM]

Each row generates a repository at doubling sizes, and runs one command on it in a new process. Linear growth at most
doubles the time from one size to the next, and quadratic growth nears four times. Needs a POSIX system.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Files = dict[str, str]
CONTRACT = "src/app/AGENTS.md"


def banning_contracts(size: int) -> Files:
    """Every contract bans a part of one library and imports the rest undeclared. The library has many imports too."""
    files = {"lib/AGENTS.md": "# Library\n", "lib/open.ts": "", "lib/private/secret.ts": ""}
    for number in range(size):
        files[f"src/p{number}/AGENTS.md"] = "## Dependencies\n\nNone.\n\n## Rules\n\nMust not import `lib/private/`.\n"
        files[f"src/p{number}/main.ts"] = 'import "../../lib/open";\n'
        files[f"lib/part{number}.ts"] = 'import "./open";\n'
    return files


def dead_paths(size: int) -> Files:
    """Every other entry of one list is gone."""
    entries = "".join(f"- `src/app/kept{n}.ts` — stays\n- `src/app/gone{n}.ts` — goes\n" for n in range(size))
    return {CONTRACT: f"## Files\n\n{entries}"} | {f"src/app/kept{n}.ts": "" for n in range(size)}


def moved_paths(size: int) -> Files:
    entries = "".join(f"- `src/app/file{n}.ts` — moved\n" for n in range(size))
    return {CONTRACT: f"## Files\n\n{entries}"} | {f"src/app/inner/file{n}.ts": "" for n in range(size)}


def unused_dependencies(size: int) -> Files:
    """The whole list goes, so the last deletion must leave `None.`"""
    entries = "".join(f"- `src/p{n}/`\n" for n in range(size))
    files = {CONTRACT: f"## Dependencies\n\n{entries}", "src/app/main.ts": ""}
    return files | {f"src/p{n}/main.ts": "" for n in range(size)}


class Row(NamedTuple):
    generate: Callable[[int], Files]
    smallest: int
    command: tuple[str, ...]


APPLY = ("apply", CONTRACT)
ROWS = {
    "check": Row(banning_contracts, 750, ("check",)),
    "discover": Row(banning_contracts, 750, ("discover",)),
    "discover-all": Row(banning_contracts, 750, ("discover", "--all")),
    "delete": Row(dead_paths, 300, APPLY),
    "replace": Row(moved_paths, 300, APPLY),
    "empty": Row(unused_dependencies, 300, APPLY),
}


def cpu_seconds(program: str, row: Row, size: int) -> float:
    """Time one run, and make sure that it answered for every generated entry."""
    with tempfile.TemporaryDirectory() as folder:
        for path, text in row.generate(size).items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text)
        command = [program, *row.command, *["--yes"] * (row.command == APPLY), "--json", "--root", folder]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["result"]
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if row.command == APPLY:
        answered = len(result["changes"][0]["ids"])
    else:
        answered = len(result.get("diagnostics") or result["suggestions"]) + result.get("waiting", 0)
    if answered < size:
        raise SystemExit(f"{' '.join(row.command)} answered for only {answered} of {size}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--driftmap", default=str(Path(sys.executable).with_name("driftmap")), metavar="PROGRAM")
    parser.add_argument("--sizes", type=int, default=4, help="how many sizes to run")
    parser.add_argument("--runs", type=int, default=3, help="the fastest of this many runs counts")
    options = parser.parse_args()
    for name in options.rows or ROWS:
        print(f"{name:<13}", end="")
        for size in (ROWS[name].smallest * 2**step for step in range(options.sizes)):
            seconds = min(cpu_seconds(options.driftmap, ROWS[name], size) for _ in range(options.runs))
            print(f"{size:>8,}: {seconds:5.2f} s", end="", flush=True)
        print()


if __name__ == "__main__":
    main()
