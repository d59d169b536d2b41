"""The CPU time that finding a member's direct uses takes after the scan. No compiler is needed.

Usage: python benchmarks/uses_speed.py [DIRECTORY…]

Each code base gives the 100 members that `accuracy_uses.py --members` samples, of its commonest language. Without a
directory, they are mitmproxy and maplibre-gl, and one method that 737 of Home Assistant's files name is timed too.
"""

import statistics
import sys
from collections import Counter
from pathlib import Path

import corpora
from accuracy_uses import MOST_MEDIAN, MOST_SECONDS, SEED, sample, timed_uses

from driftmap.workspace.collector import collect_rarely
from driftmap.workspace.scan import scan_directory


def time_sample(root):
    snapshot = scan_directory(root)
    if not (files := snapshot.code.files):
        sys.exit(f"{root} has no source files.")
    ((language, _),) = Counter(file.language for file in files.values()).most_common(1)
    chosen = sample(snapshot, [path for path, file in files.items() if file.language == language], SEED, members=True)
    if not chosen:
        sys.exit(f"{root} has no methods or fields.")
    _, seconds = timed_uses(snapshot, chosen)
    median, most = statistics.median(seconds), max(seconds)
    print(f"{root}: median {median * 1000:.0f} ms, most {most:.1f} s ({chosen[seconds.index(most)].name})")
    return median <= MOST_MEDIAN and most <= MOST_SECONDS


def time_widely_used():
    snapshot = scan_directory(corpora.wheel(corpora.HOME_ASSISTANT))
    defined = snapshot.uses.require("homeassistant/helpers/entity.py", "Entity.async_write_ha_state")
    (uses,), (seconds,) = timed_uses(snapshot, [defined])
    print(f"Home Assistant's {defined.name}: {seconds:.1f} s for {len(uses):,} uses")
    return seconds <= MOST_SECONDS


def main():
    collect_rarely()
    if given := [Path(name).resolve() for name in sys.argv[1:]]:
        results = list(map(time_sample, given))
    else:
        roots = (corpora.wheel("mitmproxy==11.0.2"), corpora.npm_package("maplibre-gl@4.7.1") / "src")
        results = [*map(time_sample, roots), time_widely_used()]
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
