from support import run, write


def ends(edges):
    return [(edge["from"], edge["to"]) for edge in edges]


def test_every_endpoint_is_a_node_and_everything_has_provenance(demo):
    graph = run(demo, "graph", "--json").result
    ids = [node["id"] for node in graph["nodes"]]
    assert ids == sorted(ids)
    assert {end for pair in ends(graph["edges"]) for end in pair} <= set(ids)
    assert ends(graph["violations"]) == [("src/shop/pay", "src/shop/ui")]
    assert ("src/shop/pay", "src/shop/ui") in set(ends(graph["bans"])) - set(ends(graph["edges"]))
    [edge] = [edge for edge in graph["edges"] if (edge["from"], edge["to"]) == ("src/shop/pay", "src/shop/db")]
    assert (edge["code_backed"], edge["imports"], edge["condition"]) == (True, 3, "needs atomic transfers")
    assert (edge["provenance"]["source"], edge["provenance"]["line"]) == ("src/shop/pay/AGENTS.md", 10)


def test_a_path_gives_its_own_edges_or_its_childrens(demo):
    around = ends(run(demo, "graph", "src/shop/pay", "--json").result["edges"])
    assert all("src/shop/pay" in pair for pair in around)
    inside = ends(run(demo, "graph", "src/shop/pay", "--scope", "inside", "--json").result["edges"])
    assert ("src/shop/pay/refund.py", "src/shop/pay/gateway.py") in inside


def test_a_repository_with_one_boundary_shows_its_structure(tmp_path):
    write(tmp_path, {"app/__init__.py": "", "app/db/rows.py": "import app.core.conf\n", "app/core/conf.py": ""})
    assert ends(run(tmp_path, "graph", "--json").result["edges"]) == [("app/db", "app/core")]


def test_a_name_cannot_break_out_of_a_diagrams_label(tmp_path):
    write(tmp_path, {'a"]\n<b>\\/x.js': "import '../c/y.js'\n", "c/y.js": ""})
    assert run(tmp_path, "graph", "--format", "mermaid").out.splitlines()[1:] == [
        '  n0["."]',
        '  n1["a#34;#93;#65533;#60;b#62;#92;"]',
        '  n2["c"]',
        '  n1 -->|"discovered 1"| n2',
    ]
    assert 'n1 [label="a\\"]\ufffd<b>\\\\"];' in run(tmp_path, "graph", "--format", "dot").out
