"""The map: a dependency matrix of a directory's children."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.screen import ModalScreen

from ...core.questions.dependency_map import CycleChange, MapRequest, ask_map
from ...core.questions.diff.cycles import count_cycles
from ...core.repository import paths
from ...core.snapshot import Snapshot
from ...core.text import count
from ..content.matrix import MatrixLayout, cell_page, cycle_page
from ..handoff import Handoff
from ..keys import bindings
from ..page import Page
from ..rule_actions import RuleActions
from ..widgets.bars import Bar, KeyBar
from ..widgets.matrix_view import MatrixView
from ..worker import BackgroundWorker
from .listing import ListScreen
from .picker import Picker


class MapScreen(ModalScreen[str | None]):
    """The map, which answers with the path that the person followed, if any."""

    BINDINGS = bindings("map")
    CONTEXT = "map"

    def __init__(
        self,
        snapshot: Snapshot,
        directory: str,
        handoff: Handoff,
        rule_actions: RuleActions,
        review: Callable[[], None],
        changes: Sequence[CycleChange] = (),
    ) -> None:
        super().__init__(classes="full")
        self._snapshot, self._directory, self._handoff = snapshot, directory, handoff
        self._rule_actions, self._review = rule_actions, review
        self.grid = MatrixView()
        self._title, self._cell, self._about = Bar(), Bar(), Bar()
        self._worker = BackgroundWorker(self)
        self._changes = changes
        self._tests = self._flat = False
        self._by_use: bool | None = None

    def compose(self) -> ComposeResult:
        yield from (self._title, self.grid, self._cell, self._about, KeyBar("map", "app"))

    def on_mount(self) -> None:
        self._load(self._directory)

    def on_matrix_view_moved(self) -> None:
        sheet = self.grid.sheet
        cell, about = sheet.describe(self.grid.row, self.grid.column) if sheet and sheet.children else ((), ())
        self._cell.show(cell, ((f"{self.grid.row + 1:,}/{len(sheet.children):,}", "muted"),) if sheet and cell else ())
        self._about.show(about)

    def action_across(self, step: int) -> None:
        self.grid.go(self.grid.row, self.grid.column + step)

    def action_next_cell(self, direction: int) -> None:
        self.grid.next_cell(direction)

    def action_imports(self) -> None:
        if not (sheet := self.grid.sheet) or not sheet.children:
            return
        if edge := sheet.cells.get((self.grid.row, self.grid.column)):
            self._list(cell_page(edge))
        elif self.grid.row == sheet.columns[self.grid.column]:
            self.action_drill_in()
        else:
            self.notify("This cell is empty. n goes to the next filled one.")

    def action_cycle(self) -> None:
        sheet = self.grid.sheet
        if sheet and sheet.answer.matrix.cycles:
            self._list(cycle_page(sheet.answer.matrix, sheet.children[self.grid.row].cycle or 0))
        else:
            self.notify("There is no cycle here.")

    def action_drill_in(self) -> None:
        if (path := self._path()) in self._snapshot.tree.directories and path != self._directory:
            self._load(path)
        elif path:
            self.dismiss(path)

    def action_drill_out(self) -> None:
        if sheet := self.grid.sheet:
            if outer := sheet.answer.outer:
                self._load(outer, self._directory)
            else:
                self.notify("This is the outermost map.")

    def action_toggle_tests(self) -> None:
        self._tests = not self._tests
        self._load(self._directory, self._path())

    def action_toggle_flat(self) -> None:
        self._flat = not self._flat
        self._load(self._directory, self._path())

    def action_toggle_order(self) -> None:
        self._by_use = not (self.grid.sheet and self.grid.sheet.answer.by_use)
        self._load(self._directory, self._path())

    def action_go_to(self) -> None:
        if sheet := self.grid.sheet:
            picker = Picker("Go to a row", sheet.names)
            self._handoff.ask(picker, lambda name: self.grid.go(*sheet.home(sheet.names.index(name))))

    def action_copy(self) -> None:
        if sheet := self.grid.sheet:
            diagram = sheet.answer.diagram
            self._handoff.copy(lambda: (f"{diagram.mermaid}  %% {diagram.caption}\n", "the layers as Mermaid"))

    def action_ban(self) -> None:
        if (sheet := self.grid.sheet) and sheet.children:
            source, target = (sheet.children[index].path for index in (self.grid.row, sheet.columns[self.grid.column]))
            if source == target:
                self.notify("This cell is on the diagonal. Move to the column that the row must not import.")
            else:
                self._rule_actions.draft_ban(self._snapshot, source, target)

    def action_layers(self) -> None:
        if self._flat:
            self.notify("Layers are drafted from a directory's children. p shows those again.")
        elif sheet := self.grid.sheet:
            self._rule_actions.draft_layers(self._snapshot, sheet.answer.matrix)

    def action_review(self) -> None:
        self.dismiss()
        self._review()

    def action_close(self) -> None:
        self.dismiss()

    def _path(self) -> str:
        sheet = self.grid.sheet
        return sheet.children[self.grid.row].path if sheet and sheet.children else ""

    def _list(self, page: Page) -> None:
        self._handoff.ask(ListScreen(page, self._snapshot, self._handoff), self.dismiss)

    def _load(self, directory: str, start_at: str = "") -> None:
        request = MapRequest(directory, self._flat, self._tests, self._by_use, self._changes)

        def show(sheet: MatrixLayout) -> None:
            answer = sheet.answer
            self._directory, self.grid.sheet = directory if answer.is_outermost else answer.matrix.directory, sheet
            self.grid.message = "There is no code here to map. Backspace drills out."
            self.grid.go(*sheet.home(answer.row_of(start_at) if start_at else 0))
            order = ", most used first" if answer.by_use else ""
            aside = (
                (f"a row depends on its columns{order}{' · with tests' if request.tests else ''}", "muted"),
                (f" · ↺ {count(len(answer.matrix.cycles), 'cycle')}" if answer.matrix.cycles else "", "warning"),
                (f" · {count_cycles(answer.changes)}" if answer.changes else "", "changed"),
            )
            packages = (f"  {count(len(sheet.children), 'package')}" if request.packages else "", "muted")
            name = ("main parts of " if answer.matrix.grain == "main parts" else "") + paths.describe(
                answer.matrix.directory
            )
            self._title.show((("Map  ", "key"), (name, "strong"), packages), aside)

        self._worker.submit(lambda: MatrixLayout(ask_map(self._snapshot, request)), show)
