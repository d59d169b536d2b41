"""How many statements that maintainers later corrected does `check` warn of, and how many true ones?

The statements in real_statements.json are model-labelled. Each repository is checked out at the labelled commit, with
no history past it.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from corpora import cached, run

LABELS = json.loads(Path(__file__).with_name("real_statements.json").read_text("utf-8"))


def checked_out(repository, commit, clones):
    """A working tree that borrows a clone's objects, and has one branch, which ends at the commit."""
    if clones:
        clone = clones / repository.partition("/")[2]
    else:
        clone = cached(repository, lambda to: run("git", "clone", "--bare", f"https://github.com/{repository}", to))

    def fill(folder):
        run("git", "init", folder)
        objects = run("git", "rev-parse", "--path-format=absolute", "--git-path", "objects", cwd=clone)
        (folder / ".git/objects/info/alternates").write_text(objects)

    root = cached(f"{repository} checkout", fill)
    run("git", "update-ref", "HEAD", commit, cwd=root)
    # A clone may lack its largest files, and all the others are still written.
    if subprocess.run(["git", "reset", "--hard"], cwd=root, capture_output=True).returncode:
        run("git", "read-tree", "HEAD", cwd=root)
        subprocess.run(["git", "checkout-index", "-afu"], cwd=root, capture_output=True)
    run("git", "clean", "-dfx", cwd=root)
    return root


def severity_for(label, findings, root):
    """The worst severity of the findings about the label's name in its contract, or in the file that this links to."""
    contract = (root / label["contract"]).resolve().relative_to(root.resolve()).as_posix()
    name = label["name"].removeprefix("../").strip("/")
    about = (found for found in findings if found["path"] == contract and name in (found["target"] or ""))
    return next((found["severity"] for found in about), "nothing")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, metavar="DIR", help="a folder that has a clone of each, by its name")
    parser.add_argument("--program", default=Path(sys.executable).with_name("driftmap"))
    options = parser.parse_args()
    tally, place = Counter(), itemgetter("repo", "commit")
    for (repository, commit), labels in groupby(sorted((row for row in LABELS if row["name"]), key=place), place):
        root = checked_out(repository, commit, options.clones)
        answer = subprocess.run([options.program, "check", "--json", "--root", root], capture_output=True).stdout
        findings = json.loads(answer)["result"]["diagnostics"]
        for label in labels:
            severity = severity_for(label, findings, root)
            group = f"stale, {label['set']}" if label["stale"] else "not stale"
            outcome = "warning" if severity in ("error", "warning") else severity
            tally[group, outcome] += 1
            if (outcome == "warning") != label["stale"]:
                print(f"{group}: {outcome} for {label['name']} at {repository} {label['contract']}:{label['line']}")
    for group in sorted({group for group, _ in tally}):
        warnings, notes, silent = (tally[group, outcome] for outcome in ("warning", "info", "nothing"))
        total = warnings + notes + silent
        print(f"{group}: a warning for {warnings} of {total} ({warnings / total:.0%}), and a note for {notes}")


if __name__ == "__main__":
    main()
