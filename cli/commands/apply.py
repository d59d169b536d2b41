from collections.abc import Iterator, Sequence

import click
from rich.text import Text

from ...core.questions.apply import ApplyAnswer, ApplyRequest, FileChange, ask_apply, has_first_contract
from ...core.questions.discover import Suggestion
from ...core.text import count
from ...workspace.links import hard_links, link_target
from ...workspace.proposals import forget_proposals
from ...workspace.tokens import count_tokens
from ...workspace.writes import WriteFailed, write_changes
from ..call import Call, headless
from ..forms import Json
from ..terminal import show, text
from ..triage import given_names, person_agrees, show_change, suggestion_rows


@headless
@click.argument("names", metavar="ID | PATH | CODE...", nargs=-1, required=True)
@click.option("--yes", "-y", is_flag=True, help="Write without asking.")
@click.option("--condition", metavar="TEXT", help="Words to follow each new dependency, such as why it is needed.")
def command(call: Call, names: tuple[str, ...], yes: bool, condition: str | None) -> int:
    """Show the diff for suggestions, and write it if you agree.

    A PATH is a contract or its directory, and takes all of that contract's suggestions. A CODE, such as DM008, takes
    the fixes of all such findings. Both pass over proposals, and guesses that change or delete text, which are taken
    by their ids.
    """
    answer = ask_apply(call.snapshot, ApplyRequest(names=given_names(call, names), condition=condition))
    writable = answer.writable
    if not call.as_json:
        show([row for change in answer.changes for row in (*show_change(call.root, change), Text())])
        show(row for proposal in answer.proposals for row in suggestion_rows(proposal))
        show(text(caution, "warning") for caution in answer.cautions)
    agreed = yes or (bool(writable) and not call.as_json and person_agrees(len(writable)))
    try:
        written, failure = write_changes(call.root, writable) if agreed and writable else [], None
    except WriteFailed as error:
        written, failure = error.written, error
    forget_proposals(call.root, written)
    call.answer(
        lambda: _result(call, answer, written, failure),
        lambda: "" if failure else [_outcome(answer, written), *_passed_over(answer.passed_over)],
    )
    if failure:
        raise failure
    return int(agreed and answer.by_hand > 0)


def _outcome(answer: ApplyAnswer, written: Sequence[FileChange]) -> Text:
    said = f"Wrote {', '.join(change.path for change in written)}." if written else "Nothing was written."
    if not written and answer.writable:
        said += " --yes writes without asking."
    if answer.by_hand:
        said += f" {count(answer.by_hand, 'suggestion')} must be pasted by hand."
    if has_first_contract(written):
        said += " `driftmap review` asks your agent to add the conventions that it lacks."
    return text(said, "bold")


def _passed_over(guesses: Sequence[Suggestion]) -> Iterator[Text]:
    if guesses:
        yield text(f"Passed over {count(len(guesses), 'guess', 'guesses')}. `driftmap apply ID` shows and takes one:")
    for guess in guesses:
        yield text(f"  {guess.id}  {guess.path}: {guess.description}", "dim")


def _result(call: Call, answer: ApplyAnswer, written: Sequence[FileChange], failure: WriteFailed | None) -> Json:
    return {
        "changes": [
            {
                "path": change.path,
                "link_target": link_target(call.root, change.path),
                "hard_links": hard_links(call.root, change.path),
                "ids": change.ids,
                "diff": change.diff,
                "paste": change.paste,
                "paste_only": [left._asdict() for left in change.paste_only],
                "tokens": change.token_cost(count_tokens) if change.writes else 0,
            }
            for change in answer.changes
        ],
        "written": [change.path for change in written],
        "cautions": answer.cautions,
        "passed_over": [guess.id for guess in answer.passed_over],
        "refused": str(failure) if failure else None,
    }
