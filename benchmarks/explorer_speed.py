"""How quickly the explorer answers: python benchmarks/explorer_speed.py [frame] [cursor] [open] [save] [slice]

`frame` runs in a pseudo-terminal beside a bare Textual app. The others drive the real app, without a terminal, on a
copy of Home Assistant; `slice` on its first 5,000 Python files. `cursor` and `open` also give the CPU time, which
other work on the machine disturbs less.
"""

import asyncio
import os
import pty
import select
import shutil
import signal
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from corpora import HOME_ASSISTANT, committed_copy, wheel
from speed import ENVIRONMENT
from textual.events import Key

from driftmap.tui.app import DriftmapApp
from driftmap.tui.idle import settle
from driftmap.tui.worker import BackgroundWorker
from driftmap.workspace.collector import collect_rarely
from driftmap.workspace.threads import start_resource_tracker

BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("Starting")
Bare().run()
"""
TASKS = (
    "retry when the bridge is unreachable",
    "add a colour temperature limit to lights",
    "migrate unique ids of sensors",
    "reauthenticate after a token expires",
    "fix battery level for remotes",
    "rate limit scene activation",
    "show firmware updates",
    "discover devices over zeroconf",
    "clean up stale devices",
    "redact secrets in diagnostics",
)
LONG_FILES, LONG_LINES = 10, 20_000
OURS = "from driftmap.cli.main import main; main()"


def first_frames(words: list[bytes], *arguments: str) -> list[float]:
    """From starting Python until each word is drawn."""
    start = time.perf_counter()
    child, terminal = pty.fork()
    if child == 0:
        os.execve(sys.executable, [sys.executable, "-c", *arguments], ENVIRONMENT | {"COLUMNS": "160", "LINES": "48"})
    seen, times = b"", list[float]()
    for word in words:
        while word not in seen and select.select([terminal], [], [], 30)[0]:
            seen += os.read(terminal, 65536)
        times.append(time.perf_counter() - start)
    os.killpg(child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(terminal)
    return times


def frame(root: Path) -> None:
    words = [b"Starting", b"Boundaries"]
    # The first round only writes the bytecode.
    runs = [[*first_frames(words[:1], BARE), *first_frames(words, OURS, str(root))] for _ in range(16)][1:]
    bare, first, panes = (statistics.median(times) * 1000 for times in zip(*runs, strict=True))
    print(
        f"first frame: {first:.0f} ms, a bare app {bare:.0f} ms, ratio {first / bare:.2f}; empty panes {panes:.0f} ms"
    )


async def until(condition: Callable[[], bool]) -> None:
    while not condition():
        await asyncio.sleep(0.001)


class WatchedApp(DriftmapApp):
    """Looks at each frame as it is drawn. Polling would take the interpreter from the threads that are being timed."""

    _awaited: tuple[Callable[[], bool], asyncio.Future[float]] | None = None
    cpu_at_frame = 0.0

    def frame_where(self, condition: Callable[[], bool]) -> asyncio.Future[float]:
        """The time of the first frame in which a condition holds."""
        self._awaited = condition, asyncio.get_running_loop().create_future()
        return self._awaited[1]

    def post_display_hook(self) -> None:
        if self._awaited and not self._awaited[1].done() and self._awaited[0]():
            self.cpu_at_frame = time.process_time()
            self._awaited[1].set_result(time.perf_counter())


def report(name: str, times: list[float]) -> None:
    median, high = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{name}: median {median * 1000:.0f} ms, 95% under {high * 1000:.0f} ms, worst {max(times) * 1000:.0f} ms")


async def press(app: WatchedApp, key: str, is_done: Callable[[], bool]) -> tuple[float, float]:
    """The time, and the CPU time, from a key to the first frame in which a condition holds."""
    began, used = time.perf_counter(), time.process_time()
    drawn = app.frame_where(is_done)
    app.post_message(Key(key, None))
    times = await drawn - began, app.cpu_at_frame - used
    await until(lambda: not BackgroundWorker.any_busy())
    await asyncio.sleep(0.03)
    return times


def report_both(name: str, times: list[tuple[float, float]]) -> None:
    report(name, [wall for wall, _ in times])
    report("  in CPU time", [cpu for _, cpu in times])


async def move_down(app: WatchedApp) -> tuple[float, float]:
    """Until the edge panes and the main view show the next row."""
    explorer, before = app.explorer, app.explorer.view
    return await press(app, "down", lambda: explorer.view is not before and not explorer.is_filling())


async def cursor(app: WatchedApp) -> None:
    """Down 100 rows, or to the end, from each start: the top-level files, the components, and the helpers."""
    tree, times = app.explorer.boundaries, list[tuple[float, float]]()
    for start in ("homeassistant/config.py", "homeassistant/components/abode", "homeassistant/helpers/__init__.py"):
        app.explorer.select(start)
        await asyncio.sleep(1)
        times += [await move_down(app) for _ in range(min(100, len(tree.rows) - tree.cursor - 1))]
    report_both("cursor move to frame drawn", times)


def write_long_files(root: Path) -> None:
    """Join whole source files until they have enough lines. No two results are alike, so none is cached."""
    sources = iter(sorted(root.glob("homeassistant/components/*/*.py")))
    (root / "long").mkdir()
    (root / "long/_start.py").touch()
    for number in range(LONG_FILES):
        data = b""
        while data.count(b"\n") < LONG_LINES:
            data += next(sources).read_bytes()
        (root / f"long/file_{number}.py").write_bytes(data)


async def open_long_files(app: WatchedApp) -> None:
    """Move onto each long file, and then go to its end in the main view."""
    explorer, opened, ended = app.explorer, list[tuple[float, float]](), list[tuple[float, float]]()
    explorer.select("long/_start.py")
    await asyncio.sleep(1)
    for number in range(LONG_FILES):
        opened.append(await move_down(app))
        assert explorer.main.sheet.path == f"long/file_{number}.py"
        await press(app, "0", lambda: explorer.main.has_focus)
        ended.append(await press(app, "end", lambda: explorer.main.position.cursor >= LONG_LINES - 1))
        await press(app, "1", lambda: explorer.boundaries.has_focus)
    report_both(f"file of {LONG_LINES:,} lines opened", opened)
    report_both("its end drawn", ended)


async def save(app: WatchedApp, root: Path) -> list[float]:
    """Add an import to the selected component, or take it away, until Depends on shows that."""
    explorer, times = app.explorer, list[float]()
    file = root / "homeassistant/components/hue/light.py"
    original = file.read_bytes()
    explorer.select("homeassistant/components/hue")
    for turn in range(20):
        await asyncio.sleep(1.5)
        added, began = turn % 2 == 0, time.perf_counter()
        file.write_bytes(original + b"import homeassistant.components.abode\n" * added)
        pane = explorer.panes["depends"]
        drawn = app.frame_where(lambda added=added, pane=pane: any("abode" in row.follow for row in pane.rows) == added)
        times.append(await drawn - began)
    return times


async def recut(app: WatchedApp, keys: list[str]) -> float:
    """From the last key to the new rows."""
    pane = app.explorer.panes["slice"]
    for key in keys[:-1]:
        app.post_message(Key(key, key))
    await asyncio.sleep(0.1)
    await until(lambda: not app.type_ahead.busy)
    before, began = pane.page, time.perf_counter()
    app.post_message(Key(keys[-1], None))
    await until(lambda: pane.page is not before and bool(pane.page.rows) and not BackgroundWorker.any_busy())
    app.explorer.refresh()
    return await app.frame_where(lambda: True) - began


async def slices(app: WatchedApp) -> None:
    app.explorer.select("homeassistant/components/hue")
    await asyncio.sleep(1)
    print(f"first slice, with indexing: {await recut(app, ['7']):.1f} s")
    report("new task to slice shown", [await recut(app, ["enter", *task, "enter"]) for task in TASKS])
    steps = ["minus"] * 3 + ["plus"] * 6 + ["minus"] * 3
    report("new budget to slice shown", [await recut(app, [key]) for key in steps])


async def drive(root: Path, wanted: list[str]) -> None:
    app, began = WatchedApp(root), time.perf_counter()
    async with app.run_test(size=(160, 48)) as pilot:
        await until(lambda: not app.type_ahead.busy)
        await until(lambda: bool(app.explorer.panes["depends"].rows))
        print(f"scan to panes filled: {time.perf_counter() - began:.1f} s")
        await settle(pilot)
        await asyncio.sleep(3)
        if "cursor" in wanted:
            await cursor(app)
        if "open" in wanted:
            await open_long_files(app)
        if "save" in wanted:
            report("save to panes updated", await save(app, root))
        if "slice" in wanted:
            await slices(app)


def main(wanted: list[str]) -> None:
    corpus = wheel(HOME_ASSISTANT)
    if "frame" in wanted:
        frame(corpus)
    collect_rarely()
    start_resource_tracker()
    with tempfile.TemporaryDirectory() as folder:
        if live := [name for name in wanted if name in ("cursor", "open", "save")]:
            root = committed_copy(corpus, Path(folder, "whole"))
            if "open" in wanted:
                write_long_files(root)
            asyncio.run(drive(root, live))
        if "slice" in wanted:
            for file in sorted(corpus.rglob("*.py"))[:5000]:
                copy = Path(folder, "part", file.relative_to(corpus))
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)
            asyncio.run(drive(Path(folder, "part"), ["slice"]))


if __name__ == "__main__":
    main(sys.argv[1:] or ["frame", "cursor", "open", "save", "slice"])
