"""What the MCP tool `uses` delivers of a common method's uses, and at what cost in tokens beside grep.

Usage: python benchmarks/mcp_uses.py [--show] python|typescript|go|java DIRECTORY

A method name is common if at least 30 files hold it as a word. Of those, 20 are drawn at random. Each stands for its
definition outside tests that has the most true uses there, as accuracy_uses.py learns them from the language's tool.

The agent asks the real server for `Class.method`, and again with the path if that could mean several. It takes each
further page while an answer says that uses outside tests are left. A use is delivered if its place and its line arrive.
Grep is `grep -nw NAME` over the files of that language that are not vendored, which finds every use.
"""

import argparse
import hashlib
import json
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict

import anyio
import corpora
from accuracy_uses import COMMON, EXTENSIONS, NOT_SAMPLED, corpus_of, is_method_or_field, places_of
from mcp import Client, StdioServerParameters

from driftmap.workspace.scan import scan_directory
from driftmap.workspace.tokens import count_tokens

NAMES = 20
SEED = 1
FURTHER_PAGE = re.compile(r"\nPage \d+ of \d+\. Add page=(\d+) for [\d,]+ of “([^”]*)”.*\Z")
AFTER_THE_CODE = ("In tests", "Mentions", "Named in contracts")
SERVER = ("-c", "from driftmap.cli.main import main; main()", "mcp", "--read-only", "--root")


def common_methods(snapshot, files):
    """The definitions of each common name, with the names in a random order."""
    holders = Counter(word for path in files for word in set(re.findall(rb"\w+", snapshot.uses.files.data(path))))
    by_name = defaultdict(list)
    for path in (path for path in files if snapshot.code.files[path].is_main):
        for defined in filter(is_method_or_field, snapshot.uses.definitions(path)):
            name = defined.chain[-1]
            is_sampled = defined.kind == "method" and name not in NOT_SAMPLED and not name.startswith("__")
            if is_sampled and holders[name.encode()] >= COMMON:
                by_name[name].append(defined)
    names = sorted(by_name)
    random.Random(SEED).shuffle(names)
    return [by_name[name] for name in names]


def true_uses(root, snapshot, files, oracle):
    """For each of the first names that have any true use outside tests, the most used definition and those uses."""
    groups = common_methods(snapshot, files)[: NAMES * 3 // 2]
    declarations = {defined: places_of(root, snapshot, defined, True) for group in groups for defined in group}
    places = [place for some in declarations.values() for place in some]
    key = hashlib.sha256(repr((str(root), files, places)).encode()).hexdigest()[:16]

    outside_tests = {path for path in files if not snapshot.code.is_test(path)}

    def fill(folder):
        (folder / "answers.json").write_text(json.dumps(oracle(root, sorted(outside_tests), places, True)))

    each = iter(json.loads((corpora.cached(f"mcp uses {key}", fill) / "answers.json").read_text()))
    true = {
        defined: {
            (path, line + 1) for _ in some for path, line, *known in next(each) if path in outside_tests and all(known)
        }
        - {(path, line + 1) for path, line, *_ in some}
        for defined, some in declarations.items()
    }
    most_used = (max(group, key=lambda defined: len(true[defined])) for group in groups)
    return [(defined, true[defined]) for defined in most_used if true[defined]][:NAMES]


async def converse(client, names, wants_tests=False):
    """Every answer that an agent needs, if it tries each of some names until one means a single definition."""
    answers = []

    async def ask(**arguments):
        answers.append((await client.call_tool("uses", arguments)).content[0].text)

    for name in names:
        await ask(name=name)
        if not answers[-1].startswith("# Several definitions"):
            break
    unwanted = AFTER_THE_CODE[1:] if wants_tests else AFTER_THE_CODE
    while (more := FURTHER_PAGE.search(answers[-1])) and not more[2].startswith(unwanted):
        await ask(name=name, page=int(more[1]))
    return answers


def delivered(root, answers):
    """The places that some answers list as uses, each with a text that really stands on that line."""
    places, title, path = set(), "", ""
    for row in "\n".join(answers).split("\n"):
        if row.startswith("# "):
            title = row[2:]
        elif not (quoted := re.match(r"(\d+)[^|]*\|…?(.+?)…?$", row)):
            path = row
        elif not title.startswith(AFTER_THE_CODE):
            line = (root / path).read_text().split("\n")[int(quoted[1]) - 1].replace("\t", " ")
            places |= {(path, int(quoted[1]))} if quoted[2] in line else set()
    return places


def grep(root, options, files):
    printed = subprocess.run(["grep", "-nH", *options, "--", *files], cwd=root, capture_output=True, text=True).stdout
    return count_tokens(printed), {(path, int(line)) for path, line in re.findall(r"(?m)^([^:\n]+):(\d+):", printed)}


async def measure(root, chosen, files, outside_tests, show):
    total = Counter()
    async with Client(StdioServerParameters(command=sys.executable, args=[*SERVER, str(root)])) as client:
        for defined, true in chosen:
            name, qualified = defined.chain[-1], ".".join(defined.chain[-2:])
            answers = await converse(client, [qualified, defined.id])
            places = delivered(root, answers)
            narrow_tokens, narrow_places = grep(root, ["-F", f".{name}("], outside_tests)
            row = Counter(
                true=len(true),
                delivered=len(true & places),
                calls=len(answers),
                tokens=sum(map(count_tokens, answers)),
                grep=grep(root, ["-w", name], files)[0],
                from_bare=sum(map(count_tokens, await converse(client, [name, defined.id]))),
                with_tests=sum(map(count_tokens, await converse(client, [qualified, defined.id], wants_tests=True))),
                narrow=narrow_tokens,
                narrow_found=len(true & narrow_places),
            )
            total.update(row, halved=row["tokens"] * 2 <= row["grep"])
            if show:
                print(f"  {qualified}: {dict(row)}", *sorted(true - places)[:2])
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=EXTENSIONS)
    parser.add_argument("directory")
    parser.add_argument("--show", action="store_true", help="print each name's figures, and some uses that were missed")
    options = parser.parse_args()
    root, seen, oracle = corpus_of(options.language, options.directory)
    snapshot = scan_directory(root)
    own = (path for path, file in snapshot.code.files.items() if file.origin != "vendored")
    files = [path for path in own if path.endswith(EXTENSIONS[options.language]) and (seen is None or path in seen)]
    chosen = true_uses(root, snapshot, files, oracle)
    outside_tests = [path for path in files if not snapshot.code.is_test(path)]
    total = anyio.run(measure, root, chosen, files, outside_tests, options.show)
    share, cost = total["delivered"] / total["true"], total["tokens"] / total["grep"]
    print(f"{root.name}: {len(files):,} files, {len(chosen)} names, {total['true']:,} true uses outside tests")
    print(f"  delivered {share:.3f} ({total['delivered']:,}), in {total['calls']} calls and {total['tokens']:,} tokens")
    print(f"  that is {cost:.2f} of grep's {total['grep']:,}, and half or less for {total['halved']} names")
    print(f"  starting from the bare name: {total['from_bare'] / total['grep']:.2f}")
    print(f"  with the pages of uses in tests: {total['with_tests'] / total['grep']:.2f}")
    narrow, found = total["tokens"] / total["narrow"], total["narrow_found"] / total["true"]
    print(f"  beside a grep for `.NAME(` outside tests: {narrow:.2f}; that one finds {found:.3f}")
    return len(chosen) == NAMES and share >= 0.95 and cost <= 0.5


if __name__ == "__main__":
    sys.exit(not main())
