"""What statements and their history cost, on clones with their whole history.

python benchmarks/history_cost.py OTHER_DRIFTMAP CLONE ...   times `check` beside another build's
python benchmarks/history_cost.py --briefs CLONE ...         times `brief --since` beside `check --since`
"""

import argparse
from pathlib import Path

from corpora import run
from speed import DRIFTMAP, side_by_side

COMMITS_BACK = (1, 10, 200)


def compare(runs, clone, commands):
    """Time two commands in turns, and print how the first stands to the second. CPU time includes child processes."""
    first, second = side_by_side(runs, {name: (words, clone) for name, words in commands.items()}).values()
    print(f"  {first.cpu / second.cpu:.2f} times the CPU time, {first.wall / second.wall:.2f} times as long")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="+", help="the other `driftmap` program, if any, and the clones")
    parser.add_argument("--briefs", action="store_true")
    parser.add_argument("--back", type=int, action="append", help=f"first parents back; default: {COMMITS_BACK}")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    other, *clones = [None, *options.paths] if options.briefs else options.paths
    if not clones:
        parser.error("name the other program and at least one clone")
    for clone in clones:
        files = run("git", "ls-files", "-z", cwd=clone).count("\0")
        commits = int(run("git", "rev-list", "--count", "HEAD", cwd=clone))
        print(f"{clone.name}: {files:,} files, {commits:,} commits")
        if other:
            programs = {"this build": DRIFTMAP, "the other": other.absolute()}
            compare(options.runs, clone, {name: [path, "check", "--json"] for name, path in programs.items()})
            continue
        newest = run("git", "rev-list", "--first-parent", "HEAD", cwd=clone).split()
        for back in options.back or COMMITS_BACK:
            since = "--since", newest[min(back, len(newest) - 1)], "--json"
            compare(
                options.runs, clone, {f"{name}, {back} back": [DRIFTMAP, name, *since] for name in ("brief", "check")}
            )


if __name__ == "__main__":
    main()
