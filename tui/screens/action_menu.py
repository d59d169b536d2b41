"""The menu: all that can be done here, with its keys and the marks, found by a few letters."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from ..actions import Action
from ..content.legend import LEGEND
from ..keymap import key_for, keys_in_use, pane_key
from ..keys import PANES, TITLES, Key
from ..page import Page, Row, heading
from ..widgets.row_list import RowList
from .dialogs import Dialog, literal

_KEY_WIDTH = 10
_OPENED_BY = {"main": "main", "map": "map", "rules": "rules", "review": "review"}
"""For each context that is no pane, the explorer's action that leads there."""


class _Entry(NamedTuple):
    title: str
    row: Row
    action: Action | None = None
    why_not: str = ""


class ActionMenu(ModalScreen[Action | None]):
    """Answers with the action to run."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close"),
        Binding("down,ctrl+n,tab", "move(1)"),
        Binding("up,shift+tab", "move(-1)"),
        Binding("pagedown", "page(1)", priority=True),
        Binding("pageup", "page(-1)", priority=True),
        Binding("enter", "choose", priority=True),
    ]
    key_contexts = ("help",)

    def __init__(self, here: Sequence[Action], nearby: Sequence[Action]) -> None:
        """`nearby` are the actions of the other panes. They, and those of other screens, show only in a search."""
        super().__init__()
        self._here = _listed(here)
        self._elsewhere = list(_elsewhere({action.context for action in here}, nearby))
        self._marks = [
            _Entry("Marks", Row(f"mark {glyph}", ((f"{glyph:<{_KEY_WIDTH}}", style), (meaning, ""))))
            for glyph, style, meaning in LEGEND
        ]
        self._input = Input(placeholder="Type what you want to do, a key, or “marks”", compact=True)
        self._list, self._reason = RowList(), Static(classes="reason")
        self._list.can_focus = False
        self._listed: str | None = None

    def compose(self) -> ComposeResult:
        with Dialog("What can be done here", "↑↓ move · enter run · esc close"):
            yield from (self._input, self._list, self._reason)

    def on_mount(self) -> None:
        self._search()

    def on_input_changed(self) -> None:
        if self._input.value in keys_in_use.get()["help"][0].shown:
            self.action_close()
        else:
            self._search()

    def on_row_list_moved(self) -> None:
        self._reason.update(literal(entry.why_not if (entry := self._entry) else ""))

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close()

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()

    def action_move(self, step: int) -> None:
        self._list.action_move(step)

    def action_page(self, direction: int) -> None:
        self._list.action_page(direction)

    def action_choose(self) -> None:
        self._search()  # Enter can come before the list has caught up with the typing.
        if (entry := self._entry) and entry.action and not entry.why_not:
            self.dismiss(entry.action)

    @property
    def _entry(self) -> _Entry | None:
        item = self._list.row and self._list.row.item
        return item if isinstance(item, _Entry) else None

    def _search(self) -> None:
        query = self._input.value.strip()
        if query == self._listed:
            return
        entries = [*self._here, *(self._elsewhere if query else ()), *self._marks]
        rows: list[Row] = []
        for title, group in groupby(_matching(entries, query), key=lambda entry: entry.title):
            rows += [heading(title), *(Row(one.row.key, one.row.label, one.row.aside, item=one) for one in group)]
        self._listed, self._list.cursor = query, 0
        self._list.show(Page(rows, "Nothing has those words."), keep="")


def _listed(actions: Sequence[Action]) -> list[_Entry]:
    """List actions under their contexts: first all that can be done now, and then the rest."""
    once = {action.key.help: action for action in reversed(actions) if action.key.help}
    entries = [_entry(one.context, one.key, one, one.why_not) for one in reversed(once.values())]
    order = list(TITLES.values())
    return sorted(entries, key=lambda entry: (bool(entry.why_not), order.index(entry.title)))


def _elsewhere(active: set[str], nearby: Sequence[Action]) -> Iterator[_Entry]:
    """Yield the actions of other contexts. One that needs no row can be run if its pane is at hand."""
    at_hand = {(action.context, action.key.action): action for action in nearby if not action.key.needs_row}
    for context, keys in keys_in_use.get().items():
        if context in active or not (context in PANES or context in _OPENED_BY):
            continue
        way = pane_key(context) if context in PANES else key_for("explorer", _OPENED_BY[context])
        for key in keys:
            action = at_hand.get((context, key.action))
            yield _entry(
                context, key, action, action.why_not if action else f"This is done in {TITLES[context]} ({way})."
            )


def _entry(context: str, key: Key, action: Action | None, why_not: str) -> _Entry:
    shown = " ".join(key.shown[:2])
    shown = shown if len(shown) < _KEY_WIDTH else key.shown[0]
    label = ((f"{shown:<{_KEY_WIDTH - 1}} ", "muted" if why_not else "key"), (key.help, "muted" if why_not else ""))
    aside = (("not now" if action else "not here", "muted"),) if why_not else ()
    row = Row(f"{context} {key.action}", label, aside, keywords=" ".join(key.shown))
    return _Entry(TITLES[context], row, action, why_not)


def _matching(entries: Sequence[_Entry], query: str) -> list[_Entry]:
    """Return the entries that have the query as their key or mark, and then those with words that start as its do.

    Of either kind, what can be run comes first, so that Enter runs something.
    """
    if not query:
        return list(entries)

    def is_its_key(entry: _Entry) -> bool:
        return query in (*entry.row.keywords.split(), entry.row.label[0][0].strip())

    def has_the_words(entry: _Entry) -> bool:
        text = f" {entry.title} {entry.row.label[1][0]}".casefold().replace("$", "").replace("-", " ")
        return all(f" {word}" in text for word in query.casefold().replace("-", " ").split() or [query])

    matches = [entry for entry in entries if is_its_key(entry) or has_the_words(entry)]
    return sorted(matches, key=lambda entry: (not is_its_key(entry), entry.action is None or bool(entry.why_not)))
