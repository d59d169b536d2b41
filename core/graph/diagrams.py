"""A graph as Mermaid or Graphviz text. Nodes get made-up ids, so a path is only ever a quoted label."""

import re
from collections.abc import Callable, Sequence

from ..declared.model import Relation
from ..legend import MARKS
from ..text import one_line
from .edges import AnyEdge, has_status, imports_of, mark_of

_COLOURS = {"banned": "#d1242f", "reversed": "#d1242f", "undeclared": "#bf8700", "unbacked": "#8250df"}


def _label(edge: AnyEdge) -> str:
    if isinstance(edge, Relation):
        return edge.kind
    return " ".join([MARKS[mark_of(edge)].word, *([str(len(edge.imports))] if edge.imports else [])])


def _dashed(edge: AnyEdge) -> bool:
    return not imports_of(edge) or has_status(edge, "tests")


def mermaid_label(text: str) -> str:
    return '"' + re.sub(r"[^\w ./,@+✓↑↓-]", lambda match: f"#{ord(match[0])};", one_line(text)) + '"'


def mermaid(nodes: Sequence[str], edges: Sequence[AnyEdge]) -> str:
    ids = {node: f"n{index}" for index, node in enumerate(nodes)}
    rows = [f"{id}[{mermaid_label(node)}]" for node, id in ids.items()]
    rows += [
        f"{ids[edge.source]} {'-.->' if _dashed(edge) else '-->'}|{mermaid_label(_label(edge))}| {ids[edge.target]}"
        for edge in edges
    ]
    rows += [
        f"linkStyle {index} stroke:{_COLOURS[mark_of(edge)]}"
        for index, edge in enumerate(edges)
        if mark_of(edge) in _COLOURS
    ]
    return "flowchart LR\n" + "".join(f"  {row}\n" for row in rows)


def dot(nodes: Sequence[str], edges: Sequence[AnyEdge]) -> str:
    ids = {node: f"n{index}" for index, node in enumerate(nodes)}

    def quoted(label: str) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", one_line(label)).replace("&", "&amp;") + '"'

    rows = ["rankdir=LR", "node [shape=box]", *(f"{id} [label={quoted(node)}]" for node, id in ids.items())]
    for edge in edges:
        look = f'style={"dashed" if _dashed(edge) else "solid"} color="{_COLOURS.get(mark_of(edge), "black")}"'
        rows.append(f"{ids[edge.source]} -> {ids[edge.target]} [label={quoted(_label(edge))} {look}]")
    return "digraph driftmap {\n" + "".join(f"  {row};\n" for row in rows) + "}\n"


DIAGRAMS: dict[str, Callable[[Sequence[str], Sequence[AnyEdge]], str]] = {"mermaid": mermaid, "dot": dot}
