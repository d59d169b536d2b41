"""What the `go` command reads and embeds."""

import re
from collections.abc import Iterator

from ...core.code.conventions import ManifestKeys, Toolchain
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
    tools={
        "Set up": "go mod download",
        "Build": r"go build(?: .*)? \./\.\.\.",
        "Test": r"(?:go test|gotestsum)(?: .*)? \./\.\.\.",
        "Lint": "(go vet|golangci-lint run|staticcheck)",
    },
    ci_options=r"--?cover(?:profile|mode|pkg)[= ]\S+",
    actions={"golangci/golangci-lint-action": "golangci-lint run"},
)
