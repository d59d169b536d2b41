"""The keys and the legend."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.screen import ModalScreen

from ...core.legend import MARKS
from ..content.edges import MEANINGS
from ..keys import TITLES, KeyTable, bindings, documented
from ..page import Block, Para, Row, para
from ..widgets.filter_box import FilterBox
from ..widgets.main_view import MainView
from .dialogs import Dialog

_LEGEND = {
    "Where a fact comes from": {
        "declared": "A contract, CODEOWNERS or a config says so. In the tree: it has a contract.",
        "discovered": "Imports or manifests show it. In the tree: it is a package.",
        "inferred": "A guess, with no authority until you confirm it.",
        "memory": "An agent's notes: never an edge, owner or rule.",
    },
    "Statements": {
        "holds": "The repository bears it out.",
        "broken": "The repository, or its history, shows that it is untrue.",
        "doubtful": "What it names is not there, and nothing shows that it ever was.",
        "unchecked": "It could not be checked. The detail says why.",
    },
    "Rules": {
        "kept": "It is enforced, and no import breaks it.",
        "unconfirmed": "Our best reading of an unclear sentence. It is not enforced until you confirm it.",
    },
    "Edges (the number counts imports; the tree counts ✗ ↓ ↑ below each path)": MEANINGS,
    "What a change did (with --since)": {
        "cycle-new": "These depend on each other in a cycle now.",
        "cycle-grew": "A cycle took in more members, or joined another.",
        "removed": "A public definition is gone.",
        "signature": "A public definition takes or gives something else.",
    },
    "Impact": {
        "breaks": "A chain of runtime imports.",
        "may-break": "Its weakest link is a deferred or dynamic import, or a shared package.",
        "types": "Its weakest link is a type-only import.",
        "review": "Its weakest link is only declared, or named in a contract.",
    },
}


class Help(ModalScreen[None]):
    BINDINGS = bindings("help")

    def __init__(self, context: str, table: KeyTable) -> None:
        super().__init__()
        self._table = table
        self._first = (TITLES.get(context), TITLES["explorer"])

    def compose(self) -> ComposeResult:
        with Dialog("Keys and legend", "j k scroll · / search · esc close"):
            yield MainView(has_title=False)
            yield FilterBox()

    def on_mount(self) -> None:
        self.query_one(MainView).show(None, Row("help", (), detail=self._blocks))

    def action_close(self) -> None:
        self.dismiss()

    def _blocks(self) -> Iterator[Block]:
        for title, keys in sorted(documented(self._table), key=lambda group: (*self._first, group[0]).index(group[0])):
            yield para(title, "strong")
            yield from (Para(((key.help, ""),), ((f"  {' '.join(key.shown):<17}", "key"),)) for key in keys)
            yield para()
        for title, meanings in _LEGEND.items():
            yield para(title, "strong")
            yield from (
                Para(((text, ""),), ((f"  {' '.join(MARKS[key]):<22}", key),)) for key, text in meanings.items()
            )
            yield para()
