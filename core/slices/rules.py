"""The bans that govern a path, quoted from where they are declared."""

from ..declared.model import Ban
from ..documents.writing import code_span
from ..provenance import Provenance
from ..repository import paths
from .packing import Piece
from .reader import SliceReader


def cite(provenance: Provenance) -> str:
    return f"({provenance.kind}, {code_span(provenance.place)})"


def place_name(path: str) -> str:
    return "the repository" if path == paths.ROOT else code_span(path)


def ban_line(ban: Ban, reader: SliceReader) -> str:
    """A ban in a withheld file still binds, so it comes without its wording."""
    wording = "" if reader.refusal(ban.provenance.source) else ban.wording
    quote = f": {code_span(wording)}" if wording else ""
    return f"- {place_name(ban.source)} must not import {code_span(ban.target)} {cite(ban.provenance)}{quote}\n"


def ban_piece(ban: Ban, reader: SliceReader) -> Piece:
    return Piece(
        ("rules", ban.source, ban.target, ban.wording),
        "rules",
        ban_line(ban, reader),
        ban.provenance,
        ban.provenance.source,
        ban.sentence,
    )
