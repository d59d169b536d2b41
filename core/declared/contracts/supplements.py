"""The files besides contracts that an agent is sent to. What they say is checked, but they declare nothing."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ...documents.file_names import is_markdown
from ...documents.passages import Passage
from ...documents.sentences import Sentence
from ...documents.tokens import has, read_tokens, token_at
from ...documents.words import spaced
from ...repository import paths
from ..agents.instructions import Instructions
from .contract import Contract
from .guidance import Guide
from .placement import Placement, Role, Scope

_RECORD = re.compile(
    r"\b(?:adrs?|archived?|backlog|changelog|changes|decisions?|feedback|history|journal|legacy|lessons|logs?"
    r"|migrations?|plans?|prds?|progress|proposals?|questions|reports?|research|retro|rfcs?|roadmap|specs?|status|tasks"
    r"|templates?|todos?|\d{3,})\b"
)


def is_record(path: str) -> bool:
    """Tell by its path whether a page tells of another time, or of no project in particular."""
    return _RECORD.search(spaced(path)) is not None


def find_supplements(
    instructions: Instructions, guides: Mapping[str, Guide], contracts: Iterable[Contract]
) -> list[Placement]:
    """Return the skills, subagents, slash commands, settings and linked guides, each under its real path."""
    placements: dict[str, Placement] = {}

    def add(path: str, role: Role, directory: str = "") -> None:
        real = instructions.document(path).path
        placements.setdefault(real, Placement(real, Scope(directory or paths.parent(real)), role=role))

    for path in (path for path, guide in guides.items() if guide.kind == "skill"):
        add(path, "skill")
    for agent in instructions.agents.values():
        for folder in (*agent.command_folders, *agent.subagent_folders):
            for directory, path in instructions.under(folder):
                if is_markdown(path):
                    add(path, "prompt", directory)
        for path in instructions.tree.files.intersection(agent.program_settings):
            add(path, "settings", paths.ROOT)
    for contract in contracts:
        for path in _linked_guides(contract):
            add(path, "guide")
    return sorted(placements.values(), key=lambda placement: placement.path)


def _linked_guides(contract: Contract) -> Iterator[str]:
    """Yield the pages that a contract sends its reader to for instructions."""
    reading = contract.reading
    for passage in reading.passages:
        for sentence in passage.sentences:
            for reference in sentence.references:
                path = reading.resolve(reference) if ".md" in reference.written else None
                if path and is_markdown(path) and reference not in reading.ruled_out:
                    title = passage.text[reference.start : reference.end]
                    if not is_record(path) and _sends_for_instructions(passage, sentence, title):
                        yield path


def _sends_for_instructions(passage: Passage, sentence: Sentence, title: str) -> bool:
    """Tell whether a sentence, with the label of its list, says to follow a page, or to see it as a guide."""
    label = passage.label.tokens if passage.label and passage.kind != "paragraph" else ()
    tokens = [*label, *sentence.tokens]
    if has(tokens, "other-time", "elsewhere") or not has(tokens, "sending"):
        return False
    is_order = token_at(sentence.tokens, 0).text in ("read", "follow") or has(tokens, "order")
    return is_order or has([*tokens, *read_tokens(spaced(title))], "instructions")
