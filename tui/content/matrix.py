"""The lines of the map, and the lists that open from it: a cell's imports, and a cycle's cut."""

import re
from collections.abc import Sequence
from functools import partial

from rich.cells import cell_len, set_cell_size

from ...core.legend import MARKS
from ...core.questions.dependency_map import Cycle, Import, MapAnswer, Matrix, one_for_each_line
from ...core.questions.edges import AnyEdge
from ...core.repository import paths
from ...core.text import count, one_line
from ..keymap import key_for
from ..page import Block, Excerpt, Line, Page, Row, Span, heading, para
from .edges import amount, edge_detail
from .names import arrow, glyph, marked, without_shared_folder, without_shared_start

HEADS = 3
_CELL = 5
_WIDEST_CELL = 14
_MEASURES = "  in out   I "
_LAYER = 3
_WORD = re.compile(r"[^-_./ ]*[-_./ ]?")
_CYCLE_CHANGES = {1: ("+", "removed"), -1: ("−", "added"), 0: (" ", "")}


class MatrixLayout:
    """A map laid out for drawing."""

    def __init__(self, answer: MapAnswer) -> None:
        self.answer, self.children = answer, answer.matrix.children
        self.columns, self.cells, self.filled = answer.columns, answer.cells, sorted(answer.cells)
        self.folder, self.names = "", list(map(one_line, answer.names))
        if answer.matrix.grain == "main parts":
            self.folder, self.names = without_shared_folder(self.names)
        self._heads = without_shared_start([paths.name(name.rstrip("/")) for name in self.names])
        self._digits = max(2, len(str(len(self.children))))
        self._longest = max(map(len, self.names), default=0)
        self._widest_head = max((cell_len(self._heads[row]) for row in self.columns), default=0)

    def home(self, row: int) -> tuple[int, int]:
        """Return where the cursor lands on a row."""
        return row, 0 if self.answer.by_use else row

    def margin(self, width: int) -> int:
        """Return the cells before the first column."""
        return _LAYER + self._digits + 4 + self._name_width(width) + len(_MEASURES)

    def cell_width(self, width: int) -> int:
        """Return a column's width. The columns share the room that there is, until their names fit."""
        share = (width - self.margin(width) - 1) // max(1, len(self.columns))
        # Where the columns must scroll anyway, a wide screen is better spent on names than on a few more of them.
        return max(_CELL, min(self._widest_head + 1, _WIDEST_CELL, share if share >= _CELL else width // 20))

    def heads(self, width: int, columns: range, current: int) -> tuple[Line, ...]:
        cell = self.cell_width(width)

        def line(lead: str, labels: Sequence[str]) -> Line:
            spans = (
                (" " * (cell - cell_len(label)) + label, "key" if column == current else "muted")
                for column, label in zip(columns, labels, strict=True)
            )
            return ((lead.rjust(self.margin(width)), "muted"), *spans)

        names = [_two_lines(self._heads[self.columns[column]], cell - 1) for column in columns]
        return (
            line("", [first for first, _ in names]),
            line("", [second for _, second in names]),
            line(
                "layer" + _MEASURES.rjust(self.margin(width) - 5), [str(self.columns[column] + 1) for column in columns]
            ),
        )

    def is_shaded(self, row: int) -> bool:
        """Tell whether a row is shaded, as those of every other layer are."""
        return self.children[row].layer % 2 == 1

    def _band(self, row: int) -> str:
        """Name a layer on its first row, and bracket the rest. The rows with no link are in none."""
        above, own, below = (
            self.children[index].layer
            if 0 <= index < len(self.children) and self.children[index].instability is not None
            else None
            for index in (row - 1, row, row + 1)
        )
        if own is None:
            return ""
        return f"{own}{'┬' if below == own else '─'}" if above != own else "│" if below == own else "╰"

    def lead(self, row: int, width: int, *, current: bool) -> Line:
        child = self.children[row]
        instability = "-" if child.instability is None else f"{child.instability:.1f}"
        room = self._name_width(width)
        name = self.names[row]
        if len(name) > room:
            name = "…" + name[1 - room :] if "/" in name[:-1] else name[: room - 1] + "…"
        return (
            (self._band(row).rjust(_LAYER), "accent"),
            (f" {row + 1:>{self._digits}} ", "key" if current else "muted"),
            (" " if child.cycle is None else "↺", "warning"),
            _CYCLE_CHANGES[self.answer.cycle_change(child.path)],
            (set_cell_size(name, room), "key" if current else ""),
            (f"{_short(child.fan_in):>4}{_short(child.fan_out):>4}{instability:>4} ", "muted"),
        )

    def cell(self, row: int, column: int, width: int) -> Span:
        edge = self.cells.get((row, column))
        if edge is None:
            return ("╲".rjust(width), "muted") if row == self.columns[column] else ("·".rjust(width), "rule")
        cut = (edge.source, edge.target) in self.answer.cut and edge.mark in ("discovered", "backed")
        text = ("↺" if cut else MARKS[edge.mark].glyph) + (_short(len(edge.imports)) if edge.imports else "")
        return text.rjust(width), "warning" if cut else edge.mark

    def in_cycle(self, row: int, column: int) -> bool:
        return (
            self.children[row].cycle is not None
            and self.children[row].cycle == self.children[self.columns[column]].cycle
        )

    def describe(self, row: int, column: int) -> tuple[Line, Line]:
        """Return the cell, and its row."""
        child, edge = self.children[row], self.cells.get((row, column))
        ends = ((self.names[row], "strong"), (" → ", "muted"), (self.names[self.columns[column]], "strong"))
        if edge:
            cell = (*ends, ("  ", ""), marked(edge.mark), amount(edge))
        else:
            cell = ((child.path, "strong"),) if row == self.columns[column] else (*ends, ("  nothing", "muted"))
        instability = "" if child.instability is None else f", instability {child.instability:.2f}"
        about: Line = (
            (f"layer {child.layer}, used by {child.fan_in:,}, uses {child.fan_out:,}{instability}", "muted"),
        )
        if child.cycle is not None:
            cycle = self.answer.matrix.cycles[child.cycle]
            members = f"{len(cycle.members):,}"
            if cycle.forbidden_by:
                members += f" folders, not {cycle.forbidden_by} packages"
            about += ((f"  ↺ cycle of {members}: {key_for('map', 'cycle')} to break", "warning"),)
        return cell, about

    def _name_width(self, width: int) -> int:
        return max(4, min(self._longest, max(width // 5, min(width // 3, width - 30 - _CELL * len(self.columns)))))


def _short(number: int) -> str:
    return str(number) if number < 1000 else f"{min(99, number // 1000)}k"


def _two_lines(name: str, width: int) -> tuple[str, str]:
    """Break a name between its words only. What still does not fit ends in an ellipsis."""

    def cut(text: str) -> str:
        return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"

    words: list[str] = _WORD.findall(name)
    fitting = max(1, sum(cell_len("".join(words[: end + 1]).rstrip("-_./ ")) <= width for end in range(len(words))))
    first, rest = "".join(words[:fitting]).rstrip("-_./ "), "".join(words[fitting:])
    return (cut(first), cut(rest)) if rest else ("", cut(first))


def cell_page(edge: AnyEdge) -> Page:
    whole = Row(
        "\0edge",
        (glyph(edge.mark), *arrow(edge.source, edge.target)),
        (),
        partial(edge_detail, edge),
        edge.source,
        item=edge,
    )
    return Page([whole, *_import_rows(edge.imports, paths.parent(edge.source))], title=f"{edge.source} → {edge.target}")


def cycle_page(matrix: Matrix, cycle: Cycle, offers: Sequence[Row]) -> Page:
    """List the `offers` that would shrink a cycle, and then the imports whose removal would end it."""
    kind = [para(), para(cycle.describe_kind(), "accent")] if cycle.forbidden_by else []
    links = [f"{count(len(edge.imports), 'import')}: {edge.source} → {edge.target}" for edge in cycle.cut[::-1]]
    summary = [*kind, para(), *(para(link, "muted") for link in links)]
    rows = list(offers)
    for target, imports in cycle.by_target:
        rows.append(heading(f"→ {matrix.name_of(target)}", aside=count(len(imports), "import")))
        rows += _import_rows(imports, matrix.directory, summary)
    for edge in (edge for edge in cycle.cut if not edge.imports):
        label = (*arrow(edge.source, edge.target), (" is only declared", "muted"))
        rows.append(Row(repr(label), label, (), partial(edge_detail, edge), edge.source, edge.provenance))
    members = f"{len(cycle.members):,}{' folders' if cycle.forbidden_by else ''}"
    title = f"Removing {count(len(cycle.imports), 'import')} breaks this cycle of {members}"
    return Page(rows, note="the fewest possible" if cycle.exact else "a heuristic: fewer may do", title=title)


def _import_rows(imports: Sequence[Import], directory: str, below: Sequence[Block] = ()) -> list[Row]:
    return [
        Row(
            f"{imported.source}:{imported.line}:{imported.target}",
            ((" ", ""), (f"{paths.relative(directory, imported.source)}:{imported.line}", "")),
            (("test" if imported.test else imported.kind, "muted"),),
            partial(_import_detail, imported, below),
            imported.source,
            imported.provenance,
            imported,
            copy=f"- {imported.provenance.place}",
        )
        for imported in one_for_each_line(imports)
    ]


def _import_detail(imported: Import, below: Sequence[Block]) -> list[Block]:
    return [
        para(f"A {imported.kind} import of {imported.target}", "strong"),
        para(),
        Excerpt([imported.provenance]),
        *below,
    ]
