"""A fast path against full parses, and its speed: python benchmarks/fast_path.py go|rust|ruby|php DIR…

Files that the grammar cannot parse are left out of the comparison, since the full parse is no reference there.
"""

import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from driftmap.analyzers.parsing import parse
from driftmap.analyzers.registry import analyzer, language_of
from driftmap.analyzers.rust.masking import mask
from driftmap.core.errors import Unreadable
from driftmap.core.source import read_code
from driftmap.workspace.disk import DiskSource

sys.path.append(str(Path(__file__).parents[1] / "tests"))


def agrees(language, root):
    source, files = DiskSource(root), {}
    for path in sorted(source.list()):
        if language_of(path) == language:
            with suppress(Unreadable):
                files[path] = read_code(source, path)
    extract, reference = analyzer(language).extract, import_module(f"{language}_reference")
    start = time.process_time()
    extracts = {path: extract(path, data) for path, data in files.items()}
    seconds, megabytes = time.process_time() - start, sum(map(len, files.values())) / 1e6
    classes = {each.removeprefix("class ") for found in extracts.values() for each in found.declares}

    def same(path, data):
        if language == "php":
            return reference.fast_path(extracts[path], classes) == reference.full_parse(data, classes)
        if language == "rust":
            plain = reference.without_macros(data)
            masked = b"".join(mask(data).split()) == reference.code_bytes(data)
            return masked and reference.fast_path(extract(path, plain)) == reference.full_parse(plain)
        return reference.fast_path(extracts[path]) == reference.full_parse(data)

    valid = {path: data for path, data in files.items() if not parse(language, data).has_error}
    differing = [path for path, data in valid.items() if not same(path, data)]
    print(
        f"{root.name}: {len(files):,} files, {megabytes:.1f} MB, {seconds:.2f} s of CPU, {megabytes / seconds:.1f} MB/s"
    )
    print(f"  the fast path equals the full parse in {len(valid) - len(differing):,} of {len(valid):,} files")
    for path in differing:
        print(f"    {path}")
    return not differing


if __name__ == "__main__":
    results = [agrees(sys.argv[1], Path(root)) for root in sys.argv[2:]]
    sys.exit(not all(results))
