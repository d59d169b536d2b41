"""The uses of definitions, against each language's own tools, and the time that finding them takes.

Usage: python benchmarks/accuracy_uses.py [--members] [--seed N] [--show] python|typescript|go|java [CORPUS]

It samples 100 definitions. Half have common names: words that at least 30 files hold. Each search is timed with nothing
remembered from the one before. CORPUS is a directory, or else a wheel, an npm package, or a module of the JDK whose
`javac` is on the PATH. Go's default is its standard library.

Top-level definitions are compared by the files that refer to them, apart from their own. With `--members`, methods and
fields are compared by lines. The tool is asked what each word of that name means, and a line is a true use if the
answer is that very member. So a call that names a base's member is none, and neither is an override.
"""

import argparse
import gc
import hashlib
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from functools import partial
from pathlib import Path

import corpora
from accuracy_typescript import COMPILER, sources

from driftmap.analyzers.parsing import _parse_long, parse
from driftmap.core.code.uses.finder import UseFinder
from driftmap.core.code.whole_words import word_starts
from driftmap.workspace.collector import collect_rarely
from driftmap.workspace.scan import scan_directory

PYRIGHT = "pyright@1.1.405"
SAMPLE = 100
COMMON = 30
SEED = 2
MOST_MEDIAN, MOST_SECONDS = 0.1, 3
NOT_SAMPLED = ("_", "init", "default", "constructor")
EXTENSIONS = {
    "python": (".py", ".pyi"),
    "typescript": (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"),
    "go": (".go",),
    "java": (".java",),
}
ORACLES = {"typescript": "uses_oracle.cjs", "go": "uses_oracle.go", "java": "UsesOracle.java"}
HERE = Path(__file__).parent


def sample(snapshot, files, seed, members):
    holders = Counter(word for path in files for word in set(re.findall(rb"\w+", snapshot.uses.files.data(path))))
    every = [
        defined
        for path in files
        if snapshot.code.files[path].is_main
        for defined in snapshot.uses.definitions(path)
        if (is_method_or_field(defined) if members else len(defined.chain) == 1)
        if (word := defined.chain[-1]).isidentifier() and word not in NOT_SAMPLED and not word.startswith("__")
    ]
    random.Random(seed).shuffle(every)
    common = [defined for defined in every if holders[defined.chain[-1].encode()] >= COMMON]
    rare = [defined for defined in every if holders[defined.chain[-1].encode()] < COMMON]
    return common[: SAMPLE // 2] + rare[: SAMPLE // 2]


def timed_uses(snapshot, chosen):
    """The uses of each definition, and the CPU time of each search. None pays for freeing the trees of the last."""
    gc.freeze()
    found, seconds = [], []
    for defined in chosen:
        _parse_long.cache_clear()
        gc.collect()
        start = time.process_time()
        found.append(UseFinder(snapshot.source, snapshot.privacy, snapshot.tree, snapshot.code).uses(defined))
        seconds.append(time.process_time() - start)
    return found, seconds


def is_method_or_field(defined):
    return defined.is_member and defined.kind in ("method", "variable") and defined.chain[-1] != defined.chain[-2]


def place(root, defined):
    """The file, and the line and column of the name, both from 0."""
    lines = (root / defined.path).read_text().split("\n")
    for number in range(defined.line - 1, defined.end_line):
        receiver = re.match(r"func \([^()]*\)|", lines[number]).end()
        if found := re.compile(rf"(?<![\w$]){re.escape(defined.chain[-1])}(?![\w$])").search(lines[number], receiver):
            return defined.path, number, found.start(), defined.chain[-1]
    sys.exit(f"{defined.id} is not on its lines.")


def places_of(root, snapshot, defined, members):
    """The places of all that a definition's name stands for, such as a key that each type of a union has."""
    symbols = snapshot.uses.files.names(defined.path).symbols(defined.chain[-1]) if members else ()
    lines = {one.line for one in symbols if one.chain == defined.chain and not one.is_assigned}
    others = [place(root, defined._replace(line=line, end_line=line)) for line in sorted(lines)]
    return list(dict.fromkeys([place(root, defined), *others]))


def python_words(root, files, wanted):
    """The places of some words in code, each as a file, a line and a column. A `def` is left out."""
    found = {word: [] for word in wanted}
    for path in files:
        text = (root / path).read_bytes()
        for word in wanted.intersection(re.findall(r"\w+", text.decode(errors="replace"))):
            tree = parse("python", text)
            for start in word_starts(text, word):
                node = tree.descendant_for_byte_range(start, start + len(word.encode()))
                if node.type == "identifier" and node.parent.type != "function_definition":
                    before = text[start - node.start_point.column : start].decode(errors="replace")
                    found[word].append((path, node.start_point.row, len(before.encode("utf-16-le")) // 2))
    return found


def by_pyright(root, files, places, members):
    command = ["node", corpora.npm_tools(PYRIGHT) / "pyright/langserver.index.js", "--stdio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(**message):
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            server.stdin.flush()

        def until(is_wanted):
            while True:
                length = int(server.stdout.readline().split(b":")[1])
                server.stdout.readline()
                if is_wanted(message := json.loads(server.stdout.read(length))):
                    return message

        def ask(method, **params):
            send(id=1, method=method, params=params)
            return until(lambda message: "method" not in message)["result"]

        folders = [{"uri": root.as_uri(), "name": "corpus"}]
        ask("initialize", processId=None, rootUri=root.as_uri(), workspaceFolders=folders, capabilities={})
        send(method="initialized", params={})
        send(method="workspace/didChangeConfiguration", params={"settings": {}})
        until(lambda message: "source files" in message.get("params", {}).get("message", ""))

        def locations(method, path, line, column, **more):
            where = {"textDocument": {"uri": (root / path).as_uri()}, "position": {"line": line, "character": column}}
            found = ask(f"textDocument/{method}", **where, **more) or []
            return [(one["uri"].removeprefix(root.as_uri() + "/"), one["range"]["start"]["line"]) for one in found]

        if members:
            words = python_words(root, files, {word for *_, word in places})
            meanings = {word: [(at, locations("definition", *at)) for at in found] for word, found in words.items()}
            answers = [
                [(*at[:2], bool(meant)) for at, meant in meanings[word] if (path, line) in meant or not meant]
                for path, line, _, word in places
            ]
        else:
            answers = [locations("references", *at[:3], context={"includeDeclaration": True}) for at in places]
        server.kill()
    return answers


def by_program(command, root, files, places, members):
    with tempfile.TemporaryDirectory() as folder:
        question = Path(folder, "question.json")
        rows = [dict(zip(("path", "line", "column", "word"), place, strict=True)) for place in places]
        question.write_text(json.dumps({"files": files, "places": rows, "members": members}))
        return json.loads(corpora.run(*command, cwd=root, env={"QUESTION": str(question), "CGO_ENABLED": "0"}))


def by_javac(root, files, places, _members):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "files").write_text("\n".join(files))
        Path(folder, "places").write_text("\n".join(f"{path}\t{line}\t{word}" for path, line, _, word in places))
        return json.loads(corpora.run("java", "-Xmx4g", HERE / "UsesOracle.java", folder, cwd=root))


def jdk_module(name):
    archive = Path(shutil.which("javac") or sys.exit("javac is not installed.")).resolve().parents[1] / "lib/src.zip"

    def fill(folder):
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(folder, [path for path in opened.namelist() if path.startswith(f"{name}/")])

    return corpora.cached(f"{archive.parents[1].name} {name}", fill) / name


def corpus_of(language, name):
    """The root, the files that the oracle sees or None for all, and the oracle."""
    given = Path(name).resolve() if name and Path(name).is_dir() else None
    if language == "python":
        return given or corpora.wheel(name or corpora.DJANGO), None, by_pyright
    if language == "typescript":
        command = ("node", "--max-old-space-size=6000", HERE / "uses_oracle.cjs", corpora.npm_tools(COMPILER))
        return given or sources(name or "viem@2.37.0"), None, partial(by_program, command)
    if language == "java":
        return given or jdk_module(name or "java.net.http"), None, by_javac
    root = given or Path(corpora.run("go", "env", "GOROOT").strip(), "src")
    oracle = corpora.CACHE / "uses_oracle"
    corpora.run("go", "build", "-o", oracle, HERE / "uses_oracle.go", env={"CGO_ENABLED": "0"})
    return root, set(corpora.run(oracle, "files", cwd=root).split()), partial(by_program, (oracle,))


def report_files(chosen, found, answers, known):
    agreed = extra = missing = 0
    for defined, uses, answer in zip(chosen, found, answers, strict=True):
        ours, theirs = (({path for path, *_ in some} & known) - {defined.path} for some in (uses, answer))
        agreed, extra, missing = agreed + len(ours & theirs), extra + len(ours - theirs), missing + len(theirs - ours)
        if ours != theirs:
            print(f"  {defined.id}: extra {sorted(ours - theirs)[:3]}, missing {sorted(theirs - ours)[:3]}")
    precision, recall = agreed / (agreed + extra), agreed / (agreed + missing)
    print(f"  {agreed + missing:,} referring files")
    print(f"  precision {precision:.4f} ({extra} extra), recall {recall:.4f} ({missing} missing)")
    return min(precision, recall) >= 0.99


def report_lines(chosen, found, answers, known, show):
    total = Counter()
    for defined, uses, answer in zip(chosen, found, answers, strict=True):
        own = {(defined.path, defined.line)}
        true = {(path, line + 1) for path, line, *is_known in answer if path in known and all(is_known)} - own
        undecided = {(path, line + 1) for path, line, *_ in answer} - true
        listed = {(use.path, use.line): use for use in uses if use.path in known and (use.path, use.line) not in own}
        resolved = {
            at for at, use in listed.items() if use.resolved and (use.kind not in ("override", "import") or at in true)
        }
        wrong = {
            "extra": resolved - true - undecided,
            "undecided": resolved & undecided,
            "unresolved": (true & listed.keys()) - resolved,
            "missed": true - listed.keys(),
        }
        total.update({name: len(lines) for name, lines in wrong.items()}, true=len(true), resolved=len(resolved))
        total.update(by_name=sum(use.is_by_name for use in listed.values()))
        total.update(through=sum(use.through is not None for use in listed.values()))
        for name, lines in wrong.items():
            if lines:
                show(f"{defined.id}: {len(lines)} {name}", sorted(lines))
    right = total["resolved"] - total["extra"] - total["undecided"]
    precision, recall, missed = right / (right + total["extra"]), right / total["true"], total["missed"] / total["true"]
    print(
        f"  {total['true']:,} true lines; listed {total['through']:,} through a base and {total['by_name']:,} by name"
    )
    print(f"  resolved: precision {precision:.4f} ({total['extra']} extra), recall {recall:.4f}")
    print(f"  with the {total['undecided']} for which the tool has no answer as wrong: {right / total['resolved']:.4f}")
    print(f"  all that is listed misses {missed:.4f} ({total['missed']})")
    return precision >= 0.98 and recall >= 0.85 and missed <= 0.02


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("language", choices=("python", "typescript", "go", "java"))
    parser.add_argument("corpus", nargs="?")
    parser.add_argument("--members", action="store_true")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--show", action="store_true", help="print some of the lines on which the two differ")
    options = parser.parse_args()
    collect_rarely()
    root, seen, oracle = corpus_of(options.language, options.corpus)
    snapshot = scan_directory(root)
    own = (path for path in snapshot.code.files if path.endswith(EXTENSIONS[options.language]))
    files = [path for path in own if seen is None or path in seen]
    chosen = sample(snapshot, files, options.seed, options.members)
    declarations = [places_of(root, snapshot, defined, options.members) for defined in chosen]
    places = [place for some in declarations for place in some]
    program = (HERE / ORACLES[options.language]).read_text() if options.language in ORACLES else PYRIGHT
    key = hashlib.sha256(repr((str(root), files, places, program)).encode()).hexdigest()[:16]

    def fill(folder):
        (folder / "answers.json").write_text(json.dumps(oracle(root, files, places, options.members)))

    each = iter(json.loads((corpora.cached(f"uses {key}", fill) / "answers.json").read_text()))
    answers = [[line for _ in some for line in next(each)] for some in declarations]
    found, seconds = timed_uses(snapshot, chosen)

    def show(title, lines):
        for path, line in lines[:2] if options.show else ():
            print(f"  {title}  {path}:{line}  {snapshot.uses.files.line(path, line)}")

    print(f"{root.name}: {len(files):,} files, {len(chosen)} definitions")
    if options.members:
        is_met = report_lines(chosen, found, answers, set(files), show)
    else:
        is_met = report_files(chosen, found, answers, set(files))
    median, most = statistics.median(seconds), max(seconds)
    print(f"  CPU: median {median * 1000:.0f} ms, most {most * 1000:.0f} ms ({chosen[seconds.index(most)].id})")
    print(f"  median for the {SAMPLE // 2} rarer names: {statistics.median(seconds[-SAMPLE // 2 :]) * 1000:.0f} ms")
    return is_met and median <= MOST_MEDIAN and most <= MOST_SECONDS


if __name__ == "__main__":
    sys.exit(not main())
