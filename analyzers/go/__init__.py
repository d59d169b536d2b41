"""Go: an import names a package, which is a directory of a module."""

import re

from ...core.code.conventions import Scoping
from ...core.code.definitions import Definition
from ...core.repository import paths
from ...core.repository.tree import Tree
from ..comments import SLASHES_AND_BACKTICKS
from ..interface import Analyzer, calls_from, in_no_file
from ..outline import signatures
from ..parsing import parse
from .extract import after_move, extract
from .modules import packages, requirements
from .resolve import is_testdata, resolver
from .scoping import SYNTAX, top_names
from .toolchain import TOOLCHAIN

_RECEIVER = re.compile(r"func ?\((?:\w+ )? ?\*? ?(\w+)")
_MEMBERS = {"const_spec", "var_spec", "type_alias", "field_declaration", "method_elem", "type_elem"}
_GROUPS = {"var_spec_list", "struct_type", "interface_type", "field_declaration_list"}


def is_test(path: str) -> bool:
    return path.endswith("_test.go") or is_testdata(path)


def outline(_path: str, data: bytes) -> list[Definition]:
    found: list[Definition] = []
    root = parse("go", data)
    for node in root.children:
        keyword = node.type.removesuffix("_declaration")
        # One keyword may stand over a whole group, so each member is given its own.
        if keyword in ("const", "var", "type"):
            members = signatures(node, data, definitions=_MEMBERS, containers={"type_spec"}, wrappers=_GROUPS)
            found += (
                definition
                if definition.depth
                else definition._replace(signature=f"{keyword} {definition.signature.removesuffix(' {')}")
                for definition in members
            )
    functions = {"function_declaration", "method_declaration"}
    for function in signatures(root, data, definitions=functions, containers=(), wrappers=()):
        receiver = _RECEIVER.match(function.signature)
        found.append(function._replace(owner=receiver[1]) if receiver else function)
    return sorted(found, key=lambda definition: definition.line)


def _is_exported(name: str) -> bool:
    return name[:1].isupper()


def _doc_files(tree: Tree, directory: str) -> list[str]:
    files = (file for file in tree.children(directory) if file.endswith(".go") and not file.endswith("_test.go"))
    return sorted(files, key=lambda file: paths.name(file) != "doc.go")


ANALYZER = Analyzer(
    extract,
    resolver,
    is_test,
    outline,
    packages,
    requirements,
    test_call=calls_from(f"{__name__}.runners"),
    comments=SLASHES_AND_BACKTICKS,
    name_syntax=SYNTAX,
    top_names=top_names,
    is_public=lambda defined, _around: all(map(_is_exported, defined.chain)),
    after_move=after_move,
    move_needs=(
        "A Go file takes the `package` line of its new folder, and a name from another package needs that "
        "package's prefix."
    ),
    program_package="main",
    forbids_cycles_between="packages",
    doc_comment=r"(?m)^(?://|/\*\s*) ?(Package \w+ .*\n(?:(?!package |\*/).*\w.*\n)*)",
    doc_files=_doc_files,
    scoping=Scoping(
        is_followed=True,
        names_arguments=in_no_file,
        has_static_types=True,
        interface_member=rb"(?:\n[ \t]+|interface *\{ *|; *)%b\(",
        imports_directories=True,
        can_export=_is_exported,
        module_import=r'(?:import\s+)?(?:\w+\s+)?"',
    ),
    toolchain=TOOLCHAIN,
)
