"""What the `go` command reads and embeds."""

import re
from collections.abc import Iterator

from ...core.code.conventions import EverydayTool, ManifestKeys, Toolchain
from ...core.code.literals import Spelled


def _embedded(data: bytes) -> Iterator[Spelled]:
    for match in re.finditer(rb"(?m)^//go:embed (.*)", data) if b"go:embed" in data else ():
        line = data.count(b"\n", 0, match.start()) + 1
        for word in match[1].decode("utf-8", "replace").split():
            yield Spelled(word.strip('"`').removeprefix("all:"), line, is_embedded=True)


TOOLCHAIN = Toolchain(
    rank=2,
    manifests={"go.mod": ManifestKeys(least_version=("go",))},
    dependency_files=r"go\.mod",
    build_files=r"go\.(?:mod|sum|work)",
    directives=_embedded,
    tools=(
        EverydayTool("Build", "go build ./...", ("go.mod",)),
        EverydayTool("Test", "go test ./...", ("go.mod",)),
        EverydayTool("Lint", "golangci-lint run", (".golangci.yml", ".golangci.yaml", ".golangci.toml")),
        EverydayTool("Lint", "go vet ./...", ("go.mod",), only_from_ci=True),
    ),
)
