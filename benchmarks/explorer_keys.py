"""Whether random keys can break the explorer: python benchmarks/explorer_keys.py [--seeds 0 8] [--keys 1000] [DIR]

Each seed drives the real app on a fresh copy of the demo or of DIR, while files and HEAD change under it. Odd seeds do
not wait for the panes to fill, and every third compares with a commit. A seed fixes the choices, and not their timing.
"""

import argparse
import asyncio
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from pytest import MonkeyPatch

from driftmap.tui.keys import KEYS
from driftmap.workspace.demo import SAMPLE_REPLY, copy_sample
from driftmap.workspace.revision_choices import Compared

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from random_keys import EVERY_KEY, confine, press_random_keys

from support import commit


def run(source: Path | None, seed: int, keys: int) -> Counter:
    with tempfile.TemporaryDirectory() as name, MonkeyPatch.context() as monkeypatch:
        folder = Path(name)
        confine(monkeypatch, folder)
        if seed % 2:
            monkeypatch.setattr("driftmap.tui.type_ahead._LEAVING", set(EVERY_KEY))
        root = folder / "copy"
        if source:
            shutil.copytree(source, root, ignore=shutil.ignore_patterns(".git"))
        else:
            copy_sample(root)
        start = commit(root, {})
        options = {"compared": Compared("the start", start) if seed % 3 == 2 else None, "sample_reply": SAMPLE_REPLY}
        return asyncio.run(press_random_keys(root, seed, keys, monkeypatch, **options))


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--seeds", nargs=2, type=int, default=(0, 8), metavar=("FIRST", "END"))
    parser.add_argument("--keys", type=int, default=1000)
    parser.add_argument("directory", nargs="?", type=lambda given: Path(given).resolve())
    arguments, done, crashes = parser.parse_args(), Counter(), 0
    for seed in range(*arguments.seeds):
        try:
            done += run(arguments.directory, seed, arguments.keys)
            print(f"seed {seed}: passed, {done['keys']:,} keys so far", flush=True)
        except Exception:
            crashes += 1
            print(f"seed {seed}: {traceback.format_exc(limit=-6)}", flush=True)
    every = {(context, key.action) for context, keys in KEYS.items() for key in keys}
    print(f"{done['keys']:,} keys and {done['changes']:,} changes; {crashes} crashes")
    print(f"{len(every & done.keys())} of {len(every)} actions were tried. Not: {sorted(every - done.keys())}")
    return bool(crashes)


if __name__ == "__main__":
    sys.exit(main())
