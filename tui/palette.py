"""The command palette's entries, from the key table."""

from collections.abc import Iterator
from functools import partial

from textual.app import App, SystemCommand

from .keys import KEYS, PANES, Key
from .screens.explorer import Explorer


def commands(app: App[None], explorer: Explorer) -> Iterator[SystemCommand]:
    """A pane's command goes to that pane first."""

    async def run(context: str, key: Key) -> None:
        if context in PANES:
            explorer.action_pane(context)
        await app.run_action(key.action, explorer.panes.get(context, explorer if context == "explorer" else app))

    for context in ("explorer", *PANES, "app"):
        for key in KEYS.get(context, ()):
            if key.help and key.action != "command_palette" and (context, key.action) != ("app", "quit"):
                title = f"{PANES[context]}: {key.help}" if context in PANES else key.help
                yield SystemCommand(title, f"Key: {key.shown[0]}".replace("[", "\\["), partial(run, context, key))
