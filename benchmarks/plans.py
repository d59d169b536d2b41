"""Does `driftmap plan` foretell what real commits did, when they only moved files?

python benchmarks/plans.py [--set tuning]   plans each commit of moves.json on its parent, and compares
python benchmarks/plans.py --mine           chooses the commits again, and prints them

A plan is compared with its commit in the imports between files, in the edges and cycles that `diff` reports, and in the
import statements whose module text changed. Those are read here, by a full parse. The explanations in moves.json are
model-written. The run fails on a difference that has none, and on an explanation of a difference that is gone.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cache
from itertools import product
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from corpora import run
from stale_statements import checked_out
from tree_sitter import Query, QueryCursor
from tree_sitter_language_pack import get_language, get_parser

from driftmap.core.questions.plans.steps import Move
from driftmap.core.questions.plans.trial import try_plan
from driftmap.workspace.revision import compare_commits, snapshot_at
from driftmap.workspace.scan import scan_directory

COMMITS = Path(__file__).with_name("moves.json")
DRIFTMAP = Path(sys.executable).with_name("driftmap")
SEED = 1
FILES_IN_REPOSITORY = range(40, 3000)
MOST_FROM_ONE_REPOSITORY = 3
QUOTAS = {"tuning": {"cycles": 2, "edges": 2, "neither": 2}, "held-out": {"cycles": 4, "edges": 4, "neither": 2}}
"""How many commits of each language change a cycle, change only edges, or change neither."""

LANGUAGES = {".py": "python", ".ts": "typescript", ".tsx": "typescript"}
GRAMMARS = LANGUAGES | dict.fromkeys((".tsx", ".js", ".jsx", ".mjs", ".cjs"), "tsx") | {".mts": "typescript"}
CONFIG_OR_DOCUMENT = re.compile(
    r"\.(mdx?|rst|txt|toml|jsonc?|ya?ml|cfg|ini|in|lock|snap|pot?|config\.\w+)$|(^|/)(\.[^/]+|[^./]+|setup\.py)$"
)
PYTHON_QUERY = r"""
[(import_statement) (import_from_statement)] @import
((string) @module (#match? @module "^[\"'][A-Za-z_]\\w*(\\.\\w+)+[\"']$"))
(comment) @comment (module (string) @comment) (block (string) @comment)
"""
SCRIPT_QUERY = r"""
[(import_statement) (export_statement source: (_))] @import
(call_expression function: (_) @callee arguments: (arguments . (string) @module)
  (#match? @callee "^(import|require|(vi|jest)\\.\\w+)$"))
(comment) @comment
"""


class Commit(NamedTuple):
    """A commit's renames, with the source files that it edited in place."""

    root: Path
    id: str
    renames: dict[str, str]
    edited: list[str]

    def read(self, path):
        """A file before and after the commit, by its earlier path. The parser needs it to be UTF-8."""
        names = f"{self.id}^:{path}", f"{self.id}:{self.renames.get(path, path)}"
        return [git_bytes(self.root, "cat-file", "blob", name).decode(errors="replace").encode() for name in names]


def git_bytes(root, *arguments):
    return subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=True).stdout


def files_at(root, revision):
    return set(run("git", "ls-tree", "-rz", "--name-only", revision, cwd=root).split("\0")[:-1])


def suffix(path):
    return PurePosixPath(path).suffix


# Reading imports, without driftmap's analyzers


@cache
def query_for(grammar):
    return Query(get_language(grammar), PYTHON_QUERY if grammar == "python" else SCRIPT_QUERY)


def captures(path, data):
    """The import statements, the strings that name a module, and the comments of a file."""
    grammar = GRAMMARS[suffix(path)]
    nodes = QueryCursor(query_for(grammar)).captures(get_parser(grammar).parse(data).root_node)
    return [nodes.get(name, []) for name in ("import", "module", "comment")]


def other_code(path, data):
    """A file without its imports, comments and layout."""
    kept = bytearray(data)
    for nodes in captures(path, data):
        for node in nodes:
            kept[node.start_byte : node.end_byte] = b" " * len(node.text)
    return re.sub(rb"[\s,;]", b"", bytes(kept))


def written_modules(path, data):
    """Each module that a file names, as (first line, last line, module text, a name taken from it in Python)."""
    statements, strings, _ = captures(path, data)
    for node in statements + strings:
        lines = node.start_point.row + 1, node.end_point.row + 1
        names = [(one.child_by_field_name("name") or one).text.decode() for one in node.children_by_field_name("name")]
        if module := node.child_by_field_name("module_name"):
            yield from ((*lines, module.text.decode(), name) for name in names or ["*"])
        elif names:
            yield from ((*lines, name, "") for name in names)
        else:
            yield *lines, (node.child_by_field_name("source") or node).text.decode().replace("'", '"'), ""


def rewritten_statements(commit, imports):
    """The places whose module text the commit changed: those that are among the parent's imports, and the others.

    In `from package import module`, the module's name is part of that text.
    """
    seen, unseen = set(), set()
    for path in (path for path in (*commit.renames, *commit.edited) if suffix(path) in GRAMMARS):
        before, after = (list(written_modules(path, data)) for data in commit.read(path))
        own = [one for one in imports if one.source == path]
        for first, last, module, name in before:
            here = [one for one in own if first <= one.line <= last]
            is_module = any(f"/{one.target}".endswith((f"/{name}.py", f"/{name}/__init__.py")) for one in here)
            if not any(text == module and (taken == name or not is_module) for _, _, text, taken in after):
                seen.update(f"{path}:{one.line}" for one in here)
                if not here:
                    unseen.add(f"{path}:{first}")
    return seen, unseen


# Turning a commit into steps


def read_commit(root, commit_id):
    """The commit, or None if it adds or deletes code. Git pairs empty files by chance, so they are left out."""
    fields = iter(
        git_bytes(root, "diff-tree", "-r", "-z", "-M30%", f"{commit_id}^", commit_id).decode().split("\0")[:-1]
    )
    empty = run("git", "hash-object", "-t", "blob", os.devnull, cwd=root).strip()
    commit = Commit(root, commit_id, {}, [])
    for header in fields:
        *_, old_blob, new_blob, status = header.split()
        path = next(fields)
        new_path = next(fields) if status[0] == "R" else path
        if path.endswith("__init__.py") and {old_blob, new_blob} <= {empty, "0" * len(empty)}:
            continue
        if status[0] == "R":
            commit.renames[path] = new_path
        if status == "R100":
            continue
        if status == "M" and suffix(path) in GRAMMARS:
            commit.edited.append(path)
        elif not (CONFIG_OR_DOCUMENT.search(path) or (status[0] == "R" and suffix(path) in GRAMMARS)):
            return None
    return commit


def with_twins_uncrossed(commit):
    """Pair files that have the same name and code by the likeness of their paths. Git pairs those by chance."""
    twins, renames = defaultdict(list), dict(commit.renames)
    for old in (path for path in renames if suffix(path) in GRAMMARS):
        twins[PurePosixPath(old).name, other_code(old, commit.read(old)[0])].append(old)
    for olds in twins.values():
        news = [renames[old] for old in olds]
        for old, new in sorted(product(olds, news), key=lambda pair: -SequenceMatcher(None, *pair).ratio()):
            if old in olds and new in news:
                renames[old] = new
                olds.remove(old)
                news.remove(new)
    return commit._replace(renames=renames)


def steps_of(commit):
    """The moves that make the commit's renames. A folder that moved whole, to a new path, is one step."""
    before, after = files_at(commit.root, f"{commit.id}^"), files_at(commit.root, commit.id)
    candidates = set()
    for old, new in commit.renames.items():
        old, new = PurePosixPath(old), PurePosixPath(new)
        while old.name == new.name and len(old.parts) > 1 and len(new.parts) > 1:
            old, new = old.parent, new.parent
            candidates.add((f"{new}/", f"{old}/"))
    steps, left, taken = [], dict(commit.renames), set(before)
    for new, old in sorted(candidates):
        inside = {path: new + path.removeprefix(old) for path in before if path.startswith(old)}
        is_whole = all(
            left.get(path) == to or (path not in commit.renames and path.endswith("__init__.py"))
            for path, to in inside.items()
        )
        if is_whole and not any(path.startswith(old) for path in after) and not any(p.startswith(new) for p in taken):
            steps.append((old[:-1], new[:-1]))
            taken.update(inside.values())
            left = {path: to for path, to in left.items() if path not in inside}
    return steps + sorted(left.items())


# Choosing the commits


def only_moves(commit):
    """Whether the commit's source files are the same but for imports, comments and layout."""
    sources = (path for path in (*commit.renames, *commit.edited) if suffix(path) in GRAMMARS)
    return all(
        len({other_code(path, data) for data in commit.read(path)}) == 1
        for path in sources
        if not CONFIG_OR_DOCUMENT.search(path)
    )


def moving_commits(root, tip):
    """The commits that only move files, each with the language of most of the source files that it moves."""
    log = run("git", "log", "--no-merges", "--no-renames", "--name-status", "--format=%x00%H", tip, cwd=root)
    for entry in log.split("\0")[1:]:
        commit_id, *changes = entry.splitlines()
        code = [line for line in changes if suffix(line) in LANGUAGES and not line.endswith("__init__.py")]
        counts = Counter(line[0] for line in code)
        if not counts["A"] or counts["A"] != counts["D"]:
            continue
        try:
            commit = read_commit(root, commit_id)
            if commit and only_moves(commit) and len(files_at(root, commit_id)) in FILES_IN_REPOSITORY:
                yield commit_id, Counter(LANGUAGES[suffix(line)] for line in code).most_common(1)[0][0]
        except subprocess.CalledProcessError:
            continue  # A clone may lack its largest files.


def what_changes(commit):
    """The commit's class in QUOTAS, or None if it moves no file that imports or is imported."""
    before = snapshot_at(commit.root, f"{commit.id}^")
    if not any(one.source in commit.renames or one.target in commit.renames for one in before.code.imports_from(".")):
        return None
    change = compare_commits(commit.root, before, snapshot_at(commit.root, commit.id))
    edges = change.added or change.removed or change.added_inside or change.removed_inside
    return "cycles" if change.cycles else "edges" if edges else "neither"


def mine(repositories, clones):
    """Fill each set's quotas with commits in a seeded order. `plan` has no part in the choice."""
    for name, quota in QUOTAS.items():
        tips = repositories[name]
        roots = {repository: checked_out(repository, tip, clones, "moves") for repository, tip in tips.items()}
        candidates = sorted((each, *one) for each, tip in tips.items() for one in moving_commits(roots[each], tip))
        print(f"{name}: {len(candidates)} commits only move files", file=sys.stderr)
        random.Random(SEED).shuffle(candidates)
        chosen = Counter()
        for repository, commit_id, language in candidates:
            if chosen[repository] == MOST_FROM_ONE_REPOSITORY or chosen[language] == sum(quota.values()):
                continue
            changes = what_changes(read_commit(roots[repository], commit_id))
            if changes and chosen[language, changes] < quota[changes]:
                chosen.update([repository, language, (language, changes)])
                yield {"set": name, "repo": repository, "commit": commit_id, "language": language, "changes": changes}


# Comparing a plan with its commit


def ask(root, *arguments):
    """The `result` of a command. Its exit status may be 1 for a finding."""
    done = subprocess.run([DRIFTMAP, *arguments, "--json", "--root", root], capture_output=True, text=True)
    if "result" not in (answer := json.loads(done.stdout or "{}")):
        sys.exit(f"driftmap {arguments[0]} failed in {root}:\n{done.stdout}{done.stderr}")
    return answer["result"]


def file_imports(snapshot):
    return {f"{one.source} -> {one.target}" for one in snapshot.code.imports_from(".")}


def edges(result):
    keys = "added", "removed", "added_inside", "removed_inside"
    return {f"{key} {edge['from']} -> {edge['to']}" for key in keys for edge in result[key]}


def cycles(result):
    return {f"{one['change']} [{' '.join(one['before'])}] to [{' '.join(one['after'])}]" for one in result["cycles"]}


def measure(row, clones):
    """For each measure, what was foretold and what the commit made. Also the changed texts that are no import to us."""
    made = file_imports(scan_directory(checked_out(row["repo"], row["commit"], clones, "moves")))
    root = checked_out(row["repo"], f"{row['commit']}^", clones, "moves")
    commit, before = with_twins_uncrossed(read_commit(root, row["commit"])), scan_directory(root)
    steps, imports = steps_of(commit), before.code.imports_from(".")
    plan = ask(root, "plan", *(word for step in steps for word in ("--move", *step)))
    diff = ask(root, "diff", f"{commit.id}^..{commit.id}")
    planned = file_imports(try_plan(before, [Move(*step) for step in steps]).after)
    unchanged = planned & made & file_imports(before)
    rewritten, unseen = rewritten_statements(commit, imports)
    of_moved_files = {f"{one.source}:{one.line}" for one in imports if {one.source, one.target} & commit.renames.keys()}
    measures = {
        "imports": (planned - unchanged, made - unchanged),
        "edges": (edges(plan), edges(diff)),
        "cycles": (cycles(plan), cycles(diff)),
        "rewrites": ({f"{one['from']}:{one['line']}" for one in plan["imports_to_rewrite"]}, rewritten),
    }
    return measures, (of_moved_files, rewritten), unseen


def agreement(foretold, made):
    return Counter(both=len(foretold & made), plan=len(foretold - made), commit=len(made - foretold))


def print_differences(differences, explanations, kinds):
    """Print the differences under their explanations, and add to `kinds`. Return how many explanations are amiss.

    An explanation covers the differences that have one of its `words`, and says how many those are.
    """
    amiss = 0
    for explanation in [*explanations, {"kind": "NOT EXPLAINED", "why": "", "words": [""], "count": 0}]:
        covered = [one for one in differences if any(words in one for words in explanation["words"])]
        differences = [one for one in differences if one not in covered]
        if len(covered) != explanation["count"]:
            amiss += 1
            print(f"  Expected {explanation['count']} of this kind, and found {len(covered)}: {explanation['kind']}")
        if covered:
            kinds[explanation["kind"]] += len(covered)
            print(f"  {explanation['kind']}. {explanation['why']}", *covered, sep="\n    ")
    return amiss


def compare(rows, clones):
    """Print each commit's agreement and differences, then the totals. Return how many explanations are amiss."""
    totals = {name: Counter() for name in ("imports", "edges", "cycles", "rewrites", "baseline")}
    kinds, amiss, unseen_count, exact = Counter(), 0, 0, 0
    for row in rows:
        measures, baseline, unseen = measure(row, clones)
        unseen_count += len(unseen)
        differences = []
        for name, (foretold, made) in (measures | {"baseline": baseline}).items():
            totals[name].update(agreement(foretold, made), exact=foretold == made)
        for name, (foretold, made) in measures.items():
            differences += [f"{name}, only in the plan: {one}" for one in sorted(foretold - made)]
            differences += [f"{name}, only in the commit: {one}" for one in sorted(made - foretold)]
        exact += not differences
        shares = (f"{name} {len(one & other)}/{len(one | other)}" for name, (one, other) in measures.items())
        print(f"{row['repo']}@{row['commit'][:9]}: {', '.join(shares)}", flush=True)
        amiss += print_differences(differences, row.get("explained", []), kinds)
    print(f"\n{exact} of {len(rows)} commits agree in everything.")
    print(f"{'':10}{'in both':>9}{'plan only':>11}{'commit only':>13}{'commits that agree':>20}")
    for name, total in totals.items():
        print(f"{name:10}{total['both']:9}{total['plan']:11}{total['commit']:13}{total['exact']:20}")
    print("Imports that the parent, the plan and the commit all have are not counted.")
    print("The baseline rewrites every import of or by a moved file.")
    print(
        f"The commits also changed {unseen_count} module texts that `imports` does not list, such as a mock's target."
    )
    for kind, count in kinds.most_common():
        print(f"{count:5} {kind}")
    return amiss


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--set", choices=QUOTAS, default="held-out")
    parser.add_argument("--only", default="", metavar="COMMIT", help="the start of one commit's id")
    parser.add_argument("--clones", type=Path, metavar="DIR", help="a folder that has a clone of each, by its name")
    parser.add_argument("--mine", action="store_true")
    options = parser.parse_args()
    stored = json.loads(COMMITS.read_text("utf-8"))
    if options.mine:
        for row in mine(stored["mined_from"], options.clones):
            print(json.dumps(row), flush=True)
        return
    rows = [row for row in stored["commits"] if row["set"] == options.set and row["commit"].startswith(options.only)]
    if not rows:
        parser.error(f"the set {options.set} has no such commit")
    if amiss := compare(rows, options.clones):
        sys.exit(f"In {amiss} places, the differences are not those that {COMMITS.name} explains.")


if __name__ == "__main__":
    main()
