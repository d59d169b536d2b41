"""Code bases and peer tools, downloaded by package name into a cache outside the project.

The cache is $DRIFTMAP_BENCHMARKS, or else the user's cache folder. Each function gives a path inside it.
"""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

from platformdirs import user_cache_path

CACHE = Path(os.environ.get("DRIFTMAP_BENCHMARKS") or user_cache_path("driftmap-benchmarks"))

DJANGO = "django==5.2"
HOME_ASSISTANT = "homeassistant==2025.4.4"
GRIMP = "grimp==3.21"


def run(*command, cwd=None, env=None):
    """The command's output. A missing or failing tool ends the benchmark with the reason."""
    try:
        done = subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True)
    except FileNotFoundError:
        sys.exit(f"{command[0]} is not installed, and this benchmark needs it.")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def cached(name, fill):
    """The folder that `fill(folder)` makes, once. An interrupted download is started again."""
    folder = CACHE / re.sub(r"[^\w.]+", "-", name)
    finished = folder.with_name(folder.name + ".done")
    if not finished.exists():
        print(f"Preparing {name} in {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        fill(folder)
        finished.touch()
    return folder


def wheel(requirement):
    """An unzipped wheel, such as `django==5.2`, whichever Python it asks for."""

    def fill(folder):
        options = ("--no-deps", "--only-binary=:all:", "--ignore-requires-python", "--dest", folder)
        run(python_tools(), "-m", "pip", "download", *options, requirement)
        (archive,) = folder.glob("*.whl")
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(folder)
        archive.unlink()

    return cached(f"wheel {requirement}", fill)


def committed_copy(corpus, root):
    """A copy of a folder, as a git repository with one commit."""
    shutil.copytree(corpus, root)
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0")
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Start"]):
        run("git", *identity, *arguments, cwd=root)
    return root


def python_tools(*requirements):
    """The interpreter of a virtual environment that has these; their commands are beside it."""

    def interpreter(folder):
        return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def fill(folder):
        run(sys.executable, "-m", "venv", folder)
        if requirements:
            run(interpreter(folder), "-m", "pip", "install", *requirements)

    return interpreter(cached(" ".join(["python", *requirements]), fill))


def npm_package(spec):
    """An unpacked npm package, such as `rxjs@7.8.1`, without its dependencies."""

    def fill(folder):
        run("npm", "pack", "--ignore-scripts", spec, cwd=folder)
        (archive,) = folder.glob("*.tgz")
        with tarfile.open(archive) as opened:
            opened.extractall(folder, filter="data")
        archive.unlink()

    return next(cached(f"npm {spec}", fill).iterdir())


def npm_tools(*specs):
    """A `node_modules` folder that has these; their commands are in its `.bin`."""

    def fill(folder):
        run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder, *specs)

    return cached(" ".join(["node", *specs]), fill) / "node_modules"


def conda_package(spec):
    """A conda-forge package's files, such as `rust-src=1.85.0`, without its dependencies."""

    def fill(folder):
        run(
            "micromamba", "create", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix", folder / "files", spec
        )

    return cached(f"conda {spec}", fill) / "files"
