"""How soon the explorer draws a step of a plan.

It drives the real app, without a terminal, on each clone. Ten steps add up: files and folders that are drawn at random
each move into a neighbouring folder. They are timed from when the place is chosen, first until the panes are drawn
and then until the findings are. The same steps are then timed with the map open.
"""

import argparse
import asyncio
import random
import time
from contextlib import suppress
from pathlib import Path

from explorer_speed import WatchedApp, report_both, until
from textual.events import Key

from driftmap.core.errors import DriftmapError
from driftmap.core.questions.plans.steps import Move
from driftmap.core.questions.plans.trial import try_plan
from driftmap.core.repository import paths
from driftmap.tui.idle import settle
from driftmap.workspace.collector import collect_rarely
from driftmap.workspace.threads import start_resource_tracker

STEPS = 10


def draw_steps(snapshot):
    draw, trial = random.Random(0), try_plan(snapshot, [])
    imported = sorted({one.target for one in snapshot.code.imports if not one.test and one.target.count("/") > 1})
    while len(trial.steps) < STEPS:
        path = draw.choice(imported)
        path = paths.parent(path) if len(trial.steps) % 2 else path
        tree, above = trial.places.tree, paths.parent(paths.parent(path))
        with suppress(DriftmapError, IndexError):
            trial = trial.then(
                Move(path, draw.choice([one for one in tree.children(above) if one in tree.directories]))
            )
    return trial.steps


async def timed(app, pilot, start, *conditions):
    """The time and the CPU time from a start to the first frame of each condition in turn."""
    began, used, times = time.perf_counter(), time.process_time(), []
    drawn = app.frame_where(conditions[0])
    start()
    for following in (*conditions[1:], None):
        times.append((await drawn - began, app.cpu_at_frame - used))
        if following and not following():
            drawn = app.frame_where(following)
    await asyncio.sleep(0.4)
    await settle(pilot)
    return times


async def in_tree(app, pilot, step):
    explorer, number = app.explorer, len(app.explorer.planner.current().steps) + 1
    explorer.select(step.source)
    await settle(pilot)

    def is_drawn():
        view = explorer.view
        return bool(view.plan and len(view.plan.trial.steps) == number) and not explorer.panes["used"].is_stale

    return await timed(app, pilot, lambda: explorer.planner.take([step]), is_drawn, lambda: bool(explorer.view.proof))


async def in_map(app, pilot, step):
    grid = app.screen.grid
    before = grid.sheet
    return (await timed(app, pilot, lambda: app.explorer.planner.take([step]), lambda: grid.sheet is not before))[0]


async def drive(root):
    app = WatchedApp(root, watch=False)
    async with app.run_test(size=(160, 48)) as pilot:
        await until(lambda: not app.type_ahead.busy and bool(app.explorer.view and app.explorer.view.activity))
        await settle(pilot)
        snapshot = app.explorer.view.snapshot
        print(f"{root.name}: {len(snapshot.tree.files):,} files, {len(snapshot.verdicts.all):,} statements")
        steps = draw_steps(snapshot)
        drawn, checked = zip(*[await in_tree(app, pilot, step) for step in steps], strict=True)
        report_both("step to panes", drawn)
        report_both("step to findings", checked)
        for _ in steps:
            app.explorer.planner.undo()
        await settle(pilot)
        app.explorer.select(paths.ROOT)
        await settle(pilot)
        app.post_message(Key("m", "m"))
        await settle(pilot)
        report_both("step to map", [await in_map(app, pilot, step) for step in steps])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    collect_rarely()
    start_resource_tracker()
    for clone in parser.parse_args().clones:
        asyncio.run(drive(clone.resolve()))
