"""A directory may have several contracts, each with a scope of its own, and they all apply."""

import pytest

from driftmap.core.declared.contracts.contract import Scope
from driftmap.core.declared.contracts.files import ContractFile
from driftmap.core.repository.globs import Glob, matching
from support import snapshot_of

FILES = {
    "pay/AGENTS.md": "Must not import `ui/`.",
    "pay/cards.md": "Must not import `db/`.",
    "pay/api.py": "import ui.money\nimport db.rows\n",
    "pay/card_visa.py": "import ui.money\nimport db.rows\n",
    "ui/money.py": "",
    "db/rows.py": "",
}


@pytest.fixture
def snapshot(monkeypatch):
    def find_contracts(source, tree):
        cards = Glob("pay/card_*.py", matching(tree, "pay/card_*.py"))
        scopes = {"pay/AGENTS.md": Scope("pay"), "pay/cards.md": Scope("pay", (cards,))}
        return [ContractFile(path, scope, FILES[path]) for path, scope in scopes.items()]

    monkeypatch.setattr("driftmap.core.declared.reader.find_contracts", find_contracts)
    return snapshot_of(FILES)


def test_a_path_is_governed_by_each_contract_whose_scope_covers_it(snapshot):
    def governing(path):
        return [contract.path for contract in snapshot.declared.governing(path)]

    assert governing("pay/card_visa.py") == ["pay/AGENTS.md", "pay/cards.md"]
    assert governing("pay/api.py") == ["pay/AGENTS.md"]


def test_a_ban_binds_only_its_contracts_scope(snapshot):
    broken = {(place.source, finding.target) for finding in snapshot.findings for place in finding.offenders}
    assert broken == {("pay/api.py", "ui"), ("pay/card_visa.py", "ui"), ("pay/card_visa.py", "db")}
