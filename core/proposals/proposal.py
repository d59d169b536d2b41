"""A reader's correction to a contract, and the one check of its shape."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ..documents.excerpts import Vicinity
from ..documents.schema import Schema, SettingKey, WrongShape, list_of, value_of, value_where
from ..documents.settings import Setting
from ..errors import DriftmapError
from ..repository import paths
from ..rules.tables import Table, TableMistake, read_table

MOST_CHARACTERS = 8000
"""The longest text of any one field."""
MOST_QUOTATIONS = 12

RefusalKind = Literal["uncited", "failed", "outside", "rejected"]
"""Why a proposal is refused: it has no evidence, it is wrong, it names what is off limits, or a person said no."""


class ProposalRefused(DriftmapError):
    """The message is a reason that the reader can act on."""

    def __init__(self, reason: str, kind: RefusalKind = "failed") -> None:
        super().__init__(reason)
        self.kind: RefusalKind = kind


class Quotation(NamedTuple):
    path: str
    quote: str = ""
    """If it is empty, the evidence is that the path came or went."""
    commit: str = ""
    """The earlier commit that bears it out, if today's files alone do not."""


class Objection(NamedTuple):
    """What the defender holds against a proposal."""

    why: str
    citations: tuple[str, ...] = ()
    """Each is `path:line`."""


@dataclass(frozen=True, kw_only=True)
class Proposal:
    path: str
    line: int
    old: str
    new: str = ""
    rule: Table | None = None
    """A reading of the sentence `old`, in place of `new`."""
    why: str = ""
    evidence: tuple[Quotation, ...] = ()
    subject: str = ""
    """What its id is made from. The audit fills in this and `vicinity`, and a review the fields after them."""
    vicinity: Vicinity = Vicinity()  # noqa: RUF009
    by: str = ""
    objections: tuple[Objection, ...] = ()
    ruling: str = ""
    """Why the judge upheld it."""

    def as_record(self) -> dict[str, object]:
        """Return what `read_stored` reads as this."""
        optional = {
            "why": self.why,
            "evidence": [{key: value for key, value in one._asdict().items() if value} for one in self.evidence],
            "subject": self.subject,
            **self.vicinity._asdict(),
            "by": self.by,
            "objections": [objection._asdict() for objection in self.objections],
            "ruling": self.ruling,
        }
        change = {"new": self.new} if self.rule is None else {"rule": self.rule}
        given = {key: value for key, value in optional.items() if value}
        return {"path": self.path, "line": self.line, "old": self.old, **change, **given}


def is_commit_id(text: str) -> bool:
    return re.fullmatch("[0-9a-f]{7,64}", text) is not None


def normal_path(written: str) -> str:
    """Return a path from the root, as a reader may have spelled it."""
    return paths.join(paths.ROOT, written.strip(" `").replace("\\", "/"))


def _text(setting: Setting) -> str:
    value = setting.value
    if not isinstance(value, str):
        raise WrongShape
    if len(value) > MOST_CHARACTERS:
        raise WrongShape(f"`{{key}}` is over the limit of {MOST_CHARACTERS:,} characters")
    return value.replace("\r\n", "\n").replace("\r", "\n")


def _line(setting: Setting) -> int:
    if not re.fullmatch(r"[1-9]\d{0,8}", written := str(setting.value)):
        raise WrongShape
    return int(written)


def _given(table: Setting) -> dict[str, Any]:
    """Return a table without its nulls, which a strict schema makes a reader write for each key that it leaves out."""
    return {key: setting.value for key, setting in table.pairs or () if setting.value is not None}


def _fields(schema: Schema, table: Setting) -> dict[str, Any]:
    if table.pairs is None:
        raise WrongShape
    values, flaws = schema.check(Setting(_given(table)))
    if flaws:
        raise WrongShape("; ".join(flaw.message for flaw in flaws))
    return values


def _quotations(setting: Setting) -> tuple[Quotation, ...]:
    if len(setting.listed) > MOST_QUOTATIONS:
        raise WrongShape(f"`evidence` is over the limit of {MOST_QUOTATIONS} entries")
    entries = (_fields(_QUOTATION, entry) for entry in setting.listed)
    return tuple(Quotation(normal_path(entry["path"]), entry["quote"].strip(), entry["commit"]) for entry in entries)


def _rule(setting: Setting) -> Table:
    if setting.pairs is None:
        raise WrongShape
    try:
        read_table(table := _given(setting))
    except TableMistake as error:
        raise WrongShape(f"`rule` {error}") from error
    return table


_TEXT = SettingKey(_text, "`{key}` must be text", "")
_NEEDED_TEXT = _TEXT._replace(if_missing="`{key}` is missing")
_QUOTATION = Schema(
    {
        "path": _TEXT._replace(if_missing="an entry of `evidence` has no `path`"),
        "quote": _TEXT,
        "commit": SettingKey(value_where(lambda value: is_commit_id(str(value))), "`commit` must be a commit's id", ""),
    }
)
_OBJECTION = Schema({"why": _NEEDED_TEXT, "citations": SettingKey(list_of(value_of(str)), "`citations` is wrong", ())})
_OFFERED: Mapping[str, SettingKey] = {
    "path": _NEEDED_TEXT,
    "line": SettingKey(_line, "`line` must be one line's number", if_missing="`line` is missing"),
    "old": _NEEDED_TEXT,
    "new": _TEXT._replace(default=None),
    "rule": SettingKey(_rule, "`rule` must be an object"),
    "why": _TEXT,
    "evidence": SettingKey(_quotations, '`evidence` must be a list of {"path": …, "quote": …}', ()),
}
_STORED: Mapping[str, SettingKey] = {
    **_OFFERED,
    **dict.fromkeys(("subject", *Vicinity._fields, "by", "ruling"), _TEXT),
    "objections": SettingKey(list_of(lambda entry: Objection(**_fields(_OBJECTION, entry))), "`{key}` is wrong", ()),
}


def read_offered(entry: Setting) -> Proposal:
    """Read a proposal of a reply, which has no say in what only driftmap fills in. Raises `ProposalRefused`."""
    values = _checked(_OFFERED, entry)
    values["evidence"] = tuple(quotation._replace(commit="") for quotation in values["evidence"])
    return Proposal(**values)


def read_stored(record: Setting) -> Proposal:
    """Read a line of the file of proposals. Raises `ProposalRefused`."""
    values = _checked(_STORED, record)
    vicinity = Vicinity(*map(values.pop, Vicinity._fields))
    return Proposal(vicinity=vicinity, **values)


def _checked(keys: Mapping[str, SettingKey], entry: Setting) -> dict[str, Any]:
    try:
        values = _fields(Schema(keys), entry)
    except WrongShape as error:
        raise ProposalRefused(f"{str(error) or 'A proposal must be a JSON object'}.") from error
    if not values["old"].strip():
        raise ProposalRefused(
            "`old` is empty. To add text, give some words beside it as `old`, and repeat them in `new`."
        )
    if values["rule"] is None and values["new"] is None:
        raise ProposalRefused('Give `new`, which is "" to delete the text, or else `rule`.')
    if values["rule"] is not None and values["new"]:
        raise ProposalRefused("Give `new` or `rule`, but not both.")
    return values | {"path": normal_path(values["path"]), "new": values["new"] or ""}
