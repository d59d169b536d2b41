"""The suggestions that people rejected and the findings that they accepted."""

import json
from dataclasses import dataclass

from .errors import Missing
from .model import Finding
from .source import Source, read_document

DECISIONS = ".driftmap/decisions.jsonl"


@dataclass(frozen=True)
class Decisions:
    ids: frozenset[str] = frozenset()
    findings: tuple[Finding, ...] = ()

    def accepts(self, finding: Finding) -> bool:
        return finding.id in self.ids


def read_decisions(source: Source) -> Decisions:
    try:
        return Decisions(frozenset(json.loads(line)["id"] for line in read_document(source, DECISIONS).splitlines()))
    except Missing:
        return Decisions()
