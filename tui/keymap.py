"""The key table with the user's own keys in it."""

import re
from collections.abc import Mapping

from textual.keys import Keys

from ..core.errors import DriftmapError
from .keys import KEYS, SHOWN, KeyTable, binding_id

_NAMES = {shown: name for name, shown in SHOWN.items()}
_KNOWN = {key.value for key in Keys} | {*SHOWN, "space"}
_CHORD = re.compile(r"(?:(?:ctrl|alt|shift)\+)*[^\W_]")


def keymap_of(wanted: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """Return the new keys by the id of their binding. Raises `DriftmapError`."""
    keymap: dict[str, str] = {}
    for context, changes in wanted.items():
        if (keys := KEYS.get(context.lower())) is None:
            raise DriftmapError(f"[keys.{context}] is none of {', '.join(KEYS)}.")
        for old, new in changes.items():
            key = next((key for key in keys if _name(old) in key.keys.split(",")), None)
            if key is None:
                raise DriftmapError(
                    f"[keys.{context}] has no key {old}. Its keys are {' '.join(one.shown[0] for one in keys)}."
                )
            keymap[binding_id(context.lower(), key)] = ",".join(map(_name, re.split(r"\s*,\s*(?=.)", new.strip())))
    for context, keys in remapped(keymap).items():
        names = [name for key in keys for name in key.keys.split(",")]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise DriftmapError(
                f"In [keys.{context}], {SHOWN.get(twice, twice)} would do two things. Remap the other too."
            )
    return keymap


def remapped(keymap: Mapping[str, str]) -> KeyTable:
    return {
        context: tuple(key._replace(keys=keymap.get(binding_id(context, key), key.keys)) for key in keys)
        for context, keys in KEYS.items()
    }


def _name(written: str) -> str:
    """Return Textual's name for a key. Only in a single letter does case matter."""
    written = written.strip()
    name = written if len(written) == 1 else written.lower()
    name = _NAMES.get(name, name)
    if name not in _KNOWN and not _CHORD.fullmatch(name) and (len(name) != 1 or name == ","):
        raise DriftmapError(f"“{written}” is no key. Write one such as x, X, ctrl+x, f2 or enter.")
    return name
