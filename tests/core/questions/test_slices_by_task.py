import re

import pytest

from driftmap.core.questions.slices.answer import ask_slice
from driftmap.core.questions.slices.model import SliceRequest
from driftmap.core.questions.slices.task import read_task
from driftmap.workspace.slicer import Slicer
from support import snapshot_of


def function(name, *statements, steps=0):
    body = [*statements, *(f"step_{n} = left * {n}" for n in range(steps)), "return left"]
    return f"def {name}(left):\n" + "".join(f"    {statement}\n" for statement in body) + "\n\n"


def filler(name, functions=60):
    return "".join(function(f"{name}_{n}", steps=2) for n in range(functions))


ROUND = function("round_refund", "left = half_even(left)", steps=28)
FILES = {
    "shop/refund.py": filler("alpha") + function("book", "note('refund')") + filler("beta") + ROUND + filler("gamma"),
    "shop/lint.py": function("fix") + function("feat") + filler("delta"),
    **{f"shop/part{n}.py": filler(f"kind{n}", 5) + function("show", "note('refund')") for n in range(20)},
    **{
        f"tests/test_refund{n}.py": "".join(function(f"test_refund_rounding_{m}", steps=3) for m in range(20))
        for n in range(4)
    },
}


@pytest.fixture(scope="module")
def shop():
    return Slicer(snapshot_of(FILES))


def cut(slicer, task, budget=1500, **options):
    return ask_slice(slicer, SliceRequest(task=task, budget=budget, **options))


def code(made):
    return [item for item in made.items if item.part == "code"]


@pytest.mark.parametrize(
    ("written", "text", "scope"),
    [
        ("fix(pay): round down", "pay: round down", "pay"),
        ("Feat(pay/card)!: round down (#12)", "pay/card: round down", "pay/card"),
        ("improvement(pay): round down", "pay: round down", "pay"),
        ("fix: round down, see https://example.com/a_b", "round down, see", ""),
        ("[pay] round down", "[pay] round down", "pay"),
        ("round down\n\n* fix(pay): once\n* chore: twice", "round down\n\npay: once\ntwice", ""),
        ("fix(): round down", "fix(): round down", ""),
        ("make fix(amount) round down", "make fix(amount) round down", ""),
        ("test::run panics", "test::run panics", ""),
        ("#12", "#12", ""),
    ],
)
def test_a_commit_type_and_references_are_no_part_of_a_task(written, text, scope):
    task = read_task(written)
    assert (task.text, task.scope) == (text, scope)


def test_a_commit_type_is_no_call_though_a_call_of_that_name_is(shop):
    assert "lint.py" not in cut(shop, "fix(refund): round half to even\n\n* feat(refund): and book it").text
    assert "Uses of `shop/lint.py::fix`" in cut(shop, "make fix(left) round").text


def test_the_scope_leads_to_its_directory():
    files = {f"{place}/retry.py": function("retry") for place in ("billing", "mail")}
    made = cut(Slicer(snapshot_of(files)), "fix(mail): wait longer, as billing does")
    assert code(made)[0].path == "mail/retry.py"


@pytest.mark.parametrize(
    ("task", "is_about_tests"),
    [
        ("add tests for refunds", True),
        ("test(pay): cover refunds", True),
        ("Test that a refund is booked", True),
        ("fix the flaky refund test", True),
        ("fix a race in the unit tests", True),
        ("test_refund fails on Mondays", True),
        ("speed up refund.spec.ts", True),
        ("round refunds down and add a test", False),
        ("round refunds down, with tests", False),
        ("round refunds down\n\nAdd tests for it.", False),
        ("Refunds round up. The test for it is skipped.", False),
        ("follow redirects in the test client", False),
        ("parse dates as in the spec", False),
        ("use the latest contest", False),
    ],
)
def test_a_task_is_about_tests_only_if_its_subject_acts_on_them(task, is_about_tests):
    assert read_task(task).is_about_tests == is_about_tests


def test_a_mention_of_tests_gives_them_no_room(shop):
    def share(task):
        made = cut(shop, task)
        return sum(item.tokens for item in code(made) if item.path.startswith("tests/")) / made.tokens

    assert share("fix the rounding of refunds, and add a test") == 0
    assert share("add tests for the rounding of refunds") > 0.5


def test_a_task_alone_gets_written_code_and_no_file_as_a_mere_signature(shop):
    items = code(cut(shop, "use half even when we round a refund", 600))
    assert items[0].path == "shop/refund.py" and len(items) <= 3
    assert all(item.lines for item in items)


def test_the_function_to_change_comes_whole_though_only_its_start_matches():
    files = {"refund.py": filler("alpha", 400) + ROUND + filler("beta", 400)}
    assert ROUND.strip() in cut(Slicer(snapshot_of(files)), "use half even for left", 5000).text


def test_a_long_class_that_is_named_leaves_the_room_to_the_members_that_match():
    methods = filler("alpha", 100) + function("close", "flush(drawer)") + filler("beta", 100)
    files = {"till.py": "class CashTill:\n" + re.sub(r"(?m)^(?=.)", "    ", methods)}
    text = cut(Slicer(snapshot_of(files)), "CashTill must flush the drawer twice").text
    assert "flush(drawer)" in text and not re.search(r"(?m)^\d+: +def ", text)


def test_a_file_stands_in_line_order_though_a_later_definition_is_named(shop):
    block = cut(shop, "make round_refund note the refund in the book").text.split("```\n")[1]
    starts = [int(start) for start in re.findall(r"(?m)^(\d+)(?:-\d+)?:", block)]
    assert block.index("def book") < block.index("def round_refund") and starts == sorted(starts)


def test_what_was_left_out_is_named_and_is_truly_absent(shop):
    made = cut(shop, "note each refund", 1000)
    last = made.text.splitlines()[-1]
    named = re.findall(r"`([^`]+\.py)`(?: \(`(\w+)` (\d+)-(\d+))?", last)
    held = {item.path: item.lines for item in code(made)}
    assert any(name for _, name, _, _ in named)
    for path, name, first, end in named:
        if name:
            assert FILES[path].split("\n")[int(first) - 1].startswith(f"def {name}(")
            assert not any(start <= int(first) and int(end) <= stop for start, stop in held.get(path, ()))
        else:
            assert path not in held


def test_what_is_excluded_or_private_is_not_named():
    files = FILES | {"shop/refund_keys.py": "# note each refund\n# -----BEGIN RSA " + "PRIVATE KEY-----\n"}
    excluded = frozenset({"tests", "shop/refund.py::book"})
    text = cut(Slicer(snapshot_of(files)), "note each refund", 3000, excluded=excluded).text
    assert "Read next" in text and not re.search("refund_keys|tests/|book", text)


def test_a_task_that_is_longer_than_the_budget_still_gets_its_code():
    task = "Round a refund half to even.\n\n" + " ".join(f"note{n}" for n in range(3000))
    text = ask_slice(Slicer(snapshot_of(FILES)), SliceRequest((), task, 2000)).text
    assert "Round a refund half to even." in text and "note2999" not in text and "def round_refund" in text
