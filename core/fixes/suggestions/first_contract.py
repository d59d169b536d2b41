"""`missing-contract` for a repository with no instruction file: a root AGENTS.md of what the repository shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from ...code.cycles import cycles_among
from ...declared.agents.table import AGENTS_MD
from ...declared.purposes import brief, own_purposes
from ...documents.writing import code_span, escape
from ...graph.main_parts import main_parts, telling
from ...graph.matrix import Matrix, layers_of, matrix
from ...repository import paths
from ...repository.source import read_or_nothing
from ...snapshot import Snapshot
from ...statements.edit_values import CreateFile
from ...statements.suggestion import Point, Suggestion, Urgency, Weight, discovered_at
from ...text import count
from ..edits.draft import Draft
from .everyday_commands import everyday_commands

_MOST_DIRECTORIES = 16
_UNLINKED_SHARE = 0.1
"""How much of the source a directory must hold to be listed, if no import joins it to another."""


def first_contract(snapshot: Snapshot) -> Iterator[Suggestion]:
    if snapshot.tree.absent or snapshot.declared.own_contracts or snapshot.declared.names.is_hidden(AGENTS_MD):
        return
    found = matrix(snapshot.graph, paths.ROOT, "main parts")
    commands, directories = everyday_commands(snapshot), _main_directories(snapshot)
    if not commands and len(directories) < 2:
        return
    layers = _layer_sentence(snapshot, found, directories)
    sections = {
        "Commands": [f"- {command.job}: {code_span(command.line)}" for command in commands],
        "Layout": list(_layout(snapshot, directories)),
        "Import rules": [layers] if layers else [],
    }
    text = f"# {AGENTS_MD}\n" + "".join(
        f"\n## {title}\n\n" + "\n".join(rows) + "\n" for title, rows in sections.items() if rows
    )
    here = discovered_at(paths.ROOT, "has no instruction file")
    case_for = [Point("Coding agents have no instructions here, and start each task by finding all this out", here)]
    case_for += (Point(f"{command.job}: {command.line}", command.provenance) for command in commands)
    case_against: list[Point] = []
    if commands:
        case_against.append(Point("The commands were read and not run, so try each once", here))
    if layers:
        case_against.append(Point("Today's order of layers becomes a rule that `check` enforces", here))
    yield Suggestion(
        kind="missing-contract",
        verb="create",
        path=AGENTS_MD,
        target=paths.ROOT,
        description=f"Create a first {AGENTS_MD} of {count(text.count(chr(10)), 'line')} that driftmap can keep true",
        case_for=tuple(case_for),
        case_against=tuple(case_against or [Point("It is one more file to keep true", here)]),
        weight=Weight(Urgency.INFO, len(snapshot.code.files)),
        edit=CreateFile(text),
    )


def _main_directories(snapshot: Snapshot) -> list[str]:
    """Return the weightiest directories of source, in the order of their names, and then those of the tests."""
    tree = snapshot.tree

    def is_own(path: str) -> bool:
        return path in tree.directories and not path.startswith(".") and snapshot.declared.origins.is_ours(path)

    every = list(main_parts(snapshot.graph, paths.ROOT))
    linked = {part.path for part in every if part.layer is not None}
    weights: Counter[str] = Counter()
    for part in every:
        # Loose files speak for the directory that they lie in.
        weights[part.path if part.path in tree.directories else paths.parent(part.path)] += part.weight
    least = _UNLINKED_SHARE * weights.total()
    main = (path for path, weight in weights.most_common() if is_own(path) and (path in linked or weight >= least))
    source = sorted(islice(main, _MOST_DIRECTORIES))
    tests = [
        path
        for path in tree.children(paths.ROOT)
        if is_own(path) and not any(paths.holds(path, other) for other in source)
        if (code := [file for file in tree.files_under(path) if file in snapshot.code.files])
        and all(map(snapshot.code.is_test, code))
    ]
    return [*source, *sorted(tests)[:2]]


def _layout(snapshot: Snapshot, directories: Sequence[str]) -> Iterator[str]:
    """Yield an entry for each directory, with its purpose.

    A purpose is left out if it would itself be read as a statement or a rule.
    """
    read = partial(read_or_nothing, snapshot.privacy)
    purposes = telling({path: list(own_purposes(snapshot.tree, snapshot.code, read, path)) for path in directories})
    for path in directories:
        entry, words = f"- {code_span(path + '/')}", brief(purposes.get(path))
        draft = Draft(snapshot, AGENTS_MD, f"{entry}: {escape(words)}\n")
        yield f"{entry}: {escape(words)}" if words and draft.count_said() == 1 else entry


def _layer_sentence(snapshot: Snapshot, found: Matrix, directories: Sequence[str]) -> str:
    """Return the order of the directories as a rule, if it reads back as one that the code keeps."""
    links = [
        pair
        for pair, edge in found.cells.items()
        if set(pair) <= set(directories) and any(not imported.test for imported in edge.imports)
    ]
    # An order among a few of the directories would say little, and mislead about the rest.
    if cycles_among(links) or 2 * len({end for pair in links for end in pair}) < max(1, len(directories)):
        return ""
    names = (", ".join(code_span(f"{path}/") for path in layer) for layer in layers_of(links))
    sentence = f"Layers, top to bottom: {' > '.join(names)}."
    rules = Draft(snapshot, AGENTS_MD, sentence).rules
    is_kept = all(rule.is_enforced and rule.reading and not snapshot.rules.breaches_of(rule.reading) for rule in rules)
    return sentence if rules and is_kept else ""
