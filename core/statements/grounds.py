"""What statements are judged and mended by."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from ..code.model import Code, Unknown
from ..code.words import WordIndex
from ..declared.contracts.contract import Contract
from ..declared.reader import Declared
from ..graph.graph import Graph
from ..past.past import Past
from ..repository.source import Source
from ..repository.tree import Tree
from ..rules.book import RuleBook
from ..rules.decided import RuleDecisions
from .statement import Statement, Statements

if TYPE_CHECKING:
    from ..code.uses.finder import UseFinder

Stated = Iterable[tuple[Contract, Statement]]
"""The statements of one kind, each with the contract or skill that makes it."""
_Derived = TypeVar("_Derived")


@dataclass(frozen=True)
class Grounds:
    """The parts of a snapshot that a judge or a fix may ask about."""

    source: Source
    tree: Tree
    code: Code
    unknowns: Sequence[Unknown]
    declared: Declared
    decisions: RuleDecisions
    rules: RuleBook
    graph: Graph
    statements: Statements
    words: WordIndex
    past: Past
    uses: "Callable[[], UseFinder]"
    """Gives the definitions. Most checks need none, and so never load their finder."""
    _derived: dict[object, Any] = field(default_factory=dict[object, Any], init=False)

    def derived(self, derive: "Callable[[Grounds], _Derived]") -> _Derived:
        """Return what a function makes of these grounds. It is called only once."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return self._derived[derive]
