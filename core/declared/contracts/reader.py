"""From a contract's text to what it declares."""

from collections.abc import Mapping

from ...checks.check import SEVERITIES, Finding
from ...documents.passages import read_passages
from ...repository.samples import is_sample
from ..model import Contract
from ..names.resolver import NameResolver
from .bans import read_bans
from .dependencies import read_dependencies
from .document import Document
from .guidance import Guide, read_requires
from .mentions import read_mentions
from .ownership import read_owners, read_owns


def read_contract(path: str, text: str, targets: NameResolver, guides: Mapping[str, Guide] | None = None) -> Contract:
    """The file need not exist, so an edit can be read back before it is written."""
    document = Document(path, read_passages(text.removeprefix("\ufeff")), targets)
    declarations, list_line = read_dependencies(document)
    bans, unconfirmed_bans = read_bans(document)
    mentions = read_mentions(document)
    return Contract(
        path,
        declarations,
        list_line,
        bans,
        unconfirmed_bans,
        read_owners(document),
        read_owns(document),
        read_requires(document, guides or {}),
        mentions,
        () if is_sample(path) else _one_for_each_target(document.findings),
    )


def _one_for_each_target(findings: list[Finding]) -> tuple[Finding, ...]:
    worst: dict[str | None, Finding] = {}
    for finding in sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        worst.setdefault(finding.target, finding)
    return tuple(worst.values())
