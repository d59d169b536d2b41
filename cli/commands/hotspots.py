from collections.abc import Iterator

import click
from rich.text import Text

from ...core.questions.hotspots import Hotspot, HotspotsAnswer, HotspotsRequest, ask_hotspots
from ...core.repository import paths
from ...core.text import count
from ..call import Call, headless
from ..forms import Json
from ..terminal import all_option, section, text


@headless
@click.argument("path", required=False)
@all_option
def command(call: Call, path: str | None, limit: int | None) -> None:
    """List the large files that change most, and who knows them.

    Heat is the last year's commits times the lines.
    """
    answer = ask_hotspots(call.snapshot, HotspotsRequest(call.path_or_root(path)))
    call.answer(lambda: result(answer), lambda: plain(answer, limit))


def result(answer: HotspotsAnswer) -> Json:
    hotspots = [
        {
            "path": spot.path,
            "commits": spot.commits,
            "lines": spot.lines,
            "dependents": spot.dependents,
            "authors": [{"name": name, "commits": commits} for name, commits in spot.authors],
            "changes_with": [
                {"path": other.path, "commits": len(other.commits), "linked": other.is_linked}
                for other in spot.companions
            ],
        }
        for spot in answer.files
    ]
    return {"hotspots": hotspots, "history": answer.activity.reach}


def plain(answer: HotspotsAnswer, limit: int | None) -> Iterator[Text]:
    if answer.activity.reach != "none":
        commits = count(answer.whole.commits, "commit")
        yield text(f"Hot spots in {paths.describe(answer.whole.path)}: {commits} in the last year", "bold")
    if answer.activity.gap:
        yield text(answer.activity.gap, "warning")
    yield from section("Source", answer.source, _row, limit)
    yield from section("Tests and other files", answer.others, _row, limit and limit // 2)
    rows = [[count(commits, "commit").rjust(11), " and ".join(pair)] for pair, commits in answer.unlinked_pairs]
    yield from section("Change together, with no link between them", rows, list, limit)


def _row(spot: Hotspot) -> list[Text | str]:
    lines, commits = count(spot.lines, "line"), count(spot.commits, "commit")
    return [spot.path, lines.rjust(12), commits.rjust(11), text(spot.describe_authors(), "dim")]
