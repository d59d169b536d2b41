"""What Cargo reads and builds."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ...core.code.conventions import ManifestKeys, Toolchain
from ...core.code.literals import Spelled
from ...core.repository import paths
from ...core.repository.tree import Tree
from .resolve import is_test

_BINARY = "CARGO_BIN_EXE_"
_IMPL = rb"(?m)^impl\b(?:<[^{;]*?>)?\s(?:[^{;]*?\sfor\s)?\s*+&?(?:\w++::)*+(\w++)"


def _built_with(tree: Tree, path: str) -> Iterable[str]:
    """Return the files of a build script's package."""
    directory = paths.parent(path)
    is_script = paths.name(path) == "build.rs" and paths.child(directory, "Cargo.toml") in tree
    return tree.files_under(directory) if is_script else ()


def _implemented_in(path: str, imported: Sequence[str], read: Callable[[str], bytes]) -> list[str]:
    """Return the files of the crate's types that a file has `impl` blocks for."""
    names = b"" if is_test(path) else b"|".join(set(re.findall(_IMPL, read(path))))
    near = {other for other in imported if names and other.startswith(path.rpartition("src/")[0])}
    return [other for other in sorted(near) if re.search(rb"\b(?:struct|enum|union) (?:%b)\b" % names, read(other))]


def _binaries(data: bytes) -> Iterator[Spelled]:
    """Yield the variables by which a test finds a binary of its package."""
    for name in dict.fromkeys(re.findall(rb'"(%b[\w-]++)"' % _BINARY.encode(), data)):
        yield Spelled(name.decode(), data.count(b"\n", 0, data.find(b'"%b"' % name)) + 1)


def _spelled_file(tree: Tree, directory: str, text: str) -> Iterable[str]:
    if not text.startswith(_BINARY):
        return ()
    name = text.removeprefix(_BINARY)
    crate = next((above for above in paths.lineage(directory) if paths.child(above, "Cargo.toml") in tree), directory)
    return [paths.child(crate, f"src/{main}.rs") for main in (f"bin/{name}", f"bin/{name}/main", "main")]


TOOLCHAIN = Toolchain(
    rank=1,
    manifests={
        "Cargo.toml": ManifestKeys(
            description=("package.description", "workspace.package.description"),
            least_version=("package.rust-version", "workspace.package.rust-version"),
            version=("package.version", "workspace.package.version"),
            dependencies=("dependencies", "workspace.dependencies"),
        )
    },
    dependency_files=r"Cargo\.toml",
    build_files=r"Cargo\.(?:toml|lock)|rust-toolchain(?:\.toml)?",
    built_with=_built_with,
    implemented_in=_implemented_in,
    directives=_binaries,
    spelled_file=_spelled_file,
    tools={
        "Build": "cargo build(?!.* --(?:features|no-default-features|package|bin|example))",
        "Test": "cargo (?:test|nextest run)(?!.* --(?:target|test|no-run|no-default-features)\\b)",
        "Lint": "cargo clippy",
        "Format": "cargo fmt",
    },
)
