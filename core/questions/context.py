"""For one agent and one path: the files that it gets, what they cost, what they repeat, and what it misses."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from textwrap import shorten
from typing import NamedTuple

from ..declared.agents.loading import LoadedFile, Loading
from ..declared.agents.misnamed import miscased_files
from ..declared.agents.table import AGENTS, WHENS, Agent, When
from ..declared.contracts.contract import Contract
from ..documents.includes import without_front_matter, without_hidden_text
from ..documents.markdown import read_markdown
from ..errors import DriftmapError, Unreadable
from ..provenance import Provenance
from ..repository import paths
from ..repository.source import read_code
from ..snapshot import Snapshot
from ..text import count, list_some

_OPENING_WIDTH = 80

TokenCounter = Callable[[str], int]
AGENT_TITLES = {agent.name: agent.title for agent in AGENTS}
AGENT_NAMES = tuple(AGENT_TITLES)


class RepeatedText(NamedTuple):
    opening: str
    """Its first words."""
    places: Sequence[Provenance]
    tokens: int
    """What the second and later copies cost."""


def find_repeats(documents: Sequence[tuple[str, str]], count: Callable[[str], int]) -> list[RepeatedText]:
    """Return the runs of blocks that several of some texts share, the dearest first. Each text comes with its path."""
    blocks = [read_markdown(text).blocks() for _, text in documents]
    wordings = [tuple(block.wording for block in found) for found in blocks]
    holders: dict[str, dict[int, int]] = defaultdict(dict)
    for index, found in enumerate(blocks):
        is_copy = wordings.count(wordings[index]) > 1
        for block in found:
            if block.is_distinctive or (is_copy and not block.wording.startswith("@")):
                holders[block.wording].setdefault(index, block.start + 1)
    repeats: list[RepeatedText] = []
    for index, found in enumerate(blocks):
        counted = (block for block in found if holders.get(block.wording, {}).get(index) == block.start + 1)
        for sharing, group in groupby(counted, key=lambda block: tuple(holders[block.wording])):
            if sharing[1:] and sharing[0] == index:
                run = [block.wording for block in group]
                places = [
                    Provenance("declared", documents[at][0], line, "repeated") for at, line in holders[run[0]].items()
                ]
                opening = shorten(" ".join(run)[: 4 * _OPENING_WIDTH], _OPENING_WIDTH, placeholder="…")
                repeats.append(RepeatedText(opening, places, count("\n".join(run)) * len(sharing[1:])))
    return sorted(repeats, key=lambda repeat: -repeat.tokens)


class ContextFile(NamedTuple):
    path: str
    real_path: str
    when: When
    tokens: int
    provenance: Provenance
    """The place that makes it load. Its detail says how."""
    caution: str = ""
    """Why the agent does not get all of it."""


class MissedContract(NamedTuple):
    path: str
    reason: str
    cause: str | None = None
    """The file that stands in the way."""
    is_looked_for: bool = True
    """Whether the agent reads files of its kind at all."""


class AgentContext(NamedTuple):
    agent: Agent
    files: Sequence[ContextFile]
    repeated: Sequence[RepeatedText]
    missed: Sequence[MissedContract]

    @property
    def unasked(self) -> list[ContextFile]:
        return [file for file in self.files if file.when != "on-request"]

    @property
    def tokens(self) -> int:
        """The cost of all that it loads unasked."""
        return sum(file.tokens for file in self.unasked)

    @property
    def total(self) -> str:
        """All of it in a few words, as in "3 files, 1,200 tokens (80 repeated); misses 1 contract"."""
        repeated = sum(repeat.tokens for repeat in self.repeated)
        loaded = f"{count(len(self.unasked), 'file')}, {count(self.tokens, 'token')}"
        total = (loaded if self.unasked else "nothing") + (f" ({repeated:,} repeated)" if repeated else "")
        return total + (f"; misses {count(len(self.missed), 'contract')}" if self.missed else "")

    def loaded(self, when: When) -> list[ContextFile]:
        return [file for file in self.files if file.when == when]


@dataclass(frozen=True)
class ContextRequest:
    path: str
    """The file, or the directory with some files, that the agent works on."""
    count_tokens: TokenCounter
    agent: str | None = None
    """An agent's name or title, or None for all of them."""
    cwd: str = paths.ROOT
    """The directory where it starts."""


@dataclass(frozen=True)
class ContextAnswer:
    path: str
    cwd: str
    agents: Sequence[AgentContext]


def ask_context(snapshot: Snapshot, request: ContextRequest) -> ContextAnswer:
    """Return what each agent loads and misses. Raises `DriftmapError` for an unknown agent or a bad `cwd`."""
    agents = _choose_agents(snapshot, request.agent)
    if request.cwd not in snapshot.tree.directories:
        raise DriftmapError(f"{request.cwd} is a file, and an agent starts in a directory.")
    return ContextAnswer(request.path, request.cwd, [_context_of(snapshot, agent, request) for agent in agents])


def _choose_agents(snapshot: Snapshot, name: str | None) -> list[Agent]:
    """Return the agent with a name or title, or all of them. Raises `DriftmapError`."""
    agents = list(snapshot.declared.instructions.agents.values())
    chosen = [agent for agent in agents if name is None or agent.is_called(name)]
    if not chosen:
        raise DriftmapError(f"{name} is not a known agent. They are {', '.join(agent.name for agent in agents)}.")
    return chosen


def _context_of(snapshot: Snapshot, agent: Agent, request: ContextRequest) -> AgentContext:
    path, tokens = request.path, request.count_tokens
    loading = Loading(snapshot.declared.instructions, agent, request.cwd, path)
    texts = {file: _text(snapshot, agent, file) for file in (*loading.files, *loading.skills)}
    files = [
        ContextFile(
            file.path, file.document.path, file.when, tokens(_trimmed(text)), file.provenance, _caution(agent, file)
        )
        for file, text in texts.items()
    ]
    files.sort(key=lambda file: WHENS.index(file.when))
    # A repeat is named by its first words.
    quotable = ((file, text) for file, text in texts.items() if not snapshot.privacy.reason(file.document.path))
    unasked = [(file.document.path, text) for file, text in quotable if file.when != "on-request"]
    return AgentContext(agent, files, find_repeats(unasked, tokens), list(_missed(snapshot, agent, loading, path)))


def _text(snapshot: Snapshot, agent: Agent, file: LoadedFile) -> str:
    """Return what the agent keeps of a file, with each line at its own number."""
    text = file.document.text.replace("\r\n", "\n")
    if file.document.problem:
        with suppress(Unreadable):
            text = read_code(snapshot.source, file.document.path).decode(errors="replace")
    if file.bytes_taken is not None:
        return text.encode()[: file.bytes_taken].decode(errors="ignore")
    if agent.drops_comments:
        return without_hidden_text(text)
    return without_front_matter(text)[: agent.rule_characters] if file.is_rule else text


def _trimmed(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _caution(agent: Agent, file: LoadedFile) -> str:
    if file.bytes_taken is not None:
        return f"cut after {file.bytes_taken:,} bytes, at its limit of {agent.total_bytes:,} for all files"
    if file.is_rule and agent.rule_characters and len(file.document.text) > agent.rule_characters:
        return f"cut after {agent.rule_characters:,} characters"
    return f"not checked: {file.document.problem}" if file.document.problem else ""


def _missed(snapshot: Snapshot, agent: Agent, loading: Loading, path: str) -> Iterator[MissedContract]:
    """Yield the contracts that concern a path and do not reach the agent, those that it looks for first."""
    got = {file.document.path for file in loading.files}
    others: list[MissedContract] = []
    for contract in snapshot.declared.concerning(path):
        real = contract.path
        names = (real, *contract.placement.copies)
        if not got.isdisjoint(names) or not (contract.text.strip() or contract.problem):
            continue
        if obstacle := next((loading.obstacles[name] for name in names if name in loading.obstacles), None):
            yield MissedContract(real, obstacle.reason, obstacle.cause)
        else:
            others.append(MissedContract(real, _why_unread(snapshot, agent, contract), is_looked_for=False))
    yield from others


def _why_unread(snapshot: Snapshot, agent: Agent, contract: Contract) -> str:
    instructions, name = snapshot.declared.instructions, contract.placement.name_at()
    readers = [
        other.title
        for other in instructions.agents.values()
        if any(file.path == name for _, file in instructions.read_by(other))
    ]
    if agent.title in readers:
        return "it lies outside the directories that it looks in"
    if readers:
        return f"only {list_some(readers)} {'read' if readers[1:] else 'reads'} such a file"
    if any(file.path == name for file in miscased_files(instructions)):
        return "its name is in the wrong letter case"
    return (
        "it is imported by a file that does not load"
        if agent.import_hops
        else "it is imported, and imports are not followed"
    )
