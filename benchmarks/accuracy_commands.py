"""The test commands that `impact` prints, against what the real runners then run.

Usage: python benchmarks/accuracy_commands.py [RUNNER or RUNNER.LAYOUT…]

Each project of tests/cases/runners.toml is built twice. Its own commands run in one copy and ours in the other, and
every test file records that it ran. $DRIFTMAP names another build to measure.

It needs Node.js 20.16 or later, Cargo and micromamba, and from Debian: maven, junit4, libsurefire-java,
libmaven-compiler-plugin-java, libmaven-resources-plugin-java, ruby-rspec, ruby-bundler and ruby-minitest.
"""

import json
import os
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import corpora

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from layouts import LAYOUTS, run_commands
from support import DRIFTMAP, write

PYTHON = ("pytest==9.2.0", "django==5.2.20", "pytest-django==4.14.0")
NODE = ("vitest@4", "jest@30", "mocha@11", "@playwright/test@1", "tsx@4", "yarn@1", "pnpm@10", "bun@1")
DEBIAN_MAVEN = Path("/usr/share/maven-repo")
JAVASCRIPT = ("vitest", "jest", "mocha", "playwright", "node", "bun")


def node_modules():
    def fill(folder):
        # Bun's package puts its program in place with a script.
        corpora.run("npm", "install", "--no-audit", "--no-fund", "--prefix", folder, *NODE)

    return corpora.cached("node test runners", fill) / "node_modules"


def offline_maven():
    """A folder with an `mvn` that takes its plugins from Debian's packages."""

    def fill(folder):
        for file in filter(Path.is_file, DEBIAN_MAVEN.rglob("*")):
            copy = folder / "repository" / file.relative_to(DEBIAN_MAVEN)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
        words = [shutil.which("mvn"), "--offline", "--batch-mode", f"-Dmaven.repo.local={folder / 'repository'}"]
        (folder / "mvn").write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        (folder / "mvn").chmod(0o755)

    return corpora.cached("offline maven", fill)


def environment_for(runner):
    folders, variables = [], {}
    if runner in ("pytest", "django"):
        folders = [corpora.python_tools(*PYTHON).parent]
    elif runner == "unittest":
        folders = [corpora.python_tools().parent]
    elif runner in JAVASCRIPT:
        folders, variables = [node_modules() / ".bin"], {"npm_config_offline": "true"}
    elif runner == "go":
        folders = [corpora.conda_package("go=1.26") / "bin"]
        variables = {"CGO_ENABLED": "0", "GOFLAGS": "-count=1", "GOPROXY": "off"}
    elif runner == "maven":
        folders = [offline_maven()]
    elif runner == "gradle":
        folders = [corpora.conda_package("gradle=9.3") / "bin"]
        variables = {"GRADLE_OPTS": "-Dorg.gradle.daemon=false -XX:TieredStopAtLevel=1"}
    return variables | {"PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]])}


def faults_of(layout, folder):
    """What went wrong in a layout, by kind, and how many tests were listed."""
    own, ours = (write(folder / name, layout.files) for name in ("own", "ours"))
    program = [os.environ["DRIFTMAP"]] if "DRIFTMAP" in os.environ else DRIFTMAP
    answer = json.loads(corpora.run(*program, "impact", layout.change, "--json", cwd=ours))["result"]
    for root in (own, ours) if layout.runner in JAVASCRIPT else ():
        (root / "node_modules").symlink_to(node_modules())
    environment = environment_for(layout.runner)
    in_suite, failures = run_commands(own, layout.own, environment)
    if failures or not in_suite:
        sys.exit(f"The own commands of {layout} fail, or run nothing:\n" + "\n".join(failures))
    commands = [f"cd {shlex.quote(one['directory'])} && {one['command']}" for one in answer["test_commands"]]
    ran, failures = run_commands(ours, commands, environment)
    listed, named = set(answer["affected_tests"]), {one["path"] for one in answer.get("tests_without_command", ())}
    faults = {
        "skipped in silence": listed - named - ran,
        "run though excluded": ran - in_suite,
        "given no command though the project runs it": named & in_suite,
        "failed commands": failures,
        "nothing listed": [] if listed else [layout.change],
    }
    return {kind: sorted(found) for kind, found in faults.items() if found}, len(listed)


if __name__ == "__main__":
    chosen = [one for one in LAYOUTS if not sys.argv[1:] or {one.runner, str(one)} & set(sys.argv[1:])]
    if not chosen:
        sys.exit("No layout has such a name.")
    totals, right, tests = Counter(), 0, 0
    for layout in chosen:
        with tempfile.TemporaryDirectory() as folder:
            faults, listed = faults_of(layout, Path(folder))
        print(f"{layout}: {'wrong' if faults else 'right'}", flush=True)
        for kind, found in faults.items():
            print(f"  {kind}:", *found)
            totals[kind] += len(found)
        right, tests = right + (not faults), tests + listed
    print(f"{right} of {len(chosen)} layouts are right, with {tests} tests listed.", dict(totals) or "")
    sys.exit(right < len(chosen))
