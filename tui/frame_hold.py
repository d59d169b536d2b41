"""Holding the next frame until the panes are filled, so that the screen, which costs more, is drawn once."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack

from textual.widget import Widget

from .worker import BackgroundWorker, Result

_LONGEST_SECONDS, _PATIENCE_SECONDS = 0.06, 0.2


class FrameHold:
    def __init__(self, screen: Widget, is_filling: Callable[[], bool]) -> None:
        self._screen, self._is_filling = screen, is_filling
        self._release: asyncio.Task[None] | None = None
        self._drawn = threading.Event()
        self._waiter = BackgroundWorker(screen)

    def hold(self) -> None:
        """Draw nothing until the panes are filled. A hold is never lengthened, so a held key still shows its way."""
        if self._release is None or self._release.done():
            held = ExitStack()
            self._drawn.clear()
            # This also wakes the screen, which would otherwise not draw a frame that it had to skip.
            held.callback(self._screen.call_after_refresh, self._drawn.set)
            held.enter_context(self._screen.app.batch_update())  # pyright: ignore[reportUnknownMemberType]
            self._release = asyncio.create_task(self._wait(time.monotonic() + _LONGEST_SECONDS))
            self._release.add_done_callback(lambda _: held.close())

    def after_drawing(self, job: Callable[[], Result]) -> Callable[[], Result]:
        """Make a long job wait for the held frame, which would take twice as long beside it."""

        def later() -> Result:
            self._drawn.wait(_PATIENCE_SECONDS)
            return job()

        return later

    def once_drawn(self, then: Callable[[], object]) -> None:
        """Call something on the UI thread when the held frame has been drawn."""
        self._waiter.submit(self.after_drawing(lambda: None), lambda _: then())

    async def _wait(self, end: float) -> None:
        while self._is_filling() and time.monotonic() < end:
            await asyncio.sleep(0.002)
