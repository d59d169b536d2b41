"""Driving the explorer as a person does: press keys, wait until it is idle, read the screen."""

import asyncio
import functools
import inspect
from contextlib import asynccontextmanager

from textual.events import Key
from textual.geometry import Region

from driftmap.tui.app import DriftmapApp
from driftmap.tui.idle import settle


def in_loop(test):
    """Run an `async def` test."""

    @functools.wraps(test)
    def run(*arguments, **named):
        asyncio.run(asyncio.wait_for(test(*arguments, **named), 180))

    run.__signature__ = inspect.signature(test)
    return run


class Person:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot
        self.told = []
        notify = app.notify
        app.notify = lambda message, **options: (self.told.append(message), notify(message, **options))

    async def press(self, *keys):
        for key in keys:
            await self.burst(key)

    async def burst(self, *keys):
        """All at once, as over a slow connection."""
        for key in keys:
            self.app.post_message(Key(key, key if len(key) == 1 else None))
        await settle(self.pilot)

    async def type(self, text):
        """And press Enter."""
        await self.burst(*text, "enter")

    async def go(self, path):
        await self.press("g")
        await self.type(path)

    async def choose(self, words):
        """Run an action from the menu."""
        await self.press("question_mark")
        await self.type(words)

    async def until(self, condition):
        for _ in range(3000):
            if condition():
                break
            await self.pilot.pause(0.02)
        assert condition()
        await settle(self.pilot)

    @property
    def explorer(self):
        return self.app.explorer

    @property
    def selection(self):
        return self.explorer.view.selection

    def rows(self, pane):
        return [" ".join(row.text.split()) for row in self.explorer.panes[pane].rows]

    def drawn(self, selector):
        """What a widget of the current screen draws."""
        widget = self.app.screen.query_one(selector)
        return "\n".join(line.text.rstrip() for line in widget.render_lines(Region(0, 0, *widget.outer_size)))

    @property
    def main(self):
        return self.app.screen.query_one("MainView")

    @property
    def detail(self):
        """The whole detail of the row that the main view shows, without its file."""
        wrapped = self.main.sheet.sides["Details"].wrapped
        return " ".join(
            " ".join("".join(text for text, _ in wrapped.drawn(row)) for row in range(len(wrapped.parts))).split()
        )

    @property
    def seen(self):
        """What the main view has on the screen."""
        return " ".join(self.drawn("MainView").split())


@asynccontextmanager
async def exploring(root, size=(140, 40), wait=True, **options):
    app = DriftmapApp(root, **{"watch": False} | options)
    async with app.run_test(size=size, notifications=True) as pilot:
        person = Person(app, pilot)
        if wait:
            await settle(pilot)
            await person.until(lambda: person.explorer.view or app.faults)
        yield person
    if app.faults:
        raise app.faults[0]
