"""The headless commands' speed, side by side with single-language tools: python benchmarks/speed.py [ROW ...]

Needs a POSIX system, and npm for the row `typescript`. Use a quiet machine.
"""

import argparse
import os
import platform
import random
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import corpora
from accuracy_typescript import COMPILER

from driftmap.workspace import pool

RUFF = "ruff==0.17.8"
CRUISER = "dependency-cruiser@17.3.9"
TYPESCRIPT = "viem@2.37.0"
DRIFTMAP = Path(sys.executable).with_name("driftmap")
# An installed tool has its bytecode, and an editable install may not.
ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(corpora.CACHE / "bytecode")}


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """The peak of the largest process."""

    def __str__(self):
        return f"{self.wall:6.2f} s  ({self.cpu:.2f} s CPU, {self.megabytes:,.0f} MB)"


def cost(command, folder):
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    # `check` exits with 1 when it finds an error.
    if status and ("check" not in command or os.waitstatus_to_exitcode(status) != 1):
        sys.exit(f"{' '.join(map(str, command))} failed.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def side_by_side(runs, commands):
    """Medians, by name. The commands take turns, after one round that only warms the file cache."""
    rounds = [{name: cost(*command) for name, command in commands.items()} for _ in range(runs + 1)][1:]
    costs = {
        name: Cost(*map(statistics.median, zip(*(timings[name] for timings in rounds), strict=True)))
        for name in commands
    }
    for name, measured in costs.items():
        print(f"  {name:24}{measured}")
    return costs


def driftmap(command, root):
    return [DRIFTMAP, command, "--json", "--root", root], root


def python(options):
    """Home Assistant, against grimp and ruff (target: at most 1.0 times grimp)"""
    root = corpora.wheel(corpora.HOME_ASSISTANT)
    build = "import grimp; grimp.build_graph('homeassistant', cache_dir=None)"
    ruff = corpora.python_tools(RUFF).with_name("ruff")
    commands = {
        "imports": driftmap("imports", root),
        "check": driftmap("check", root),
        corpora.GRIMP: ([corpora.python_tools(corpora.GRIMP), "-c", build], root),
        RUFF: ([ruff, "analyze", "graph", "--isolated", "--preview"], root),
    }
    costs = side_by_side(options.runs, commands)
    for name in ("imports", "check"):
        print(
            f"  {name}: "
            + ", ".join(f"{costs[name].wall / costs[peer].wall:.2f}× {peer}" for peer in (corpora.GRIMP, RUFF))
        )


def viem():
    """Its TypeScript sources, without the three compiled copies."""

    def fill(folder):
        compiled = shutil.ignore_patterns("_cjs", "_esm", "_types")
        shutil.copytree(corpora.npm_package(TYPESCRIPT), folder, ignore=compiled, dirs_exist_ok=True)

    return corpora.cached(f"sources {TYPESCRIPT}", fill)


def typescript(options):
    """viem, against dependency-cruiser (target: at least 8 times faster)"""
    root = viem()
    cruiser = corpora.npm_tools(CRUISER, COMPILER) / ".bin" / "depcruise"
    cruise = [cruiser, "--no-config", "--ts-pre-compilation-deps", "--output-type", "json", "."]
    costs = side_by_side(options.runs, {"imports": driftmap("imports", root), CRUISER: (cruise, root)})
    print(
        f"  {costs[CRUISER].wall / costs['imports'].wall:.1f} times faster on {len(list(root.rglob('*.ts'))):,} files"
    )


def generated(count):
    """Packages of 50 files of about 1 KB, each importing 3 siblings, 3 far modules and 2 outside packages."""

    def fill(folder):
        choose = random.Random(count).randrange
        for number in range(count):
            lines = ["import os", "import requests", *(f"from .m{choose(1, 50)} import f1" for _ in range(3))]
            lines += [f"from big.p{choose(count // 50)}.m{choose(1, 50)} import f{choose(12)}" for _ in range(3)]
            lines += [
                f'\n\ndef f{addend}(value):\n    """Add {addend}."""\n    return value + {addend}'
                for addend in range(12)
            ]
            path = folder / "big" / f"p{number // 50}" / (f"m{number % 50}.py" if number % 50 else "__init__.py")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("\n".join(lines) + "\n")
        (folder / "big" / "__init__.py").touch()

    return corpora.cached(f"generated {count}", fill)


def scale(options):
    """100,000 generated files against 10,000 (target: at most 12 times the time, under 1,500 MB)"""
    commands = {f"{count:,} files": driftmap("imports", generated(count)) for count in (10_000, 100_000)}
    small, large = side_by_side(options.runs, commands).values()
    print(f"  {large.wall / small.wall:.1f} times the time")


def history(options):
    """`check` on each `--clone`, with its whole history"""
    for clone in options.clone:
        files = corpora.run("git", "ls-files", "-z", cwd=clone).count("\0")
        commits = int(corpora.run("git", "rev-list", "--count", "HEAD", cwd=clone))
        print(f"  {clone.name}: {files:,} files, {commits:,} commits")
        side_by_side(options.runs, {"check": driftmap("check", clone.resolve())})


ROWS = {row.__name__: row for row in (python, typescript, scale, history)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}; default: all")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--clone", type=Path, action="append", default=[], help="a repository for `history`")
    options = parser.parse_args()
    if unknown := set(options.rows) - ROWS.keys():
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    print(f"{platform.system()} {platform.machine()}, {pool.cores()} cores, Python {platform.python_version()}")
    for name in options.rows or ROWS:
        print(f"\n{name}: {ROWS[name].__doc__}")
        ROWS[name](options)
