"""Keys typed faster than the screen follows still go where the person meant them to, and a paste never acts as keys."""

import asyncio
import time
from collections import deque

from textual import events
from textual.app import App
from textual.dom import DOMNode

from ..core.text import lines

_PATIENCE_SECONDS = 1.0
_FIRST_SCAN_SECONDS = 10.0
_LEAVING = {*"0123456789q", "left_square_bracket", "right_square_bracket", "escape", "tab", "ctrl+c"}
_BURST_SECONDS, _PASTE_PAUSE_SECONDS = 0.003, 0.2
_PASTE_LENGTH, _PASTE_VARIETY = 120, 12
"""So many keys at once are a paste, unless they are of so few kinds that a key may be held down."""
_PASTE_MARKS = {"{", "^"}
"""A reply has the first. Textual sends the second, and then keys, for an escape code within a paste."""


class TypeAhead:
    """Lets keys in one at a time, each once the one before has had its effect.

    Textual sends a whole burst to the widget that has the focus, so the letters after `g` would miss the go-to box,
    and a second Enter would reach a dialog that has closed.
    """

    def __init__(self, app: App[None]) -> None:
        self._app = app
        self._waiting: deque[events.Key | events.Paste] = deque()
        self._admitted: events.Event | None = None
        self._task: asyncio.Task[None] | None = None
        self._opened = asyncio.Event()
        self._opened_at = 0.0

    @property
    def busy(self) -> bool:
        return not self._opened.is_set() or self._admitting

    @property
    def _admitting(self) -> bool:
        return self._task is not None and not self._task.done()

    def open(self) -> None:
        """Start to let keys in."""
        self._opened.set()
        self._opened_at = time.monotonic()

    @property
    def is_in_text_field(self) -> bool:
        # Importing `Input` and `TextArea` to name them would delay the first frame.
        return hasattr(self._app.focused, "cursor_blink")

    def holds_back(self, event: events.Key | events.Paste) -> bool:
        if event.is_forwarded or event is self._admitted:
            return False
        if isinstance(event, events.Paste):
            # A terminal pastes each line end as a carriage return.
            event = events.Paste("\n".join(lines(event.text)))
        elif event.key == "ctrl+j":
            # The terminal turns an Enter that is typed before the app has started into a line feed.
            event = events.Key("enter", "\r")
        self._waiting.append(event)
        if not self._admitting:
            self._task = asyncio.create_task(self._admit_all())
        return True

    async def _admit_all(self) -> None:
        if not self._opened.is_set():
            await self._opened.wait()
            await self._flush_to_focus()
        await self._until_quiet(_BURST_SECONDS)
        while self._waiting and self._app.is_running:
            if self._is_paste():
                await self._join_paste()
            event = self._waiting.popleft()
            if isinstance(event, events.Key):
                await self._until_rows_are_current(event)
            self._admitted = event
            self._app.post_message(event)
            await self._flush_to_focus()

    async def _until_quiet(self, seconds: float) -> None:
        seen = 0
        while len(self._waiting) > seen:
            seen = len(self._waiting)
            await asyncio.sleep(seconds)

    def _keys(self) -> list[events.Key]:
        return [event for event in self._waiting if isinstance(event, events.Key)]

    def _is_paste(self) -> bool:
        """Tell whether the waiting keys are a paste that the terminal did not mark as one."""
        typed = [key.character for key in self._keys()]
        if self.is_in_text_field and "\r" not in typed[:-1]:
            return False
        is_long = len(typed) >= _PASTE_LENGTH and len(set(typed)) >= _PASTE_VARIETY
        return is_long or (len(typed) > 1 and not self.is_in_text_field and not _PASTE_MARKS.isdisjoint(typed))

    async def _join_paste(self) -> None:
        """Make one paste of all that waits. Beside a marked paste, the keys are only scraps of it."""
        await self._until_quiet(_PASTE_PAUSE_SECONDS)
        marked = [event for event in self._waiting if isinstance(event, events.Paste)]
        text = "".join(key.character or "" for key in self._keys())
        self._waiting = deque(marked or [events.Paste("\n".join(lines(text)))])

    async def _flush_to_focus(self) -> None:
        # A key bubbles up; then the messages that it caused do; then a screen that they opened takes the focus.
        for _ in range(3):
            await self._flush(self._app)
            if self._app.screen_stack:
                for node in (self._app.focused or self._app.screen).ancestors_with_self:
                    await self._flush(node)

    async def _until_rows_are_current(self, key: events.Key) -> None:
        """A key must not act on a row of the previous selection, or before the first scan. Ctrl+C ends the wait."""
        end = max(time.monotonic() + _PATIENCE_SECONDS, self._opened_at + _FIRST_SCAN_SECONDS)
        if key.key == "question_mark":
            # The menu's reasons should be about the current row, but a long first scan must not keep it shut.
            end = time.monotonic() + _PATIENCE_SECONDS
        while self._must_wait(key) and time.monotonic() < end:
            if any(key.key == "ctrl+c" for key in self._keys()):
                return
            await asyncio.sleep(0.005)
            await self._flush_to_focus()

    def _must_wait(self, key: events.Key) -> bool:
        is_stale = key.key not in _LEAVING and getattr(self._app.focused, "is_stale", False)
        return is_stale or any(getattr(screen, "is_unsettled", False) for screen in self._app.screen_stack)

    async def _flush(self, node: DOMNode) -> None:
        done = asyncio.Event()
        end = time.monotonic() + _PATIENCE_SECONDS
        if node.call_later(done.set):
            while not done.is_set() and node.is_attached and time.monotonic() < end:
                await asyncio.sleep(0)
