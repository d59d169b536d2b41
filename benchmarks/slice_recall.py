"""How many of the places that a commit changed does a slice hold, beside BM25 over definitions?

    python benchmarks/slice_recall.py CLONE... [--commits N]

A task is a recent commit that changes 1 to 8 source files, tests aside, and whose message has at least five words
without its trailers. Each slice is cut from the commit's parent, and reads only that one's files and ancestors.

- Alone, the slice gets the whole message and no path.
- With a path, it gets the subject and one of the files. Only commits that change two existing files are asked so.

Places is the share of the commit's hunks, imports aside, whose first line in the parent stands in the slice's text.
BM25 ranks every definition of the source files by its path, name and text, and spends the whole budget on the best.
Files is the share of the other changed files among the first 15 source files, against BM25 over files; the given file
takes one of the 15. Spread is the median number of files that a slice from a task alone quotes or outlines.
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path
from statistics import fmean, median, stdev
from typing import NamedTuple

from driftmap.analyzers.registry import analyzer, language_of
from driftmap.core.code.definitions import Definition
from driftmap.core.documents.file_names import is_markdown
from driftmap.core.documents.words import query_words
from driftmap.core.questions.slices.answer import SliceAnswer, ask_slice
from driftmap.core.questions.slices.model import SliceRequest
from driftmap.core.questions.slices.numbered_file import with_comment
from driftmap.core.text import lines, printable
from driftmap.workspace.index import Index
from driftmap.workspace.scan import Scanner
from driftmap.workspace.slicer import Slicer
from driftmap.workspace.tokens import count_tokens

BUDGET = 8000
FIRST_FILES = 15
HISTORY = 2000
FEWEST_WORDS = 5
MOST_MISSES = 50
MEDIA = ("gif", "gz", "jar", "jpg", "mp4", "otf", "pdf", "png", "ttf", "wasm", "woff2", "zip")
"""Never searched, slow to check out, and often absent from a partial clone."""
MEASURES = ("places alone", "places with a path", "files with a path")
HUNK = re.compile(r"^@@ -(\d+).*\n((?:[-+\\].*\n)*)", re.MULTILINE)
IMPORT = re.compile(r"\s*(?:import\b|from \S+ import|(?:pub )?use |#include|require\b|(?:\} |export .*)from ['\"]|$)")
IMPORTED = re.compile(r"\s*(?:[\w\s,:{}()]*;?|(?:\w+ )?\"\S+\")$")
"""A line in the middle of an import."""
TRAILER = re.compile(
    r"^(?:[A-Za-z]+(?:-[A-Za-z]+)+: .*|(?i:fixes|closes|resolves|refs):? \S*\d+\.?|-{3,})$", re.MULTILINE
)


class Task(NamedTuple):
    commit: str
    subject: str
    message: str
    files: Sequence[str]
    """The changed source files that the parent has."""

    @property
    def given(self) -> str:
        return self.files[int(self.commit, 16) % len(self.files)]


class Pair(NamedTuple):
    slice: float
    bm25: float


class Result(NamedTuple):
    language: str
    spread: int
    measures: Mapping[str, Pair]


class Unit(NamedTuple):
    """A definition that BM25 ranks, or what lies between two."""

    path: str
    name: str
    lines: range
    text: str


Places = Sequence[tuple[str, int]]


def git(root: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", str(root), *arguments], capture_output=True, errors="replace", check=False)
    if done.returncode:
        raise SystemExit(f"git {arguments[0]} failed: {done.stderr}")
    return done.stdout


def is_source(path: str) -> bool:
    language = language_of(path)
    return language is not None and not is_markdown(path) and not analyzer(language).is_test(path)


def tasks(clone: Path) -> Iterator[Task]:
    """Newest first. A file that the commit adds counts toward the 8, but cannot be given or found."""
    options = ("--no-merges", "--min-parents=1", "--no-renames", "--name-status", "-z", "--format=%x01%H %B")
    for record in git(clone, "log", f"--max-count={HISTORY}", *options).split("\x01")[1:]:
        head, *fields = record.split("\0")
        commit, _, message = head.partition(" ")
        subject, _, body = "\n".join(lines(message)).partition("\n")
        message = f"{subject}\n{TRAILER.sub('', body)}".strip()
        changed = {path: status.strip() for status, path in zip(fields[::2], fields[1::2], strict=False)}
        sources = [path for path in sorted(changed) if is_source(path)]
        existing = [path for path in sources if changed[path] != "A"]
        if existing and len(sources) <= 8 and len(message.split()) >= FEWEST_WORDS:
            yield Task(commit, subject, message, existing)


def changed_lines(root: Path, slicer: Slicer, commit: str, path: str) -> Iterator[int]:
    """Yield each hunk's first line in the parent. An insertion, or an empty line, counts as the written line above."""
    head = min((definition.line for definition in slicer.outline(path)), default=0)
    source = lines(slicer.reader.text(path))
    for start, body in HUNK.findall(git(root, "diff", "-U0", f"{commit}^", commit, "--", f":(literal){path}")):
        rows = [row[1:] for row in body.splitlines()]
        if not all(IMPORT.match(row) or (int(start) < head and IMPORTED.match(row)) for row in rows):
            yield next((line for line in range(min(int(start), len(source)), 0, -1) if source[line - 1].strip()), 1)


def shown_lines(text: str, path: str, source: str) -> set[int]:
    """Read from a slice's text which lines of a file it holds. A run of lines counts as far as it equals the file."""
    block = re.search(rf"^`{re.escape(path)}` \((.*?)\)\n(`{{3,}})\w*\n(.*?)^\2$", text, re.MULTILINE | re.DOTALL)
    rows = lines(printable(source))
    if block is None or block[1] == "full":
        return set(range(1, len(rows) + 1)) if block else set()
    shown: set[int] = set()
    following = 0
    for row in lines(block[3]):
        if following and rows[following - 1 : following] == [row]:
            shown.add(following)
            following += 1
        elif numbered := re.match(r"(\d+)(?:-\d+)?:(.*)", row):
            shown.update([int(numbered[1])] if numbered[2] else [])
            following = 0 if numbered[2] else int(numbered[1])
    return shown


def places_in_slice(slicer: Slicer, made: SliceAnswer, places: Places) -> float:
    shown = {path: shown_lines(made.text, path, slicer.reader.text(path)) for path in dict(places)}
    return fmean(line in shown[path] for path, line in places)


@lru_cache(maxsize=8192)
def units(path: str, text: str, outline: tuple[Definition, ...]) -> dict[str, Unit]:
    """Divide all of a file into whole functions, with their comments, and what is left of its classes and top level."""
    rows = lines(text)
    owners = [("", 0)] * len(rows)
    function_end = 0
    for definition in outline:
        if definition.line > function_end and (definition.kind != "variable" or not definition.depth):
            for line in range(with_comment(rows, definition.line), min(definition.end_line, len(rows)) + 1):
                owners[line - 1] = definition.name, definition.line
            function_end = definition.end_line if definition.kind in ("function", "method") else function_end
    by_title: dict[str, Unit] = {}
    start = 1
    for (name, _), run in groupby(owners):
        span = range(start, start := start + len(list(run)))
        if (written := "\n".join(rows[span.start - 1 : span.stop - 1])).strip():
            title = f"{path} {name}"
            while title in by_title:
                title += " "
            by_title[title] = Unit(path, name, span, written)
    return by_title


class DefinitionSearch:
    """The baseline. It needs no room for rules, contracts or links, and knows which files are tests or generated."""

    def __init__(self, slicer: Slicer, previous: "DefinitionSearch | None") -> None:
        self._units: dict[str, Unit] = {}
        for path, file in slicer.snapshot.code.files.items():
            if file.origin == "written" and is_source(path):
                self._units |= units(path, slicer.reader.text(path), tuple(slicer.outline(path)))
        texts = {title: unit.text for title, unit in self._units.items()}
        self._index: Index = Index(texts, texts.get, previous and previous._index)

    def places(self, query: str, places: Places) -> float:
        scores = self._index.scores(query_words(query))
        room, misses = BUDGET, 0
        shown: dict[str, set[int]] = defaultdict(set)
        for title in sorted(scores, key=lambda title: (-scores[title], title)):
            unit = self._units[title]
            if (cost := count_tokens(f"{unit.path}:{unit.lines.start}\n{unit.text}\n")) <= room:
                room -= cost
                shown[unit.path].update(unit.lines)
            elif (misses := misses + 1) > MOST_MISSES:
                break
        return fmean(line in shown[path] for path, line in places)


def code_files(made: SliceAnswer) -> list[str]:
    return [item.path for item in made.items if item.part == "code" and item.detail != "path"]


def recall(task: Task, ranked: Iterable[str]) -> float:
    wanted = set(task.files) - {task.given}
    return len(wanted.intersection(islice(filter(is_source, ranked), FIRST_FILES))) / len(wanted)


def files_by_bm25(slicer: Slicer, task: Task, query: str) -> list[str]:
    scores = slicer.index.scores(query_words(query))
    return [task.given, *sorted(scores.keys() - {task.given}, key=lambda path: (-scores[path], path))]


def parents(clone: Path) -> Iterator[tuple[Slicer, Task, Places]]:
    """Check out the parent of each task in turn. A commit that changes only imports is passed over."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        git(root, "clone", "--quiet", "--shared", "--no-checkout", "--", str(clone.resolve()), ".")
        git(root, "sparse-checkout", "set", "--no-cone", "/*", *(f"!*.{extension}" for extension in MEDIA))
        scanner, slicer = Scanner(root), None
        for task in tasks(clone):
            git(root, "checkout", "--quiet", "--force", "--detach", f"{task.commit}^")
            slicer = Slicer(scanner.refresh(), slicer)
            places = [(path, line) for path in task.files for line in changed_lines(root, slicer, task.commit, path)]
            if places and not slicer.reader.refusal(task.given):
                yield slicer, task, places


def measure(clone: Path, commits: int) -> Iterator[Result]:
    search = None
    for slicer, task, places in islice(parents(clone), commits):
        search = DefinitionSearch(slicer, search)
        alone = ask_slice(slicer, SliceRequest((), task.message, BUDGET))
        pairs = [Pair(places_in_slice(slicer, alone, places), search.places(task.message, places))]
        if len(task.files) > 1:
            made = ask_slice(slicer, SliceRequest((task.given,), task.subject, BUDGET))
            query = f"{task.subject} {task.given}"
            pairs.append(Pair(places_in_slice(slicer, made, places), search.places(query, places)))
            pairs.append(Pair(recall(task, code_files(made)), recall(task, files_by_bm25(slicer, task, query))))
        yield Result(str(language_of(task.given)), len(code_files(alone)), dict(zip(MEASURES, pairs, strict=False)))


def compare(pairs: Sequence[Pair]) -> str:
    """Give the count, both means, and the 95% interval of the lead, paired by task."""
    if len(pairs) < 2:
        return ""
    leads = [pair.slice - pair.bm25 for pair in pairs]
    ours, theirs = map(fmean, zip(*pairs, strict=True))
    return f"{len(pairs):4} {ours:.3f} {theirs:.3f} {fmean(leads):+.3f} ± {1.96 * stdev(leads) / len(leads) ** 0.5:.3f}"


def report(name: str, results: Sequence[Result]) -> None:
    columns = (compare([row.measures[name] for row in results if name in row.measures]) for name in MEASURES)
    spread = median(row.spread for row in results)
    print(f"{name:24}{spread:6.0f}" + "".join(f"{column:>34}" for column in columns), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--commits", type=int, default=40, help="tasks for each clone (default: 40)")
    arguments = parser.parse_args()
    print(f"{'':24}spread" + "".join(f"{name:>34}" for name in MEASURES))
    print(f"{'':30}" + f"{'tasks slice  BM25           lead':>34}" * len(MEASURES))
    by_language: dict[str, list[Result]] = defaultdict(list)
    for clone in arguments.clones:
        if not (results := list(measure(clone, arguments.commits))):
            raise SystemExit(f"{clone} has no commit that makes a task.")
        report(f"{clone.resolve().name}@{git(clone, 'rev-parse', '--short=7', 'HEAD').strip()}", results)
        by_language[Counter(row.language for row in results).most_common(1)[0][0]] += results
    for language, results in by_language.items():
        report(language, results)
    report("all", [row for results in by_language.values() for row in results])


if __name__ == "__main__":
    main()
