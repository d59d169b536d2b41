"""What `check` costs beside another build's, on clones with their whole history. CPU time includes child processes."""

import argparse
from pathlib import Path

from corpora import run
from speed import DRIFTMAP, side_by_side


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other build's `driftmap` program")
    parser.add_argument("clones", type=Path, nargs="+", metavar="clone")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    programs = {"this build": DRIFTMAP, "the other": options.other.absolute()}
    for clone in options.clones:
        files = run("git", "ls-files", "-z", cwd=clone).count("\0")
        commits = int(run("git", "rev-list", "--count", "HEAD", cwd=clone))
        print(f"{clone.name}: {files:,} files, {commits:,} commits")
        commands = {name: ([program, "check", "--json"], clone) for name, program in programs.items()}
        ours, theirs = side_by_side(options.runs, commands).values()
        print(f"  {ours.cpu / theirs.cpu:.2f} times the CPU time, {ours.wall / theirs.wall:.2f} times as long")


if __name__ == "__main__":
    main()
