from collections.abc import Iterator
from itertools import groupby

import click
from rich.text import Text

from ...core.questions.impact.links import ImpactLink
from ...core.questions.why import CHAIN_LIMIT, WhyAnswer, WhyRequest, ask_why
from ..call import Call, headless
from ..forms import Json, provenance_json
from ..terminal import columns, hint, mark, text
from .impact import link_cells, link_options


@headless
@click.argument("source", metavar="FROM")
@click.argument("target", metavar="TO")
@click.option("--limit", type=click.IntRange(1, 1000), default=CHAIN_LIMIT, metavar="N", help="Show at most N chains.")
@link_options
def command(call: Call, source: str, target: str, limit: int, tests: bool, types: bool) -> None:
    """Show the shortest chains by which FROM depends on TO. Either may be `path::name`."""
    answer = ask_why(call.snapshot, WhyRequest(call.subject(source), call.subject(target), limit, tests, types))
    call.answer(lambda: result(answer), lambda: plain(answer))


def result(answer: WhyAnswer) -> Json:
    return {
        "from": answer.source,
        "to": answer.target,
        "chains": [chain.paths for chain in answer.chains],
        "links": [[_link_json(link) for link in chain.links] for chain in answer.chains],
        "more": answer.more,
    }


def _link_json(link: ImpactLink) -> Json:
    return {
        "from": link.source,
        "to": link.target,
        "kind": link.kind,
        "severity": link.severity,
        "provenance": provenance_json(link.provenance),
    }


def plain(answer: WhyAnswer) -> Iterator[Text]:
    yield text(answer.describe(), "bold")
    if not answer.chains:
        if answer.reverse:
            yield text(f"But {answer.target} depends on {answer.source}: swap the two to see how.")
        return
    hops = len(answer.chains[0].links)
    links = list(dict.fromkeys(link for chain in answer.chains for link in chain.links))
    unsaid = dict(zip(links, columns([[mark(link.severity), *link_cells(link)] for link in links]), strict=True))
    for index, chain in enumerate(answer.chains):
        if hops > 1 or not index:
            yield Text()
        for is_new, run in groupby(chain.links, key=unsaid.__contains__):
            steps = list(run)
            if is_new:
                yield from map(unsaid.pop, steps)
            else:
                yield text(f"  ⋮ as above, from {steps[0].source} to {steps[-1].target}", "dim")
    if answer.more:
        yield text("  … and more chains of this length", "dim").append(hint(" (--limit)"))
