"""Pressing seeded random keys in the explorer while its files and HEAD change, for a test and for a benchmark."""

import random
import re
import shutil
from collections import Counter
from contextlib import suppress
from subprocess import CalledProcessError

from textual.events import Key

from driftmap.tui.actions import Action, actions_on
from driftmap.tui.idle import settle
from driftmap.tui.keys import KEYS
from driving import exploring
from support import commit, git

EVERY_KEY = sorted({name for keys in KEYS.values() for key in keys for name in key.names})
SIZES = [(1, 1), (10, 3), (30, 8), (80, 24), (80, 24), (160, 48), (160, 48)]


def confine(monkeypatch, folder):
    """Keep every key from reaching beyond a folder: no editor, clipboard, model or own config, and no quitting."""
    for name in ("AGENT", "BASE_URL", "MODEL", "API_KEY"):
        monkeypatch.delenv(f"DRIFTMAP_{name}", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder))
    monkeypatch.setattr("driftmap.workspace.user_config._platform_folder", lambda: None)
    monkeypatch.setenv("VISUAL", "true")
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    monkeypatch.setattr("driftmap.workspace.clipboard.copy", lambda text: "nowhere")
    monkeypatch.setattr("driftmap.tui.app.DriftmapApp.exit", lambda self: None)
    monkeypatch.chdir(folder)


def files_of(root):
    return sorted(path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts)


def change_something(root, chance):
    """Edit, cut, delete or move a file, move a folder, or move HEAD."""
    file, kind = chance.choice(files_of(root)), chance.randrange(9)
    # The explorer may be writing the same file, and git may refuse.
    with suppress(OSError, CalledProcessError):
        if kind < 2:
            rows = file.read_bytes().splitlines(keepends=True)
            file.write_bytes(b"".join(chance.sample(rows, len(rows)) if kind else rows[: len(rows) // 2]))
        elif kind == 2:
            file.unlink()
        elif kind == 3:
            file.rename(file.with_name(f"moved_{file.name}"))
        elif kind == 4 and file.parent != root:
            shutil.move(file.parent, f"{file.parent}_moved")
        elif kind == 5:
            commit(root, {})
        elif kind == 6:
            git(root, "checkout", "-B", f"branch{chance.randrange(3)}")
        else:
            git(root, "checkout", "--force", chance.choice(git(root, "rev-list", "--all").split()))


def some_keys(app, names, done, chance):
    """Return a few keys: mostly of the actions that can run here and have run least, so that the walk gets far."""
    actions, kind = [action for action in actions_on(app.screen) if not action.why_not], chance.random()
    if app.type_ahead.is_in_text_field or len(actions) < 6:
        return [
            *chance.choice(["", "", "y", "t", "a", chance.choice(names)]),
            chance.choice(["enter", "enter", "escape"]),
        ]
    if kind < 0.08 and app.screen is app.explorer:
        return ["g", *chance.choice(names), "enter", *chance.choice(["", "3ll", "2ll"])]
    if kind < 0.2:
        return chance.choices([*EVERY_KEY, "escape", "enter"], k=4)
    if kind < 0.4 and app.screen is app.explorer:
        return [*chance.choice([(), ("1", "home")]), chance.choice("m0123456789"), *"j" * chance.randrange(4)]
    weights = [1 / (1 + done[action.context, action.key.action]) ** 2 for action in actions]
    key = chance.choices(actions, weights)[0].key
    return key.names[:1] or ["question_mark", *" ".join(re.findall(r"\w+", key.help)[:3]), "enter"]


async def until_keys_are_in(person):
    """Wait for the keys alone, so that the next ones follow before the panes have filled."""
    await person.pilot.pause(0)
    while person.app.type_ahead.busy:
        await person.pilot.pause(0.005)


async def press_random_keys(root, seed, number, monkeypatch, **options):
    """Press so many keys. Gives a count of the actions that ran, the keys and the changes. Any fault is raised."""
    chance, done, run = random.Random(seed), Counter(), Action.run
    monkeypatch.setattr(Action, "run", lambda one: done.update([(one.context, one.key.action)]) or run(one))
    texts = (file.read_text(errors="replace") for file in files_of(root)[:300])
    names = [name for text in texts for name in re.findall(r"\b(?:def|class|function|func) (\w+)", text)]
    async with exploring(root, size=chance.choice(SIZES), wait=False, watch=True, **options) as person:
        app = person.app
        await until_keys_are_in(person)
        while done["keys"] < number:
            for key in some_keys(app, names, done, chance):
                app.post_message(Key(key, None))
                done["keys"] += 1
            await until_keys_are_in(person)
            if chance.random() < 0.06:
                change_something(root, chance)
                done["changes"] += 1
            if chance.random() < 0.03:
                await person.pilot.resize_terminal(*chance.choice(SIZES))
        await settle(person.pilot)
        while app.screen is not person.explorer:
            await person.press("escape")
        (root / "last_of_all.txt").write_text("")
        await person.press("escape", "1", "escape", "R")
        await person.go("last_of_all")
        assert person.selection == "last_of_all.txt"
    monkeypatch.setattr(Action, "run", run)
    return done
