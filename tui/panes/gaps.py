"""The Gaps tab."""

from ..content.gaps import gaps_page
from ..page import Page
from ..view import View
from .tab import Tab


class GapsPane(Tab):
    def build(self, view: View) -> Page:
        return gaps_page(view)
