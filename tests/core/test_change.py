import pytest

from driftmap.core.compare.comparison import compare, new_findings
from support import snapshot_of

RECEIPT = "import ui.money\n\ndef receipt(order):\n    total = order.total\n    return ui.money.show(total)\n"
SHOP = {
    "pay/AGENTS.md": "Owner: @payments\n\n## Dependencies\n\n- db/ — for transfers\n\nMust not import `ui/`.\n",
    "pay/api.py": "import db.ledger\n",
    "pay/receipt.py": RECEIPT,
    "db/AGENTS.md": "Owner: @data\n",
    "db/ledger.py": "",
    "log/out.py": "",
    "ui/money.py": "",
}


def sides(changes, base=SHOP):
    return snapshot_of(base), snapshot_of({path: text for path, text in (base | changes).items() if text is not None})


def pairs(edges):
    return [(edge.source, edge.target) for edge in edges]


def codes(findings):
    return sorted((finding.code, finding.path, finding.target) for finding in findings if finding.code != "ACC031")


def contract(old, new):
    return {"pay/AGENTS.md": SHOP["pay/AGENTS.md"].replace(old, new)}


def test_line_ends_are_no_change():
    found = compare(*sides({path: text.replace("\n", "\r\n") for path, text in SHOP.items()}))
    assert not any((found.files, found.added, found.removed, found.changed, found.new, found.resolved))


def test_a_new_edge_under_an_unchanged_contract():
    found = compare(*sides({"pay/api.py": "import db.ledger\nimport log.out\n", "logo.png": b"\0"}))
    assert pairs(found.added) == [("pay", "log")]
    assert codes(found.new) == [("ACC022", "pay/AGENTS.md", "log"), ("ACC073", "pay/AGENTS.md", "log")]
    assert (found.boundaries, [entry.path for entry in found.unmapped]) == ([".", "pay"], ["logo.png"])


def test_a_new_edge_with_its_declaration_is_no_finding():
    found = compare(*sides({"pay/api.py": "import db.ledger\nimport log.out\n"} | contract("- db", "- log/\n- db")))
    assert (pairs(found.added), codes(found.new)) == ([("pay", "log")], [])


def test_a_new_contract_above_does_not_blame_the_contract_of_unchanged_code():
    base = {"a/AGENTS.md": "# a\n", "a/x.py": "import lib.sub.y\n", "lib/sub/y.py": ""}
    found = compare(*sides({"lib/sub/AGENTS.md": "# sub\n"}, base))
    assert (pairs(found.added), pairs(found.removed), found.new) == ([("a", "lib/sub")], [("a", "lib")], [])


def test_a_removed_violation_is_resolved():
    found = compare(*sides({"pay/receipt.py": None}))
    assert (pairs(found.removed), codes(found.resolved)) == ([("pay", "ui")], [("ACC024", "pay/receipt.py", "ui")])


def test_a_changed_condition_and_a_lost_backing():
    ((old, new),) = compare(*sides(contract("for transfers", "read only") | {"pay/api.py": ""})).changed
    assert (old.condition, old.status, new.condition, new.status) == (
        "for transfers",
        "backed",
        "read only",
        "unbacked",
    )


def test_a_change_of_owner_is_reported_once():
    (finding,) = compare(*sides(contract("@payments", "@money"), SHOP | {"pay/cards/AGENTS.md": "# Cards\n"})).new
    assert (finding.code, finding.path, finding.line, finding.target) == ("ACC032", "pay/AGENTS.md", 1, "pay")
    assert "from @payments to @money" in finding.message


def test_a_single_boundary_compares_its_children_and_what_is_inside_them():
    base = {"app/db/sql/q.py": "import app.util.x\n", "app/db/orm/m.py": "", "app/util/x.py": "", "app/web/v.py": ""}
    found = compare(*sides({"app/db/sql/q.py": "import app.db.orm.m\n", "app/web/v.py": "import app.db.orm.m\n"}, base))
    assert (pairs(found.added), pairs(found.removed)) == ([("app/web", "app/db")], [("app/db", "app/util")])
    assert pairs(found.added_inside) == [("app/db/sql", "app/db/orm")]


def test_the_first_import_of_a_repository_is_an_added_edge():
    base = {"app/a/x.py": "", "app/b/y.py": ""}
    assert pairs(compare(*sides({"app/a/x.py": "import app.b.y\n"}, base)).added) == [("app/a", "app/b")]


def test_a_further_file_that_breaks_a_broken_ban_is_new():
    (finding,) = new_findings(*sides({"pay/zeta.py": "\nimport ui.money\n"}))
    assert (finding.code, finding.path, finding.line) == ("ACC024", "pay/zeta.py", 2)


def test_a_violation_that_passes_to_an_unrelated_file_is_new():
    changes = {"pay/receipt.py": None, "pay/other.py": "import ui.money\nA = 1\nB = 2\n"}
    assert codes(new_findings(*sides(changes))) == [("ACC024", "pay/other.py", "ui")]


@pytest.mark.parametrize(
    "changes",
    [
        {"pay/receipt.py": "\n\n" + RECEIPT} | contract("Owner", "# Pay\n\nOwner"),
        {"pay/receipt.py": None, "pay/bill.py": RECEIPT},
        {"pay/receipt.py": None, "pay/paper/bill.py": RECEIPT.replace("def receipt", "def bill")},
        {"pay/AGENTS.md": None, "pay/CLAUDE.md": SHOP["pay/AGENTS.md"]},
        {name: text for path in SHOP if "pay/" in path for name, text in ((path, None), (f"re{path}", SHOP[path]))},
    ],
    ids=["moved lines", "renamed", "renamed and edited", "contract renamed", "directory renamed"],
)
def test_moving_things_makes_no_finding_new_or_resolved(changes):
    before, after = sides(changes, SHOP | {"pay/api.py": "import db.ledger\nimport log.out\n"})
    if "repay/api.py" in changes:
        before = snapshot_of(SHOP)
    assert "ACC024" in {finding.code for finding in after.findings}
    assert (new_findings(before, after), compare(before, after).resolved) == ([], [])
