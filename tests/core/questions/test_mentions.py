"""In each sample, a line that mentions the name holds `HERE`."""

import pytest

from driftmap.core.errors import DriftmapError
from driftmap.core.questions.go_to import GoToRequest, ask_go_to
from driftmap.core.questions.uses import UsesRequest, ask_uses
from support import snapshot_of

SAMPLES = {
    "/api/orders": {
        "web.py": '@app.get("/api/orders")  # HERE\ndef index(): ...\n# /api/orders\nother = "/api/orders_old"\n',
        "ui.ts": "fetch(`https://shop/api/orders/${id}`) // HERE\nconst a = 'api/orders'\n",
        "openapi.yaml": "paths:\n" + "  /other: {}\n" * 20_000 + "  /api/orders: # HERE\n",
        "docs/api.rst": "GET /api/orders HERE\n",
        "vendor/x/a.go": 'package x\nvar a = "/api/orders"\n',
        "package-lock.json": '{"/api/orders": 1}',
    },
    "TOKEN_TIME": {
        "a.ts": "use(process.env.TOKEN_TIME) // HERE\n/* TOKEN_TIME */\nuse(process.env.TOKEN_TIMEOUT)\n",
        "compose.yaml": "# TOKEN_TIME\nenvironment:\n  TOKEN_TIME: 5 # HERE\n",
        "run.sh": 'echo "$TOKEN_TIME $TOKEN_TIME" # HERE\n',
        "README.md": "# TOKEN_TIME HERE\n",
    },
    "send_mail": {
        "send_mail.py": 'def send_mail():\n    """Call send_mail."""\n',
        "a.py": (
            'from send_mail import send_mail\nsend_mail("send_mail")\nqueue("jobs.send_mail")  # HERE\n'
            'x.send_mail()\nf"{x.send_mail()}"\n# "send_mail"\nrun("""\nsend_mail HERE\n""")\n'
        ),
        "b.ts": "import x from './send_mail'\nlog(`${x.send_mail()}`)\nrun('send_mail') // HERE\n",
        "send_mail.ts": "export default 1\n",
        "pyproject.toml": '[project.scripts]\nmail = "jobs:send_mail" # HERE\n',
        "README.md": "Then send_mail runs. HERE\n",
    },
    "Cart.total": {
        "cart.py": "class Cart:\n    def total(self): ...\n",
        "a.py": 'getattr(cart, "total")  # HERE\nprint("The total is")\n',
        "cart.html": "<b>{{ cart.total }}</b> HERE\n<p>Your total</p>\n",
        "README.md": "Call `total` HERE\nThe total.\ntotal\n",
    },
}


def uses(files, name):
    return ask_uses(snapshot_of(files), UsesRequest.parse(name, str))


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")], ids=["LF", "CRLF", "CR"])
@pytest.mark.parametrize("name", SAMPLES)
def test_mentions_are_the_lines_of_strings_configs_and_documents(name, start, line_end):
    files = SAMPLES[name]
    marked = [
        (path, number)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if "HERE" in line
    ]
    saved = {path: start + text.replace("\n", line_end) for path, text in files.items()}
    assert sorted(uses(saved, name).mentions) == sorted(marked)


def test_a_name_that_is_written_as_code_comes_before_a_word_in_a_sentence():
    files = {"a.py": "def grow(): ...\n", "a.md": "Reeds grow fast.\n", "b.md": "Call `grow()`.\n"}
    assert uses(files, "grow").mentions == [("b.md", 1), ("a.md", 1)]


def test_a_member_after_its_types_name_comes_first():
    files = {"a.py": "class Cart:\n    def get(self): ...\n", "a.md": "`x.get()`\n`Cart::get`\n`cart.get`\n"}
    assert [mention.line for mention in uses(files, "Cart.get").mentions] == [2, 3, 1]


def test_nothing_uses_it_only_with_no_use_and_no_mention():
    files = {"a.py": "def grow(): ...\n"}
    assert uses(files, "grow").describe().startswith("Nothing uses it")
    assert uses(files | {"a.toml": 'run = "a:grow"'}, "grow").describe() == "No code names it, but it has 1 mention."
    assert uses(files | {"b.py": "import a\na.grow()\n"}, "grow").describe() == "1 use in 1 file"


@pytest.mark.parametrize(
    ("name", "is_unused"), [("Plain.run", True), ("Plain.__eq__", False), ("Job.run", False), ("Job.size", True)]
)
def test_a_method_that_may_be_called_from_outside_is_not_said_to_be_unused(name, is_unused):
    text = "from threading import Thread\nclass Plain:\n    def run(self): ...\n    def __eq__(self, other): ...\n"
    text += "class Job(Thread):\n    size = 1\n    def run(self): ...\n"
    assert uses({"a.py": text}, name).describe().startswith("Nothing uses it") == is_unused


def test_a_special_member_is_mentioned_only_after_its_types_name():
    files = {"a.py": "class Cart:\n    def __init__(self): ...\n", "a.md": "`__init__.py`\n`Cart.__init__`\n"}
    assert uses(files, "Cart.__init__").mentions == [("a.md", 2)]


def test_an_inherited_member_is_a_definition_and_no_mere_text():
    found = uses(PUMPS | {"a.md": "Call `Bilge.primeAll`.\n"}, "Bilge.primeAll")
    assert [defined.name for defined in found.definitions] == ["Pump.primeAll"]


@pytest.mark.parametrize("name", ["NOWHERE", "web.py::api", "/", "=>", ".", "\udcff", "a\nb"])
def test_text_with_no_mention_is_an_error(name):
    with pytest.raises(DriftmapError, match="has no definition"):
        uses(SAMPLES["/api/orders"], name)


PUMPS = {
    "pump.ts": "class Pump {\n  primeAll() {}\n}\nclass Bilge extends Pump {}\nrun('TOKEN_TIME')\n",
    "token/timer.py": "",
}


@pytest.mark.parametrize(
    ("typed", "place", "target"),
    [
        ("primeall", "pump.ts::Pump.primeAll", "pump.ts::Pump.primeAll"),
        ("PUMP.PRIMEALL()", "pump.ts::Pump.primeAll", "pump.ts::Pump.primeAll"),
        ("bilge.primeall", "pump.ts::Pump.primeAll", "pump.ts::Pump.primeAll"),
        ("token_time", "pump.ts:5", "pump.ts"),
        ("token", "token", "token"),
    ],
)
def test_go_to_ignores_case_follows_inheritance_and_falls_back_to_mentions(typed, place, target):
    assert next(iter(ask_go_to(snapshot_of(PUMPS), GoToRequest(typed)).places.items())) == (place, target)
