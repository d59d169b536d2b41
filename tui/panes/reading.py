"""The panes that only show: Contract and Gaps."""

from ..content.contract import contract_page
from ..content.gaps import gaps_page
from ..page import Page
from ..view import View
from .tab import Tab


class ContractPane(Tab):
    def build(self, view: View) -> Page:
        return contract_page(view)


class GapsPane(Tab):
    def build(self, view: View) -> Page:
        return gaps_page(view)
