"""What can be done where the focus is. A key press, the footer and the menu all ask here, and so agree.

A widget names its contexts of the key table in `key_contexts`. Its method `action_x` does an action, and `why_not_x`,
if it has one, returns the reason why that cannot be done now, or nothing. The footer asks at every move of the cursor,
so a `why_not_x` must be quick.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from textual.actions import parse
from textual.dom import DOMNode
from textual.screen import Screen

from .keymap import keys_in_use
from .keys import KEYS, Key

if TYPE_CHECKING:
    from .app import DriftmapApp


class Action(NamedTuple):
    context: str
    key: Key
    """Its entry in the table, with only the keys that reach it."""
    owner: DOMNode

    @property
    def why_not(self) -> str:
        if self.key.writes and (refusal := cast("DriftmapApp", self.owner.app).explorer.why_not_writing()):  # pyright: ignore[reportUnknownMemberType]
            return refusal
        if self.key.needs_row and getattr(self.owner, "row", None) is None:
            return "There is no row here."
        _, name, arguments = parse(self.key.action)
        reason = getattr(self.owner, f"why_not_{name}", None)
        return reason(*arguments) if reason else ""

    async def run(self) -> None:
        """Do it, or say why it cannot be done."""
        app = self.owner.app  # pyright: ignore[reportUnknownMemberType, reportUnknownVariableType]
        if reason := self.why_not:
            app.notify(reason)  # pyright: ignore[reportUnknownMemberType]
        else:
            await app.run_action(self.key.action, self.owner)  # pyright: ignore[reportUnknownMemberType]


def actions_on(screen: Screen[Any]) -> Iterator[Action]:
    """Yield the actions of the focused widget and of all around it, the nearest first.

    Where a nearer action has the same default keys, it stands in for the other, which is left out.
    """
    table, taken, defaults = keys_in_use.get(), set[str](), set[str]()
    for owner in (screen.focused or screen).ancestors_with_self:
        for context in getattr(owner, "key_contexts", ()):
            for default, key in zip(KEYS.get(context, ()), table.get(context, ()), strict=True):
                free = [name for name in key.names if name not in taken]
                if free or default.keys not in defaults:
                    yield Action(context, key._replace(keys=",".join(free)), owner)
                taken.update(free)
                defaults.update(filter(None, [default.keys]))
