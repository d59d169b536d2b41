"""C#."""

from ...core.code import Signature
from ..interface import Analyzer
from ..outline import signatures
from ..parsing import parse
from .extract import extract
from .projects import is_test
from .resolve import Resolver, packages

_TYPES = {f"{kind}_declaration" for kind in ("class", "struct", "interface", "record", "record_struct", "enum")}
_MEMBERS = {
    f"{kind}_declaration"
    for kind in ("method", "constructor", "property", "indexer", "field", "event", "event_field", "delegate")
} | {"operator_declaration", "conversion_operator_declaration", "enum_member_declaration"}
_BODIES = {"declaration_list", "enum_member_declaration_list", "preproc_if", "preproc_elif", "preproc_else"}
_NAMESPACES = {"namespace_declaration", "file_scoped_namespace_declaration"}


def _outline(_path: str, data: bytes) -> list[Signature]:
    root = parse("csharp", data)
    return signatures(root, data, definitions=_MEMBERS, containers=_TYPES, wrappers=_BODIES | _NAMESPACES)


ANALYZER = Analyzer(extract, Resolver, is_test, packages, _outline)
