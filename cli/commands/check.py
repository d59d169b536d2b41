import click

from ..call import Call, headless
from ..forms import finding_json
from ..terminal import text


@headless
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def command(call: Call, strict: bool) -> int:
    """Report where the contracts and the code disagree."""
    findings = call.snapshot.findings
    call.answer(
        lambda: {"diagnostics": [finding_json(finding) for finding in findings]},
        lambda: [text(f"{f.code} {f.path}:{f.line or 1} {f.message}", f.severity) for f in findings],
    )
    return any(finding.severity == "error" or (strict and finding.severity == "warning") for finding in findings)
