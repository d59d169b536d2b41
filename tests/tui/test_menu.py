"""The menu, the table of keys, and the user's own keys."""

import ast
import json
import random
import re
from pathlib import Path

import pytest

from driftmap.core.legend import MARKS
from driftmap.tui.content.legend import LEGEND
from driftmap.tui.keymap import key_for, own_table
from driftmap.tui.keys import KEYS
from driftmap.workspace.user_config import read_preferences
from driving import exploring, in_loop

PROJECT = Path(__file__).parents[2]
RELEASED = json.loads((PROJECT / "tests/stored/805b597/keys.json").read_text(encoding="utf-8"))
"""The actions of the release by their keys, for each context."""
RENAMED = {
    "help": "menu",
    "detail": "main",
    "fix": "accept",
    "confirm(False)": "accept",
    "confirm(True)": "choose_subject",
    "step_agent(1)": "choose_agent",
    "step_agent(-1)": "choose_agent",
}


def listed(person):
    return [" ".join(row.text.split()) for row in person.app.screen.query_one("RowList").rows]


@in_loop
async def test_the_menu_leads_with_the_pane_and_runs_what_is_typed(demo):
    async with exploring(demo) as person:
        await person.press("5", "question_mark")
        assert listed(person)[0] == "Queue" and listed(person)[1].startswith("a Accept")
        await person.press("escape")
        await person.burst("question_mark", *"sure fix", "enter", "question_mark", "w", "enter")
        assert person.explorer.triage.staged and type(person.app.screen).__name__ == "Review"
        await person.choose("write the edits")
        assert person.told[-1].startswith("Wrote")
        await person.press("question_mark", "?")
        assert person.app.screen is person.explorer


@in_loop
async def test_the_menu_and_the_key_give_the_same_reason_and_the_footer_leaves_it_out(demo):
    async with exploring(demo) as person:
        await person.press("2", "question_mark")
        cannot = [row.endswith("not now") for row in listed(person)]
        assert not any(cannot[:20]) and any(cannot)
        await person.type("undo")
        assert listed(person)[1].endswith("not now")
        assert "There is nothing to undo." in person.drawn(".reason")
        await person.press("escape", "u")
        assert person.told == ["There is nothing to undo."] and "undo" not in person.drawn("KeyBar")
        await person.press("F")
        assert "u undo" in person.drawn("KeyBar")


@in_loop
async def test_the_menu_says_where_another_panes_row_is_acted_on_and_explains_a_mark(demo):
    async with exploring(demo) as person:
        await person.choose("queue reject")
        assert "This is done in Queue (5)." in person.drawn(".reason") and not person.explorer.triage.decided
        await person.press("escape")
        await person.choose("◇")
        assert listed(person) == ["Marks", "◇ Inferred: a guess, or a match by name only"]


def test_each_mark_is_in_the_legend_once():
    glyphs = [glyph for glyph, _, _ in LEGEND]
    assert len(glyphs) == len(set(glyphs)) and {mark.glyph for mark in MARKS.values()} <= set(glyphs)


def test_the_manual_gives_each_key_of_a_footer_one_meaning():
    manual = (
        (PROJECT / "docs/explorer.md").read_text(encoding="utf-8").partition("\n## Keys\n")[2].partition("\n## ")[0]
    )
    taught = [
        name for cell in re.findall(r"^\| (`.*?) \|", manual, re.MULTILINE) for name in re.findall("`(.+?)`", cell)
    ]
    every = [key for keys in KEYS.values() for key in keys]
    assert len(taught) == len(set(taught))
    assert {key.shown[0] for key in every if key.footer} <= set(taught) <= {name for key in every for name in key.shown}


def test_every_hint_names_an_action_of_the_table():
    trees = [ast.parse(file.read_text(encoding="utf-8")) for file in (PROJECT / "tui").rglob("*.py")]
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
    hints = [call.args for call in calls if getattr(call.func, "id", "") == "key_for"]
    named = [[one.value for one in hint] for hint in hints if all(isinstance(one, ast.Constant) for one in hint)]
    assert len(named) > 30 and all(key_for(*hint) for hint in named)


def actions_of(table, name):
    return {key.action for keys in table.values() for key in keys if name in key.shown}


def now_called(action):
    return RENAMED.get(action, action.removeprefix("screen."))


@pytest.mark.parametrize("context", RELEASED)
def test_each_released_key_can_still_be_remapped_and_names_the_same_action(context):
    for keys, action in RELEASED[context].items():
        for old in keys.split(","):
            assert actions_of(own_table({context: {old: "f9"}}), "f9") == {now_called(action)}, old


def test_a_released_table_loads_whichever_keys_it_takes():
    """The release took any table that gave no key two jobs in one context."""
    chance, pool = random.Random(0), [*"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLNSVWY<>-+=!", "esc", "backspace", "f2"]
    for _ in range(300):
        wanted = {}
        for context in chance.sample(sorted(RELEASED.keys() - {"used"}), 4):
            own = [keys for keys, action in RELEASED[context].items() if not action.startswith("screen.")]
            changed = chance.sample(own, chance.randint(1, len(own)))
            kept = {name for keys in RELEASED[context].keys() - changed for name in keys.split(",")}
            new = chance.sample([name for name in pool if name not in kept], len(changed))
            wanted[context] = {keys.split(",")[0]: name for keys, name in zip(changed, new, strict=True)}
        table = own_table(wanted)
        for context, changes in wanted.items():
            by_first_key = {keys.split(",")[0]: action for keys, action in RELEASED[context].items()}
            homes = {home: table[home] for home in (context, *["history"] * (context == "explorer"))}
            for old, new in changes.items():
                assert now_called(by_first_key[old]) in actions_of(homes, new), (context, old)


@in_loop
async def test_the_users_keys_win_and_are_named_and_what_lost_its_key_is_in_the_menu(demo, user_config):
    user_config.write_text(
        '[keys.drift]\nx = "r"\na = "f2"\n[keys.explorer]\nL = "-"\n4 = "f4"\n[keys.slice]\nbudget = "B"\nn = "n"\n'
    )
    async with exploring(demo, preferences=read_preferences()) as person:
        assert "f4 Drift" in person.drawn("#tabs-title") and "f4 mend what is broken" in person.detail
        await person.press("f4", "slash")
        await person.type("pay log")
        assert "f2 stages the fix" in person.detail
        assert "r dismiss" in person.drawn("KeyBar") and "reword" not in person.drawn("KeyBar")
        await person.press("r")
        assert "Dismiss" in person.drawn("Dialog")
        await person.press("escape")
        await person.choose("reword")
        assert "Reword" in person.drawn("Dialog")
        await person.press("escape", "7", "B")
        assert "Budget" in person.drawn("Dialog")
        await person.press("escape", "n")
        assert "Task" in person.drawn("Dialog")
        await person.press("escape", "1", "minus")
        assert type(person.app.screen).__name__ == "RulesScreen"
