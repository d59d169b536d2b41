"""Opening the explorer."""

import os
import sys
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..core.errors import DriftmapError

if TYPE_CHECKING:
    from ..workspace.revision_choices import Compared

_THEMES = ("dark", "light", "colour-blind")
theme_option = click.option(
    "--theme",
    type=click.Choice(_THEMES, case_sensitive=False),
    envvar="DRIFTMAP_THEME",
    show_envvar=True,
    help="The colours. Default: those of your config, or dark.",
)


def open_explorer(root: Path, theme: str | None, compared: "Compared | None" = None, sample_reply: str = "") -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise DriftmapError(
            "The explorer needs a terminal. For a pipe or a script, use a command such as `driftmap check`; "
            "`driftmap --help` lists them."
        )
    from rich.console import Console

    from ..tui.app import DriftmapApp
    from ..workspace.threads import start_resource_tracker
    from ..workspace.user_config import read_preferences
    from .signals import stopping_on_signals

    preferences = read_preferences()
    if preferences.theme not in ("", *_THEMES):
        raise DriftmapError(f"{preferences.path}: the theme is none of {', '.join(_THEMES)}.")
    start_resource_tracker()
    try:
        theme = theme or preferences.theme or "dark"
        app = DriftmapApp(root, compared=compared, theme=theme, preferences=preferences, sample_reply=sample_reply)
    except DriftmapError as error:
        raise DriftmapError(f"{preferences.path}: {error}") from error
    crash = StringIO()
    if not os.environ.get("DRIFTMAP_DEBUG"):
        # Where Textual prints a traceback, whose last line names the error.
        app.error_console = Console(file=crash, width=1000)
    with stopping_on_signals(app.exit):
        app.run()
    if app.return_code:
        cause = crash.getvalue().strip().rpartition("\n")[2]
        raise DriftmapError(f"The explorer stopped on a bug in driftmap. {cause} (DRIFTMAP_DEBUG=1 shows where)")
