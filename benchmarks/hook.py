"""Does the stop hook speak when a commit made a contract untrue, and keep quiet when it did not?

Each commit is checked out with its edits to Markdown files undone, and `driftmap hook --since HEAD^` runs in a new
process. It is run again for the same conversation, which is the cost of a turn that changed nothing.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

from briefs import checkout_for
from corpora import run


class Trial(NamedTuple):
    wanted: set
    named: set
    """The places in the hook's message, each as PATH:LINE."""
    files: int
    seconds: float
    seconds_again: float


def hook(root, state):
    """Return what the hook says, and its CPU time with that of its children."""
    line = [Path(sys.executable).with_name("driftmap"), "hook", "--since", "HEAD^"]
    environment, start = os.environ | {"XDG_STATE_HOME": state}, os.times()
    done = subprocess.run(line, cwd=root, env=environment, input='{"session_id": "1"}', capture_output=True, text=True)
    if done.stderr:
        sys.exit(done.stderr)
    return json.loads(done.stdout).get("reason", ""), sum(os.times()[2:4]) - sum(start[2:4])


def attempt(rows, clones):
    root = checkout_for("", rows, clones)
    with tempfile.TemporaryDirectory() as state:
        (said, seconds), (again, seconds_again) = hook(root, state), hook(root, state)
    assert not again
    # A row may name its contract by a link.
    real = {(root / row["contract"]).resolve().relative_to(root.resolve()): row for row in rows}
    wanted = {f"{path}:{row['line']}" for path in real for row in rows if "line" in row}
    files = run("git", "ls-files", cwd=root).count("\n")
    return Trial(wanted, set(re.findall(r"(?m)^(\S+:\d+): ", said)), files, seconds, seconds_again)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--labels", type=Path, default=Path(__file__).with_name("corrections.json"))
    parser.add_argument("--clones", type=Path, metavar="DIR", help="a folder that has a clone of each, by its name")
    options = parser.parse_args()
    cases, trials = defaultdict(list), []
    for row in json.loads(options.labels.read_text("utf-8")):
        if row["set"] != "fixed":
            cases[row["repo"], row["commit"][:7], row["contract"]].append(row)
    for case, rows in cases.items():
        trials.append(trial := attempt(rows, options.clones))
        found = f"{len(trial.wanted & trial.named)} of {len(trial.wanted)} among {len(trial.named)}"
        print(*case, found, f"{trial.files} files", f"{trial.seconds:.2f} s", sep=", ", flush=True)
    needed, quiet = [one for one in trials if one.wanted], [one for one in trials if not one.wanted]
    print(f"It speaks on {sum(bool(one.named) for one in needed)} of {len(needed)} commits that needed it,")
    print(f"and on {sum(bool(one.named) for one in quiet)} of {len(quiet)} that did not,")
    print(f"with a median of {median(len(one.named) for one in trials if one.named)} lines.")
    print(f"It names {sum(len(one.wanted & one.named) for one in needed)} of {sum(len(one.wanted) for one in needed)}.")
    for title, some in (("all", trials), ("1,000 files and more", [one for one in trials if one.files >= 1000])):
        for name, times in (("changed", [one.seconds for one in some]), ("same", [one.seconds_again for one in some])):
            if times:
                print(f"CPU, {title}, {name}: median {median(times):.2f} s, most {max(times):.2f} s, of {len(times)}")


if __name__ == "__main__":
    main()
