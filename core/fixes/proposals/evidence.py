"""Checking a proposal's quotations against the files, now and at earlier commits."""

import re
from collections.abc import Iterable, Iterator

from ...declared.config import CONFIG
from ...declared.contracts.contract import Contract
from ...documents.excerpts import find_words
from ...proposals.proposal import ProposalRefused, Quotation
from ...repository import paths
from ...repository.credentials import mask_credentials
from ...repository.history import CommitFiles
from ...repository.source import Source, read_code_or_nothing
from ...snapshot import Snapshot
from ...text import lines, one_line

_ROW_MARKS = re.compile(r"^(?:\d+[|+]|[-+])", re.MULTILINE)
"""What a brief or a diff puts before a line, and a reader may copy with it."""
_PLACE = re.compile(r":\d+(?:-\d+)?$")


class EvidenceChecker:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._texts: dict[tuple[str, str], str] = {}

    def check(self, quotation: Quotation, contract: Contract, old: str, commits: Iterable[str]) -> Quotation:
        """Return a quotation as it is kept, with the one of some commits that it needs. Raises `ProposalRefused`.

        `old` is the text of the contract that it is to refute.
        """
        path = quotation.path if quotation.path in self._snapshot.tree else _PLACE.sub("", quotation.path)
        self._refuse_off_limits(path, contract)
        earlier = filter(None, map(self._snapshot.history.files_at, commits))
        if not quotation.quote:
            return self._came_or_went(path, earlier, contract, old)
        if not re.search(r"\w", quotation.quote):
            raise ProposalRefused(f"The quote from {one_line(path)} has no word in it.")
        quotes = dict.fromkeys((quotation.quote, _ROW_MARKS.sub("", quotation.quote).strip()))
        masked = list(map(mask_credentials, quotes))
        if quote := next((one for one in (*masked, *quotes) if self.line_of(path, one)), None):
            return Quotation(path, quote)
        for files in earlier:
            self._refuse_private(path, files.privacy.reason(path))
            text = mask_credentials(self._text(files.commit, files.privacy, path))
            if quote := next((one for one in masked if find_words(text, one)), None):
                return Quotation(path, quote, files.commit)
        said = one_line(" ".join(masked[0].split())[:80])
        raise ProposalRefused(
            f"The quote `{said}` does not stand in {one_line(path)}, now or at the base. Copy one unbroken stretch of "
            "the file, word for word, and do not join removed lines to added ones."
        )

    def line_of(self, path: str, quote: str) -> int | None:
        """Return the line on which a quote stands now, as it is written or with its credentials masked."""
        if path not in self._snapshot.tree.files:
            return None
        text = self._text("", self._snapshot.privacy, path)
        places = find_words(text, quote) or find_words(mask_credentials(text), quote)
        return places[0].line if places else None

    def count_lines(self, path: str) -> int:
        """Return a file's length, which is 0 if it is private or is not the repository's."""
        return len(lines(self._text("", self._snapshot.privacy, path))) if path in self._snapshot.tree.files else 0

    def _came_or_went(self, path: str, earlier: Iterator[CommitFiles], contract: Contract, old: str) -> Quotation:
        exists = path in self._snapshot.tree
        if files := next((files for files in earlier if (path in files.tree) != exists), None):
            return Quotation(path, "", files.commit)
        # A path that never was here has no file to quote. It counts if the very text names it.
        missing = (one for one in self._snapshot.statements.of(contract) if one.path == path and not one.target)
        if not self._snapshot.declared.names.is_hidden(path) and any(one.reference.written in old for one in missing):
            return Quotation(path, "")
        state = "was there already" if exists else "is not there now, and was not at the base"
        raise ProposalRefused(
            f"Evidence with no quote says that a path came or went, but {one_line(path)} {state}. Quote a file instead."
        )

    def _refuse_off_limits(self, path: str, contract: Contract) -> None:
        snapshot = self._snapshot
        if paths.escapes(path) or path.startswith("/"):
            raise ProposalRefused(f"{one_line(path)} is not a path from the repository's root.", "outside")
        if contract.path == path or snapshot.declared.by_any_name.get(path) is contract:
            raise ProposalRefused("A contract is no evidence about itself. Quote another file.", "outside")
        if paths.parent(path) == paths.parent(CONFIG) and path != CONFIG:
            raise ProposalRefused(f"{one_line(path)} is driftmap's own record, and is no evidence.", "outside")
        self._refuse_private(path, snapshot.privacy.reason(path))

    def _refuse_private(self, path: str, reason: str) -> None:
        if reason:
            raise ProposalRefused(f"{one_line(path)} is private, since {reason}. Quote another file.", "outside")

    def _text(self, commit: str, source: Source, path: str) -> str:
        if (commit, path) not in self._texts:
            self._texts[commit, path] = read_code_or_nothing(source, path).decode(errors="replace")
        return self._texts[commit, path]
