"""How `go test` runs a test file: by its package, with the tags that its build constraint asks for."""

import platform
import re
import sys

from ...core.code.runs import HowToRun, NoCall, RunCall
from ...core.repository import paths
from ..conditions import Combined, Condition, fewest_switches, read_condition
from ..interface import LinkedProject, Project
from .modules import ModuleFile, read_all
from .resolve import is_testdata

_SYSTEMS = """aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1
    windows zos"""
_MACHINES = "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm"
_MACHINE_NAMES = {"x86_64": "amd64", "aarch64": "arm64", "i386": "386", "i686": "386"}
_PLATFORM_ENDING = re.compile(rf"(?:_({'|'.join(_SYSTEMS.split())}))?(?:_({'|'.join(_MACHINES.split())}))?_test\.go$")
_TEST_FUNCTION = re.compile(r"^func (?:Test|Example|Fuzz)(?![a-z])", re.MULTILINE)
_PACKAGE_CLAUSE = re.compile(r"^package\s", re.MULTILINE)
_CONSTRAINT = re.compile(r"^//go:build\s(.*)", re.MULTILINE)
_OLD_CONSTRAINT = re.compile(r"^// *\+build\s(.*)", re.MULTILINE)
_FLAG_TAGS = ("race", "msan", "asan")
"""The tags that a flag of the same name sets."""


def test_call(project: LinkedProject, path: str) -> HowToRun:
    if not path.endswith("_test.go") or is_testdata(path) or not _TEST_FUNCTION.search(text := project.text(path)):
        return None
    home = project.homes(path, "go.mod")[0]
    if paths.child(home, "go.mod") not in project.tree.files:
        return NoCall("it lies in no Go module")
    inside = paths.relative(home, path)
    if any(part.startswith(("_", ".")) or part == "vendor" for part in inside.split("/")):
        return NoCall("`go test ./...` leaves out vendor/, and names that start with `_` or a dot")
    tags = fewest_switches(_constraint(path, text), _fixed_tag)
    if tags is None:
        return NoCall("its build constraint does not hold on this machine")
    flags = [f"-{tag}" for tag in tags if tag in _FLAG_TAGS]
    if own := [tag for tag in tags if tag not in _FLAG_TAGS]:
        flags += ("-tags", ",".join(own))
    words, package = ("go", "test", *flags), f"./{paths.parent(inside)}".removesuffix("/.")
    environment = ("GOWORK=off",) if _is_outside_workspace(project, home) else ()
    return RunCall(home, words, (package,), (*words, "./..."), environment, (path,) if tags else ())


def _constraint(path: str, text: str) -> Condition:
    """Return what a file's name and the comments above its package clause ask of a build."""
    header = _PACKAGE_CLAUSE.split(text, 1)[0]
    old = (" || ".join(line.split()).replace(",", " && ") for line in _OLD_CONSTRAINT.findall(header))
    ending = _PLATFORM_ENDING.search(paths.name(path))
    named = filter(None, ending.groups() if ending else ())
    return Combined("all", (*map(read_condition, _CONSTRAINT.findall(header) or old), *named))


def _fixed_tag(tag: str) -> bool | None:
    """Return whether a tag holds on this machine, or None for one that `-tags` may set."""
    system = "windows" if sys.platform == "win32" else sys.platform.rstrip("0123456789")
    machine = platform.machine().lower()
    if tag in _SYSTEMS.split() or tag in _MACHINES.split():
        return tag in (system, _MACHINE_NAMES.get(machine, machine))
    if tag.startswith("go1."):
        return True
    if tag.startswith("goexperiment."):
        return False
    return {"unix": system != "windows", "cgo": True, "gc": True, "gccgo": False, "ignore": False}.get(tag)


def _workspaces(project: Project) -> dict[str, ModuleFile]:
    return read_all(project, "go.work")


def _is_outside_workspace(project: Project, module: str) -> bool:
    """Tell whether the go.work above a module does not use it, in which case the go command refuses its packages."""
    workspaces = project.once(_workspaces)
    around = next((workspaces[above] for above in paths.lineage(module) if above in workspaces), None)
    return around is not None and module not in around.uses
