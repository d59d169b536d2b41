"""A map as a diagram that can be read: in layers, with only the edges that shape it."""

from collections import Counter
from collections.abc import Collection, Mapping
from graphlib import TopologicalSorter
from typing import NamedTuple

from ..repository import paths
from ..text import count
from .cycles import Pair, onward_from
from .diagrams import mermaid_label
from .edges import has_status, imports_of
from .matrix import Matrix, as_structure

_MOST_PARTS = 20
_SLIGHT_SHARE = 0.05
"""An edge is slight if it has less than this share both of its source's imports and of its target's."""
_MOST_BACK_EDGES = 5


class Diagram(NamedTuple):
    mermaid: str
    caption: str
    """How to read it, and what it leaves out."""


def layered_diagram(matrix: Matrix) -> Diagram:
    links = {pair: link for pair, edge in matrix.cells.items() if (link := as_structure(edge))}
    every = {pair: len(imports_of(link)) or 1 for pair, link in links.items()}
    traffic = Counter[str]()
    for (source, target), weight in every.items():
        traffic.update({source: weight, target: weight})
    shown = {part for part, _ in traffic.most_common(_MOST_PARTS)}
    parts = [child for child in matrix.children if child.path in shown]
    weights = {pair: weight for pair, weight in every.items() if shown.issuperset(pair)}
    cut = {(edge.source, edge.target) for cycle in matrix.cycles for edge in cycle.cut} & weights.keys()
    banned = {pair for pair in weights if has_status(links[pair], "banned")}
    forward = {pair: weight for pair, weight in weights.items() if pair not in cut}
    slight = _slight(forward) - banned
    implied = _implied(forward.keys() - slight) - banned
    back = sorted(cut, key=lambda pair: (pair not in banned, -weights[pair], pair))[:_MOST_BACK_EDGES]
    ids = {child.path: f"n{index}" for index, child in enumerate(parts)}
    drawn = sorted(forward.keys() - slight - implied, key=lambda pair: [int(ids[end][1:]) for end in pair])

    rows = [
        f"{ids[child.path]}[{mermaid_label(part_name(matrix, child.path))}]{':::cycle' * (child.cycle is not None)}"
        for child in parts
    ]
    # An edge that runs upward is written downward with two heads, since Mermaid would else turn the layers over.
    both = {(target, source) for source, target in back}
    arrows = [*drawn, *sorted(both.difference(drawn))]
    for index, pair in enumerate(arrows):
        down, up = weights.get(pair), weights[pair[1], pair[0]] if pair in both else 0
        label = f"↓{down} " * bool(down) + f"↑{up}" if up else str(down)
        is_banned = pair in banned or (pair in both and (pair[1], pair[0]) in banned)
        line = "-->" if not up else "<-->" if down else "-.-"
        rows.append(f"{ids[pair[0]]} {line}|{mermaid_label(label + ' banned' * bool(is_banned))}| {ids[pair[1]]}")
        rows += [f"linkStyle {index} stroke:#d1242f,stroke-width:2px"] if up or is_banned else []
    rows += ["classDef cycle stroke:#d1242f,stroke-width:2px"] if matrix.cycles else []

    left_out = {
        count(len(implied - both), "edge") + " that a longer path implies": implied - both,
        count(len(slight - both), "slight edge"): slight - both,
        count(len(cut) - len(back), "more upward edge"): len(cut) - len(back),
        count(len(matrix.cells) - len(links), "edge") + " of tests alone": len(matrix.cells) - len(links),
        f"{count(len(traffic) - len(shown), 'lesser part')} with {count(len(every) - len(weights), 'edge')}": len(
            traffic
        )
        - len(shown),
    }
    caption = "A part depends on those below it, and a number counts imports, tests aside."
    caption += " Parts framed in red lie in a cycle, and ↑ counts the imports that run upward." * bool(matrix.cycles)
    if said := ", ".join(words for words, some in left_out.items() if some):
        caption += f" Left out: {said}."
    return Diagram("flowchart TD\n" + "".join(f"  {row}\n" for row in rows), caption)


def part_name(matrix: Matrix, path: str) -> str:
    return "(own files)" if path == matrix.directory else paths.relative(matrix.directory, path)


def _slight(weights: Mapping[Pair, int]) -> set[Pair]:
    outward, inward = Counter[str](), Counter[str]()
    for (source, target), weight in weights.items():
        outward[source] += weight
        inward[target] += weight
    return {pair for pair, weight in weights.items() if weight < _SLIGHT_SHARE * min(outward[pair[0]], inward[pair[1]])}


def _implied(pairs: Collection[Pair]) -> set[Pair]:
    """Return the links, among some with no cycle, whose ends a longer path joins too."""
    onward = onward_from(pairs)
    beyond: dict[str, set[str]] = {}
    for part in TopologicalSorter(onward).static_order():
        beyond[part] = {far for near in onward.get(part, ()) for far in (*onward.get(near, ()), *beyond[near])}
    return {(source, target) for source, target in pairs if target in beyond[source]}
