"""CODEOWNERS, in GitHub's form and with GitLab's sections."""

import re
from typing import NamedTuple

from ..errors import Unreadable
from ..provenance import Provenance
from ..repository.paths import ROOT
from ..repository.source import Source, read_document
from ..repository.tree import Tree
from ..text import lines
from .model import Owner
from .problems import Mistake

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_SECTION = re.compile(r"\^?\[([^\]]+)\](?:\[\d+\])?(?=\s|$)")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_MOST_WILDCARDS = 8


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    owners: tuple[Owner, ...]


class CodeOwners:
    def __init__(self, source: Source, tree: Tree) -> None:
        self._tree = tree
        self._sections: dict[str, list[_Rule]] = {}
        self.mistakes: list[Mistake] = []
        path = next((place for place in _PLACES if place in tree.files), None)
        if path and path not in tree.absent:
            try:
                self._load(path, read_document(source, path))
            except Unreadable as error:
                self._report(path, None, f"This file was not read: {error}.")

    def __bool__(self) -> bool:
        return bool(self._sections)

    def of(self, path: str) -> list[Owner]:
        """Return a path's owners. The last matching rule of each section wins."""
        # Rules match files, so a directory is asked about as a file in it that only a wildcard can match.
        asked = path if path in self._tree.files else "\0" if path == ROOT else f"{path}/\0"
        winners = (
            next((r for r in reversed(rules) if r.pattern.search(asked)), None) for rules in self._sections.values()
        )
        return [owner for rule in winners if rule for owner in rule.owners]

    def _load(self, path: str, text: str) -> None:
        from codeowners import parse_owner, path_to_regex

        section, defaults = "", list[str]()
        for number, row in enumerate(lines(text), 1):
            row = _COMMENT.sub("", row).strip()
            if heading := _SECTION.match(row):
                section, defaults = heading[1].lower(), row[heading.end() :].split()
            elif row:
                pattern, *names = re.split(r"(?<!\\)[\s,]+", row)
                if wrong := [name for name in names if name and not parse_owner(name)]:
                    self._report(path, number, f"{wrong[0]} is not an owner. Write @user, @org/team or an address.")
                try:
                    if len(re.findall(r"\*+", pattern)) > _MOST_WILDCARDS:
                        raise ValueError
                    compiled = path_to_regex(pattern)
                except (ValueError, IndexError, re.error):
                    self._report(path, number, f"{pattern} is not a usable pattern, so this line was skipped.")
                    continue
                provenance = Provenance("declared", path, number, pattern)
                owners = tuple(Owner(name, provenance) for name in names or defaults if parse_owner(name))
                self._sections.setdefault(section, []).append(_Rule(compiled, owners))

    def _report(self, path: str, line: int | None, message: str) -> None:
        provenance = Provenance("declared", path, line, "CODEOWNERS")
        self.mistakes.append(Mistake(provenance, message, subject=message))
