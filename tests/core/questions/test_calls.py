from driftmap.core.questions.calls import CallsRequest, FoldedCalls, ask_calls
from support import snapshot_of

FILES = {
    "db.py": (
        "class Store:\n    def save(self): ...\n"
        "class Disk(Store):\n    def save(self):\n        flush()\n"
        "def flush():\n    flush()\n"
    ),
    "pay.py": (
        "from db import Disk, Store, flush\n"
        "def charge(disk: Disk, other):\n    other.save()\n    disk.save()\n    disk.save()\n    retry()\n"
        "def retry():\n    charge(Disk(), 1)\n"
        "def keep(store: Store):\n    store.save()\n"
        "def guess(thing):\n    thing.save()\n"
        "flush()\n"
    ),
    "tests/test_pay.py": ("from db import Disk\ndef helper():\n    Disk().save()\ndef test_it():\n    helper()\n"),
}


def tree(name, direction, *opened):
    snapshot = snapshot_of(FILES)
    [definition] = snapshot.uses.named(name)
    return ask_calls(snapshot, CallsRequest(definition, direction, opened)).branches


def outline(branches):
    return [
        line
        for one in branches or ()
        for line in (
            " " * (len(one.route) - 1)
            + (
                f"{one.kind} {one.size}"
                if isinstance(one, FoldedCalls)
                else one.route[-1] + (" ↺" if one.is_recursive else "")
            ),
            *outline(one.branches),
        )
    ]


def test_each_caller_has_one_row_and_the_rest_is_folded():
    charge, keep, *_ = branches = tree("Disk.save", "callers")
    assert outline(branches) == ["pay.py::charge", "pay.py::keep", "by-name 1", "tests 1"]
    assert [use.line for use in charge.uses] == [4, 5] and charge.place.place == "pay.py:4"
    assert charge.through is None and keep.through.name == "Store.save"


def test_a_branch_opens_hop_by_hop_until_it_meets_itself():
    route = ("pay.py::charge", "pay.py::retry", "pay.py::charge")
    branches = tree("Disk.save", "callers", route[:1], route[:2], route)
    assert outline(branches)[:4] == ["pay.py::charge", " pay.py::retry", "  pay.py::charge ↺", "pay.py::keep"]


def test_the_callers_of_a_test_are_not_folded_again():
    branches = tree("Disk.save", "callers", ("tests",), ("tests", "tests/test_pay.py::helper"))
    assert outline(branches)[-3:] == ["tests 1", " tests/test_pay.py::helper", "  tests/test_pay.py::test_it"]


def test_a_use_at_the_top_of_a_file_is_a_row_that_does_not_open():
    branches = tree("flush", "callers", ("pay.py",))
    assert outline(branches) == ["db.py::Disk.save", "db.py::flush ↺", "pay.py", "imports 1"]
    assert not branches[2].can_open


def test_callees_lead_to_their_definitions_and_on_into_overrides():
    route = ("db.py::Store.save", "overrides", "db.py::Disk.save", "db.py::flush")
    branches = tree("keep", "callees", *(route[:end] for end in range(1, 5)))
    assert outline(branches) == [
        "db.py::Store",
        "db.py::Store.save",
        " overrides 1",
        "  db.py::Disk.save",
        "   db.py::flush",
        "    db.py::flush ↺",
    ]
    assert branches[1].place.place == "db.py:2"
