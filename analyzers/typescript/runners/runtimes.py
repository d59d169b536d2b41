"""The runners that are built into Node.js and Bun."""

import re

import tomli

from ....core.code.runs import as_argument
from ....core.repository import paths
from ...shapes import strings, table
from .runner import JsRunner, Reach, RunnerLine
from .selection import Selection, containing, folder, globs, under

_NODE_NAMES = ("{*.test,*-test,*_test,test-*,test}.?(c|m)[jt]s", "test/**/*.?(c|m)[jt]s")
_BUN_NAMES = ("**/*{.,_}{test,spec}.?(c|m)[jt]s?(x)",)


def _node_reach(line: RunnerLine) -> Reach:
    directories = line.project.tree.directories
    entries = [
        glob
        for operand in line.operands or ["."]
        for glob in (_node_names(operand) if paths.join(line.directory, operand) in directories else [operand])
    ]
    return Reach([Selection([globs(line.directory, entries)])])


def _node_names(directory: str) -> list[str]:
    everything = [f"{directory}/**/*"] if paths.name(directory.rstrip("/")) == "test" else []
    return everything or [f"{directory}/**/{names}" for names in _NODE_NAMES]


def _node_argument(path: str) -> str | None:
    """Return nothing for a path that looks like a glob: Node.js 22 needs it escaped, and Node.js 20 refuses that."""
    return None if re.search(r"[][{}*?]|[!+@]\(", path) else as_argument(path)


def _bun_reach(line: RunnerLine) -> Reach:
    directory, config = line.directory, line.config(("bunfig.toml",))
    test = table(line.project.load(config, tomli.loads), "test") if config else {}
    required = [under(folder(directory, test, "root") or directory), globs(directory, _BUN_NAMES)]
    if line.operands:
        named = [paths.join(directory, operand) for operand in line.operands]
        required = [*required, containing(directory, line.operands)]
        files = Selection([under(*filter(line.project.tree.files.__contains__, named))])
        return Reach([Selection(required), files], config)
    return Reach([Selection(required, [globs(directory, strings(test.get("pathIgnorePatterns")))])], config)


NODE = JsRunner(
    ("node", "--test"),
    ("node:test",),
    {},
    _node_reach,
    valued="-r --require --import --loader --experimental-loader --env-file --test-reporter --tsconfig "
    "--test-reporter-destination --test-coverage-include --test-coverage-exclude --test-global-setup",
    switches="--test",
    dropped="--watch --test-only --test-shard --test-update-snapshots --inspect --inspect-brk",
    argument=_node_argument,
    has_globals=False,
)
BUN = JsRunner(
    ("bun", "test"),
    ("bun:test",),
    {"bunfig.toml": r"(?m)^\[test\]"},
    _bun_reach,
    valued="-c --config -r --preload --env-file --coverage-dir --reporter-outfile",
    switches="--coverage --bail",
    dropped="--watch -u --update-snapshots --only --pass-with-no-tests",
    # Without the dot, it takes a path for a part of the names that it finds itself.
    argument="./{}".format,
)
