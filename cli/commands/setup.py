import shutil
from collections.abc import Iterator, Sequence

import click
from rich.text import Text

from ...core.questions.setup import SETUPS, SetupAnswer, SetupRequest, ask_setup
from ...workspace.scan import scan_directory
from ...workspace.writes import write_changes
from ..call import Call, headless
from ..terminal import show, text
from ..triage import diff_rows, person_agrees


@headless
@click.argument("agent", type=click.Choice(list(SETUPS), case_sensitive=False))
@click.option("--remove", "removes", is_flag=True, help="Take the server and the hook out.")
@click.option("--yes", "-y", is_flag=True, help="Write without asking.")
def command(call: Call, agent: str, removes: bool, yes: bool) -> None:
    """Add the MCP server and the stop hook to an agent's project settings, if you agree to the diff."""
    call.snapshot = scan_directory(call.root, only=())
    answer = ask_setup(call.snapshot, SetupRequest(agent, removes))
    changes = [edit.change for edit in answer.edits]
    if not call.as_json:
        show(row for edit in answer.edits for row in (*diff_rows(edit.diff), Text()))
    agreed = bool(changes) and (yes or (not call.as_json and person_agrees(len(changes))))
    written = [change.path for change in write_changes(call.root, changes)] if agreed else []
    is_found = shutil.which("driftmap") is not None
    if call.as_json:
        edits = [{"path": edit.change.path, "diff": edit.diff} for edit in answer.edits]
        result = {"changes": edits, "written": written, "approval": answer.approval, "on_path": is_found}
        call.answer(lambda: result, str)
    else:
        show(_outcome(answer, written, removes=removes, is_found=is_found))


def _outcome(answer: SetupAnswer, written: Sequence[str], *, removes: bool, is_found: bool) -> Iterator[Text]:
    if answer.edits and not written:
        yield text("Nothing was written. --yes writes without asking.", "bold")
        return
    unchanged = "The settings have nothing of driftmap's." if removes else "The settings have the server and the hook."
    yield text(f"Changed {', '.join(written)}." if written else unchanged, "bold")
    if not removes:
        yield text(answer.approval)
    if not (removes or is_found):
        yield text(
            "`driftmap` is not on your PATH, where the agent will look for it. Run `pipx install .` in its clone.",
            "warning",
        )
