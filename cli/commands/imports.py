import click

from ...core.repository.paths import ROOT
from ...core.text import one_line
from ..call import Call, headless
from ..forms import imports_json


@headless
@click.argument("path", required=False)
def command(call: Call, path: str | None) -> None:
    """List the imports of the files under PATH.

    These are the evidence behind every edge. Only imports that stay inside the repository are listed.
    """
    imports = call.snapshot.code.imports_from(call.path(path) if path else ROOT)
    call.answer(
        lambda: {"imports": imports_json(imports)},
        lambda: (
            "".join(
                one_line(f"{found.source}:{found.line} → {found.target}  {found.kind}{', test' if found.test else ''}")
                + "\n"
                for found in imports
            )
            or "No imports of the repository's own code.\n"
        ),
    )
