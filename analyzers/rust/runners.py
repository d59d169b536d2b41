"""How `cargo test` runs the tests in a file: by the target that it is part of, with the features that they need."""

import platform
import re
import sys
from collections.abc import Iterator
from functools import cache, partial

from ...core.code.runs import HowToRun, NoCall, RunCall, left_out_by
from ...core.repository import paths
from ...core.repository.origin import is_sample
from ..conditions import Combined, Condition, fewest_switches
from ..interface import LinkedProject
from ..shapes import strings
from .cargo import CargoTarget
from .masking import mask
from .modules import ModuleScope, ModuleTrees
from .spans import group_end, item_end

_TEST = re.compile(rb"#\[\s*+(?:\w++::)*+(?:test|rstest|test_case|test_matrix|quickcheck|proptest|\w+_test)\b")
_MACRO_CALL = re.compile(rb"^(?!macro_rules|include|thread_local|lazy_static)[\w:]++!\s*+[({]", re.MULTILINE)
_DOC_TEST = re.compile(rb"^[ \t]*+//[/!] *+```(.*)\n(?:.*\n)*?[ \t]*+//[/!] *+```", re.MULTILINE)
_RUN_FENCE = re.compile(rb"(?:rust|should_panic|no_run|compile_fail|edition\d+|[,\s])*+")
_CFG = re.compile(rb"#(!?)\[\s*+cfg\s*+\(")
_CFG_TOKEN = re.compile(r'(\w++)\s*+(?:(\()|=\s*+"([^"]*+)")?|\)')
_FEATURE = "feature="


class _Gates:
    """The `cfg` attributes of one file, each with the stretch that it governs."""

    def __init__(self, project: LinkedProject, path: str) -> None:
        data = project.text(path).encode()
        self.code = code = mask(data)
        self._spans: list[tuple[int, int, Condition]] = []
        for match in _CFG.finditer(code):
            close = group_end(code, match.end())
            after = code.find(b"]", close) + 1 or close
            start, end = (0, group_end(code, after) + 1) if match[1] else (match.start(), item_end(code, after))
            self._spans.append((start, end, _read_cfg(data[match.end() : close].decode(errors="replace"))))

    def at(self, position: int) -> Condition:
        """Return the condition for the item whose attribute or keyword stands at a position."""
        # A `cfg` may also follow the attribute that makes its function a test.
        keyword = self.code.find(b"fn ", position) if self.code.startswith(b"#", position) else position
        return Combined("all", tuple(gate for start, end, gate in self._spans if start <= keyword < end))


def _read_cfg(text: str) -> Condition:
    calls: list[tuple[str, list[Condition]]] = [("all", [])]
    for name, opens, value in _CFG_TOKEN.findall(text):
        if opens:
            calls.append((name, []))
        elif name:
            calls[-1][1].append(f"{name}={value}" if value else name)
        elif len(calls) > 1:
            name, parts = calls.pop()
            calls[-1][1].append(Combined("any" if name == "any" else "none" if name == "not" else "all", tuple(parts)))
    return Combined("all", tuple(calls[0][1]))


class _CargoRuns:
    def __init__(self, project: LinkedProject) -> None:
        self._project = project
        self._trees = project.once(ModuleTrees)
        self._cargo = cargo = self._trees.cargo
        self._targets = {
            root: (directory, target)
            for directory in cargo.packages
            for root, target in cargo.targets(directory).items()
        }
        self._gates = cache(partial(_Gates, project))
        self._defaults = cache(cargo.default_features)

    def call(self, path: str) -> HowToRun:
        data = self._project.text(path).encode()
        tops = [scopes["0"] for scopes in self._trees.mounts.get(path, ())]
        owned = [(top, *self._targets[top.crate.root]) for top in tops if top.crate.root in self._targets]
        starts = [match.start() for match in _TEST.finditer(self._gates(path).code)] if _TEST.search(data) else []
        if not owned:
            return NoCall("it is part of no target of a Cargo.toml") if starts and not is_sample(path) else None
        answers = [self._call_in(path, data, starts, *owner) for owner in owned]
        return next((one for one in answers if isinstance(one, RunCall)), None) or next(filter(None, answers), None)

    def _call_in(
        self, path: str, data: bytes, starts: list[int], top: ModuleScope, directory: str, target: CargoTarget
    ) -> HowToRun:
        """Return how one target runs a file, whose tests start at some offsets."""
        manifest, settings = paths.child(directory, "Cargo.toml"), target.settings
        if target.kind == "test" and not starts:
            # A macro may write the tests, and a target with no harness is one test.
            is_program = settings.get("harness") is False and path == top.crate.root
            starts = [0] if is_program else [match.start() for match in _MACRO_CALL.finditer(self._gates(path).code)]
        has_doc_tests = target.kind == "lib" and settings.get("doctest") is not False and _has_doc_test(data)
        is_tested = settings.get("test", target.kind in ("lib", "bin", "test"))
        if not (starts or has_doc_tests):
            return None
        if not is_tested and not has_doc_tests:
            return left_out_by(manifest)
        required = (_FEATURE + feature for feature in strings(settings.get("required-features")))
        needed = [*required, *self._around(top)]
        own = dict.fromkeys(map(self._gates(path).at, starts or [0]))
        fixed = partial(_fixed_option, self._defaults(directory))
        choices = (fewest_switches(Combined("all", (*needed, gate)), fixed) for gate in own)
        chosen = min((choice for choice in choices if choice is not None), key=len, default=None)
        if chosen is None:
            return NoCall("its `cfg` does not hold on this machine with the default features") if starts else None
        features = ("--features", ",".join(name.removeprefix(_FEATURE) for name in chosen)) if chosen else ()
        words = ("cargo", "test", "-p", self._cargo.name(directory), *features)
        # `--doc` goes with no other choice of target, so doc tests take the package's whole suite.
        selection = () if has_doc_tests else ("--lib",) if target.kind == "lib" else (f"--{target.kind}", target.name)
        return RunCall(directory, words, selection, words, quotes=(manifest, path) if chosen else (manifest,))

    def _around(self, scope: ModuleScope) -> Iterator[Condition]:
        """Yield the conditions of the `mod` items that lead from a crate's root to a module."""
        while parent := scope.parent:
            if parent.file != scope.file:
                gates = self._gates(parent.file)
                names = (re.escape(name) for name, modules in parent.modules.items() if scope in modules)
                items = re.finditer(rf"\bmod\s++(?:r#)?(?:{'|'.join(names)})\s*+;".encode(), gates.code)
                if conditions := tuple(gates.at(item.start()) for item in items):
                    yield Combined("any", conditions)
            scope = parent


def _has_doc_test(data: bytes) -> bool:
    return b"```" in data and any(map(_RUN_FENCE.fullmatch, _DOC_TEST.findall(data)))


def _fixed_option(defaults: frozenset[str], option: str) -> bool | None:
    """Return whether a `cfg` option holds in a test build on this machine, or None for a feature that may be added."""
    if option.startswith(_FEATURE):
        return option.removeprefix(_FEATURE) in defaults or None
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform.rstrip("0123456789"))
    family = "windows" if system == "windows" else "unix"
    machine = "aarch64" if (name := platform.machine().lower()) == "arm64" else name.replace("amd64", "x86_64")
    holding = f"""test debug_assertions panic=unwind {family} target_family={family} target_os={system}
        target_arch={machine} target_endian={sys.byteorder} target_pointer_width={sys.maxsize.bit_length() + 1}"""
    return option in holding.split() or option.startswith("target_has_atomic")


def test_call(project: LinkedProject, path: str) -> HowToRun:
    return project.once(_CargoRuns).call(path)
