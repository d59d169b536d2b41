"""The packages that `cargo -p` can name."""

import re
from collections.abc import Sequence

from ...core.code.tasks.options import read_options, word_set
from ...core.code.tasks.runner import CommandUse, Invocation, PackageSet, TaskRunner
from ...core.code.tasks.targets import Targets, TaskFiles
from ...core.documents.settings import Setting
from ...core.documents.shell import Word
from ...core.errors import Unreadable
from ...core.repository import paths
from ...core.repository.origin import is_sample

MANIFEST = "Cargo.toml"

_LOCKED = re.compile(r'^name = "([^"\n]+)"\nversion = .*\nsource = ', re.MULTILINE)


def _read_crates(files: TaskFiles) -> PackageSet:
    """Read every crate in the repository, and the dependencies, which `-p` may name too."""
    manifests = files.tree.named(MANIFEST)
    crates = Targets(min(manifests, key=lambda path: path.count("/")))
    dependencies: list[tuple[str, str]] = []
    for path in manifests:
        try:
            if (manifest := files.manifest(path)) is None:
                raise Unreadable("it is not TOML")
        except Unreadable as error:
            if not is_sample(path):
                crates.doubt_all(path, None, f"{path} cannot be read: {error}")
            continue
        if (own_name := manifest.get("package", "name")).text:
            crates.define(own_name.text, path, own_name.line)
        _doubt_missing_members(files, crates, path, manifest.get("workspace", "members"))
        tables = manifest.get("dependencies"), manifest.get("workspace", "dependencies")
        listed = dict(pair for table in tables for pair in table.pairs or ())
        dependencies += ((name, path) for name, dependency in listed.items() if "path" not in dependency.table)
    for path in files.tree.named("Cargo.lock"):
        try:
            dependencies += ((name, path) for name in _LOCKED.findall(files.text(path)))
        except Unreadable:
            continue
    for name, path in dependencies:
        crates.define(name, path, None)
    return PackageSet(crates)


def _doubt_missing_members(files: TaskFiles, crates: Targets, path: str, members: Setting) -> None:
    """Doubt every name if a member is not in the tree: it lies in a submodule, or is generated."""
    for member in members.texts():
        if paths.join(paths.parent(path), member) not in files.tree and "*" not in member:
            crates.doubt_all(path, None, f"{path} has the member {member}, which is not in the repository")


_PACKAGE = word_set("-p --package")
_COMMANDS = word_set(
    """build b check c test t run r bench doc d clippy fmt fix rustc rustdoc publish package add remove miri nextest
    insta llvm-cov expand hack"""
)
"""After any other command, `-p` may name a dependency or be another option altogether."""


def _read_line(words: Sequence[Word], use: CommandUse) -> Invocation:
    options = read_options(words, _PACKAGE | {"--manifest-path"})
    command = next((word.text for word in options.operands if not word.text.startswith("+")), "")
    packages = options.values(_PACKAGE) if command in _COMMANDS else []
    use = use._replace(is_package=True).with_file(options.values({"--manifest-path"}))
    return Invocation([(word._replace(text=word.text.partition("@")[0]), use) for word in packages])


RUNNER = TaskRunner("package", MANIFEST, (MANIFEST,), _read_line, read_packages=_read_crates)
