"""What a repository's people have written for its contributors. A first contract is completed from that."""

import re
from collections.abc import Iterator
from itertools import islice

from ...documents.markdown import read_markdown
from ...repository.source import read_or_nothing
from ...snapshot import Snapshot
from .change import is_evidence
from .pieces import EvidencePiece, pieces_of_file

_GUIDE = re.compile(
    r"(?:(?:\.github|docs?)/)?(?:contributing|develop(?:ment|ing|ers?)|hacking|architecture|(?:code.?)?style.*|testing"
    r"|pull_request_template)\.(?:md|rst)",
    re.IGNORECASE,
)
_FOR_CONTRIBUTORS = re.compile(r"contribut|develop|\btest|\bbuild|architecture", re.IGNORECASE)
_MOST_PIECES = 24


def guide_pieces(snapshot: Snapshot) -> list[EvidencePiece]:
    """Return the first pieces of the guides, and of the README's sections for contributors, a share from each."""
    files = [list(islice(_pieces(snapshot, path), _MOST_PIECES)) for path in _guides(snapshot)]
    ranked = sorted((pair for pieces in files for pair in enumerate(pieces)), key=lambda pair: pair[0])
    return [piece for _, piece in ranked[:_MOST_PIECES]]


def _guides(snapshot: Snapshot) -> list[str]:
    found = (path for path in snapshot.tree.files if path.lower() == "readme.md" or _GUIDE.fullmatch(path))
    return sorted(path for path in found if is_evidence(snapshot, path))


def _pieces(snapshot: Snapshot, path: str) -> Iterator[EvidencePiece]:
    text = read_or_nothing(snapshot.privacy, path)
    if _GUIDE.fullmatch(path):
        return pieces_of_file(path, text, ())
    sections = [one for one in read_markdown(text).sections if one.level > 1 and _FOR_CONTRIBUTORS.search(one.title)]
    wanted = {one.line + offset for one in sections for offset in range(one.text.count("\n"))}
    pieces = pieces_of_file(path, text, [one.line for one in sections])
    return (piece for piece in pieces if piece.rows[0].number in wanted)
