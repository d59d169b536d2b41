from pathlib import Path

import click

from ...workspace.root import choose_root
from ..launch import open_explorer, theme_option


@click.command()
@click.argument("directory", metavar="[DIR]", type=Path, required=False)
@click.option("--root", type=Path, metavar="DIR", help="The same as DIR. Default: the git root above here.")
@click.option("--since", metavar="REV", help="Review what has changed since this revision, or in a range A..B.")
@theme_option
def command(directory: Path | None, root: Path | None, since: str | None, theme: str | None) -> None:
    """Open the explorer. This is what `driftmap [DIR]` runs."""
    chosen = choose_root(directory or root)
    if since is None:
        open_explorer(chosen, theme)
    else:
        from ...workspace.revision_choices import compared

        open_explorer(chosen, theme, compared(chosen, since))
