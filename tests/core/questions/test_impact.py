import gc
import random
import weakref
from dataclasses import replace

import pytest

from driftmap.core.code.model import CodeFile, Import
from driftmap.core.declared.model import LINK_SEVERITIES, Relation
from driftmap.core.errors import DriftmapError
from driftmap.core.provenance import Provenance
from driftmap.core.repository.tree import Tree
from driftmap.core.snapshot import Handover
from support import impact, snapshot_of, why

SEVERITY_OF = {"runtime": "breaks", "deferred": "may-break", "dynamic": "may-break", "type-only": "types"}


def built(files, imports=(), declarations=(), notes=()):
    """A snapshot of given facts, whatever any analyzer would find."""
    empty = snapshot_of({})
    snapshot = replace(
        empty, tree=Tree([*files, *notes]), code=replace(empty.code, files=files, imports=sorted(imports))
    )
    return replace(snapshot, handed=Handover(declared=replace(snapshot.declared, relations=tuple(declarations))))


def declared(source, target, severity="review", kind="declared"):
    return Relation(source, target, "depends on", severity, Provenance(kind, source, 1))


def folder(path):
    return path.rpartition("/")[0]


def random_facts(seed):
    """Dense enough for cycles, with package imports, package neighbours, tests and declared links."""
    chance = random.Random(seed)
    files = {}
    for number in range(chance.randint(3, 7)):
        package = f"p{chance.randrange(4)}"
        files[f"{package}/f{number}"] = CodeFile("x", chance.random() < 0.2, "written", package * (package == "p0"))
    folders = sorted(set(map(folder, files)))
    imports = set()
    for line in range(chance.randint(2, 16)):
        source = chance.choice([*files])
        target = chance.choice(folders if chance.random() < 0.15 else [*files])
        if source != target:
            imports.add(Import(source, target, line, chance.choice([*SEVERITY_OF, "runtime"]), files[source].test))
    notes = ["n/a.md", "n/b.md"]
    declarations = [
        declared(chance.choice(notes), chance.choice([*files, *folders, *notes]), chance.choice(LINK_SEVERITIES))
        for _ in range(chance.randrange(4))
    ]
    return files, imports, declarations, notes


def every_link(files, imports, declarations, notes, *, tests=True, types=True):
    """(dependent, what it depends on, severity), spelt out pair by pair."""
    links = {
        (imported.source, path, SEVERITY_OF[imported.kind])
        for imported in imports
        for path in files
        if path == imported.target or (folder(path) == imported.target and not files[path].test)
    }
    links |= {
        (one, other, "may-break")
        for one, file in files.items()
        for other in files
        if file.scope and file.scope == files[other].scope and (file.test or not files[other].test)
    }
    links |= {
        (declaration.source, path, declaration.severity)
        for declaration in declarations
        for path in (*files, *notes)
        if declaration.target in (path, folder(path))
    }
    return {
        (source, target, severity)
        for source, target, severity in links
        if (tests or source in notes or not files[source].test) and (types or severity != "types")
    }


def every_chain(links, start):
    """Each simple chain from `start` outwards, with the rank of its weakest link."""
    chains = [((start,), 0)]
    for chain, rank in chains:
        chains += [
            ((*chain, source), max(rank, LINK_SEVERITIES.index(severity)))
            for source, target, severity in links
            if target == chain[-1] and source not in chain
        ]
    return chains[1:]


def rows(found):
    return {dependent.path: (dependent.severity, dependent.hop) for dependent in found.dependents}


def test_severity_and_hops_equal_a_brute_force_oracle():
    cyclic = 0
    for seed in range(600):
        facts, chance = random_facts(seed), random.Random(-seed)
        changed = chance.sample([*facts[0]], chance.choice([1, 1, 2]))
        depth = chance.choice([None, None, 1, 2])
        toggles = {"tests": chance.random() < 0.8, "types": chance.random() < 0.8}
        links = every_link(*facts, **toggles)
        best = {}
        for chain, rank in (chain for start in changed for chain in every_chain(links, start)):
            if chain[-1] not in changed and len(chain) - 1 <= (depth or len(chain)):
                best[chain[-1]] = min(best.get(chain[-1], (9, 0)), (rank, len(chain) - 1))
        found = impact(built(*facts), changed, depth=depth, **toggles)
        assert rows(found) == {path: (LINK_SEVERITIES[rank], hop) for path, (rank, hop) in best.items()}, seed
        for dependent in found.dependents:
            assert (dependent.via[0] in changed, dependent.via[-1], len(dependent.via)) == (
                True,
                dependent.path,
                dependent.hop + 1,
            )
            assert [link.target for link in dependent.chain] == dependent.via[:-1]
            assert {link[:3] for link in dependent.chain} <= links
            assert max((link.severity for link in dependent.chain), key=LINK_SEVERITIES.index) == dependent.severity
        cyclic += bool(found.cycles)
    assert cyclic > 200


def test_why_gives_all_of_the_shortest_chains():
    several = 0
    for seed in range(800):
        facts = random_facts(seed)
        source, target = random.Random(-seed).sample([*facts[0]], 2)
        chains = [(chain[::-1], rank) for chain, rank in every_chain(every_link(*facts), target) if chain[-1] == source]
        fewest = min((len(chain) for chain, _ in chains), default=0)
        shortest = [(chain, rank) for chain, rank in chains if len(chain) == fewest]
        found = why(built(*facts), source, target, limit=100)
        assert sorted(tuple(chain.paths) for chain in found.chains) == sorted({chain for chain, _ in shortest}), seed
        if shortest:
            only = why(built(*facts), source, target, limit=1)
            assert only.chains[0].severity == LINK_SEVERITIES[min(rank for _, rank in shortest)]
            assert only.more == (len(found.chains) > 1)
        several += len(found.chains) > 1
    assert several > 10


@pytest.mark.parametrize("kind", ["inferred", "memory"])
def test_an_inferred_or_remembered_link_changes_nothing(kind):
    mattered = 0
    for seed in range(60):
        files, imports, declarations, notes = random_facts(seed)
        changed = [next(iter(files))]

        def answer(*more):
            return rows(impact(built(files, imports, [*declarations, *more], notes), changed))  # noqa: B023

        assert answer(*(declared(path, changed[0], "breaks", kind) for path in (*files, *notes))) == answer()
        mattered += answer(declared(notes[0], changed[0], "breaks")) != answer()
    assert mattered > 40


def test_a_weak_last_link_takes_the_shorter_beginning():
    snapshot = snapshot_of(
        {
            "a.py": "",
            "b.py": "import a",
            "c.py": "import b\ndef f():\n    import a\n",
            "d.py": "def f():\n    import c\n",
        }
    )
    assert {dependent.path: dependent.via for dependent in impact(snapshot, ["a.py"]).dependents} == {
        "b.py": ["a.py", "b.py"],
        "c.py": ["a.py", "b.py", "c.py"],
        "d.py": ["a.py", "c.py", "d.py"],
    }


def test_inline_tests_are_run_but_do_not_spread():
    inline = "#[cfg(test)]\nmod tests {\n    use crate::a::f;\n    #[test]\n    fn it() {}\n}\n"
    modules = {"src/a.rs": "", "src/b.rs": inline, "src/c.rs": "use crate::b::g;"}
    snapshot = snapshot_of(modules | {"Cargo.toml": "[package]\nname = 'x'", "src/lib.rs": "mod a;\nmod b;\nmod c;"})
    found = impact(snapshot, ["src/a.rs"])
    assert (rows(found), found.affected_tests) == (
        {"src/b.rs": ("breaks", 1), "src/lib.rs": ("breaks", 1)},
        ["src/b.rs"],
    )
    assert list(rows(impact(snapshot, ["src/a.rs"], tests=False))) == ["src/lib.rs"]


def test_a_package_import_leaves_out_subdirectories_and_other_languages():
    files = {path: CodeFile(path[-2:], False, "written") for path in ("p/a.go", "p/a.py", "p/sub/b.go", "main.go")}
    snapshot = built(files, [Import("main.go", "p", 1, "runtime", False)])
    assert [path for path in files if impact(snapshot, [path]).dependents] == ["p/a.go"]


def test_a_package_of_twenty_thousand_files_is_one_hop():
    files = {f"p/{number}.go": CodeFile("go", False, "written", "go:p") for number in range(20_000)}
    found = impact(built(files), ["p/0.go"])
    assert (found.totals.files, set(rows(found).values()), found.cycles) == (19_999, {("may-break", 1)}, [])


SHOP = {
    "AGENTS.md": "# Shop\n\nMoney is kept by `db/ledger.py`.\n",
    "CODEOWNERS": "/db/ @data\n/pay/ @payments\n/ui/ @web\n",
    "db/AGENTS.md": "# db\n",
    "db/ledger.py": "",
    "db/unused.py": "",
    "pay/AGENTS.md": "## Dependencies\n\n- db/\n\nMust not import `ui/`.\n",
    "pay/api.py": "from db import ledger\nfrom pay import tax\n",
    "pay/tax.py": "from pay import api\n",
    "reports/AGENTS.md": "## Dependencies\n\n- pay/\n",
    "board/AGENTS.md": "## Dependencies\n\n- reports/\n",
    "ui/page.py": "",
    "tests/test_pay.py": "import pay.api\n",
}


def test_tests_contracts_bans_owners_and_cycles():
    found = impact(snapshot_of(SHOP), ["db/ledger.py"])
    assert rows(found) == {
        "pay/api.py": ("breaks", 1),
        "AGENTS.md": ("review", 1),
        "pay/tax.py": ("breaks", 2),
        "tests/test_pay.py": ("breaks", 2),
        "reports": ("review", 2),
        "board": ("review", 3),
    }
    assert found.affected_tests == ["tests/test_pay.py"]
    assert [contract.directory for contract in found.contracts] == ["db", ".", "pay", "reports", "board"]
    assert [(ban.source, ban.target) for ban in found.bans] == [("pay", "ui")]
    assert [(owner.owner.name, owner.hop, owner.paths) for owner in found.owners] == [
        ("@data", 0, 1),
        ("@payments", 1, 2),
    ]
    assert [cycle.members for cycle in found.cycles] == [["pay/api.py", "pay/tax.py"]]
    assert found.totals == (4, 4, 1, 5)


def test_a_backed_declaration_adds_nothing_to_its_imports():
    assert not impact(snapshot_of(SHOP), ["db/unused.py"]).dependents


def test_a_directory_is_no_dependent_of_itself_and_its_own_tests_run():
    found = impact(snapshot_of(SHOP | {"pay/test_tax.py": ""}), ["pay"])
    assert set(rows(found)) == {"tests/test_pay.py", "reports", "board"}
    assert found.affected_tests == ["pay/test_tax.py", "tests/test_pay.py"]


def test_declaring_a_parent_means_the_rest_of_it():
    snapshot = built({}, [], [declared("app/plugin", "app")], ["app/main.txt", "app/plugin/own.txt"])
    assert rows(impact(snapshot, ["app/main.txt"])) == {"app/plugin": ("review", 1)}
    assert not impact(snapshot, ["app/plugin/own.txt"]).dependents


def test_why_between_directories_and_nested_paths():
    snapshot = snapshot_of(SHOP)

    def chains(source, target):
        return [chain.paths for chain in why(snapshot, source, target).chains]

    assert chains("board", "db") == [["board", "reports", "pay/api.py", "db/ledger.py"]]
    assert chains("pay/tax.py", "pay") == [["pay/tax.py", "pay/api.py"]]
    assert chains("pay", "pay/tax.py") == [["pay/api.py", "pay/tax.py"]]
    assert chains("db", "pay") == []
    with pytest.raises(DriftmapError, match="two different paths"):
        why(snapshot, "pay", "pay")


def test_the_index_does_not_keep_a_snapshot_alive():
    snapshot = snapshot_of(SHOP)
    assert impact(snapshot, ["db"]).dependents
    reference = weakref.ref(snapshot)
    del snapshot
    gc.collect()
    assert reference() is None


def test_the_tests_below_an_affected_conftest_are_to_be_run():
    files = {"log.py": "", "tests/a/conftest.py": "import log\n", "tests/a/test_x.py": "", "tests/b/test_y.py": ""}
    assert impact(snapshot_of(files), ["log.py"]).affected_tests == ["tests/a/test_x.py"]


def test_a_depth_that_reaches_a_conftest_keeps_the_tests_below_it():
    files = {"log.py": "", "tests/conftest.py": "import log\n", "tests/test_x.py": "", "other/test_y.py": ""}
    found = impact(snapshot_of(files), ["log.py"], depth=1)
    assert found.affected_tests == ["tests/test_x.py"]
    assert [dependent.path for dependent in found.dependents] == ["tests/conftest.py"]
