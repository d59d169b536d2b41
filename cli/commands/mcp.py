from pathlib import Path

import click

from ..call import Call, headless


@headless
@click.option("--read-only", is_flag=True, help="Leave out `propose`, the one tool that writes.")
# By this file, a review learns that the agent which it started has got the tools.
@click.option("--touch-when-listed", "listed_mark", type=Path, hidden=True)
def command(call: Call, read_only: bool, listed_mark: Path | None) -> None:
    """Serve coding agents over stdio with the Model Context Protocol."""
    from ..server.serve import make_server

    make_server(call.root, read_only, listed_mark).run("stdio")
