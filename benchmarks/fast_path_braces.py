"""Java, Kotlin, C# and C or C++: the narrowed reading against a full parse, and its speed.

Usage: python benchmarks/fast_path_braces.py DIRECTORY...
"""

import sys
import time
from collections import defaultdict
from pathlib import Path

from driftmap.analyzers.interface import Project
from driftmap.analyzers.registry import analyzer, language_of
from driftmap.core.errors import Unreadable
from driftmap.core.source import read_code
from driftmap.core.tree import Tree
from driftmap.workspace.disk import DiskSource

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from braces_reference import full, narrowed


def speed(source, tree, language, files):
    tools = analyzer(language)
    start = time.process_time()
    project = Project(source, tree, {path: tools.extract(path, data) for path, data in files.items()})
    extracted = time.process_time()
    list(tools.packages(project))
    resolve = tools.resolver(project)
    for path, extract in project.extracts.items():
        for reference in extract.references:
            resolve(path, reference)
    resolving, extracting = time.process_time() - extracted, extracted - start
    size = sum(map(len, files.values())) / 1e6
    print(f"  {size:.1f} MB: extracting {extracting:.2f} s ({size / extracting:.1f} MB/s), resolving {resolving:.2f} s")


def differences(files):
    references = {path: full(path, data) for path, data in files.items() if not path.endswith(".kts")}
    parsed = {path: found for path, found in references.items() if found}
    different = [path for path, found in parsed.items() if found != narrowed(path, files[path])]
    print(f"  {len(different):,} differ, of the {len(parsed):,} that the grammar parses without error")
    for path in different[:10]:
        ours, theirs = ({*imports, *names} for imports, names in (narrowed(path, files[path]), parsed[path]))
        print(f"    {path}: extra {sorted(map(str, ours - theirs))[:3]}, missing {sorted(map(str, theirs - ours))[:3]}")
    return len(different)


def main(roots):
    different = 0
    for root in map(Path, roots):
        source = DiskSource(root)
        tree, by_language = Tree(source.list()), defaultdict(dict)
        for path in tree.sorted_files:
            if (language := language_of(path)) in ("jvm", "csharp", "c"):
                try:
                    by_language[language][path] = read_code(source, path)
                except Unreadable as error:
                    print(f"Skipped {path}: {error}")
        for language, files in by_language.items():
            print(f"{root.name}, {language}: {len(files):,} files")
            speed(source, tree, language, files)
            different += differences(files)
    return bool(different)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
