"""Going from place to place: the jumps, the way back and forward, and the trail."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .content.trail import Crumb, crumb_of
from .screens.full_screen import FullScreen
from .view import View
from .widgets.main_view import ViewPosition
from .widgets.row_list import ListPosition

if TYPE_CHECKING:
    from .screens.panes_screen import PanesScreen

_MOST_REMEMBERED = 100


class PanesPosition(NamedTuple):
    lists: Mapping[str, ListPosition]
    """For the lists on the screen, by id. The tree's cursor is the selection."""
    pane: str
    tab: str
    is_zoomed: bool
    is_in_main: bool
    main: ViewPosition


class _Bookmark(NamedTuple):
    panes: PanesPosition
    screens: Sequence[Callable[[View], FullScreen]]
    """What opens again each screen that lay over the panes, the lowest first."""
    trail: Sequence[Crumb]


class Navigator:
    def __init__(self, panes: "PanesScreen") -> None:
        self._panes = panes
        self._behind: list[_Bookmark] = []
        self._ahead: list[_Bookmark] = []
        self._trail: Sequence[Crumb] = ()

    @property
    def trail(self) -> Sequence[Crumb]:
        """The links that led to the selection, and from there to the cursor. Moving in the tree starts a new trail."""
        row = self._panes.boundaries.row
        if row is None:
            return ()
        came = self._trail if self._trail and self._trail[-1].id == row.key else [crumb_of(row.key)]
        return [*came, *self._panes.pane.crumbs]

    def why_not_step(self, direction: int) -> str:
        if direction < 0:
            return "" if self._behind else "There is no earlier place to go back to."
        return "" if self._ahead else "You have not gone back, so there is no place to go forward to."

    def step(self, direction: int) -> None:
        """Go back, with a negative direction, or forward."""
        tree = (self._behind if direction < 0 else self._ahead)[-1].panes.lists["tree"]
        self._panes.boundaries.prepare(tree.opened, tree.filter, lambda: self._step(direction))

    def _step(self, direction: int) -> None:
        if self.why_not_step(direction):
            return
        source, other = (self._behind, self._ahead) if direction < 0 else (self._ahead, self._behind)
        other.append(self._bookmark())
        panes, screens, self._trail = source.pop()
        self._close_screens()
        self._panes.restore(panes)
        if view := self._panes.view:
            for reopen in screens:
                self._push(reopen(view))

    def remember(self) -> None:
        """Note the place that the person is about to leave."""
        self._behind = [*self._behind[1 - _MOST_REMEMBERED :], self._bookmark()]
        self._ahead = []

    def jump(self, id: str, *, is_link: bool = True, then: Callable[[], object] | None = None) -> None:
        """Select a path or a definition. If the person followed a link to it, the trail goes on."""
        self._panes.boundaries.prepare_for(id, lambda: self._jump(id, is_link, then))

    def _jump(self, id: str, is_link: bool, then: Callable[[], object] | None) -> None:
        panes = self._panes
        if not panes.boundaries.has(id):
            panes.notify(f"{id} is not in the repository now.")
            return
        self.remember()
        screens, trail = self._screens, list(self.trail)
        is_user = panes.pane.lists_users and panes.focused is panes.pane and not screens
        self._close_screens()
        panes.boundaries.select(id)
        there = crumb_of(panes.boundaries.row.key if panes.boundaries.row else id, is_user=is_user)
        if screens or not is_link:
            trail = [Crumb("", screen.CRUMB) for screen in screens if screen.CRUMB]
        self._trail = trail if trail and trail[-1].id == there.id else [*trail, there]
        if then:
            then()

    def open(self, screen: FullScreen) -> None:
        self.remember()
        self._push(screen)

    def close(self, *, is_all: bool = False) -> None:
        """Close the top screen, or all. That is going back to where it was opened, so its places are forgotten."""
        depth = 0 if is_all else len(self._screens) - 1
        while self._behind and len(self._behind.pop().screens) > depth:
            pass
        self._close_screens(depth)

    def _push(self, screen: FullScreen) -> None:
        screen.navigator = self
        self._panes.app.push_screen(screen)  # pyright: ignore[reportUnknownMemberType]

    @property
    def _screens(self) -> list[FullScreen]:
        stack = self._panes.app.screen_stack  # pyright: ignore[reportUnknownMemberType]
        return [screen for screen in stack if isinstance(screen, FullScreen)]

    def _close_screens(self, depth: int = 0) -> None:
        while len(self._screens) > depth:
            self._panes.app.pop_screen()  # pyright: ignore[reportUnknownMemberType]

    def _bookmark(self) -> _Bookmark:
        return _Bookmark(self._panes.position, [screen.bookmark() for screen in self._screens], self._trail)
