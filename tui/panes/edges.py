"""Depends on and Used by: the edges of a path, or the call tree of a definition."""

from collections.abc import Sequence

from textual.message import Message

from ...core.questions.edges import Edge
from ..content.calls import Branch, row_key
from ..content.trail import Crumb, crumb_of
from ..keymap import key_for
from ..page import Page
from ..view import View
from .pane import SLOW_SECONDS, Pane


class EdgePane(Pane):
    class Unfolded(Message):
        """Other rows are open now, and the page must be made again."""

    _is_unfolding = False

    @property
    def key_contexts(self) -> tuple[str, ...]:
        return "depends", "move"

    @property
    def is_stale(self) -> bool:
        return super().is_stale or self._is_unfolding

    @property
    def crumbs(self) -> Sequence[Crumb]:
        branch, root = self._branch, self.view and self.view.definition
        if not branch or not root or super().is_stale:
            return ()
        keys = {row_key(root, branch.route[: end + 1]) for end in range(len(branch.route))}
        way = (row for row in self.page.rows if row.key in keys and row.follow)
        return [crumb_of(row.follow, is_user=self.lists_users) for row in way]

    def present(self, view: View) -> None:
        if self.view and view.key != self.view.key and not self.is_restoring:
            self.opened = frozenset()
        super().present(view)

    def take(self, view: View, page: Page) -> None:
        self._is_unfolding = False
        super().take(view, page)

    def follow(self) -> None:
        if self.row and self._branch and self._branch.is_fold:
            self._unfold(self.opened ^ {self.row.key})
        else:
            super().follow()

    def why_not_open(self) -> str:
        return self._branch.why_not_open if self._branch else self._why_no_tree()

    def action_open(self) -> None:
        if self.row and self.row.key in self.opened:
            self.action_move(1)
        elif self.row:
            self._unfold(self.opened | {self.row.key})

    def why_not_close(self) -> str:
        return "" if self._branch else self._why_no_tree()

    def action_close(self) -> None:
        row, branch = self.row, self._branch
        if row and branch and row.key in self.opened and not branch.why_not_open:
            self._unfold(self.opened - {row.key})
        elif branch:
            self._go_up_to(len(branch.route) - 1)

    def why_not_collapse(self) -> str:
        return "" if self.opened else "No row is open."

    def action_collapse(self) -> None:
        self._go_up_to(1)
        self._unfold(frozenset())

    def why_not_ban(self) -> str:
        is_edge = self.row and isinstance(self.row.item, Edge)
        return "" if is_edge else "This row is no edge between two paths, so there is nothing to ban."

    def action_ban(self) -> None:
        if self.view and self.row and isinstance(edge := self.row.item, Edge):
            self.rule_actions.draft_ban(self.view.snapshot, edge.source, edge.target)

    def why_not_plan_cut(self) -> str:
        return self.planner.why_not_cut(self.row and self.row.item)

    def action_plan_cut(self) -> None:
        if self.row and isinstance(edge := self.row.item, Edge):
            self.planner.cut([edge])

    @property
    def _branch(self) -> Branch | None:
        return self.row.item if self.row and isinstance(self.row.item, Branch) else None

    def _why_no_tree(self) -> str:
        if self.view and self.view.definition:
            return "This row is no part of the call tree."
        return f"Only a definition has a call tree. {key_for('explorer', 'go_to')} finds one by its name."

    def _go_up_to(self, depth: int) -> None:
        if (branch := self._branch) and self.view and self.view.definition:
            key = row_key(self.view.definition, branch.route[:depth])
            self.go(next((index for index, row in enumerate(self.rows) if row.key == key), self.cursor))

    def _unfold(self, opened: frozenset[str]) -> None:
        def admit_delay() -> None:
            if self._is_unfolding:
                self.show(self.page._replace(note="searching…"))

        self.opened, self._is_unfolding = opened, True
        self.post_message(self.Unfolded())
        self.set_timer(SLOW_SECONDS, admit_delay)
