"""The suggestions that people rejected and the findings that they accepted.

The file is committed and merged like code, and must open in every later version. So each line stands alone, carries
its own version, and is kept byte for byte unless its own decision changes.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, cast

from ..declared.problems import Mistake
from ..errors import Missing, Refused, Unreadable
from ..provenance import Provenance
from ..repository.source import Source
from ..text import count

DECISIONS = ".driftmap/decisions.jsonl"
DECISIONS_LIMIT = 32 * 1024 * 1024
VERSION = 1
_BOM = b"\xef\xbb\xbf"


@dataclass(frozen=True, slots=True)
class Decision:
    id: str
    decision: Literal["rejected", "accepted"]
    kind: str = ""
    """A suggestion's kind or a finding's code."""
    path: str = ""
    target: str | None = None
    reason: str = ""
    files: tuple[str, ...] = ()
    """For a broken ban, the files that were accepted. Any other file that breaks it is reported."""


@dataclass(frozen=True)
class Decisions:
    by_id: Mapping[str, Decision] = field(default_factory=dict[str, Decision])
    mistakes: tuple[Mistake, ...] = ()

    def __iter__(self) -> Iterator[Decision]:
        return iter(
            sorted(
                self.by_id.values(),
                key=lambda decision: (decision.path, decision.kind, decision.target or "", decision.id),
            )
        )

    @cached_property
    def rejected_ids(self) -> frozenset[str]:
        return frozenset(id for id, decision in self.by_id.items() if decision.decision == "rejected")

    def rejects(self, id: str) -> bool:
        return id in self.rejected_ids


def read_decisions(source: Source) -> Decisions:
    try:
        lines = _lines(source.read(DECISIONS, DECISIONS_LIMIT))
    except Missing:
        return Decisions()
    except Unreadable as error:
        return Decisions(mistakes=(_mistake(None, f"No decision applies, because the file cannot be read: {error}."),))
    by_id: dict[str, Decision] = {}
    for line in lines:
        if line.decision:
            by_id[line.decision.id] = _merged(by_id.get(line.decision.id), line.decision)
    faulty = [line for line in lines if line.fault]
    if not faulty:
        return Decisions(by_id)
    first, rest = faulty[0], len(faulty) - 1
    more = f" The same goes for {count(rest, 'later line')}." if rest else ""
    advice = "Upgrade driftmap." if first.newer else "Mend or delete it."
    return Decisions(by_id, (_mistake(first.number, f"This line is kept but ignored: {first.fault}.{more} {advice}"),))


def rewritten(data: bytes, add: Iterable[Decision] = (), remove: Collection[str] = ()) -> bytes:
    """Return the file with decisions added and removed.

    It is sorted by id, so that two branches seldom touch the same place, and lines that are not understood follow in
    their order.
    """
    if b"\0" in data:
        raise Refused(f"{DECISIONS} is not UTF-8 text, so it was left alone. Save it as UTF-8.")
    lines = _lines(data)
    if newer := next((line for line in lines if line.newer), None):
        raise Refused(f"{DECISIONS}:{newer.number} was left alone: {newer.fault}. Upgrade driftmap.")
    known: dict[str, list[_Line]] = {}
    for line in lines:
        if line.decision and line.decision.id not in remove:
            known.setdefault(line.decision.id, []).append(line)
    for decision in add:
        known[decision.id] = [_revised(known.get(decision.id, []), decision)]
    rows = [raw for id in sorted(known) for raw in sorted({line.raw for line in known[id]})]
    rows += [line.raw for line in lines if not line.decision]
    ending = b"\r\n" if b"\r\n" in data else b"\n"
    return b"".join(row + ending for row in rows)


class _Line(NamedTuple):
    number: int
    raw: bytes
    decision: Decision | None = None
    fault: str = ""
    newer: bool = False


def _lines(data: bytes) -> list[_Line]:
    rows = enumerate(data.removeprefix(_BOM).splitlines(), 1)
    return [_line(number, raw) for number, raw in rows if raw.strip()]


def _line(number: int, raw: bytes) -> _Line:
    try:
        loaded: object = json.loads(raw.decode())
    except UnicodeDecodeError:
        return _Line(number, raw, fault="it is not UTF-8 text")
    except (ValueError, RecursionError):
        conflict = raw.startswith((b"<<<<<<<", b"=======", b">>>>>>>"))
        return _Line(number, raw, fault="it marks a merge conflict" if conflict else "it is not JSON")
    if not isinstance(loaded, dict):
        return _Line(number, raw, fault="it is not a JSON object")
    record = cast(dict[str, Any], loaded)
    version = record.get("version")
    if type(version) is not int or version < 1:
        return _Line(number, raw, fault="`version` is not a whole number from 1")
    if version > VERSION:
        return _Line(number, raw, fault=f"it has version {version}, and this driftmap knows {VERSION}", newer=True)
    if not isinstance(record.get("decision"), str):
        return _Line(number, raw, fault="`decision` is not text")
    if record["decision"] not in ("rejected", "accepted"):
        # Room for other decisions, without a new version.
        return _Line(number, raw)
    texts = {key: record[key] for key in ("id", "kind", "path", "target", "reason") if record.get(key) is not None}
    if wrong := next((key for key in ("id", *texts) if not isinstance(texts.get(key), str)), None):
        return _Line(number, raw, fault=f"`{wrong}` is not text")
    files = record.get("files", [])
    if not isinstance(files, list) or not all(isinstance(file, str) for file in cast(list[object], files)):
        return _Line(number, raw, fault="`files` is not a list of paths")
    return _Line(number, raw, Decision(decision=record["decision"], files=tuple(cast(list[str], files)), **texts))


def _merged(old: Decision | None, new: Decision) -> Decision:
    if old is None:
        return new
    return replace(new, reason=new.reason or old.reason, files=tuple(sorted({*old.files, *new.files})))


def _revised(old: Iterable[_Line], decision: Decision) -> _Line:
    record: dict[str, object] = {}
    for line in old:
        record |= json.loads(line.raw)
        decision = _merged(line.decision, decision)
    ours: dict[str, object] = {
        "id": decision.id,
        "version": VERSION,
        "decision": decision.decision,
        "kind": decision.kind,
        "path": decision.path,
        "target": decision.target,
        "reason": decision.reason,
    }
    if decision.files:
        ours["files"] = decision.files
    text = json.dumps(ours | {key: record[key] for key in record if key not in ours}, ensure_ascii=False)
    # A file name that is not UTF-8 holds lone surrogates, and this writes them as JSON escapes.
    return _Line(0, text.encode(errors="backslashreplace"), decision)


def _mistake(line: int | None, message: str) -> Mistake:
    return Mistake(Provenance("declared", DECISIONS, line), message)
