"""The projects of cases/runners.toml, and what really runs when commands are typed in one of them."""

import os
import subprocess
import tomllib
from pathlib import Path, PurePosixPath
from typing import NamedTuple

_RECORDS = {
    ".py": '__import__("os").makedirs(__import__("os").environ["RECORDS"] + "/{}", exist_ok=True)',
    ".js": 'process.getBuiltinModule("fs").mkdirSync(process.env.RECORDS + "/{}", {{ recursive: true }})',
    ".go": 'os.Mkdir(os.Getenv("RECORDS")+"/{}", 0o700)',
    ".rs": 'std::fs::create_dir_all(std::env::var("RECORDS").unwrap() + "/{}").unwrap();',
    ".java": 'new java.io.File(System.getenv("RECORDS"), "{}").mkdir();',
    ".rb": 'File.write(ENV["RECORDS"] + "/{}", "")',
}


class Layout(NamedTuple):
    runner: str
    name: str
    files: dict[str, str]
    change: str
    own: list[str]
    commands: list[str]
    unrun: list[str]

    def __str__(self):
        return f"{self.runner}.{self.name}"


def _filled(path, text):
    place = PurePosixPath(path)
    record = _RECORDS.get(place.suffix.replace(".ts", ".js"), "").format(path.encode().hex())
    return text.replace("RAN", record).replace("UP", "../" * path.count("/") or "./").replace("STEM", place.stem)


def _read():
    runners = tomllib.loads((Path(__file__).parent / "cases" / "runners.toml").read_text("utf-8"))
    templates = runners.pop("templates")
    for runner, layouts in runners.items():
        for name, one in layouts.items():
            tests = {path: templates[kind] for kind, listed in one.get("tests", {}).items() for path in listed}
            files = {path: _filled(path, text) for path, text in (one["files"] | tests).items()}
            yield Layout(runner, name, files, one["change"], one["own"], one["commands"], one.get("unrun", []))


LAYOUTS = list(_read())


def run_commands(root, commands, environment):
    """Type each command in a shell at the root. Gives the test files that ran, and the output of those that failed."""
    records = root.with_name(f"{root.name}-records")
    records.mkdir()
    variables = os.environ | environment | {"RECORDS": str(records)}
    failures = []
    for command in commands:
        done = subprocess.run(
            command, shell=True, cwd=root, env=variables, stdin=subprocess.DEVNULL, capture_output=True, timeout=600
        )
        if done.returncode:
            failures.append(f"{command}\n{(done.stdout + done.stderr).decode(errors='replace')[-1500:]}")
    return {bytes.fromhex(record.name).decode() for record in records.iterdir()}, failures
