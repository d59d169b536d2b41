"""What statements and their history cost: `check` beside another build's, on clones with their whole history.

python benchmarks/history_cost.py OTHER_DRIFTMAP CLONE ...
"""

import argparse
from pathlib import Path

from corpora import run
from speed import DRIFTMAP, side_by_side


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other", type=Path, help="the `driftmap` program to compare with")
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    for clone in options.clones:
        files = run("git", "ls-files", "-z", cwd=clone).count("\0")
        commits = int(run("git", "rev-list", "--count", "HEAD", cwd=clone))
        print(f"{clone.name}: {files:,} files, {commits:,} commits")
        programs = {"this build": DRIFTMAP, "the other": options.other.absolute()}
        costs = side_by_side(
            options.runs, {name: ([path, "check", "--json"], clone) for name, path in programs.items()}
        )
        print(f"  {costs['this build'].wall / costs['the other'].wall:.1f} times as long")


if __name__ == "__main__":
    main()
