"""Command lines with the answer that each runner gives, and a check of those answers against the installed runners."""

import json
import os
import shutil
import subprocess

import pytest

from support import commit, run, snapshot_of, write

SAYS = "echo ran"


def package(name, *scripts, **fields):
    return json.dumps({"name": name, "version": "1.0.0", "scripts": dict.fromkeys(scripts, SAYS), **fields})


def tasks(*names):
    return "version: '3'\ntasks:\n" + "".join(f"  {name}: {SAYS}\n" for name in names)


FILES = {
    "Makefile": f"db\\:migrate:\n\t@{SAYS}\nfire:\n\t@{SAYS}\n",
    "shed/Makefile": f"glaze:\n\t@{SAYS}\n",
    "justfile": f"fire:\n  {SAYS}\n",
    "Taskfile.yml": tasks("fire")
    + f"""  secret: {{internal: true, cmd: {SAYS}}}
includes:
  clay: {{taskfile: clay.yml, excludes: [dig]}}
  hidden: {{taskfile: clay.yml, internal: true}}
""",
    "clay.yml": tasks("dig", "knead"),
    "package.json": package("kiln", "lint", workspaces=["packages/*"]),
    "pnpm-workspace.yaml": "packages: [packages/*]\n",
    "packages/a/package.json": package("@kiln/wheel", "spin"),
    "stray/package.json": package("stray", "spin"),
    "mise.toml": f'[tasks]\nfire = "{SAYS}"\n[tasks."db:seed"]\nrun = "{SAYS}"\nalias = "seed"\n',
    "mise.ci.toml": f'[tasks]\nship = "{SAYS}"\n',
    "shed/mise.toml": f'[tasks.glaze]\nrun = "{SAYS}"\n',
    "mise-tasks/pot/throw.sh": f'#!/bin/sh\n#MISE alias="toss"\n{SAYS}\n',
    "mise-tasks/pot/_default": f"#!/bin/sh\n{SAYS}\n",
    "yard/mise.toml": '[task_config]\nincludes = ["jobs.toml"]\n',
    "yard/jobs.toml": f'rake = "{SAYS}"\n',
    "yard/mise-tasks/old/mow": f"#!/bin/sh\n{SAYS}\n",
    "loft/mise-tasks/pot/dry": f"#!/bin/sh\n{SAYS}\n",
    "composer.json": json.dumps({"scripts": {"sniff": SAYS}}),
    "shed/composer.json": json.dumps({"scripts": {"glaze": SAYS}}),
    "deno.jsonc": f'// Tasks\n{{"tasks": {{"fire": "{SAYS}", "cool": {{"command": "{SAYS}"}}}}}}',
}
RUN = """make db:migrate
make -sC shed glaze
make -sCshed glaze
make -kj4 fire
make --old-file clay fire
just -qf justfile fire
task --output group --output-group-begin hello fire
task -st Taskfile.yml fire
task clay:knead
npm run --script-shell bash lint
npm run spin -w @kiln/wheel
npm run spin -w packages/a
pnpm --filter wheel spin
pnpm --filter whe* spin
mise run fire
mise r seed
mise tasks run db:seed
mise run -j 2 fire ::: pot:throw
mise run toss
mise run pot
mise -C shed run glaze
cd shed && mise run fire
mise task run fire
mise --log-level error run fire
mise -C yard run rake
mise -C loft run pot:dry
composer sniff
composer run-script --timeout 9 sniff
composer -d shed run glaze
deno task fire
deno task --cwd shed cool
deno task -L info fire
deno -q task fire
deno task lint""".splitlines()
FAIL = """make -sC shed fire
just -qf justfile glaze
task secret
task clay:dig
task hidden:knead
npm run --script-shell bash polish
npm run spin -w wheel
npm run spin -w stray
pnpm --filter stray spin
mise run polish
mise run shipping
mise run fire ::: polish
mise -C yard run old:mow
composer run polish
composer -d shed run sniff
deno task polish""".splitlines()
NAME_NOTHING = ["npm run env", "npm run --maxsockets 2 lint", "composer about", "deno task --eval true", "mise tasks"]
NAME_NOTHING += ["composer run --list polish", "deno task --help polish", "make --help polish"]


def verdicts(line, files=FILES, kind="command"):
    judgements = snapshot_of({**files, "AGENTS.md": f"```sh\n{line}\n```\n"}).verdicts.all
    return {judgement.subject: judgement.verdict for judgement in judgements if judgement.kind == kind}


# pnpm 10 takes no version in a filter, but later ones do.
@pytest.mark.parametrize("line", [*RUN, "pnpm --filter @kiln/wheel@1.0.0 spin"])
def test_a_line_that_runs_holds(line):
    assert set(verdicts(line).values()) == {"holds"}


@pytest.mark.parametrize("line", FAIL)
def test_a_line_that_fails_is_broken(line):
    assert "broken" in verdicts(line).values()


@pytest.mark.parametrize("line", NAME_NOTHING)
def test_a_built_in_command_or_an_unknown_option_gets_no_verdict(line):
    assert verdicts(line) == {}


def test_a_task_of_one_environment_neither_holds_nor_is_broken():
    assert verdicts("mise run ship") == {"ship": "unchecked"}


@pytest.mark.skipif("DRIFTMAP_REAL_RUNNERS" not in os.environ, reason="it starts the real runners")
@pytest.mark.parametrize("line", [*RUN, *NAME_NOTHING, *FAIL])
def test_the_real_runner_agrees(line, tmp_path):
    if not shutil.which(line.rpartition("&& ")[2].split()[0]):
        pytest.skip("the runner is not installed")
    write(tmp_path, FILES)
    for script in tmp_path.glob("**/mise-tasks/*/*"):
        script.chmod(0o755)
    offline = {"MISE_OFFLINE": "1", "DENO_NO_UPDATE_CHECK": "1", "COMPOSER_DISABLE_NETWORK": "1"}
    variables = {**os.environ, **offline, "npm_config_update_notifier": "false", "MISE_TRUSTED_CONFIG_PATHS": tmp_path}
    done = subprocess.run(line, shell=True, cwd=tmp_path, env=variables, capture_output=True, text=True, input="")
    has_run = done.returncode == 0 and "No projects matched" not in done.stdout
    assert has_run == (line not in FAIL), done.stdout + done.stderr


@pytest.mark.parametrize(
    ("line", "file", "text"),
    [
        ("make tidy", "Makefile", "tidy:\n"),
        ("just tidy", "Justfile", "tidy:\n"),
        ("task tidy", "Taskfile.yaml", tasks("tidy")),
    ],
)
def test_a_command_whose_task_file_was_deleted_is_broken(line, file, text, tmp_path):
    commit(tmp_path, {file: text, "AGENTS.md": f"Format with `{line}`. Elsewhere, `npm run tidy` does it.\n"})
    commit(tmp_path, {file: None})
    (finding,) = run(tmp_path, "check", "--json").result["diagnostics"]
    assert (finding["code"], finding["severity"], finding["target"]) == ("DM005", "warning", "tidy")
    assert f"{file} went away" in finding["message"]


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("make fire FILE=shed/Makefile", "shed/Makefile"),
        ("mise run fire shed/Makefile", "shed/Makefile"),
        ("pnpm --filter @kiln/wheel spin src/rim.js", "packages/a/src/rim.js"),
        ("make fire OUT=shed/pots.txt", None),
    ],
)
def test_a_path_among_a_runners_arguments_is_checked(line, path):
    files = {**FILES, "packages/a/src/rim.js": ""}
    assert verdicts(line, files, "path") == ({path: "holds"} if path else {})
