"""The bans that govern a path, quoted from where they are declared."""

from .. import paths
from ..markdown import code_span
from ..model import Ban, Provenance
from .packing import Piece
from .shelf import Shelf


def cite(provenance: Provenance) -> str:
    return f"({provenance.kind}, {code_span(provenance.place)})"


def place_name(path: str) -> str:
    return "the repository" if path == paths.ROOT else code_span(path)


def ban_line(ban: Ban, shelf: Shelf) -> str:
    """A ban in a withheld file still binds, so it comes without its wording."""
    wording = "" if shelf.refusal(ban.provenance.source) else " ".join(ban.provenance.detail.split())
    quote = f": {code_span(wording)}" if wording else ""
    return f"- {place_name(ban.source)} must not import {code_span(ban.target)} {cite(ban.provenance)}{quote}\n"


def ban_piece(ban: Ban, shelf: Shelf) -> Piece:
    return Piece(
        ("rules", ban.source, ban.target, ban.provenance.place),
        "rules",
        ban_line(ban, shelf),
        ban.provenance,
        ban.provenance.source,
        f"{ban.source} must not import {ban.target}",
    )
