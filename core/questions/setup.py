"""The edits that add driftmap's MCP server and hook to an agent's project settings, or take them out."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from ..declared.agents.setups import HOOK, NEW_FILES, SETUPS, WITH_COMMENTS, Addition
from ..documents.json_edits import with_entry, without_entry
from ..documents.key_lines import KeyPath
from ..documents.settings import Setting, SettingsSyntax, parse_settings
from ..errors import Malformed, Missing, Refused, Unreadable
from ..fixes.edits.change import FileChange
from ..repository.credentials import mask_credentials
from ..repository.source import DOCUMENT_LIMIT
from ..snapshot import Snapshot

__all__ = ["SETUPS", "SettingsEdit", "SetupAnswer", "SetupRequest", "ask_setup"]

_BOM = "\ufeff"


@dataclass(frozen=True)
class SetupRequest:
    agent: str
    """A key of `SETUPS`."""
    removes: bool = False


@dataclass(frozen=True)
class SettingsEdit:
    change: FileChange
    diff: str
    """It has credentials masked. Of a private file, it shows the same edit of a file with nothing else in it."""


@dataclass(frozen=True)
class SetupAnswer:
    edits: Sequence[SettingsEdit]
    """None if the settings are as they should be."""
    approval: str


def ask_setup(snapshot: Snapshot, request: SetupRequest) -> SetupAnswer:
    """Return the edits. Raises `Refused`, with the line at fault, if any of the files cannot be edited safely."""
    setup, edits = SETUPS[request.agent], list[SettingsEdit]()
    for path in dict.fromkeys(addition.path for addition in setup.additions):
        additions = [addition for addition in setup.additions if addition.path == path]
        try:
            change = _change(path, _read(snapshot, path), additions, request.removes)
        except (Unreadable, UnicodeDecodeError) as error:
            line = f":{error.line}" if isinstance(error, Malformed) and error.line else ""
            cause = "it is not UTF-8" if isinstance(error, UnicodeDecodeError) else error
            raise Refused(f"{path}{line} cannot be edited: {cause}. No file changed.") from error
        if change.writes:
            alone = _change(path, None, additions, removes=False)
            is_private = change.before is not None and snapshot.privacy.has_private_text(path)
            shown = (alone.reverse() if request.removes else alone) if is_private else change
            edits.append(SettingsEdit(change, mask_credentials(shown.diff)))
    return SetupAnswer(edits, "" if request.removes else setup.approval)


def _read(snapshot: Snapshot, path: str) -> bytes | None:
    try:
        return snapshot.source.read(path, DOCUMENT_LIMIT)
    except Missing:
        return None


def _change(path: str, before: bytes | None, additions: Sequence[Addition], removes: bool) -> FileChange:
    written = (before or b"").decode()
    old = written.removeprefix(_BOM)
    is_toml = path.endswith(".toml")
    empty = "" if is_toml else json.dumps(NEW_FILES.get(path, {}), indent=2) + "\n"
    text = start = old if old.strip() or is_toml else empty
    for addition in additions:
        edit = (_without_table, _with_table) if is_toml else (_without_value, _with_value)
        text = edit[not removes](text, addition)
    if text == start:
        return FileChange(path, before, before)
    _parse(text, path)
    is_left_empty = removes and text.split() and "".join(text.split()) == "".join(empty.split())
    return FileChange(path, before, None if is_left_empty or not text else (written.removesuffix(old) + text).encode())


def _parse(text: str, path: str) -> Setting:
    comments: SettingsSyntax = "json with comments" if path in WITH_COMMENTS else "json"
    return parse_settings(text, "toml" if path.endswith(".toml") else comments)


def _descend(text: str, addition: Addition) -> list[Setting]:
    """Return the settings from the top along an addition's keys, as far as they exist. Raises `Malformed`."""
    chain = [_parse(text, addition.path)]
    for depth, key in enumerate(addition.keys):
        if (pairs := chain[-1].pairs) is None:
            name = f"`{'.'.join(addition.keys[:depth])}`" if depth else "its top"
            raise Malformed(f"{name} should be a table of keys", chain[-1].line)
        if key not in dict(pairs):
            return chain
        chain.append(dict(pairs)[key])
    if addition.is_hook and not isinstance(chain[-1].value, list):
        raise Malformed(f"`{'.'.join(addition.keys)}` should be a list", chain[-1].line)
    return chain


def _our_places(chain: Sequence[Setting], addition: Addition) -> Iterator[KeyPath]:
    """Yield the path of each value that is an addition, however a person has changed it since."""
    if len(chain) <= len(addition.keys):
        return
    if not addition.is_hook:
        yield addition.keys
        return
    for index, entry in enumerate(chain[-1].entries or ()):
        hooks = entry.get("hooks").entries or [entry]
        ours = [number for number, hook in enumerate(hooks) if HOOK in json.dumps(hook.value)]
        if len(ours) == len(hooks):
            yield *addition.keys, index
        else:
            yield from ((*addition.keys, index, "hooks", number) for number in ours)


def _with_value(text: str, addition: Addition) -> str:
    chain = _descend(text, addition)
    if any(_our_places(chain, addition)):
        return text
    present, lacking = addition.keys[: len(chain) - 1], addition.keys[len(chain) - 1 :]
    if not lacking:
        return with_entry(text, present, None, addition.value)
    value: object = [addition.value] if addition.is_hook else addition.value
    for key in reversed(lacking[1:]):
        value = {key: value}
    return with_entry(text, present, lacking[0], value)


def _without_value(text: str, addition: Addition) -> str:
    """Take an addition out, with the tables and lists that hold nothing else."""
    while place := next(_our_places(chain := _descend(text, addition), addition), None):
        while 1 < len(place) <= len(chain) and len(cast("Any", chain[len(place) - 1].value)) == 1:
            place = place[:-1]
        text = without_entry(text, place)
    return text


def _with_table(text: str, addition: Addition) -> str:
    if any(_our_places(chain := _descend(text, addition), addition)):
        return text
    pairs = cast("dict[str, object]", addition.value).items()
    rows = [f"[{'.'.join(addition.keys)}]", *(f"{key} = {json.dumps(value)}" for key, value in pairs)]
    line_end = "\r\n" if "\r\n" in text else "\n"
    edited = line_end.join([*([text] if text else ()), *rows]) + (line_end if text[-1:] in "\n" else "")
    try:
        _parse(edited, addition.path)
    except Malformed as error:
        raise Malformed(f"`{addition.keys[0]}` is written inline, so add the server by hand", chain[-1].line) from error
    return edited


def _without_table(text: str, addition: Addition) -> str:
    """Take out a table and those under it, from each heading to its last line that is no comment."""
    name = r"\s*\.\s*".join(rf"""["']?{key}["']?""" for key in addition.keys)
    body = r"(?:(?:[ \t]*(?:#.*)?\r?\n)*+(?![ \t]*\[).+\n?)*"
    edited = re.sub(rf"(?m)(?:^\r?\n)?^[ \t]*\[\s*{name}\s*[.\]].*\n?{body}", "", text)
    edited = edited if text.endswith("\n") else edited.removesuffix("\n").removesuffix("\r")
    if not any(_our_places(chain := _descend(text, addition), addition)):
        return text
    if _other_settings(edited, addition) != _other_settings(text, addition) or any(
        _our_places(_descend(edited, addition), addition)
    ):
        raise Malformed("the server has no table of its own, so take it out by hand", chain[-1].line)
    return edited


def _other_settings(text: str, addition: Addition) -> str:
    """Print all that a TOML text says, but for an addition."""
    top = dict(cast("dict[str, Any]", _parse(text, addition.path).value))
    group, name = addition.keys
    others = {key: value for key, value in top.pop(group, {}).items() if key != name}
    return repr((top, others))
