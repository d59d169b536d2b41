"""How many of the lines that maintainers corrected does a reader find from our briefs, after our audit?

Each run writes the prompts that still lack a reply into a folder, and scores the replies that are there. Have a model
that sees nothing else answer NAME.ROLE.txt in NAME.ROLE.json, and run this again. The names tell nothing of the rows.

A `same-commit` or `quiet` row gets a brief of its commit, with every edit to a Markdown file undone, so that no
corrected sentence is in the evidence. A `fixed` row gets an audit, and NAME.root names the checkout for its tools.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

from corpora import run
from stale_statements import checked_out, undo_correction

from driftmap.core.provenance import stable_id
from driftmap.core.questions.briefs.answer import BriefRequest, ask_brief
from driftmap.core.questions.review.answer import ReviewRequest, ask_review
from driftmap.core.questions.review.exchange import ModelReply, NoReply
from driftmap.workspace.scan import scan_directory
from driftmap.workspace.tokens import count_tokens


def checkout_for(name, rows, clones):
    first = rows[0]
    root = checked_out(first["repo"], first["commit"], clones, name if first["set"] == "fixed" else "briefs")
    if first["set"] != "fixed":
        edited = run(
            "git", "diff", "--name-only", "--no-renames", "--diff-filter=M", "HEAD^", "--", "*.md", "*.mdc", cwd=root
        )
        if edited:
            undo_correction(root, *edited.splitlines())
    return root


def lines_changed(proposals, brief):
    """The lines of each proposal for the brief's contract. A rule's reading changes none."""
    edits = [proposal for proposal in proposals if proposal.rule is None and proposal.path == brief.contract]
    return [range(edit.line, edit.line + edit.old.strip().count("\n") + 1) for edit in edits]


def hear(snapshot, brief, stem, roles):
    """Return the review as far as the folder's replies go, and write the next prompt."""

    def ask(prompt):
        if prompt.role not in roles:
            raise NoReply("That role is not wanted.")
        stem.with_suffix(f".{prompt.role}.txt").write_text(prompt.text)
        if not (reply := stem.with_suffix(f".{prompt.role}.json")).exists():
            raise NoReply("It has no reply yet.")
        return ModelReply(reply.read_text(), count_tokens(prompt.text), count_tokens(reply.read_text()))

    return ask_review(snapshot, ReviewRequest(brief, ask))


def score(name, rows, options):
    root, kind = checkout_for(name, rows, options.clones), rows[0]["set"]
    snapshot, stem = scan_directory(root), options.folder / name
    since = None if kind == "fixed" else run("git", "rev-parse", "HEAD^", cwd=root).strip()
    briefs = ask_brief(snapshot, BriefRequest(count_tokens, rows[0]["contract"], since)).briefs
    wanted = [row["line"] for row in rows if "line" in row]
    tally = Counter({"cases": 1, "lines": len(wanted), "briefs": len(briefs)})
    if not briefs:
        print(f"{name} {kind}: nothing is at stake")
        return tally + Counter({"quiet, challenger": 1, "quiet, judge": 1})
    if kind == "fixed":
        stem.with_suffix(".root").write_text(str(root))
    tally.update({"tokens of briefs": briefs[0].tokens, "lines at stake": len(set(wanted) & set(briefs[0].at_stake))})
    for last, roles in (("challenger", ["challenger"]), ("judge", ["challenger", "defender", "judge"])):
        answer = hear(snapshot, briefs[0], stem, roles)
        if "challenger" not in answer.heard or (last == "judge" and answer.failure):
            tally[f"waiting, {last}"] += 1
            continue
        changed = lines_changed(answer.upheld, briefs[0])
        missed = [line for line in wanted if not any(line in lines for lines in changed)]
        further = [lines.start for lines in changed if not any(line in lines for line in wanted)]
        counts = {"found": len(wanted) - len(missed), "further": len(further), "quiet": not changed}
        counts |= {"tokens": answer.input_tokens + answer.output_tokens, "readings": len(answer.upheld) - len(changed)}
        tally.update({f"{key}, {last}": number for key, number in counts.items()})
        if last == "challenger":
            tally["refused by the audit"] += len(answer.refused)
        else:
            tally["objections"] += len(answer.heard.get("defender", ()))
            tally["overruled"] += len(answer.heard.get("judge", ()))
        refused = [refusal.reason for refusal in answer.refused]
        print(f"{name} {kind}, {last}: {rows[0]['repo']}@{rows[0]['commit'][:7]}", f"{missed=} {further=} {refused=}")
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--labels", type=Path, default=Path(__file__).with_name("corrections.json"))
    parser.add_argument(
        "--sets", nargs="+", default=["same-commit", "quiet"], choices=["same-commit", "quiet", "fixed"]
    )
    parser.add_argument("--clones", type=Path, metavar="DIR", help="a folder that has a clone of each, by its name")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    cases, tallies = defaultdict(list), defaultdict(Counter)
    for row in json.loads(options.labels.read_text("utf-8")):
        if row["set"] in options.sets:
            cases[stable_id(row["repo"], row["commit"], row["contract"], row["set"])].append(row)
    for name, rows in cases.items():
        tallies[rows[0]["set"]].update(score(name, rows, options))
    for kind, tally in tallies.items():
        print(f"\n{kind}", *(f"  {key}: {number:,}" for key, number in sorted(tally.items())), sep="\n")


if __name__ == "__main__":
    main()
