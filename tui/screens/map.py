"""The map: a dependency matrix of a directory's children."""

from collections.abc import Callable
from typing import NamedTuple

from textual.app import ComposeResult

from ...core.questions.dependency_map import MapRequest, ask_map
from ...core.questions.diff.cycles import count_cycles
from ...core.questions.edges import AnyEdge
from ...core.repository import paths
from ...core.snapshot import Snapshot
from ...core.text import count
from ..actions import Action
from ..content.matrix import MatrixLayout, cell_page
from ..content.standing import plan_badge
from ..handoff import Handoff
from ..keymap import key_for
from ..planner import Planner
from ..rule_actions import RuleActions
from ..view import View
from ..widgets.bars import Bar, KeyBar
from ..widgets.matrix_view import MatrixView
from ..worker import BackgroundWorker
from .full_screen import FullScreen
from .imports import CycleScreen, ImportsScreen
from .picker import Picker


class _Shown(NamedTuple):
    """Which map is drawn."""

    directory: str
    is_flat: bool = False
    has_tests: bool = False
    by_use: bool | None = None


class _Cursor(NamedTuple):
    row: str = ""
    """The path of its row, or nothing for the first."""
    column: int | None = None
    top: int = 0
    left: int = 0


class MapScreen(FullScreen):
    key_contexts = ("map", "history")
    CRUMB = "map"

    def __init__(
        self, view: View, directory: str, handoff: Handoff, rule_actions: RuleActions, planner: Planner, review: Action
    ) -> None:
        super().__init__()
        self._snapshot, self._changes = view.snapshot, view.comparison.cycles if view.comparison else ()
        self._handoff, self._rule_actions, self._review = handoff, rule_actions, review
        self._planner = planner
        self.grid = MatrixView()
        self._title, self._cell, self._about = Bar(), Bar(), Bar()
        self._worker = BackgroundWorker(self)
        self._shown, self._start = _Shown(directory), _Cursor()

    def bookmark(self) -> Callable[[View], FullScreen]:
        grid, shown, parts = self.grid, self._shown, (self._handoff, self._rule_actions, self._planner, self._review)
        cursor = self._start if grid.is_stale else _Cursor(self._path(), grid.column, grid.top, grid.left)

        def reopen(view: View) -> FullScreen:
            screen = MapScreen(view, shown.directory, *parts)
            there = next(path for path in paths.lineage(shown.directory) if path in view.snapshot.tree.directories)
            screen._shown, screen._start = shown._replace(directory=there), cursor
            return screen

        return reopen

    def compose(self) -> ComposeResult:
        yield from (self._title, self.grid, self._cell, self._about, KeyBar())

    def on_mount(self) -> None:
        self._load(self._shown, self._start)

    def show_state(self, snapshot: Snapshot, now_at: Callable[[str], str]) -> None:
        """Draw the same map of another state of the plan, in which a path may be `now_at` another."""
        grid, folders = self.grid, snapshot.tree.directories
        there = next(path for path in paths.lineage(now_at(self._shown.directory)) if path in folders)
        self._snapshot = snapshot
        self._load(self._shown._replace(directory=there), _Cursor(now_at(self._path()), None, grid.top, grid.left))

    def on_matrix_view_moved(self) -> None:
        sheet = self.grid.sheet
        cell, about = sheet.describe(self.grid.row, self.grid.column) if sheet and sheet.children else ((), ())
        self._cell.show(cell, ((f"{self.grid.row + 1:,}/{len(sheet.children):,}", "muted"),) if sheet and cell else ())
        self._about.show(about)

    def action_across(self, step: int) -> None:
        self.grid.go(self.grid.row, self.grid.column + step)

    def action_next_cell(self, direction: int) -> None:
        self.grid.next_cell(direction)

    def _why_not_mapped(self) -> str:
        if self.grid.sheet is None:
            return "The map is still being worked out."
        return "" if self.grid.sheet.children else "There is no code here to map."

    why_not_drill_in = why_not_go_to = why_not_copy = _why_not_mapped

    def why_not_next_cell(self, _: int) -> str:
        return "" if self.grid.sheet and self.grid.sheet.filled else "No cell is filled."

    def why_not_imports(self) -> str:
        if (sheet := self.grid.sheet) and sheet.children and not (self._edge or self._is_on_diagonal):
            return f"This cell is empty. {key_for('map', 'next_cell(1)')} goes to the next filled one."
        return self._why_not_mapped()

    def action_imports(self) -> None:
        if edge := self._edge:
            self.navigator.open(ImportsScreen(cell_page(edge), self._snapshot, self._handoff, self._planner))
        else:
            self.action_drill_in()

    def why_not_cycle(self) -> str:
        return "" if self.grid.sheet and self.grid.sheet.answer.matrix.cycles else "There is no cycle here."

    def action_cycle(self) -> None:
        if sheet := self.grid.sheet:
            matrix = sheet.answer.matrix
            cycle = matrix.cycles[sheet.children[self.grid.row].cycle or 0]
            self.navigator.open(CycleScreen(matrix, cycle, self._snapshot, self._handoff, self._planner))

    def why_not_plan_move(self) -> str:
        if (sheet := self.grid.sheet) and sheet.children and sheet.answer.is_loose_files(self._path()):
            return "This row is a folder's loose files. Move them one by one, from a cell's imports or the tree."
        return self._why_not_mapped() or self._planner.why_not()

    def action_plan_move(self) -> None:
        self._planner.ask_move(self._path())

    def why_not_plan_cut(self) -> str:
        return self._planner.why_not_cut(self._edge)

    def action_plan_cut(self) -> None:
        if edge := self._edge:
            self._planner.cut([edge])

    def why_not_undo(self) -> str:
        return self._planner.why_not_undo()

    def action_undo(self) -> None:
        self._planner.undo()

    def action_drill_in(self) -> None:
        if (path := self._path()) in self._snapshot.tree.directories and path != self._shown.directory:
            self.navigator.remember()
            self._load(self._shown._replace(directory=path), _Cursor())
        else:
            self.navigator.jump(path)

    def why_not_drill_out(self) -> str:
        if sheet := self.grid.sheet:
            return "" if sheet.answer.outer else "This is the outermost map."
        return self._why_not_mapped()

    def action_drill_out(self) -> None:
        if outer := self.grid.sheet and self.grid.sheet.answer.outer:
            self.navigator.remember()
            self._load(self._shown._replace(directory=outer), _Cursor(self._shown.directory))

    def action_toggle_tests(self) -> None:
        self._load(self._shown._replace(has_tests=not self._shown.has_tests), _Cursor(self._path()))

    def action_toggle_flat(self) -> None:
        self._load(self._shown._replace(is_flat=not self._shown.is_flat), _Cursor(self._path()))

    def action_toggle_order(self) -> None:
        by_use = not (self.grid.sheet and self.grid.sheet.answer.by_use)
        self._load(self._shown._replace(by_use=by_use), _Cursor(self._path()))

    def action_go_to(self) -> None:
        if sheet := self.grid.sheet:
            picker = Picker("Go to a row", sheet.names)
            self._handoff.ask(picker, lambda name: self.grid.go(*sheet.home(sheet.names.index(name))))

    def action_copy(self) -> None:
        if self._planner.trial:
            self._planner.copy()
        elif sheet := self.grid.sheet:
            diagram = sheet.answer.diagram
            self._handoff.copy(lambda: (f"{diagram.mermaid}  %% {diagram.caption}\n", "the layers as Mermaid"))

    def why_not_ban(self) -> str:
        if self._is_on_diagonal:
            return "This cell is on the diagonal. Move to the column that the row must not import."
        return self._why_not_mapped()

    def action_ban(self) -> None:
        if sheet := self.grid.sheet:
            source, target = (sheet.children[index].path for index in (self.grid.row, sheet.columns[self.grid.column]))
            self._rule_actions.draft_ban(self._snapshot, source, target, "map")

    def why_not_layers(self) -> str:
        if self._shown.is_flat:
            return f"Layers are drafted from a directory's children. {key_for('map', 'toggle_flat')} shows those again."
        return self._why_not_mapped()

    def action_layers(self) -> None:
        if sheet := self.grid.sheet:
            self._rule_actions.draft_layers(self._snapshot, sheet.answer.matrix)

    def why_not_review(self) -> str:
        return self._review.why_not

    async def action_review(self) -> None:
        await self._review.run()

    @property
    def _edge(self) -> AnyEdge | None:
        return self.grid.sheet.cells.get((self.grid.row, self.grid.column)) if self.grid.sheet else None

    @property
    def _is_on_diagonal(self) -> bool:
        sheet = self.grid.sheet
        return bool(sheet and sheet.children and self.grid.row == sheet.columns[self.grid.column])

    def _path(self) -> str:
        sheet = self.grid.sheet
        return sheet.children[self.grid.row].path if sheet and sheet.children else ""

    def _load(self, shown: _Shown, start: _Cursor) -> None:
        request = MapRequest(shown.directory, shown.is_flat, shown.has_tests, shown.by_use, self._changes)
        self._shown, self._start, self.grid.is_stale = shown, start, True

        def show(sheet: MatrixLayout) -> None:
            answer, grid = sheet.answer, self.grid
            self._shown = shown if answer.is_outermost else shown._replace(directory=answer.matrix.directory)
            grid.sheet, grid.is_stale, grid.top, grid.left = sheet, False, start.top, start.left
            grid.message = f"There is no code here to map. {key_for('map', 'drill_out')} drills out."
            row, column = sheet.home(answer.row_of(start.row) if start.row else 0)
            grid.go(row, column if start.column is None else start.column)
            order = ", most used first" if answer.by_use else ""
            trial, cycles = self._planner.trial, answer.matrix.cycles
            to_cut = f", {sum(len(cycle.imports) for cycle in cycles):,} to cut" if trial else ""
            aside = (
                ("" if trial else f"a row depends on its columns{order} · ", "muted"),
                ("with tests · " if request.tests else "", "muted"),
                (f"↺ {count(len(cycles), 'cycle')}{to_cut}", "warning") if cycles else ("no cycle", "muted"),
                (f" · {count_cycles(answer.changes)}" if answer.changes else "", "changed"),
            )
            packages = (f"  {count(len(sheet.children), 'package')}" if request.packages else "", "muted")
            name = ("main parts of " if answer.matrix.grain == "main parts" else "") + paths.describe(
                answer.matrix.directory
            )
            self._title.show(
                (
                    ("Map  ", "key"),
                    (name, "strong"),
                    (f"  in {sheet.folder}/" if sheet.folder else "", "muted"),
                    packages,
                    *plan_badge(len(trial.steps) if trial else 0),
                ),
                aside,
            )

        self._worker.submit(lambda: MatrixLayout(ask_map(self._snapshot, request)), show)
