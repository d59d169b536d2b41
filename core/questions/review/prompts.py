"""What each role is sent, and the points that the defender and the judge answer with."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...proposals.proposal import Proposal
from ...proposals.reply import find_objects, not_as_asked, without_thinking
from ..briefs.data import block, inert
from ..briefs.task import ABOUT_COMPLETION, ABOUT_DATA
from ..briefs.writing import Brief
from .exchange import ModelPrompt

_LONGEST_POINT, _MOST_CITATIONS = 600, 4

_DEFENDER = """\
You are the defender. A challenger has proposed the edits under PROPOSALS. Answer each that should not be made as it \
stands: its line is still true, the evidence does not prove it false, it is only an example or advice, the new text is \
wrong or says more than is proved, or it weakens a rule to suit code that breaks it. If you have driftmap's tools, use \
them to check. Make no point against a proposal that is right. Cite lines as "path:line" where you can. Reply with one \
JSON object:
{"points": [{"proposal": 0, "point": "one or two sentences", "citations": ["path:line"]}]}"""

_JUDGE = """\
You are the judge. Weigh each of the PROPOSALS and the DEFENDER's points against the data, and rule on each. Uphold \
one if its old words are untrue or mislead and its new words are right. If only the new words are wrong, uphold it and \
give better ones as "paste", to take the place of the same `old`; otherwise leave "paste" empty. Reply with one \
JSON object:
{"points": [{"proposal": 0, "upheld": true, "point": "one sentence", "paste": "", "citations": ["path:line"]}]}"""


class RolePoint(NamedTuple):
    """What the defender or the judge says of one proposal."""

    proposal: int
    text: str
    citations: tuple[str, ...]
    is_upheld: bool
    paste: str


def challenger_prompt(brief: Brief) -> ModelPrompt:
    return ModelPrompt("challenger", brief.text)


def defender_prompt(brief: Brief, proposals: Sequence[Proposal]) -> ModelPrompt:
    return ModelPrompt("defender", "\n\n".join([*_case(brief, proposals), _DEFENDER]))


def judge_prompt(brief: Brief, proposals: Sequence[Proposal], defence: Sequence[RolePoint]) -> ModelPrompt:
    """Write the judge's prompt. A model's words are data too, since it may have repeated the repository's."""
    points = (inert(f"Against {one.proposal}: {one.text} {' '.join(one.citations)}") for one in defence)
    return ModelPrompt("judge", "\n\n".join([*_case(brief, proposals), block("DEFENDER", points), _JUDGE]))


def rehearse(brief: Brief) -> list[ModelPrompt]:
    """Return the three prompts, the later two as they are before any proposal or point fills them."""
    return [challenger_prompt(brief), defender_prompt(brief, ()), judge_prompt(brief, (), ())]


def read_points(text: str, proposals: int) -> Iterator[RolePoint]:
    """Yield the points about any of so many proposals, whole or not as the reply is. Raises `UnusableReply`."""
    answer = without_thinking(text)
    objects = [found for _, found in find_objects(answer) if found]
    if not objects:
        raise not_as_asked(answer, '{"points": [...]}')
    for entry in (entry for found in objects for entry in (found, *found.get("points").listed)):
        number, said, paste = entry.get("proposal").value, entry.get("point").text or "", entry.get("paste").value
        if type(number) is int and 0 <= number < proposals:
            citations = tuple(one[:_LONGEST_POINT] for one in entry.get("citations").texts()[:_MOST_CITATIONS])
            is_upheld = entry.get("upheld").value is not False
            yield RolePoint(
                number, said[:_LONGEST_POINT], citations, is_upheld, paste if isinstance(paste, str) else ""
            )


def _case(brief: Brief, proposals: Sequence[Proposal]) -> list[str]:
    shown = ("line", "old", "new", "rule", "why", "evidence")
    records = ({key: value for key, value in one.as_record().items() if key in shown} for one in proposals)
    rows = (inert(f"{number}: {json.dumps(record, ensure_ascii=False)}") for number, record in enumerate(records))
    opening = f"{inert(brief.contract)}, the contract, tells coding agents about its repository. {ABOUT_DATA}"
    return [opening, *([ABOUT_COMPLETION] if brief.is_completion else []), brief.data, block("PROPOSALS", rows)]
