"""A language's fast path against full parses, and its speed: python benchmarks/fast_path.py LANGUAGE DIR…

Files that the grammar cannot parse are left out of the comparison, since the full parse is no reference there.
"""

import sys
import time
from pathlib import Path

from driftmap.analyzers.interface import Project
from driftmap.analyzers.parsing import parse
from driftmap.analyzers.registry import LANGUAGES, analyzer, language_of
from driftmap.analyzers.rust.masking import mask
from driftmap.core.errors import Unreadable
from driftmap.core.repository.source import read_code
from driftmap.core.repository.tree import Tree
from driftmap.workspace.disk import DiskSource

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from languages import braces, go, php, python, ruby, rust, typescript


def agrees(language, root):
    source = DiskSource(root)
    tree = Tree(source.list())
    files = read_files(source, tree, language)
    if not files:
        sys.exit(f"{root} has no {language} files.")
    print(f"{root.name}, {language}: {len(files):,} files")
    extracts = timed_extracts(source, tree, language, files)
    classes = {declare.removeprefix("class ") for found in extracts.values() for declare in found.declares}
    compared = {
        path: both for path, found in extracts.items() if (both := sides(language, path, files[path], found, classes))
    }
    differing = {path: (fast, full) for path, (fast, full) in compared.items() if fast != full}
    print(
        f"  the fast path equals the full parse in {len(compared) - len(differing):,} of {len(compared):,} files"
        f" ({len(files) - len(compared):,} more are left out)"
    )
    for path, both in differing.items():
        fast, full = ({str(item)[:200] for part in side for item in part} for side in both)
        print(f"    {path}: extra {sorted(fast - full)[:3]}, missing {sorted(full - fast)[:3]}")
    return not differing


def read_files(source, tree, language):
    files = {}
    for path in tree.sorted_files:
        if language_of(path) == language:
            try:
                files[path] = read_code(source, path)
            except Unreadable as error:
                print(f"Skipped {path}: {error}")
    return files


def timed_extracts(source, tree, language, files):
    """Also prints the CPU time of extracting, and of resolving what was extracted."""
    tools, extracts = analyzer(language), {}
    start = time.process_time()
    for path, data in files.items():
        try:
            extracts[path] = tools.extract(path, data)
        except Unreadable as error:
            print(f"Skipped {path}: {error}")
    extracted = time.process_time()
    project = Project(source, tree, extracts)
    list(tools.packages(project))
    resolve = tools.resolver(project)
    for path, extract in extracts.items():
        for reference in extract.references:
            resolve(path, reference)
    resolving, extracting = time.process_time() - extracted, extracted - start
    size = sum(map(len, files.values())) / 1e6
    print(f"  {size:.1f} MB: extracting {extracting:.2f} s ({size / extracting:.1f} MB/s), resolving {resolving:.2f} s")
    return extracts


def sides(language, path, data, extract, classes):
    """What the fast path and the full parse find, each as some collections. None if the file is left out."""
    match language:
        case "python":
            return [sorted(extract.references)], [python.full_parse(path, data)]
        case "typescript":
            both = typescript.compare(path, data)
            return both and ([both[0]], [both[1]])
        case "jvm" | "csharp" | "c":
            full = None if path.endswith(".kts") else braces.full(path, data)
            return full and (braces.narrowed(path, data), full)
        case _ if parse(language, data).has_error:
            return None
        case "go":
            return [go.fast_path(extract)], [go.full_parse(data)]
        case "ruby":
            return ruby.fast_path(extract), ruby.full_parse(data)
        case "php":
            return [php.fast_path(extract, classes)], [php.full_parse(data, classes)]
        case "rust":
            plain = rust.without_macros(data)
            fast = [b"".join(mask(data).split())], rust.fast_path(analyzer(language).extract(path, plain))
            return fast, ([rust.code_bytes(data)], rust.full_parse(plain))
    sys.exit(f"There is no full parse of {language} to compare with.")


if __name__ == "__main__":
    names = [language.name for language in LANGUAGES]
    if len(sys.argv) < 3 or sys.argv[1] not in names:
        sys.exit(f"{__doc__}LANGUAGE is one of {', '.join(names)}.")
    results = [agrees(sys.argv[1], Path(root)) for root in sys.argv[2:]]
    sys.exit(not all(results))
