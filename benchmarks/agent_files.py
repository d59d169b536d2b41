"""Compares `driftmap context` with what the real Claude Code and Codex send to their model.

It installs both from npm, and runs them against a stub on loopback, in the test suite's small repositories and in
random ones. Every instruction file ends in a mark of its own, so a request shows which files it holds.
"""

import argparse
import json
import posixpath
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from corpora import run
from real_agents import install, requests_of

from driftmap.core.declared.agents.table import CLAUDE, CODEX
from driftmap.core.questions.context import ContextRequest, ask_context
from driftmap.workspace.scan import scan_directory

CASES = Path(__file__).parent.parent / "tests/cases/context.json"
MARK = re.compile(r"MARK<(.*?)>")
WORKED_ON = "src/db/store.py"
DIRECTORIES = [".", "src", "src/db", "web"]
NAMES = ["AGENTS.md"] * 4 + ["CLAUDE.md", "AGENTS.override.md", ".claude/CLAUDE.md", ".claude/AGENTS.md", "agents.md"]
RULES = [".claude/rules/one.md", ".claude/rules/more/two.md", ".claude/rules/three.mdc"]
PAGES = ["docs/a.md", "docs/b.md", "src/c.md", "src/db/d.txt"]
GLOBS = ["src/**", "*.py", "**/*.py", "db", "db/*.py", "web/**", "src/{db,log}/**", "/src/*", "./src/**", "*.{ts,tsx}"]
FRONT_MATTERS = ["paths: {0}", "paths: {0}, {1}", 'paths:\n  - "{0}"\n  - "{1}"', "paths:\n  - {0}", "globs: {0}"]
IMPORTS = ["@{}", "See @{}, too.", "- @{}", "`@{}`", "```\n@{}\n```", "<!-- @{} -->", "**@{}**", "(@{})"]


def random_layout(seed):
    """Return the files, the symlinks and the working directory of one small repository."""
    chance = random.Random(seed)
    names = [*chance.choices(NAMES, k=chance.randint(2, 6)), *chance.sample(RULES, chance.randint(0, 3))]
    places = sorted({posixpath.normpath(f"{chance.choice(DIRECTORIES)}/{name}") for name in names})
    files, links = {}, {}
    for path in (*places, *PAGES):
        others = [
            posixpath.relpath(other, posixpath.dirname(path) or ".") for other in (*places, *PAGES) if other != path
        ]
        parts = [chance.choice(IMPORTS).format(other) for other in chance.sample(others, chance.choice([0, 0, 1, 2]))]
        if "/rules/" in path and chance.random() < 0.8:
            parts.insert(0, f"---\n{chance.choice(FRONT_MATTERS).format(*chance.sample(GLOBS, 2))}\n---")
        odd = chance.random() if path in places else 1
        if odd < 0.08:
            links[path] = posixpath.relpath(chance.choice(PAGES[:3]), posixpath.dirname(path) or ".")
        files[path] = "" if odd < 0.14 else "\n\n".join([*parts, "Many words. " * 1500 * (odd < 0.3), "Text."])
    return files, links, chance.choice([".", ".", ".", "src", "src/db"])


def build(root, files, links):
    """A mark stands after any front matter and before the rest, so that a file which is cut short still shows."""
    for path, text in ({WORKED_ON: "", "web/page.ts": ""} | files).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        if path in links:
            (root / path).symlink_to(links[path])
        elif text and not path.endswith((".py", ".ts")):
            (root / path).write_text(re.sub(r"\A(---\n(?s:.*?)---\n)?", rf"\1MARK<{path}>\n\n", text))
        else:
            (root / path).write_text(text)
    run("git", "init", "--quiet", root)


def compare(programs, files, links, cwd, tally):
    """Yield each difference between an agent's requests and driftmap's answer."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        build(root, files, links)
        snapshot = scan_directory(root)
        for name in ("claude", "codex"):
            requests, refused = requests_of(name, programs, root, cwd, WORKED_ON)
            at_start = set(MARK.findall(requests[0]))
            sent = {(path, "always" if path in at_start else "on-read") for path in MARK.findall(requests[-1])}
            loaded = ask_context(snapshot, ContextRequest(WORKED_ON, len, name, cwd)).agents[0].unasked
            said = set({file.real_path: file.when for file in reversed(loaded)}.items())
            tally.update({f"{name} runs": 1, f"{name} agree": sent == said, f"{name} files": len(sent)})
            tally.update(f"refused {host}" for host in refused)
            if sent != said:
                yield f"{name} in {cwd}: only sent {sorted(sent - said)}, only said {sorted(said - sent)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layouts", type=int, default=200, help="how many random repositories")
    parser.add_argument("--first-seed", type=int, default=2000)
    for agent in (CLAUDE, CODEX):
        parser.add_argument(f"--{agent.name}", default=agent.checked.split()[-1], metavar="VERSION")
    options = parser.parse_args()
    programs = install([f"@anthropic-ai/claude-code@{options.claude}", f"@openai/codex@{options.codex}"])
    layouts = {case["name"]: (case["files"], {}, ".") for case in json.loads(CASES.read_text("utf-8"))}
    seeds = range(options.first_seed, options.first_seed + options.layouts)
    layouts |= {f"seed {seed}": random_layout(seed) for seed in seeds}
    tally = Counter()
    for name, layout in layouts.items():
        for difference in compare(programs, *layout, tally):
            print(f"{name}: {difference}", flush=True)
    for name in ("claude", "codex"):
        version = run(programs / name, "--version").strip()
        agreeing, runs, files = (tally[f"{name} {key}"] for key in ("agree", "runs", "files"))
        print(f"{version}: {agreeing} of {runs} repositories agree, with {files} files sent")
    for key in (key for key in tally if key.startswith("refused")):
        print(f"The stub {key} {tally[key]} times")
    return any(tally[f"{name} agree"] < tally[f"{name} runs"] for name in ("claude", "codex"))


if __name__ == "__main__":
    sys.exit(main())
