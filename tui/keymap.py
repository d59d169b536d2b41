"""The table of keys with the user's own in it, and the names that hints give to keys."""

import re
from collections.abc import Iterator, Mapping
from contextvars import ContextVar

from textual.binding import Binding
from textual.keys import Keys

from ..core.errors import DriftmapError
from .keys import KEYS, PANES, Key, KeyTable, spelled

_NAMES = {spelled(name): name for name in ("escape", "up", "down", "left", "right")}
_KNOWN = {key.value for key in Keys} | {name for keys in KEYS.values() for key in keys for name in key.names}
_CHORD = re.compile(r"(?:(?:ctrl|alt|shift)\+)*[^\W_]")

_SAME_AS = {"used": "depends"}
_HOMES = {("explorer", "backspace"): "history"} | {
    (context, name): "explorer"
    for context, names in {"drift": "F", "queue": "w u F", "impact": "y", "slice": "y", "contract": "enter e"}.items()
    for name in names.split()
}
"""The context of each key that a user's table may also list under another."""
_IN_EXPLORER = {*PANES, "main", "explorer"}
_OUTER = {"app": set(KEYS), "move": set(KEYS), "explorer": _IN_EXPLORER, "history": _IN_EXPLORER, "view": _IN_EXPLORER}
"""For each context that is active along with others, those others."""

keys_in_use: ContextVar[KeyTable] = ContextVar("keys_in_use", default=KEYS)
"""The running explorer's table. Worker threads inherit it, so the rows that they build can name keys."""


def key_for(context: str, action: str) -> str:
    """Return the user's key for an action, to name in a hint. For an action with no key, it is that of the menu."""
    table = keys_in_use.get()
    key = next(key for key in table[context] if key.action == action)
    return next(name for one in (key, *table["app"]) for name in one.shown)


def pane_key(id: str) -> str:
    return key_for("explorer", "changes" if id == "changes" else f"pane('{id}')")


def own_table(wanted: Mapping[str, Mapping[str, str]]) -> KeyTable:
    """Return the table with a user's `[keys.…]` in it. Raises `DriftmapError`.

    The user's keys win. An action that loses its only key to them is still in the menu.
    """
    replaced: dict[tuple[str, str], list[str]] = {}
    added: dict[tuple[str, str], list[str]] = {}
    for context, changes in wanted.items():
        for old, new in changes.items():
            home, key, is_former = _named(context, old)
            names = [_name(one) for one in re.split(r"\s*,\s*(?=.)", new.strip())]
            if is_former:
                added.setdefault((home, key.action), []).extend(names)
            else:
                replaced[home, key.action] = names
    own = {id: [*replaced.get(id, ()), *added.get(id, ())] for id in (*replaced, *added)}
    jobs: dict[tuple[str, str], str] = {}
    for (context, action), names in own.items():
        if twice := next((name for name in names if jobs.setdefault((context, name), action) != action), None):
            raise DriftmapError(f"In [keys.{context}], {spelled(twice)} would do two things.")

    def with_own_keys(context: str, key: Key) -> Key:
        taken = {name for home, name in jobs if context in (home, *_OUTER.get(home, ()))}
        kept = [] if (context, key.action) in replaced else [name for name in key.names if name not in taken]
        return key._replace(keys=",".join(dict.fromkeys([*own.get((context, key.action), ()), *kept])))

    return {context: tuple(with_own_keys(context, key) for key in keys) for context, keys in KEYS.items()}


def _named(written_context: str, old: str) -> tuple[str, Key, bool]:
    """Find the action that a line of a table names, with its context, and tell whether that is by a former key."""
    context = _SAME_AS.get(written_context.lower(), written_context.lower())
    if context not in KEYS:
        raise DriftmapError(f"[keys.{written_context}] is none of {', '.join(KEYS)}.")

    def matches() -> Iterator[tuple[str, Key, bool]]:
        yield from ((context, key, False) for key in KEYS[context] if key.action == old and old not in _KNOWN)
        name = _name(old)
        home = _HOMES.get((context, name), context)
        yield from ((home, key, True) for key in KEYS[home] if name in key.formerly.split(","))
        yield from ((home, key, False) for key in KEYS[home] if name in key.names)

    if match := next(matches(), None):
        return match
    known = " ".join(next(iter(key.shown), key.action) for key in KEYS[context])
    raise DriftmapError(f"[keys.{written_context}] has no key {old}. Its keys are {known}.")


def _name(written: str) -> str:
    """Return Textual's name for a key. Only in a single letter does case matter."""
    written = written.strip()
    name = written if len(written) == 1 else written.lower()
    name = _NAMES.get(name, name)
    if len(name) == 1 and name != ",":
        return next(iter(Binding.make_bindings([(name, "")]))).key
    if name not in _KNOWN and not _CHORD.fullmatch(name):
        raise DriftmapError(f"“{written}” is no key. Write one such as x, X, ctrl+x, f2 or enter.")
    return name
