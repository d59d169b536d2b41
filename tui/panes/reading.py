"""The panes that only show: Contract and Gaps."""

from typing import ClassVar

from textual.binding import BindingType

from ...core.declared.agents.table import AGENTS
from ..content.contract import contract_page
from ..content.gaps import gaps_page
from ..keys import bindings
from ..page import Page
from ..view import View
from .tab import Tab


class ContractPane(Tab):
    BINDINGS: ClassVar[list[BindingType]] = bindings("contract")

    _agent: str | None = None

    def build(self, view: View) -> Page:
        if (agent := self._agent) is None:
            return contract_page(view)
        from ..content.context import context_page  # The token counter is slow to import.

        return context_page(view, agent)

    def action_step_agent(self, step: int) -> None:
        choices = [None, *(agent.name for agent in AGENTS)]
        self._agent = choices[(choices.index(self._agent) + step) % len(choices)]
        self.cursor_to_top()
        self.rebuild()


class GapsPane(Tab):
    def build(self, view: View) -> Page:
        return gaps_page(view)
