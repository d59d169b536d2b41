import pytest

from driftmap.core.code.uses.signatures import signature_lines
from driftmap.core.documents.markdown import read_markdown
from driftmap.core.errors import DriftmapError
from driftmap.core.questions.slices.answer import ask_slice
from driftmap.core.questions.slices.model import SliceRequest
from driftmap.core.questions.slices.prose import order_blocks
from driftmap.workspace.slicer import Slicer
from support import commit, run, snapshot_of


def filler(name, functions=150):
    return "".join(f"def {name}_{n}(left):\n    right = left * {n}\n    return right\n\n\n" for n in range(functions))


PARAMETERS = [f"a_rather_long_parameter_number_{n}: int = 0" for n in range(8)]
SETTLE = (
    "def settle_invoice(\n    invoice: Invoice,\n"
    + "".join(f"    {parameter},\n" for parameter in PARAMETERS)
    + ") -> int:\n    owed = invoice.cents\n    return owed\n"
)
CALL = "    before = 1\n    paid = settle_invoice(\n        bill,\n    )\n    after = 2\n"
STEPS = "".join(f"    step_{n} = {n}\n" for n in range(40))
FILES = {
    "AGENTS.md": "# Shop\n\n## Plants\n\n"
    + "The office plants like a little water on Mondays. " * 20
    + "\n\n## Releases\n\n"
    + "We release on Fridays, after lunch. " * 20
    + "\n\n- Never edit `vendor/`.\n"
    + "\n## Money\n\nAn `Invoice` lives in `shop/model.py`, and its tax in `shop/tax.py`.\n",
    "vendor/lib.txt": "",
    "pyproject.toml": "",
    "shop/__init__.py": "",
    "shop/model.py": filler("shape") + "class Invoice:\n    cents: int\n",
    "shop/pay.py": "from shop.model import Invoice\n\n\n" + filler("alpha") + SETTLE + "\n\n" + filler("omega"),
    "shop/till.py": f"from shop.pay import settle_invoice\n\n\n{filler('till')}def close(bill):\n{STEPS}{CALL}{STEPS}",
    "tests/test_pay.py": "from shop import pay\n\n\ndef test_other():\n    pay.alpha_1(1)\n\n\n"
    "def test_settle_invoice():\n    assert pay.settle_invoice(None)\n",
}
TASK = "add a currency parameter to settle_invoice and update its callers"
SETTLE_ID = "shop/pay.py::settle_invoice"


@pytest.fixture(scope="module")
def shop():
    return Slicer(snapshot_of(FILES))


@pytest.mark.parametrize(
    "asked",
    [
        SliceRequest(("shop/pay.py",), TASK, 1500),
        SliceRequest((), TASK, 1500),
        SliceRequest((), "speed up `pay.settle_invoice()`", 1500),
        SliceRequest((SETTLE_ID,), "", 1500),
    ],
)
def test_a_named_definition_comes_whole_and_first_then_its_calls_types_and_test(shop, asked):
    made = ask_slice(shop, asked)
    code = made.text.partition("## Code")[2]
    assert SETTLE in code.split("```\n")[1]
    wanted = [
        SETTLE,
        "def close(bill)",
        CALL,
        "class Invoice:\n    cents: int\n",
        "def test_settle_invoice():\n    assert",
    ]
    assert sorted(wanted, key=code.index) == wanted
    assert f"Uses of `{SETTLE_ID}` (discovered): `shop/till.py:796`, `tests/test_pay.py:9`" in made.text
    assert made.test_commands == ("python -m pytest tests/test_pay.py",)
    assert made.text.rpartition("Left out")[0].endswith("## Tests to run\n\n- `python -m pytest tests/test_pay.py`\n\n")


def test_a_plain_word_names_a_function_of_the_given_file_only(shop):
    assert (
        "Uses of `shop/till.py::close`"
        in ask_slice(shop, SliceRequest(("shop/till.py",), "make close faster", 900)).text
    )
    assert "Uses of" not in ask_slice(shop, SliceRequest(("shop/pay.py",), "make close faster", 900)).text


@pytest.mark.parametrize("budget", range(150, 700, 50))
@pytest.mark.parametrize("task", ["", "a rather long parameter", "owed", TASK])
def test_a_signature_is_never_cut(shop, budget, task):
    text = ask_slice(shop, SliceRequest(("shop/pay.py",), task, budget)).text
    assert len({parameter in text for parameter in ("def settle_invoice", *PARAMETERS)}) == 1


def test_a_long_definition_is_cut_by_its_blocks():
    blocks = [f"    if kind == {n}:\n" + f"        total += weigh({n})\n" * 6 + "\n" for n in range(80)]
    blocks[50] = blocks[50].replace("weigh", "discount")
    files = {"a.py": "def price(\n    kind,\n):\n" + "".join(blocks)}
    made = ask_slice(Slicer(snapshot_of(files)), SliceRequest(("a.py::price",), "halve the discount", 600))
    assert "def price(\n    kind,\n):\n" in made.text and blocks[50] in made.text
    for first, last in made.items[-1].lines[1:]:
        assert (first - 4) % 8 == 0 == (last - 3) % 8


def test_orders_come_first_and_a_passage_needs_a_bearing(shop):
    contracts = ask_slice(shop, SliceRequest(("shop/pay.py",), f"{TASK}, from left to right", 1500)).text.partition(
        "## Links"
    )[0]
    assert contracts.index("Never edit `vendor/`") < contracts.index("An `Invoice` lives")
    assert "plants" not in contracts and "Fridays" not in contracts


def test_a_statement_that_the_files_contradict_is_marked(shop):
    marks = [row for row in ask_slice(shop, SliceRequest((SETTLE_ID,))).text.splitlines() if "⚠" in row]
    assert len(marks) == 1 and marks[0].startswith("- ⚠ `shop/tax.py` is ")


def test_only_what_check_reports_is_marked_and_history_is_not_quoted(tmp_path):
    text = "# Shop\n\nCall `fire_kiln()` in `shop/kiln.py`, from a `beforeEach`.\n"
    commit(tmp_path, {"AGENTS.md": text, "shop/kiln.py": "def fire_kiln(): ...\n"})
    commit(tmp_path, {"shop/kiln.py": "HEAT = 1\n"}, "Let it cool")
    made = run(tmp_path, "slice", "shop/kiln.py").out
    marks = [row for row in made.splitlines() if "⚠" in row]
    assert len(marks) == 1 and marks[0].startswith("- ⚠ `fire_kiln()` is broken")
    assert "Let it cool" not in made


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Tea is at four.\n\nYou MUST lint.", ["You MUST lint."]),
        ("- Do not push.\n- We do push tags.", ["Do not push."]),
        ("Always run:\n\n```\nmake\n```\n\nIt is quick.", ["Always run:", "``` make ```"]),
        ("**Never:**\n- push\n- force\n\nThanks.", ["**Never:**", "push", "force"]),
        ("## Don'ts\n\nPushing.", ["## Don'ts", "Pushing."]),
        ("It has no `never` type.\n\n```\n# must\n```", []),
    ],
)
def test_orders(text, orders):
    assert [block.wording for block in order_blocks(read_markdown(text).sections[-1])] == orders


def test_a_definition_can_be_pinned_and_excluded(shop):
    def text(pinned=(), excluded=(), budget=1000):
        return ask_slice(
            shop, SliceRequest(("shop/pay.py",), TASK, budget, frozenset(pinned), frozenset(excluded))
        ).text

    body = "def shape_90(left):\n    right = left * 90\n"
    assert body in text(["shop/model.py::shape_90"]) and body not in text()
    assert "def settle_invoice" not in text((), [SETTLE_ID], 50_000)
    assert "def omega_149" in text((), [SETTLE_ID], 50_000)
    only = text(["shop/model.py::shape_90"], ["shop/model.py"], 50_000)
    assert body in only and only.count("def shape_") == 1


def test_an_unknown_definition_is_refused_with_the_nearest(shop):
    with pytest.raises(DriftmapError, match="The nearest: settle_invoice"):
        ask_slice(shop, SliceRequest(("shop/pay.py::settle_invoices",)))


def test_a_withheld_caller_is_neither_shown_nor_listed():
    files = FILES | {"shop/till.py": FILES["shop/till.py"] + "# -----BEGIN RSA " + "PRIVATE KEY-----\n"}
    assert "till" not in ask_slice(Slicer(snapshot_of(files)), SliceRequest((SETTLE_ID,))).text


@pytest.mark.parametrize(
    ("source", "length"),
    [
        ("def f(a,\n      b=')'):  # (\n    pass", 2),
        ("fn f<T>(a: T) -> T\nwhere\n    T: Copy,\n{\n    a\n}", 4),
        ("const f = memo((a) => {\n  go(a)\n})", 1),
        ("function f({\n  a,\n}: Props) {\n  go(a)\n}", 3),
        ("def f(a)\n  go(a)\nend", 1),
    ],
)
def test_a_signature_ends_where_the_body_starts(source, length):
    rows = source.split("\n")
    assert signature_lines(rows, 1, len(rows)) == range(1, length + 1)
