"""Impact goes from member to member."""

import random

import pytest

from driftmap.core.code.uses import walk
from driftmap.core.questions.calls import CallsRequest, ask_calls
from driftmap.core.questions.impact.answer import ImpactRequest, ask_impact
from driftmap.core.questions.touches import TouchesRequest, ask_touches
from driftmap.core.questions.uses import UsesRequest, ask_uses
from driftmap.core.questions.why import LinkChain, WhyRequest, ask_why
from driftmap.core.repository.memory import MemorySource
from support import snapshot_of

SHOP = {
    "base.py": "class Payer:\n    def pay(self, cents): ...\n",
    "card.py": (
        "from base import Payer\nclass Card(Payer):\n    def __init__(self):\n        self._pin = 0\n"
        "    def pay(self, cents):\n        return self.fee()\n    def fee(self):\n        return 1\n"
        "    def mask(self):\n        return 2\n    def lock(self):\n        self._pin = 1\n"
        "    def __eq__(self, other):\n        return 3\n"
    ),
    "till.py": "from base import Payer\ndef ring(payer: Payer):\n    payer.pay(1)\n",
    "page.py": (
        "from card import Card\nclass Page:\n    def show(self, card: Card):\n        card.mask()\n"
        "    def title(self): ...\n"
    ),
    "app.py": "from page import Page\ndef main():\n    Page().show(None)\n",
    "menu.py": "from page import Page\ndef menu():\n    Page().title()\n",
    "loose.py": "import card\ndef hide(thing):\n    thing.mask()\n",
    "far.py": "from loose import hide\ndef go():\n    hide(1)\n",
    "docs/AGENTS.md": "Cards are in `../card.py`.\n",
    "test_app.py": "from app import main\ndef test_it():\n    main()\n",
    "test_far.py": "from far import go\ndef test_it():\n    go()\n",
    "test_a_menu.py": "from menu import menu\ndef test_it():\n    menu()\n",
    "test_till.py": "from till import ring\ndef test_it():\n    ring(None)\n",
}


def impact(subject, files=SHOP, **options):
    return ask_impact(snapshot_of(files), ImpactRequest([subject], **options))


def rows(answer):
    return [(dependent.path, dependent.hop, dependent.severity) for dependent in answer.dependents]


def touches(old, new, path="card.py"):
    assert old in SHOP[path]
    after = snapshot_of(SHOP | {path: SHOP[path].replace(old, new)})
    return ask_touches(after, TouchesRequest([path], MemorySource(SHOP)))


MASK_USERS = [("page.py", 1, "breaks"), ("app.py", 2, "breaks"), ("test_app.py", 3, "breaks")]


def test_a_method_affects_its_callers_and_not_the_other_users_of_a_class():
    assert rows(impact("card.py::Card.mask")) == MASK_USERS


def test_a_match_by_name_is_listed_apart_and_followed_only_to_choose_tests():
    found = impact("card.py::Card.mask")
    assert [(use.path, use.line) for use in found.matched_by_name] == [("loose.py", 3)]
    assert found.tests == [
        ("test_app.py", "uses", "uses main, which leads to Card.mask"),
        ("test_far.py", "uses", "uses go, which leads to Card.mask (by name)"),
        ("test_a_menu.py", "imports", "imports menu.py"),
    ]


def test_a_private_field_affects_no_other_file_and_still_lists_every_test():
    files = SHOP | {"card.py": SHOP["card.py"].replace("self._pin = 0", "pass")}
    found = impact("card.py::Card._pin", files)
    assert not found.dependents
    assert sorted(found.affected_tests) == ["test_a_menu.py", "test_app.py", "test_far.py"]


def test_a_field_affects_the_users_of_its_readers_and_not_all_that_construct_its_class():
    files = {
        "p/Card.java": "package p;\nclass Card {\nprivate int pin;\nCard() { pin = 1; }\nint read() { return pin; }\n}",
        "p/Maker.java": "package p;\nclass Maker { Card make() { return new Card(); } }\n",
        "p/Reader.java": "package p;\nclass Reader { int go(Card card) { return card.read(); } }\n",
    }
    assert rows(impact("p/Card.java::Card.pin", files)) == [("p/Reader.java", 2, "breaks")]


def test_a_call_through_a_base_may_break():
    found = impact("card.py::Card.fee")
    assert rows(found) == [("till.py", 2, "may-break"), ("test_till.py", 3, "may-break")]
    assert found.dependents[0].link.describe() == "uses card.py::Card.pay (through Payer.pay)"
    assert found.affected_tests[0] == "test_till.py"


def test_an_override_rests_on_the_base_member_and_not_on_what_its_body_uses():
    files = SHOP | {"base.py": "def log(): ...\nclass Payer:\n    def pay(self, cents):\n        log()\n"}
    assert ("card.py", 1, "breaks") in rows(impact("base.py::Payer.pay", files))
    assert [path for path, *_ in rows(impact("base.py::log", files))] == ["till.py", "test_till.py"]


def test_matches_by_name_are_followed_in_a_language_with_no_resolver():
    files = {"a.rb": "class A\n  def cut; end\nend\n", "b.rb": "require_relative 'a'\ndef mow(a)\n  a.cut\nend\n"}
    found = impact("a.rb::A.cut", files)
    assert rows(found) == [("b.rb", 1, "may-break")] and not found.matched_by_name


def test_guesses_do_not_use_up_the_bound(monkeypatch):
    callers = {f"c{number}.py": "from loose import hide\nhide(1)\n" for number in range(30)}
    monkeypatch.setattr(walk, "FILE_BOUND", 20)
    found = impact("card.py::Card.mask", SHOP | callers)
    assert rows(found) == MASK_USERS and found.walk.cut_at is None


def test_why_gives_a_chain_by_name_only_where_there_is_no_other():
    both = SHOP["loose.py"] + "from app import main\ndef known():\n    main()\n"
    for text, severity in ((SHOP["loose.py"], "may-break"), (both, "breaks")):
        found = ask_why(snapshot_of(SHOP | {"loose.py": text}), WhyRequest("loose.py", "card.py::Card.mask"))
        assert {chain.severity for chain in found.chains} == {severity}


def test_a_definition_lists_the_methods_that_it_calls():
    snapshot = snapshot_of(SHOP)
    (main,) = ask_uses(snapshot, UsesRequest("main")).definitions
    calls = ask_calls(snapshot, CallsRequest(main, "callees")).branches
    assert [call.definition.name for call in calls] == ["Page", "Page.show"]


def test_a_changed_method_touches_its_users_and_what_names_its_file():
    found = touches("return 2", "return 20").impact
    assert sorted(rows(found)) == sorted([*MASK_USERS, ("docs/AGENTS.md", 1, "review")])
    assert found.affected_tests == ["test_app.py", "test_far.py", "test_a_menu.py"]


@pytest.mark.parametrize(("old", "new"), [("return 3", "return 30"), ("Card(Payer)", "Card(Payer, dict)")])
def test_a_change_that_no_use_accounts_for_touches_all_that_imports_the_file(old, new):
    assert rows(touches(old, new).impact) == rows(impact("card.py"))


def test_a_removed_method_touches_its_remaining_callers():
    found = touches("    def mask(self):\n        return 2\n", "").impact
    assert ("page.py", 4) in [(use.path, use.line) for use in found.direct.uses]
    assert ("page.py", 1, "breaks") in rows(found)


def test_an_override_and_a_call_through_the_base_are_callers_to_update():
    left = touches("cents", "cents, note", "base.py").not_updated
    assert [(use.path, use.kind) for use in left] == [("card.py", "override"), ("till.py", "call")]
    assert [(use.path, use.through.name) for use in touches("cents", "cents, note").not_updated] == [
        ("till.py", "Payer.pay")
    ]


def random_calls(seed):
    """Return files whose methods call each other directly, through a base or on an unknown value, with those calls."""
    chance, names = random.Random(seed), range(6)
    calls = {(one, other): chance.choice(["breaks", "may-break", None]) for one in names for other in names}
    calls = {pair: way for pair, way in calls.items() if chance.random() < 0.35}
    files = {"base.py": "".join(f"class B{name}:\n    def run{name}(self): ...\n" for name in names)}
    for name in names:
        text = "from base import *\n" + "".join(f"import m{other}\n" for other in names if other != name)
        text += f"class C{name}(B{name}):\n    def run{name}(self, unknown=None):\n        pass\n"
        for (one, other), way in calls.items():
            receiver = {"breaks": f"m{other}.C{other}()", "may-break": f"B{other}()", None: "unknown"}[way]
            if one == name != other:
                typed = f"        b{other}: B{other} = unknown\n        b{other}.run{other}()\n"
                text += typed if way == "may-break" else f"        {receiver}.run{other}()\n"
        files[f"m{name}.py"] = text
    return files, {pair: way for pair, way in calls.items() if way}


def test_each_row_has_the_strongest_chain_and_agrees_with_its_detail():
    mixed = 0
    for seed in range(40):
        files, calls = random_calls(seed)
        best = {}
        for severity, ways in (("may-break", {"breaks", "may-break"}), ("breaks", {"breaks"})):
            hops = {0: 0}
            for hop in range(1, 6):
                hops = {one: hop for (one, other), way in calls.items() if other in hops and way in ways} | hops
            best |= {f"m{name}.py": (hop, severity) for name, hop in hops.items() if name}
        found = impact("m0.py::C0.run0", files).dependents
        assert {row.path: (row.hop, row.severity) for row in found} == best, seed
        assert all((row.hop, row.severity) == (len(row.chain), LinkChain(row.chain).severity) for row in found)
        mixed += len({row.severity for row in found}) > 1
    assert mixed > 5


@pytest.mark.parametrize("member", ["Coin.__eq__", "Coin.__init__"])
def test_the_tests_of_a_type_come_first_for_a_method_that_runs_unnamed(member):
    files = {
        "money.py": "class Coin:\n    def __init__(self): ...\n    def __eq__(self, other): ...\ndef rate(): ...\n",
        "mint.py": "from money import Coin\ndef make(kind):\n    return kind()\ndef coin():\n    return make(Coin)\n",
        "test_a.py": "from money import rate\ndef test_it():\n    rate()\n",
        "test_b.py": "from mint import coin\ndef test_it():\n    assert coin() == coin()\n",
    }
    answer = impact(f"money.py::{member}", files)
    assert (answer.affected_tests, rows(answer)) == (["test_b.py", "test_a.py"], [])


def test_the_constructor_of_a_standard_exception_is_not_the_repositorys():
    code = "class A:\n    def __init__(self): ...\n"
    code += "class B(KeyError):\n    def __init__(self):\n        super().__init__()\n"
    assert impact("a.py::A.__init__", {"a.py": code}).direct.uses == []


def test_a_package_reaches_into_the_modules_that_depend_on_its_own():
    def pom(name, *needs):
        written = "<groupId>g</groupId><artifactId>{}</artifactId>".format
        dependencies = "".join(f"<dependency>{written(need)}</dependency>" for need in needs)
        return f"<project>{written(name)}<dependencies>{dependencies}</dependencies></project>"

    needs = {"base": (), "core": ("base",), "app": ("core",), "far": ("app",), "other": ()}
    tests = {name: f"{name}/src/test/java/shop/{name.title()}Test.java" for name in needs if name != "core"}
    files = {f"{name}/pom.xml": pom(name, *own) for name, own in needs.items()}
    for name, path in tests.items():
        files[path] = f"package shop;\nclass {name.title()}Test {{\n  @Test void it() {{ }}\n}}\n"
    files["app/src/test/java/bank/BankTest.java"] = "package bank;\nclass BankTest {\n  @Test void it() { }\n}\n"
    files[cart := "core/src/main/java/shop/Cart.java"] = "package shop;\npublic class Cart { }\n"
    assert [test[:2] for test in impact(cart, files).tests] == [(tests["app"], "imports"), (tests["far"], "imports")]
