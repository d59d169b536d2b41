"""Every language's cases: small repositories whose answers the real toolchains confirmed."""

import json
from pathlib import Path

import pytest

from support import snapshot_of

CASES = json.loads((Path(__file__).parents[1] / "cases" / "imports.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    imports = snapshot_of(case["files"]).code.imports
    assert {(imported.source, imported.target) for imported in imports} == set(map(tuple, case["expect"])), case["why"]
    kinds = {(f"{imported.source} -> {imported.target}", imported.kind) for imported in imports}
    assert set(case.get("kinds", {}).items()) <= kinds, case["why"]
