"""Go: an import names a package, which is a directory of a module."""

from ...core.code import Signature
from ..interface import Analyzer
from ..outline import signatures
from ..parsing import parse
from .extract import extract
from .modules import packages
from .resolve import is_testdata, resolver


def is_test(path: str) -> bool:
    return path.endswith("_test.go") or is_testdata(path)


def outline(_path: str, data: bytes) -> list[Signature]:
    found = signatures(
        parse("go", data),
        data,
        definitions={"function_declaration", "method_declaration", "const_spec", "var_spec", "type_alias"}
        | {"field_declaration", "method_elem", "type_elem"},
        containers={"type_spec"},
        wrappers={"type_declaration", "const_declaration", "var_declaration", "var_spec_list"}
        | {"struct_type", "interface_type", "field_declaration_list"},
    )
    return found


ANALYZER = Analyzer(extract, resolver, is_test, packages, outline)
