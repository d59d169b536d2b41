from collections.abc import Iterator, Sequence

import click
from rich.text import Text

from ...core.questions.statements import Judgement
from ...core.questions.uses import Defined, Mention, Use, UsesAnswer, UsesRequest, ask_uses
from ..call import Call, headless
from ..forms import Json, provenance_json
from ..terminal import all_option, section, text


@headless
@click.argument("name")
@all_option
def command(call: Call, name: str, limit: int | None) -> None:
    """Show where a definition is used. NAME is `refund`, `Cart.total`, `path::name`, or text such as a route."""
    answer = ask_uses(call.snapshot, UsesRequest.parse(name, call.path))
    call.answer(lambda: result(answer), lambda: _plain(name, answer, limit))


def result(answer: UsesAnswer) -> Json:
    return uses_json(answer) | {"mentions": [mention._asdict() for mention in answer.mentions]}


def uses_json(answer: UsesAnswer) -> Json:
    """Return the keys that `impact` shares."""
    return {
        "definitions": [
            {"path": one.path, "name": one.name, "kind": one.kind, "line": one.line, "end_line": one.end_line}
            for one in answer.definitions
        ],
        "uses": list(map(use_json, answer.uses)),
        "implementations": [{"path": one.path, "name": one.name, "line": one.line} for one in answer.implementations],
        "statements": list(map(statement_json, answer.statements)),
    }


def statement_json(statement: Judgement) -> Json:
    return {"path": statement.path, "line": statement.line, "text": statement.text, "verdict": statement.verdict}


def use_json(use: Use) -> Json:
    return {
        "path": use.path,
        "line": use.line,
        "within": use.within.name if use.within else None,
        "of": use.target,
        "kind": use.kind,
        "resolved": use.resolved,
        "through": use.through.id if use.through else None,
        "is_test": use.is_test,
        "provenance": provenance_json(use.provenance),
    }


def _plain(name: str, answer: UsesAnswer, limit: int | None) -> Iterator[Text]:
    if len(answer.definitions) > 1:
        yield text(f"{name} could mean several definitions. Ask again with one of these.", "bold")
        yield from section("Definitions", answer.definitions, definition_row, limit)
    else:
        titles = (f"{defined.provenance.place}  {defined.signature}" for defined in answer.definitions)
        yield text(next(titles, answer.text), "bold")
        yield text(answer.describe())
        yield from uses_text(answer, answer.statements, limit)
    yield from mentions_text(answer, limit)


def uses_text(answer: UsesAnswer, statements: Sequence[Judgement], limit: int | None) -> Iterator[Text]:
    def row(use: Use) -> list[Text | str]:
        named = use.through or (use.of if len(answer.definitions) > 1 else None)
        kind = f"{use.kind} of {named.name}" if named else use.kind
        return [use.provenance.place, use.within.name if use.within else "", kind, text(answer.line_of(use), "dim")]

    sections = answer.sections
    yield from section("Uses", sections.in_code, row, limit)
    yield from section("Uses in tests", sections.in_tests, row, limit)
    yield from section("Overrides and implementations", sections.overrides, row, limit)
    yield from section("Through a base or an interface", sections.through_a_base, row, limit)
    yield from section("Matched by name only", [*sections.in_code_by_name, *sections.in_tests_by_name], row, limit)
    yield from section(
        "Named in contracts", statements, lambda one: [one.provenance.place, one.text, one.verdict], limit
    )


def mentions_text(answer: UsesAnswer, limit: int | None) -> Iterator[Text]:
    def row(mention: Mention) -> list[Text | str]:
        return [mention.provenance.place, text(answer.line_of(mention), "dim")]

    others = answer.mentions_besides(answer.statements)
    return section("Mentions" if len(others) == len(answer.mentions) else "Other mentions", others, row, limit)


def definition_row(defined: Defined) -> list[Text | str]:
    return [defined.id, text(f"{defined.kind}, line {defined.line}", "dim")]
