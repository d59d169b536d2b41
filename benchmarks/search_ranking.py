"""Whether `search` finds what a commit changed, from the commit's subject, beside plain BM25 over the same index.

Usage: python benchmarks/search_ranking.py REPOSITORY...

It takes the newest commits that changed one to five files that still exist. One that changed code outside tests asks
for that code, and one that changed only Markdown asks for those documents. The score is the mean reciprocal rank of the
first such file among ten hits.
"""

import re
import sys
from pathlib import Path
from statistics import mean

import corpora

from driftmap.core.documents.file_names import is_markdown
from driftmap.core.documents.words import query_words
from driftmap.core.questions.search import SearchRequest, ask_search
from driftmap.workspace.scan import scan_directory
from driftmap.workspace.slicer import Slicer

HITS = 10
MOST = {"code": 70, "documents": 40}


def questions(root, snapshot):
    """The subjects with the files that answer them, by what those files are."""
    asked = {kind: [] for kind in MOST}
    log = corpora.run("git", "log", "--no-merges", "-n", "500", "--format=%x00%s", "--name-only", cwd=root)
    for subject, *changed in (commit.split("\n") for commit in log.split("\0")[1:]):
        subject, files = re.sub(r"^\w+(\(.*?\))?: ", "", subject), snapshot.tree.files.intersection(changed)
        if len(query_words(subject)) >= 3 and 1 <= len(files) <= 5:
            if all(map(is_markdown, files)):
                asked["documents"].append((subject, files))
            elif code := {path for path in files if path in snapshot.code.files and not snapshot.code.is_test(path)}:
                asked["code"].append((subject, code))
    return {kind: some[: MOST[kind]] for kind, some in asked.items() if some}


def by_search(slicer, text):
    return [hit.path for hit in ask_search(slicer, SearchRequest(text, HITS)).hits]


def by_bm25(slicer, text):
    scores = slicer.index.scores(query_words(text))
    return sorted(scores, key=scores.get, reverse=True)[:HITS]


def reciprocal_rank(hits, wanted):
    return next((1 / rank for rank, path in enumerate(hits, 1) if path in wanted), 0)


def main():
    for root in map(Path, sys.argv[1:] or sys.exit(__doc__)):
        slicer = Slicer(scan_directory(root.resolve()))
        for kind, asked in questions(root, slicer.snapshot).items():
            ours, plain = (
                mean(reciprocal_rank(rank(slicer, subject), files) for subject, files in asked)
                for rank in (by_search, by_bm25)
            )
            print(f"{root.name}, {len(asked)} commits to {kind}: search {ours:.2f}, BM25 {plain:.2f}")


if __name__ == "__main__":
    main()
