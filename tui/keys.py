"""The one table of keys. It feeds the key presses, the footer, the menu and every hint.

A key means the same in each context, and only its help is more exact. A rare action whose letter has another meaning
gets no key, and is run from the menu.
"""

from collections.abc import Mapping
from typing import NamedTuple

from textual.keys import key_to_character

_SHOWN = {"escape": "esc", "space": "space", "up": "↑", "down": "↓", "left": "←", "right": "→"} | {
    "plus": "+",
    "minus": "-",
    "slash": "/",
    "at": "@",
    "backslash": "\\",
    "underscore": "_",
}


class Key(NamedTuple):
    keys: str
    """The keys as Textual names them, if it has any. The first is the one that hints show."""
    action: str
    help: str
    """Its line in the menu. One with none is left out."""
    footer: str = ""
    """Its word in the footer, if it belongs there."""
    footer_in: tuple[str, ...] = ()
    """The contexts whose footer shows it, if not all."""
    needs_row: bool = False
    """Whether it acts on the row under the cursor."""
    writes: bool = False
    """Whether it stages an edit or saves a decision, which only the working tree can take."""
    formerly: str = ""
    """The keys that it once had, by which a user's table may still name it."""

    @property
    def names(self) -> list[str]:
        return self.keys.split(",") if self.keys else []

    @property
    def shown(self) -> list[str]:
        return list(map(spelled, self.names))


def spelled(name: str) -> str:
    """Return a key as a person writes it: `/` for `slash`."""
    character = key_to_character(name)
    return _SHOWN.get(name) or (character if character and character.isprintable() else name)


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
    "changes": "Changes",
}
"""The panes by id. The first nine have digits, in this order."""

TITLES = PANES | {
    "depends": "Depends on and Used by",
    "main": "Main view",
    "map": "Map",
    "rules": "Rules",
    "review": "Review",
    "imports": "These imports",
    "list": "This list",
    "history": "Back and forward",
    "view": "Reading",
    "explorer": "Explorer",
    "move": "Moving",
    "app": "Everywhere",
}
"""What the menu calls each context."""

KeyTable = Mapping[str, tuple[Key, ...]]

_MORE = "plus,equals_sign"
_CHOOSE_SUBJECT = Key(
    "", "choose_subject", "Choose the rule's subject, and confirm it", needs_row=True, formerly="s", writes=True
)

KEYS: KeyTable = {
    "app": (
        Key("question_mark", "menu", "Open this menu", "menu"),
        Key("ctrl+p", "palette", ""),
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
    "history": (
        Key("backspace,less_than_sign", "back", "Go back to where you were", "back"),
        Key("greater_than_sign", "forward", "Go forward again", "forward"),
    ),
    "explorer": (
        Key("w", "review", "Review the staged edits, then write or copy them", "write"),
        Key("u", "undo", "Undo the last accept, decision, write or step of a plan", "undo"),
        Key(
            "F",
            "accept_fixes",
            "Accept every sure fix under the selection",
            "sure fixes",
            ("drift", "queue"),
            writes=True,
        ),
        Key(
            "y",
            "copy",
            "Copy the row, suggestion, slice, test commands or plan",
            "copy",
            ("impact", "slice", "changes"),
        ),
        Key("enter", "follow", "Follow the row: select what it points at", "follow"),
        Key("g", "go_to", "Go to any file, directory or definition", "go to"),
        Key("m", "map", "Map the selected directory", "map", ("tree",)),
        Key("M", "plan_move", "Try moving the selection, in a plan that touches no file", "try move", ("tree",)),
        Key("X", "plan_cut", "Try cutting one of the selection's edges, in a plan"),
        Key("v", "second_opinion", "Ask a model about the row, or stop it", "ask", ("drift", "queue", "contract")),
        Key("B", "changes", "Review a branch, a commit or uncommitted work", "branch", ("tree",)),
        Key("slash", "filter", "Filter this pane", "filter"),
        Key("0", "main", "Enter the main view, to search it or follow a name", "read"),
        Key("e", "edit", "Open the row's line in $EDITOR"),
        Key("z", "zoom", "Zoom this pane, or unzoom"),
        Key("escape", "back_out", "Clear the filter, unzoom, or return to the tree"),
        Key("L", "rules", "List the selection's rules, and what breaks them"),
        Key("W", "why", "Ask why the selection depends on another path"),
        Key("C", "claim", "Find a rule or note, with its grounds and evidence"),
        Key("P", "report", "Copy a one-page report on the selection's architecture"),
        Key("", "take_reply", "Take in a model's reply from a file, in place of pasting it"),
        Key("", "drop_plan", "Drop the plan, and show the files as they are"),
        Key("R", "rescan", "Scan the repository again"),
        *(
            Key(digit, f"pane('{id}')", f"Show {title}")
            for digit, (id, title) in zip("123456789", PANES.items(), strict=False)
        ),
        Key("tab", "app.focus_next", "Next pane"),
        Key("shift+tab", "app.focus_previous", "Previous pane"),
        Key("right_square_bracket", "tab(1)", "Next tab"),
        Key("left_square_bracket", "tab(-1)", "Previous tab"),
        Key("q", "app.quit", "Quit; asks first if edits are staged", "quit"),
    ),
    "view": (
        Key("J", "scroll_main(1)", "Scroll the main view down", "scroll"),
        Key("K", "scroll_main(-1)", "Scroll the main view up"),
        Key("D", "switch_side", "Switch the main view between the diff, the source and the details"),
    ),
    "main": (
        Key("enter", "follow", "Go to the definition of a name on the line", "definition"),
        Key("slash", "search", "Search the text", "search"),
        Key("n", "next_match(1)", "Next match", "next"),
        Key("N", "next_match(-1)", "Previous match"),
    ),
    "tree": (
        Key("enter", "toggle_open", "Open or close the directory, or the file's definitions", "open"),
        Key("l,right", "open", "Open it, or step into it"),
        Key("h,left", "close", "Close it, or step out of it"),
        Key("minus", "collapse", "Collapse all"),
        Key("space", "mark", "Mark the path, to join it to impact and slices", needs_row=True),
        Key("H", "toggle_heat", "Mark hot spots: large files that change often"),
        Key("S", "toggle_order", "Sort by heat, or by name"),
    ),
    "depends": (
        Key("l,right", "open", "Open the next hop of the call tree", "next hop", needs_row=True),
        Key("h,left", "close", "Close it, or step out of it", needs_row=True),
        Key("minus", "collapse", "Collapse all", "collapse", needs_row=True),
        Key("b", "ban", "Draft a ban on the edge", "ban", needs_row=True, writes=True),
        Key("X", "plan_cut", "Try cutting the edge, in a plan", "try cut", needs_row=True),
    ),
    "drift": (
        Key(
            "a",
            "accept",
            "Accept the finding's fix, or the reading of its rule",
            "accept",
            needs_row=True,
            formerly="c",
            writes=True,
        ),
        Key("x", "reject", "Dismiss the finding with a reason, or restore it", "dismiss", needs_row=True, writes=True),
        Key("r", "reword", "Reword the finding's lines here, and stage that", "reword", needs_row=True, writes=True),
        Key(
            "A", "accept_kind", "Accept the sure fixes of all the findings with this code", needs_row=True, writes=True
        ),
        _CHOOSE_SUBJECT,
    ),
    "queue": (
        Key(
            "a",
            "accept",
            "Accept it: stage or unstage its edit, or confirm the reading",
            "accept",
            needs_row=True,
            writes=True,
        ),
        Key("x", "reject", "Reject it, or restore it", "reject", needs_row=True, writes=True),
        Key(
            "r", "reword", "Reword the proposal or the condition, and accept it", "reword", needs_row=True, writes=True
        ),
        Key(
            "A",
            "accept_group",
            "Accept all under this heading, but for a guess or an owner",
            needs_row=True,
            writes=True,
        ),
    ),
    "impact": (
        Key("minus", "step(-1)", "Show one hop fewer", "fewer hops"),
        Key(_MORE, "step(1)", "Show one hop more", "more"),
        Key("t", "toggle_tests", "Show or hide tests", "tests"),
        Key("T", "toggle_types", "Follow type-only imports, or not"),
    ),
    "slice": (
        Key("", "task", "Name the task that the slice is for", formerly="n"),
        Key(_MORE, "step(1)", "Raise the budget", "more"),
        Key("minus", "step(-1)", "Lower the budget", "less"),
        Key("p", "pin", "Pin the item, or unpin it", "pin", needs_row=True),
        Key("x", "exclude", "Exclude the item, or let it back in", "exclude", needs_row=True),
        Key("s", "save", "Save the slice to a file", "save"),
        Key("", "budget", "Type a budget", formerly="b"),
        Key("", "toggle_inferred", "Include inferred material, or not", formerly="i"),
    ),
    "contract": (
        Key("n", "next_problem(1)", "Next problem or proposal", "next problem", needs_row=True),
        Key("N", "next_problem(-1)", "Previous problem or proposal", needs_row=True),
        Key(
            "a,f", "accept", "Accept the statement's fix, or go to its proposal", "accept", needs_row=True, writes=True
        ),
        Key("r", "reword", "Reword the statement's lines here, and stage that", "reword", needs_row=True, writes=True),
        Key("", "choose_agent", "Show what an agent loads for the selection", formerly="a,A"),
        Key("E", "edit_evidence", "Open the statement's evidence in $EDITOR", needs_row=True),
        Key("d", "documents", "Go to the other documents, such as memory and notes, or back", needs_row=True),
    ),
    "changes": (Key("B", "pick", "Pick another change to review, stop reviewing, or drop the plan", "pick or stop"),),
    "map": (
        Key("enter", "imports", "List the cell's imports; on the diagonal, drill in", "imports"),
        Key("i", "drill_in", "Drill into the row's directory", "in"),
        Key("o", "drill_out", "Drill out", "out", formerly="backspace"),
        Key("n", "next_cell(1)", "Next filled cell", "next"),
        Key("N", "next_cell(-1)", "Previous filled cell"),
        Key("c", "cycle", "List the moves and the cuts that would end the row's cycle", "cycle"),
        Key("M", "plan_move", "Try moving the row, in a plan that touches no file", "try move"),
        Key("X", "plan_cut", "Try cutting the cell's edge, in a plan", "try cut"),
        Key("u", "undo", "Undo the plan's last step", "undo"),
        Key("w", "review", "Review the staged edits", "write"),
        Key("L", "layers", "Draft today's order of layers as a rule", "lock layers", writes=True),
        Key("b", "ban", "Draft a ban: the row must not import the column", writes=True),
        Key("", "toggle_flat", "Show all packages under the directory, or its children", formerly="p"),
        Key("g", "go_to", "Go to a row"),
        Key("S", "toggle_order", "Sort the columns by use, or mirror the rows", formerly="s"),
        Key("t", "toggle_tests", "Show or hide tests"),
        Key("y", "copy", "Copy the layers as a Mermaid diagram, or the plan as a task"),
        Key("h,left", "across(-1)", "Left"),
        Key("l,right", "across(1)", "Right"),
        Key("escape,q,m", "close", "Close the map", "close"),
    ),
    "rules": (
        Key(
            "a",
            "accept",
            "Accept the reading of the rule, so that it is enforced",
            "accept",
            needs_row=True,
            formerly="c",
            writes=True,
        ),
        Key(
            "x",
            "reject",
            "Reject the rule, or take back what was decided about it",
            "reject",
            needs_row=True,
            writes=True,
        ),
        _CHOOSE_SUBJECT,
        Key("u", "undo", "Undo the last decision", "undo"),
        Key("enter", "follow", "Select the first file that breaks the rule, or else its contract", "follow"),
        Key("e", "edit", "Open the rule's line in $EDITOR"),
        Key("y", "copy", "Copy the list"),
        Key("escape,q,L", "close", "Close the list", "close"),
    ),
    "review": (
        Key("w", "write", "Write the edits to disk", "write"),
        Key("x", "unstage", "Unstage this file's edits", "unstage", needs_row=True),
        Key("y", "copy", "Copy the paste-ready text", "copy", needs_row=True),
        Key("Y", "copy_diff", "Copy the diff"),
        Key("s", "save", "Save the diff to a file", "save"),
        Key("escape,q", "close", "Close the review, keeping the edits staged", "close"),
    ),
    "imports": (
        Key("M", "plan_move", "Try moving the row's file, in a plan", "try move", needs_row=True),
        Key("X", "plan_cut", "Try cutting the row's import, in a plan", "try cut", needs_row=True),
    ),
    "list": (
        Key("enter", "follow", "Follow the row: select what it points at", "follow"),
        Key("e", "edit", "Open the row's line in $EDITOR"),
        Key("y", "copy", "Copy the list", "copy"),
        Key("escape,q", "close", "Close the list", "close"),
    ),
    "help": (Key("question_mark", "close", "", formerly="escape,q"),),
}
"""The keys by context, each in the order of its footer and its menu. A widget lists its own in `key_contexts`."""
