import random
from itertools import pairwise, permutations

import networkx

from driftmap.core.code.cycles import cycles_among, lightest_cut
from driftmap.core.graph.matrix import matrix
from driftmap.core.questions.diagrams import layered_diagram
from support import snapshot_of


def matrix_of(files, directory="."):
    return matrix(snapshot_of(files).graph, directory)


def random_weights(seed, members, links):
    chance = random.Random(seed)
    names = [f"m{number}" for number in range(members)]
    return {tuple(chance.sample(names, 2)): chance.randint(1, 4) for _ in range(links)}


def acyclic(pairs):
    return networkx.is_directed_acyclic_graph(networkx.DiGraph(list(pairs)))


def test_cycles_are_those_that_networkx_finds_however_long():
    graphs = [list(random_weights(seed, 12, seed % 25)) for seed in range(100)]
    for pairs in (*graphs, list(pairwise([*map(str, range(3000)), "0"]))):
        expected = [
            nodes for nodes in networkx.strongly_connected_components(networkx.DiGraph(pairs)) if len(nodes) > 1
        ]
        assert sorted(map(sorted, cycles_among(pairs))) == sorted(map(sorted, expected))


def test_layers_and_measures_leave_out_tests():
    found = matrix_of(
        {
            "shop/api/a.py": "import shop.db.a\nimport shop.db.b\nimport shop.log.a\n",
            "shop/db/a.py": "import shop.log.a\n",
            "shop/db/b.py": "",
            "shop/log/a.py": "",
            "shop/log/test_a.py": "import shop.api.a\n",
            "shop/alone/a.py": "",
            "shop/images/logo.svg": "",
        }
    )
    assert found.directory == "shop"
    assert [(*child[:4], child.instability) for child in found.children] == [
        ("shop/api", 2, 0, 2, 1),
        ("shop/db", 1, 1, 1, 0.5),
        ("shop/log", 0, 2, 0, 0),
        ("shop/alone", 0, 0, 0, None),
    ]
    assert len(found.cells["shop/api", "shop/db"].imports) == 2
    assert (found.cells["shop/log", "shop/api"].status, found.cycles) == ("tests", [])


def test_a_cell_that_is_partly_banned_is_one_banned_cell():
    found = matrix_of(
        {
            "a/AGENTS.md": "Must not import `b/private/`.\n",
            "a/x.py": "import b.open\nimport b.private.y\n",
            "b/open.py": "",
            "b/private/y.py": "",
        }
    )
    assert [(edge.status, len(edge.imports)) for edge in found.cells.values()] == [("banned", 2)]


def test_removing_the_named_imports_breaks_every_cycle():
    sizes = set()
    for seed in range(12):
        weights = random_weights(seed, 4 + 2 * seed, 8 + 5 * seed)
        files = {f"{name}/x.py": "" for pair in weights for name in pair}
        for (source, target), weight in weights.items():
            files[f"{source}/x.py"] += f"import {target}.x\n" * weight
        found = matrix_of(files)
        order = [child.path for child in found.children]
        backwards = {pair for pair in found.cells if order.index(pair[0]) > order.index(pair[1])}
        assert backwards == {(edge.source, edge.target) for cycle in found.cycles for edge in cycle.cut}
        for cycle in found.cycles:
            assert all(order.index(one) + 1 == order.index(other) for one, other in pairwise(cycle.members))
            sizes.add(cycle.exact)
        removed = {(imported.source, imported.line) for cycle in found.cycles for imported in cycle.imports}
        mended = {
            path: "\n".join(row for line, row in enumerate(text.splitlines(), 1) if (path, line) not in removed)
            for path, text in files.items()
        }
        assert matrix_of(mended).cycles == []
    assert sizes == {True, False}


def test_a_small_cut_is_the_lightest():
    for seed in range(40):
        weights = random_weights(seed, 5, 12)
        lightest = min(
            sum(weight for (source, target), weight in weights.items() if order.index(source) > order.index(target))
            for order in permutations({end for pair in weights for end in pair})
        )
        assert sum(weights[pair] for pair in lightest_cut(weights)) == lightest


def test_a_large_cut_has_nothing_needless():
    for seed in range(10):
        weights = random_weights(seed, 30, 100)
        cut = lightest_cut(weights)
        kept = weights.keys() - cut
        assert acyclic(kept)
        assert not any(acyclic({*kept, pair}) for pair in cut)


def test_the_heuristic_finds_the_one_import_that_closes_a_long_ring():
    names = [f"m{number * 7 % 2000}" for number in range(2000)]
    weights = dict.fromkeys(pairwise(names), 3) | {(names[-1], names[0]): 1}
    assert lightest_cut(weights) == [(names[-1], names[0])]


def go(*imports):
    return "package p\n\n" + "".join(f'import "x.test/m/{path}"\n' for path in imports)


GO = {
    "go.mod": "module x.test/m\n",
    "one.go": go("a/top"),
    "two.go": go("a/top"),
    **{f"a/top/t{n}.go": go("b/mid") for n in range(5)},
    "a/low/l.go": go(),
    "a/base/l.go": go(),
    "b/mid/m.go": go("a/low", "a/base"),
    "b/mid/n.go": go("a/low"),
}


def test_a_go_map_folds_loose_files_and_says_that_its_cycle_is_between_folders():
    found = matrix_of(GO)
    assert [child.path for child in found.children] == [".", "a", "b"]
    (cycle,) = found.cycles
    assert cycle.describe_kind() == "This cycle is between folders: Go forbids one between packages."
    assert (cycle.by_target[0][0], len(cycle.by_target[0][1])) == ("a/low", 2)


def test_a_flat_map_has_a_row_for_each_package():
    found = matrix(snapshot_of(GO).graph, ".", "packages")
    assert ([child.path for child in found.children], found.cycles) == ([".", "a/top", "b/mid", "a/base", "a/low"], [])


def test_a_diagram_leaves_out_implied_and_slight_edges_and_counts_them():
    weights = {"ab": 30, "bc": 30, "ac": 30, "dc": 1, "de": 30, "cb": 2}
    files = {
        f"{at}/x.py": "".join(f"import {p[1]}.x\n" * n for p, n in weights.items() if p[0] == at) for at in "abcde"
    }
    diagram = layered_diagram(matrix_of(files | {"e/test_x.py": "import a.x\n"}))
    assert [row.strip() for row in diagram.mermaid.splitlines() if "|" in row] == [
        'n0 -->|"30"| n2',
        'n1 -->|"30"| n4',
        'n2 <-->|"↓30 ↑2"| n3',
    ]
    assert diagram.mermaid.count(":::cycle") == 2
    assert diagram.caption.endswith("1 edge that a longer path implies, 1 slight edge, 1 edge of tests alone.")
