from pathlib import Path

import click

from ...workspace.demo import SAMPLE_REPLY, make_demo, temporary_sample
from ..call import Call
from ..launch import open_explorer, theme_option
from ..terminal import text


@click.command()
@click.option(
    "--root", type=Path, metavar="DIR", help="Only copy the sample to this new directory, to try the commands on."
)
@click.option("--json", "as_json", is_flag=True, help="List the sample's files in JSON, and open nothing.")
@theme_option
def command(root: Path | None, as_json: bool, theme: str | None) -> None:
    """Open a temporary copy of a small sample repository."""
    with temporary_sample() as temporary:
        if root is None and not as_json:
            open_explorer(temporary, theme, sample_reply=SAMPLE_REPLY)
            return
        call = Call("demo", make_demo(root) if root else temporary, as_json)
        call.answer(
            lambda: {"files": call.snapshot.tree.sorted_files},
            lambda: [text(f"The sample is in {root}. Try `driftmap check --root {root}`.")],
        )
