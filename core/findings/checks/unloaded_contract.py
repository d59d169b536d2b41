"""An AGENTS.md never reaches an agent that the repository is set up for."""

from collections.abc import Iterator, Sequence

from ...declared.agents.loading import reachable_documents
from ...declared.agents.pointers import IMPORT, Blockage, agents_in_use, blockages
from ...declared.agents.table import AGENTS_MD
from ...declared.contracts.contract import Contract
from ...documents.file_names import is_documentation, is_markdown
from ...provenance import Provenance
from ...repository import paths
from ...repository.tree import Tree
from ...statements.edit_values import AppendLine, CreateFile, Edit, Meaning
from ...statements.suggestion import Point, Suggestion, weight_of
from ..check import Check, Facts, Finding

_MOST_LOADER_LINES = 20


def _unloaded(facts: Facts) -> Iterator[tuple[Contract, Blockage]]:
    instructions = facts.declared.instructions
    # A file that is not checked out may import it.
    in_use = (
        {}
        if any(map(facts.tree.absent.__contains__, _importers(facts)))
        else agents_in_use(instructions, facts.declared.origins)
    )
    reached = {name: reachable_documents(instructions, instructions.agents[name]) for name in in_use}
    for contract in facts.declared.own_contracts if in_use else ():
        name = contract.placement.name_at()
        if paths.name(name) == AGENTS_MD and contract.text.strip() and _is_worked_in(facts.tree, contract.directory):
            for blockage in blockages(instructions, in_use, contract.directory, name):
                if reached[blockage.agent.name].keys().isdisjoint((contract.path, *contract.placement.copies)):
                    yield contract, blockage


def _is_worked_in(tree: Tree, directory: str) -> bool:
    """Tell whether a directory holds work for a contract to guide: more than Markdown, or else documentation.

    Other folders of Markdown hold prompts, such as an agent's roles, among which a loader would be one more.
    """
    is_only_prose = all(map(is_markdown, tree.files_under(directory)))
    return directory == paths.ROOT or not is_only_prose or is_documentation(directory)


def _importers(facts: Facts) -> Iterator[str]:
    """Yield the files at the root that agents find, since an import of any AGENTS.md could stand in one."""
    instructions = facts.declared.instructions
    for agent in instructions.agents.values():
        yield from (file.document.path for _, file in instructions.read_by(agent) if file.directory == paths.ROOT)
        yield from (agent.settings.path,) if agent.settings else ()


def _finding(contract: Contract, blockage: Blockage) -> Finding:
    agent, obstacle, pointer = blockage
    advice = f"Put `{IMPORT}` in {pointer}." if pointer else f"Move what matters into {obstacle.cause}, or delete that."
    message = f"{agent.title} never loads this contract: {obstacle.reason}. {advice}"
    cause = Provenance("declared", obstacle.cause or contract.path, None, obstacle.reason)
    return CHECK.finding(cause, message, agent.name, at=Provenance("declared", contract.path), evidence=[cause])


def _find(facts: Facts) -> Iterator[Finding]:
    return (_finding(*unloaded) for unloaded in _unloaded(facts))


def _fix(facts: Facts, findings: Sequence[Finding]) -> Iterator[Suggestion]:
    still_open = {(finding.path, finding.target): finding for finding in findings}
    for contract, (agent, obstacle, pointer) in _unloaded(facts) if findings else ():
        if pointer and (finding := still_open.get((contract.path, agent.name))):
            edit, why_paste_only = _edit(facts, contract, pointer)
            yield Suggestion(
                kind="unloaded-contract",
                verb="load",
                path=pointer,
                target=contract.path,
                description=f"Have {agent.title} load {contract.path}, by an import in {pointer}",
                case_for=(Point(f"It never loads today: {obstacle.reason}", finding.provenance),),
                case_against=(Point(f"{agent.title} will read it on each task here", contract.list_provenance),),
                weight=weight_of(finding.severity, 1),
                edit=edit,
                why_paste_only=why_paste_only,
                is_sure=edit is not None,
                text=IMPORT,
                mends=(finding.id,),
                set_title="Contracts that never load",
            )


def _edit(facts: Facts, contract: Contract, pointer: str) -> tuple[Edit | None, str]:
    if pointer not in facts.tree:
        is_ignored = facts.declared.names.is_hidden(pointer)
        return (
            (None, "that file is ignored, so nobody else would get it")
            if is_ignored
            else (CreateFile(f"{IMPORT}\n"), "")
        )
    known = facts.declared.by_any_name.get(pointer)
    if facts.declared.instructions.document(pointer).path != pointer or (known and known.path != pointer):
        return None, "that file is a link to another, or a copy of one"
    rows, own = (
        {*filter(None, map(str.strip, text.splitlines()))} for text in (contract.text, known.text if known else "")
    )
    is_parallel = 2 * len(own if len(own) > _MOST_LOADER_LINES else own & rows) > len(rows)
    if is_parallel or any(named.target == pointer for named in contract.named_paths):
        return None, "that file may be another version of it, so a person must merge the two"
    return AppendLine(IMPORT, Meaning("import", AGENTS_MD)), ""


CHECK = Check(
    code="DM008",
    severity="info",
    title="Contract never reaches an agent",
    label="not loaded",
    group="not-loaded",
    meaning="An AGENTS.md never reaches an agent that the repository is set up for",
    advice="Import it from that agent's own file beside it",
    find=_find,
    has_one_cause=True,
    fix=_fix,
)
