"""The one key table, which the user may remap. It feeds the bindings, footer, help, palette and docs."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from textual.binding import Binding, BindingType
from textual.keys import Keys

from ..core.errors import DriftmapError


class Key(NamedTuple):
    keys: str
    """The keys as Textual names them. The first is the one that the footer shows."""
    action: str
    help: str
    footer: str = ""
    """Its word in the footer, if it belongs there."""
    gives_way: bool = False
    """Whether it is newer than some users' tables, and so is left to the palette where they have taken its key."""

    @property
    def is_bound(self) -> bool:
        return self.keys != _UNBOUND

    @property
    def shown(self) -> list[str]:
        return [SHOWN.get(key, key) for key in self.keys.split(",")]


_UNBOUND = Keys.Ignore.value
"""A key that no terminal sends."""

SHOWN = {
    _UNBOUND: "ctrl+p",
    "slash": "/",
    "question_mark": "?",
    "plus": "+",
    "minus": "-",
    "equals_sign": "=",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "escape": "esc",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
}
_NAMES = {shown: name for name, shown in SHOWN.items() if name != _UNBOUND}
_KNOWN = {key.value for key in Keys} | {*SHOWN, "space"}
_CHORD = re.compile(r"(?:(?:ctrl|alt|shift)\+)*[^\W_]")

PANES = {
    "tree": "Boundaries",
    "depends": "Depends on",
    "used": "Used by",
    "drift": "Drift",
    "queue": "Queue",
    "impact": "Impact",
    "slice": "Slice",
    "contract": "Contract",
    "gaps": "Gaps",
}
"""The panes by id, in the order of their digits."""

TITLES = (
    {
        "app": "Everywhere",
        "move": "Moving",
        "explorer": "Explorer",
        "view": "Main view, from a list",
        "main": "In the main view",
    }
    | PANES
    | {"map": "Map", "rules": "Rules", "review": "Review"}
)

KeyTable = Mapping[str, tuple[Key, ...]]

KEYS: KeyTable = {
    "app": (
        Key("question_mark", "help", "Show the keys and the legend", "help"),
        Key("ctrl+p", "palette", "Open the command palette"),
        Key("ctrl+t", "next_theme", "Switch theme: dark, light, colour-blind"),
        Key("ctrl+c,ctrl+q", "quit", "Quit; asks first if edits are staged"),
    ),
    "move": (
        Key("j,down", "move(1)", "Down"),
        Key("k,up", "move(-1)", "Up"),
        Key("pagedown,ctrl+d", "page(1)", "A page down"),
        Key("pageup,ctrl+u", "page(-1)", "A page up"),
        Key("home", "edge(-1)", "To the top"),
        Key("end,G", "edge(1)", "To the bottom"),
    ),
    "explorer": (
        Key("enter", "follow", "Follow the row: select what it points at", "follow"),
        Key("backspace", "back", "Go back to the previous selection"),
        Key("slash", "filter", "Filter this pane", "filter"),
        Key("g", "go_to", "Go to any file, directory or definition", "go to"),
        Key("m", "map", "Map the selected directory", "map"),
        Key("v", "second_opinion", "Ask a model about the selection, finding or suggestion; or stop it", "ask"),
        Key("V", "take_reply", "Take in a model's reply from a file. Pasting it does the same", gives_way=True),
        Key("L", "rules", "List the selection's rules, and what breaks them", "rules"),
        Key("y", "copy", "Copy the row, suggestion, slice or test commands", "copy"),
        Key("e", "edit", "Open the row's line in $EDITOR", "edit"),
        Key("W", "why", "Ask why the selection depends on another path"),
        Key("C", "claim", "Find a rule or note, with its grounds and evidence"),
        Key("P", "report", "Copy a one-page report on the selection's architecture"),
        Key("F", "accept_fixes", "Accept every sure fix for an error or a warning under the selection"),
        Key("w", "review", "Review the staged edits, then write or copy them"),
        Key("u", "undo", "Undo the last accept, decision or write"),
        Key("z", "zoom", "Zoom this pane, or unzoom", "zoom"),
        Key("escape", "back_out", "Clear the filter, unzoom, or return to the tree"),
        *(Key(str(digit), f"pane('{id}')", f"Show {title}") for digit, (id, title) in enumerate(PANES.items(), 1)),
        Key("0", "main", "Enter the main view, to search it or follow a name", "read"),
        Key("tab", "app.focus_next", "Next pane"),
        Key("shift+tab", "app.focus_previous", "Previous pane"),
        Key("right_square_bracket", "tab(1)", "Next tab"),
        Key("left_square_bracket", "tab(-1)", "Previous tab"),
        Key("R", "rescan", "Scan the repository again"),
        Key("q", "app.quit", "Quit; asks first if edits are staged", "quit"),
    ),
    "view": (
        Key("J", "scroll_main(1)", "Scroll the main view down", "scroll", gives_way=True),
        Key("K", "scroll_main(-1)", "Scroll the main view up", gives_way=True),
        Key("D", "switch_side", "Switch the main view between the diff, the source and the details", gives_way=True),
    ),
    "main": (
        Key("enter", "follow", "Go to the definition of a name on the line", "definition", gives_way=True),
        Key("slash", "search", "Search the text", "search", gives_way=True),
        Key("n", "next_match(1)", "Next match", "next", gives_way=True),
        Key("N", "next_match(-1)", "Previous match", gives_way=True),
    ),
    "tree": (
        Key("enter", "toggle_open", "Open or close the directory, or the file's definitions", "open"),
        Key("l,right", "open", "Open it, or step into it"),
        Key("h,left", "close", "Close it, or step out of it"),
        Key("space", "mark", "Mark the path, to join it to impact and slices"),
        Key("H", "toggle_heat", "Mark hot spots: large files that change often", "heat"),
        Key("S", "toggle_order", "Sort by heat, or by name"),
    ),
    "depends": (Key("b", "ban", "Draft a ban on the edge, here or in Used by", "ban"),),
    "used": (Key("b", "ban", "", "ban"),),
    "drift": (
        Key("a", "accept", "Accept the finding's fix, or go to its proposal", "fix"),
        Key("r", "reword", "Reword the finding's lines here, and stage that", "reword", gives_way=True),
        Key("A", "accept_kind", "Accept the sure fixes of all the findings with this code"),
        Key("F", "screen.accept_fixes", "", "sure fixes"),
        Key("x", "reject", "Dismiss the finding with a reason, or restore it", "dismiss"),
        Key("c", "confirm(False)", "Confirm the reading of an unconfirmed rule", "confirm"),
        Key("s", "confirm(True)", "Choose the unconfirmed rule's subject, and confirm it"),
    ),
    "queue": (
        Key("a", "accept", "Accept it: stage its edit or unstage it, or confirm the reading", "accept"),
        Key("x", "reject", "Reject it, or restore it. Only a suggestion asks for a reason", "reject"),
        Key("r", "reword", "Reword the proposal or the dependency's condition, and accept it", "reword"),
        Key("w", "screen.review", "", "write"),
        Key("u", "screen.undo", "", "undo"),
        Key("F", "screen.accept_fixes", "", "sure fixes"),
        Key("A", "accept_group", "Accept every suggestion under this heading, but for a guess or an owner"),
        Key("c", "confirm", "Confirm the reading of a rule", gives_way=True),
    ),
    "impact": (
        Key("y", "screen.copy", "", "copy"),
        Key("minus", "step(-1)", "Show one hop fewer", "fewer hops"),
        Key("plus,equals_sign", "step(1)", "Show one hop more", "more"),
        Key("t", "toggle_tests", "Show or hide tests", "tests"),
        Key("T", "toggle_types", "Follow type-only imports, or not", "types"),
    ),
    "slice": (
        Key("y", "screen.copy", "", "copy"),
        Key("s", "save", "Save the slice to a file", "save"),
        Key("n", "task", "Name the task that the slice is for", "task"),
        Key("plus,equals_sign", "step(1)", "Raise the budget", "more"),
        Key("minus", "step(-1)", "Lower the budget", "less"),
        Key("p", "pin", "Pin the item, or unpin it", "pin"),
        Key("x", "exclude", "Exclude the item, or let it back in", "exclude"),
        Key("b", "budget", "Type a budget"),
        Key("i", "toggle_inferred", "Include inferred material, or not"),
    ),
    "contract": (
        Key("n", "next_problem(1)", "Next proposal, or statement that is broken or doubtful", "next problem"),
        Key("N", "next_problem(-1)", "Previous proposal, or statement that is broken or doubtful"),
        Key("enter", "screen.follow", "Select the statement's evidence, or show the document's proof", "evidence"),
        Key("e", "screen.edit", "Open the sentence in $EDITOR", "edit"),
        Key("E", "edit_evidence", "Open the statement's evidence in $EDITOR"),
        Key("f", "fix", "Accept the statement's fix, or go to its proposal", "fix"),
        Key("r", "reword", "Reword the broken statement's lines here, and stage that", gives_way=True),
        Key("d", "documents", "Go to the other documents, such as memory and notes, or back", "documents"),
        Key("a", "step_agent(1)", "Show what the next agent loads for the selection, or the contracts again", "agent"),
        Key("A", "step_agent(-1)", "Show what the previous agent loads"),
    ),
    "map": (
        Key("enter", "imports", "List the cell's imports; on the diagonal, drill in", "imports"),
        Key("i", "drill_in", "Drill into the row's directory", "in"),
        Key("backspace,o", "drill_out", "Drill out", "out"),
        Key("n", "next_cell(1)", "Next filled cell"),
        Key("N", "next_cell(-1)", "Previous filled cell"),
        Key("c", "cycle", "List the imports whose removal would break the row's cycle", "cycle"),
        Key("b", "ban", "Draft a ban: the row must not import the column"),
        Key("L", "layers", "Draft today's order of layers as a rule", "layers"),
        Key("w", "review", "Review the staged edits"),
        Key("p", "toggle_flat", "Show all packages under the directory, or its children", "packages"),
        Key("g", "go_to", "Go to a row"),
        Key("s", "toggle_order", "Sort the columns by use, or mirror the rows"),
        Key("t", "toggle_tests", "Show or hide tests"),
        Key("h,left", "across(-1)", "Left"),
        Key("l,right", "across(1)", "Right"),
        Key("y", "copy", "Copy the layers as a Mermaid diagram", "copy"),
        Key("escape,q,m", "close", "Close the map", "close"),
    ),
    "rules": (
        Key("c", "confirm(False)", "Confirm the reading of an unconfirmed rule", "confirm"),
        Key("s", "confirm(True)", "Choose the unconfirmed rule's subject, and confirm it", "subject"),
        Key("x", "reject", "Reject the rule, or take back what was decided about it", "reject"),
        Key("u", "undo", "Undo the last decision"),
        Key("enter", "follow", "Select the first file that breaks the rule, or else its contract", "follow"),
        Key("e", "edit", "Open the rule's line in $EDITOR", "edit"),
        Key("escape,q,L", "close", "Close the list", "close"),
    ),
    "review": (
        Key("w", "write", "Write the edits to disk", "write"),
        Key("y", "copy", "Copy the paste-ready text", "copy text"),
        Key("Y", "copy_diff", "Copy the diff", "copy diff"),
        Key("x", "unstage", "Unstage this file's edits", "unstage"),
        Key("s", "save", "Save the diff to a file", "save"),
        Key("escape,q", "close", "Close the review, keeping the edits staged", "close"),
    ),
    "list": (
        Key("enter", "follow", "", "follow"),
        Key("e", "edit", "", "edit"),
        Key("y", "copy", "", "copy all"),
        Key("escape,q", "close", "", "close"),
    ),
    "help": (Key("escape,q,question_mark", "close", "", "close"),),
}
"""The keys by context. A key with no help repeats another context's, to give it a place in the footer."""


def bindings(*contexts: str) -> list[BindingType]:
    return [
        Binding(key.keys, key.action, key.help, show=False, priority=context == "app", id=binding_id(context, key))
        for context in contexts
        for key in KEYS[context]
    ]


def binding_id(context: str, key: Key) -> str:
    """Return a key's id. A repeated key has that of the one that it repeats, so both are remapped together."""
    home = "explorer" if key.action.startswith("screen.") else {"used": "depends"}.get(context, context)
    return f"{home} {key.action.removeprefix('screen.')}"


def documented(table: KeyTable = KEYS) -> list[tuple[str, list[Key]]]:
    """Return each context's title and keys, for the help and the docs."""
    explained = {context: [key for key in keys if key.help] for context, keys in table.items() if context in TITLES}
    return [(TITLES[context], keys) for context, keys in explained.items() if keys]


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
    keymap |= _given_way(keymap)
    for context, keys in remapped(keymap).items():
        names = [name for key in keys if key.is_bound for name in key.keys.split(",")]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise DriftmapError(
                f"In [keys.{context}], {SHOWN.get(twice, twice)} would do two things. Remap the other too."
            )
    return keymap


def _given_way(keymap: Mapping[str, str]) -> dict[str, str]:
    """Unbind each newer key that the user has given another job in its own context, or in one that is active there."""

    def is_taken(context: str, key: Key) -> bool:
        near = (binding_id(place, other) for place in (context, "explorer", "move", "app") for other in KEYS[place])
        return any(key.keys in keymap.get(id, "").split(",") for id in near)

    newer = ((context, key) for context, keys in KEYS.items() for key in keys if key.gives_way)
    return {
        id: _UNBOUND
        for context, key in newer
        if (id := binding_id(context, key)) not in keymap and is_taken(context, key)
    }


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
