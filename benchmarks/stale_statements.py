"""How many statements that maintainers later corrected does `check` warn of?

The lines in corrections.json and corrections_unseen.json are model-labelled. Each repository is checked out at the
labelled commit, with no history past it. A commit of the set `same-commit` changed the code and corrected the line
together, so it is made again without its change to the contract.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

from corpora import cached, run


def read_labels(file):
    """The rows that are about a corrected line."""
    rows = json.loads(Path(__file__).with_name(f"{file}.json").read_text("utf-8"))
    return [row for row in rows if row["set"] != "quiet"]


def checked_out(repository, commit, clones, name="checkout"):
    """A working tree that borrows a clone's objects, and has one branch, which ends at the commit."""
    if clones:
        clone = clones / repository.partition("/")[2]
    else:
        clone = cached(repository, lambda to: run("git", "clone", "--bare", f"https://github.com/{repository}", to))

    def fill(folder):
        run("git", "init", folder)
        objects = run("git", "rev-parse", "--path-format=absolute", "--git-path", "objects", cwd=clone)
        (folder / ".git/objects/info/alternates").write_text(objects)

    root = cached(f"{repository} {name}", fill)
    run("git", "update-ref", "HEAD", commit, cwd=root)
    # A clone may lack its largest files, and all the others are still written.
    if subprocess.run(["git", "reset", "--hard"], cwd=root, capture_output=True).returncode:
        run("git", "read-tree", "HEAD", cwd=root)
        subprocess.run(["git", "checkout-index", "-afu"], cwd=root, capture_output=True)
    run("git", "clean", "-dfx", cwd=root)
    return root


def undo_correction(root, *documents):
    """Make the last commit again, with some documents as the commit before had them."""
    run("git", "checkout", "HEAD^", "--", *documents, cwd=root)
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
    tree = run("git", "write-tree", "--missing-ok", cwd=root).strip()
    commit = run("git", *identity, "commit-tree", tree, "-p", "HEAD^", "-m", "Change the code only", cwd=root)
    run("git", "update-ref", "HEAD", commit.strip(), cwd=root)


def is_about(label, finding):
    """Whether a finding is about the label's name, or a word of its command. With no name, it must be on its line."""
    name, target = (label["name"] or "").removeprefix("../").strip("/"), finding["target"] or ""
    if not name:
        return finding["line"] == label["line"]
    return name in target or target in name.split() or (finding["line"] == label["line"] and name in finding["message"])


def severity_for(label, findings, root):
    """The worst severity of the findings about a label in its contract, or in the file that this links to."""
    contract = (root / label["contract"]).resolve().relative_to(root.resolve()).as_posix()
    about = (found for found in findings if found["path"] == contract and is_about(label, found))
    return next((found["severity"] for found in about), "nothing")


def state_of(label):
    """The repository, the commit, and the contract whose correction must be undone, if any."""
    return label["repo"], label["commit"], label["contract"] if label["set"] == "same-commit" else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    sets = ["corrections_unseen", "corrections"]
    parser.add_argument("--labels", choices=sets, default=sets[0])
    parser.add_argument("--clones", type=Path, metavar="DIR", help="a folder that has a clone of each, by its name")
    parser.add_argument("--program", default=Path(sys.executable).with_name("driftmap"))
    options = parser.parse_args()
    tally = Counter()
    for (repository, commit, undone), labels in groupby(sorted(read_labels(options.labels), key=state_of), state_of):
        root = checked_out(repository, commit, options.clones)
        if undone:
            undo_correction(root, undone)
        answer = subprocess.run([options.program, "check", "--json", "--root", root], capture_output=True).stdout
        findings = json.loads(answer)["result"]["diagnostics"]
        for label in labels:
            severity = severity_for(label, findings, root)
            groups = ["stale", f"stale, {label['set']}"]
            outcome = "warning" if severity in ("error", "warning") else severity
            tally.update((group, outcome) for group in groups)
            if outcome != "warning":
                place = f"{repository}@{commit[:7]} {label['contract']}:{label['line']}"
                print(f"{groups[-1]}: {outcome} for {label['name'] or label['kind']} at {place}")
    for group in sorted({group for group, _ in tally}):
        warnings, notes, silent = (tally[group, outcome] for outcome in ("warning", "info", "nothing"))
        total = warnings + notes + silent
        print(f"{group}: a warning for {warnings} of {total} ({warnings / total:.0%}), and a note for {notes}")


if __name__ == "__main__":
    main()
