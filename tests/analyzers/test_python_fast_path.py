"""The narrowed reading of a Python file equals a full parse, and survives anything."""

import textwrap
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from languages.python import full_parse

from driftmap.analyzers.parsing import parse
from driftmap.analyzers.python.extract import extract
from driftmap.analyzers.python.statement import parsed, plain

SIMPLE = [
    "import a",
    "import a.b as c, d",
    "import a . b",
    "import importlib, imports",
    "from a import b",
    "from . import a as b",
    "from..a.b import *",
    "from __future__ import annotations",
    "from important import import_module",
    "from a \\\n import \\\n b",
    "from a import (  # import (x)\n b,\n # c, it's\n d\tas e,\n)",
    "from é import ü",
    "x = 1; import a; y = 2",
    "import a  # from b import c",
    "import_module('a.b')",
    "x = importlib.import_module(\n'.a', package='b.c')",
    "import_module('..a', __package__)",
    "import_module('a.' + x)",
    "import_module(f'a')",
    "__import__('a', fromlist=['b'])",
    "pass",
    "x = 'import a'",
    "x = 'import'",
    'x = "; import a # \\" \'"',
    "x = r'\\''; import b",
    "x = '''\nimport a\n\"\"\"\n'''",
    'x = """\\"""\nfrom a import b\n"""',
    "x = 'a\\\nimport b'",
    'x = f"{y["k"]} {y["#"]:>{w}} {{"; import a',
    "x = f'{\"'\"}'; import a",
    'x = f"{y["; import z"]}"',
    "x = [\n1,\n    {2:\n3}]",
    "x = y if z else \\\n w",
    "x = lambda: 1",
    "raise x from y",
    "pass  # ''' import a",
    "reimport = x.import_a",
]
HEADERS = ["def f():", "async def f(\n a,\n):", "class C:", "while x:", "with a as b:", "for x in y:"]
CONDITIONS = [
    "x",
    "TYPE_CHECKING",
    "typing.TYPE_CHECKING",
    "(TYPE_CHECKING)",
    "not TYPE_CHECKING",
    "TYPE_CHECKING and x",
    "TYPE_CHECKING or x",
    "not TYPE_CHECKING or x",
    "not TYPE_CHECKING and x",
    "x and TYPE_CHECKING",
    "x or TYPE_CHECKING",
    "x and y or not t.TYPE_CHECKING",
    "TYPE_CHECKING and (x or y)",
    "(\n TYPE_CHECKING\n)",
    "NO_TYPE_CHECKING",
    "f(TYPE_CHECKING)",
]


def block(random, depth):
    def body():
        if random.random() < 0.3:
            return " " + random.choice(SIMPLE)
        return "\n" + textwrap.indent(block(random, depth - 1), random.choice(["  ", "    "]))

    def condition():
        return random.choice(CONDITIONS)

    forms = [
        lambda: random.choice(SIMPLE),
        lambda: random.choice(HEADERS) + body(),
        lambda: f"if {condition()}:{body()}",
        lambda: f"if {condition()}:{body()}\nelif {condition()}:{body()}\nelse:{body()}",
        lambda: f"try:{body()}\n# note\n\nexcept E:{body()}\nelse:{body()}",
    ]
    return "\n".join(random.choice(forms[: 5 if depth else 1])() for _ in range(random.randint(1, 2)))


def test_the_fast_path_equals_the_full_parse():
    for seed in range(500):
        text = block(Random(seed), seed % 4)
        data = text.encode()
        assert not parse("python", data).has_error, text
        found = extract("a.py", data)
        assert sorted(found.references) == full_parse("a.py", data), text
        assert not found.problem, text


def test_a_plain_statement_is_read_as_the_parser_reads_it():
    words = ["a", "b_1", "B", "_", "__future__", "1a", "é", "*", "", "a as b", "import", "as", "from", "print", "None"]
    random, read = Random(0), 0

    def joined(*separators):
        return random.choice(separators).join(random.choices(words, [9] * 4 + [1] * 11, k=random.randint(1, 3)))

    for _ in range(5000):
        start, end = random.choice([("", ""), ("", "  "), ("", ","), ("(", ")"), ("(\n  ", ",  \n)"), ("(", "")])
        module = "." * random.randrange(5) + joined(".", ".", "..", " ")
        statement = f"from {module} import {start}{joined(', ', ',', ',' + chr(10), ' ')}{end}".encode()
        if found := plain(statement):
            read += 1
            assert found == parsed(statement), statement
    assert read > 500


PIECES = [b"import", b"from", b"import_module", b"if TYPE_CHECKING", b"def ", b"'''", b'f"', b"\xff", b" as ", b"a"]
PIECES += [bytes([byte]) for byte in b"\"'\\#()[]{}.,;:* \t\n\f"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map(b"".join))
def test_noise_never_hides_the_import_above_it(noise):
    data = b"import first\n" + noise
    references = extract("a.py", data).references
    assert references[0].spec == "first"
    assert all(reference.spec and 1 <= reference.line <= data.count(b"\n") + 1 for reference in references)


@pytest.mark.parametrize(
    "piece", [b"from ", b";from a", b"import (", b'f"{', b'f"{"', b"\\\n", b"#import\n", b"ximport", b"if not ("]
)
def test_a_long_repetition_is_read_to_its_end(piece):
    """A pattern that backtracked would take hours here."""
    references = extract("a.py", b"import first\n" + piece * 20_000 + b"\n\n import last").references
    assert references[0].spec == "first"
