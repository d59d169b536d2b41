"""The lines of the map, and the lists that open from it."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from rich.cells import cell_len, chop_cells, set_cell_size

from ...core.code.model import Import
from ...core.graph.edges import AnyEdge, describe_imports, has_status, imports_of, mark_of
from ...core.graph.matrix import Child, Matrix
from ...core.legend import MARKS
from ...core.repository import paths
from ...core.text import count, one_line
from ..page import Block, Excerpt, Line, Page, Row, Span, heading, para
from .edges import edge_detail
from .names import arrow, glyph, marked

CELL = 5
HEADS = 3
_LARGE = 40
_MEASURES = "  in out   I "


class MatrixLayout:
    """A matrix laid out for drawing: a row depends on the columns where it has a cell.

    The columns mirror the rows or, `by_use`, are only those with a cell, the most used first. A large matrix is
    nearly empty, and that brings its cells together.
    """

    def __init__(self, matrix: Matrix, *, tests: bool, by_use: bool | None, folders: frozenset[str]) -> None:
        self.matrix, self.children = matrix, matrix.children
        self.names = [self._name(child, folders) for child in self.children]
        index = {child.path: number for number, child in enumerate(self.children)}
        shown = {pair: edge for pair, edge in matrix.cells.items() if tests or not has_status(edge, "tests")}
        uses = Counter(index[target] for _, target in shown)
        self.by_use = bool(uses) and (len(self.children) > _LARGE if by_use is None else by_use)
        self.columns = sorted(uses, key=lambda child: (-uses[child], child)) if self.by_use else range(len(index))
        """Each column's row."""
        place = {child: column for column, child in enumerate(self.columns)}
        self.cells = {(index[source], place[index[target]]): edge for (source, target), edge in shown.items()}
        self.filled = sorted(self.cells)
        self._cut = {(edge.source, edge.target) for cycle in matrix.cycles for edge in cycle.cut}
        self._digits = max(2, len(str(len(self.children))))
        self._longest = max(map(len, self.names), default=0)

    def home(self, row: int) -> tuple[int, int]:
        """Return where the cursor lands on a row."""
        return row, 0 if self.by_use else row

    def margin(self, width: int) -> int:
        """Return the cells before the first column."""
        return self._digits + 4 + self._name_width(width) + len(_MEASURES)

    def heads(self, width: int, columns: range, current: int) -> tuple[Line, ...]:
        def line(lead: str, labels: Sequence[str]) -> Line:
            spans = (
                (" " * (CELL - cell_len(label)) + label, "key" if column == current else "muted")
                for column, label in zip(columns, labels, strict=True)
            )
            return ((lead.rjust(self.margin(width)), "muted"), *spans)

        names = [chop_cells(self.names[self.columns[column]].rstrip("/"), CELL - 1) for column in columns]
        return (
            line("", [name[0] for name in names]),
            line("", [set_cell_size("".join(name[1:2]), CELL - 1) for name in names]),
            line(_MEASURES, [str(self.columns[column] + 1) for column in columns]),
        )

    def lead(self, row: int, width: int, *, current: bool) -> Line:
        child = self.children[row]
        instability = "-" if child.instability is None else f"{child.instability:.1f}"
        room = self._name_width(width)
        name = self.names[row] if len(self.names[row]) <= room else self.names[row][: room - 1] + "…"
        return (
            (f" {row + 1:>{self._digits}} ", "key" if current else "muted"),
            ("  " if child.cycle is None else "↺ ", "warning"),
            (set_cell_size(name, room), "key" if current else ""),
            (f"{_short(child.fan_in):>4}{_short(child.fan_out):>4}{instability:>4} ", "muted"),
        )

    def cell(self, row: int, column: int) -> Span:
        edge = self.cells.get((row, column))
        if edge is None:
            return (f"{'╲':>{CELL}}", "muted") if row == self.columns[column] else (f"{'·':>{CELL}}", "rule")
        cut = (edge.source, edge.target) in self._cut and has_status(edge, "discovered", "backed")
        text = ("↺" if cut else MARKS[mark_of(edge)].glyph) + (
            _short(len(imports_of(edge))) if imports_of(edge) else ""
        )
        return f"{text:>{CELL}}", "warning" if cut else mark_of(edge)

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
            cell = (
                *ends,
                ("  ", ""),
                marked(mark_of(edge)),
                (f"  {describe_imports(imports_of(edge))}" if imports_of(edge) else "", "muted"),
            )
        else:
            cell = ((child.path, "strong"),) if row == self.columns[column] else (*ends, ("  nothing", "muted"))
        instability = "" if child.instability is None else f", instability {child.instability:.2f}"
        about: Line = (
            (f"layer {child.layer}, used by {child.fan_in:,}, uses {child.fan_out:,}{instability}", "muted"),
        )
        if child.cycle is not None:
            about += ((f"  ↺ cycle of {len(self.matrix.cycles[child.cycle].members):,}: c to break", "warning"),)
        return cell, about

    def _name(self, child: Child, folders: frozenset[str]) -> str:
        own = child.path == self.matrix.directory
        return "(own files)" if own else one_line(paths.name(child.path)) + "/" * (child.path in folders)

    def _name_width(self, width: int) -> int:
        return max(4, min(self._longest, width // 5))


def _short(number: int) -> str:
    return str(number) if number < 1000 else f"{min(99, number // 1000)}k"


def cell_page(edge: AnyEdge) -> Page:
    whole = Row(
        "\0edge", (glyph(mark_of(edge)), *arrow(edge.source, edge.target)), (), partial(edge_detail, edge), edge.source
    )
    return Page(
        [whole, *_import_rows(imports_of(edge), paths.parent(edge.source))], title=f"{edge.source} → {edge.target}"
    )


def cycle_page(matrix: Matrix, index: int) -> Page:
    cycle = matrix.cycles[index]
    rows: list[Row] = []
    for edge in cycle.cut:
        label = " → ".join(paths.name(end) for end in (edge.source, edge.target))
        rows.append(heading(label, aside=count(len(imports_of(edge)), "import")))
        declared = Row(label, ((" the declaration", ""),), (), partial(edge_detail, edge), edge.source, edge.provenance)
        rows += _import_rows(imports_of(edge), matrix.directory) or [declared]
    title = f"Removing {count(len(cycle.imports), 'import')} breaks this cycle of {len(cycle.members):,}"
    return Page(rows, note="the fewest possible" if cycle.exact else "a heuristic: fewer may do", title=title)


def _import_rows(imports: Sequence[Import], directory: str) -> list[Row]:
    by_line: dict[tuple[str, int], Import] = {}
    for imported in imports:
        by_line.setdefault((imported.source, imported.line), imported)
    return [
        Row(
            f"{imported.source}:{imported.line}:{imported.target}",
            (
                (" ", ""),
                (
                    f"{paths.relative(directory, imported.source)}:{imported.line}",
                    "",
                ),
            ),
            (("test" if imported.test else imported.kind, "muted"),),
            partial(_import_detail, imported),
            imported.source,
            imported.provenance,
        )
        for imported in by_line.values()
    ]


def _import_detail(imported: Import) -> list[Block]:
    return [para(f"A {imported.kind} import of {imported.target}", "strong"), para(), Excerpt([imported.provenance])]
