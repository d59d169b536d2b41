"""Java imports against javac's, which compiles the given folders of a workspace as one. Needs a JDK, 17 or later.

Usage: python benchmarks/accuracy_java.py ROOT FOLDER...
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path

from accuracy import edges, report


def main(root, *folders):
    root = Path(root)
    found = (path.relative_to(root).as_posix() for folder in folders for path in (root / folder).rglob("*.java"))
    files = {path for path in found if "/resources/" not in path and not path.endswith("module-info.java")}
    command = ["java", Path(__file__).resolve().with_name("JavacImports.java")]
    listing = subprocess.run(
        command, input="\n".join(sorted(files)), cwd=root, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    oracle = {
        (source, target) for source, target in (row.split("\t") for row in listing.splitlines()) if source != target
    }
    ours = {edge for edge in edges(root, "jvm") if edge[0] in files}
    names = Counter(path.rpartition("/java/")[2] for path in files)

    def explain(edge, _side):
        if any(names[path.rpartition("/java/")[2]] > 1 for path in edge):
            return "two modules declare the class, and one compilation keeps only the first"
        return None

    return not report(f"{root.name} against javac", ours, oracle, explain)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[2:] else __doc__)
