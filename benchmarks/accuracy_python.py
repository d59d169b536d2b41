"""Python's imports against grimp's, and the fast path against full parses: python benchmarks/accuracy_python.py"""

import json
import sys
from functools import partial

import corpora
from accuracy import module_file, report
from fast_path import agrees

from driftmap.core.repository.history import Basis
from driftmap.workspace.disk import DiskSource
from driftmap.workspace.scan import scan

ORACLE = """
import grimp, json, sys
sys.path.insert(0, ".")
graph = grimp.build_graph(sys.argv[1], cache_dir=None)
print(json.dumps({module: sorted(graph.find_modules_directly_imported_by(module)) for module in graph.modules}))
"""


def compare(requirement, package):
    root = corpora.wheel(requirement)
    snapshot = scan(DiskSource(root), Basis())

    file_of = partial(module_file, snapshot)
    graph = json.loads(corpora.run(corpora.python_tools(corpora.GRIMP), "-B", "-c", ORACLE, package, cwd=root))
    oracle = {(file_of(module), file_of(other)) for module in graph for other in graph[module] if other != module}
    seen = set(map(file_of, graph))
    static = {(imported.source, imported.target) for imported in snapshot.code.imports if imported.kind != "dynamic"}

    def explain(edge, side):
        if side == "extra" and not seen.issuperset(edge):
            return "grimp does not see one of the files (a stub, or a folder with no __init__.py)"
        if side == "extra" and edge not in static:
            return "a literal import_module() or __import__(), which grimp does not read"
        return None

    accurate = report(
        requirement, {(imported.source, imported.target) for imported in snapshot.code.imports}, oracle, explain
    )
    print(f"  {len(snapshot.code.unknowns)} unknowns")
    return agrees("python", root) and accurate


if __name__ == "__main__":
    results = [compare(corpora.DJANGO, "django"), compare(corpora.HOME_ASSISTANT, "homeassistant")]
    sys.exit(not all(results))
