"""Opening the explorer."""

import sys
from pathlib import Path

import click

from ..core.errors import DriftmapError

theme_option = click.option(
    "--theme",
    type=click.Choice(["dark", "light", "colour-blind"], case_sensitive=False),
    default="dark",
    envvar="DRIFTMAP_THEME",
    show_envvar=True,
    help="The colours.",
)


def open_explorer(root: Path, theme: str, since: str | None = None) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise DriftmapError(
            "The explorer needs a terminal. For a pipe or a script, use a command such as `driftmap check`; "
            "`driftmap --help` lists them."
        )
    from ..tui.app import DriftmapApp
    from ..workspace.tracker import prepare

    prepare()
    app = DriftmapApp(root, since=since, theme=theme)
    app.run()
    sys.exit(app.return_code or 0)
