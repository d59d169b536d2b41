"""How many of the files that changed together does a slice find?

    python benchmarks/slice_recall.py CLONE... [--commits N]

A task is a recent commit that changes 2 to 8 source files. The slice gets the commit's subject and one of those files,
and is cut from the commit's parent, so nothing of the commit is in what it reads. Recall is the share of the other
files that are among its first 15 source items with an outline or full text; the given file takes one of the 15.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from driftmap.analyzers.registry import analyzer, language_of
from driftmap.core.documents.words import query_words
from driftmap.core.slices.model import Request
from driftmap.workspace.scan import Scanner
from driftmap.workspace.slicer import Slicer

BUDGET = 8000
PLACES = 15
HISTORY = 2000
MEDIA = ("gif", "gz", "jar", "jpg", "mp4", "otf", "pdf", "png", "ttf", "wasm", "woff2", "zip")
"""Never searched, slow to check out, and often absent from a partial clone."""
COLUMNS = ("slice", "BM25", "BM25+path")


class Task(NamedTuple):
    commit: str
    subject: str
    given: str
    wanted: frozenset[str]


def git(root: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", str(root), *arguments], capture_output=True, errors="replace", check=False)
    if done.returncode:
        raise SystemExit(f"git {arguments[0]} failed: {done.stderr}")
    return done.stdout


def is_source(path: str) -> bool:
    language = language_of(path)
    return language is not None and not analyzer(language).is_test(path)


def tasks(clone: Path) -> Iterator[Task]:
    """Newest first. A file that the commit adds counts toward the 8, but cannot be given or found."""
    options = ("--no-merges", "--min-parents=1", "--no-renames", "--name-status", "-z", "--format=%x01%H %s")
    for record in git(clone, "log", f"--max-count={HISTORY}", *options).split("\x01")[1:]:
        head, *fields = record.split("\0")
        commit, _, subject = head.partition(" ")
        changed = {path: status.strip() for status, path in zip(fields[::2], fields[1::2], strict=False)}
        sources = [path for path in sorted(changed) if is_source(path)]
        existing = [path for path in sources if changed[path] != "A"]
        if len(existing) >= 2 and len(sources) <= 8:
            given = existing[int(commit, 16) % len(existing)]
            yield Task(commit, subject, given, frozenset(existing) - {given})


def recall(task: Task, ranked: Iterable[str]) -> float:
    return len(task.wanted.intersection(islice(filter(is_source, ranked), PLACES))) / len(task.wanted)


def bm25(slicer: Slicer, task: Task, query: str) -> list[str]:
    scores = slicer.index.scores(query_words(query))
    return [task.given, *sorted(scores.keys() - {task.given}, key=lambda path: (-scores[path], path))]


def measure(clone: Path, commits: int) -> Iterator[tuple[float, ...]]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        git(root, "clone", "--quiet", "--shared", "--no-checkout", "--", str(clone.resolve()), ".")
        git(root, "sparse-checkout", "set", "--no-cone", "/*", *(f"!*.{extension}" for extension in MEDIA))
        scanner, slicer = Scanner(root), None
        for task in islice(tasks(clone), commits):
            git(root, "checkout", "--quiet", "--force", "--detach", f"{task.commit}^")
            slicer = Slicer(scanner.refresh(), slicer)
            if task.given not in slicer.snapshot.tree.files or slicer.reader.refusal(task.given):
                continue
            made = slicer.cut(Request((task.given,), task.subject, BUDGET))
            yield (
                recall(task, (item.path for item in made.items if item.part == "code" and item.detail != "path")),
                recall(task, bm25(slicer, task, task.subject)),
                recall(task, bm25(slicer, task, f"{task.subject} {task.given}")),
            )


def report(name: str, rows: list[tuple[float, ...]]) -> None:
    means = "".join(f"{fmean(column):11.3f}" for column in zip(*rows, strict=True))
    print(f"{name:36}{len(rows):6}{means}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--commits", type=int, default=60, help="tasks for each clone (default: 60)")
    arguments = parser.parse_args()
    print(f"{'repository':36}{'tasks':>6}" + "".join(f"{column:>11}" for column in COLUMNS))
    everything: list[tuple[float, ...]] = []
    for clone in arguments.clones:
        rows = list(measure(clone, arguments.commits))
        report(f"{clone.resolve().name}@{git(clone, 'rev-parse', '--short=7', 'HEAD').strip()}", rows)
        everything += rows
    if len(everything) > 1:
        report("all", everything)
        for index, column in enumerate(COLUMNS[1:], 1):
            gains = [row[0] - row[index] for row in everything]
            print(f"above {column}: {fmean(gains):+.3f} ± {1.96 * stdev(gains) / len(gains) ** 0.5:.3f} (95%)")


if __name__ == "__main__":
    main()
