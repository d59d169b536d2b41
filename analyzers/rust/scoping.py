"""How Rust binds and uses names."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from tree_sitter import Node

from ...core.code.names import EVERYTHING, Binding, Chain
from ...core.repository import paths
from ..excerpting import BodySyntax
from ..interface import Extract
from ..name_syntax import ANY_FIELD, NameSyntax, ParsedFile
from ..parsing import line
from .facts import MOD, PATH, USE
from .masking import mask
from .uses import parse_use

if TYPE_CHECKING:
    from ..expression_syntax import ExpressionSyntax

_RELATIVE = ("crate", "$crate", "self", "super")
_ITEMS = ("function", "struct", "enum", "union", "trait", "type", "const", "static")
_SEQUENTIAL = ("let_declaration", "let_condition", "for_expression")


def _bindings(file: ParsedFile) -> Iterator[Binding]:
    for reference in file.references:
        if reference.form == MOD:
            yield Binding((reference.spec,), file.targets(reference), (), reference.line, reference.spec)
        elif reference.form == PATH:
            for target in file.targets(reference):
                yield Binding(_split(reference.spec, target)[0], (target,), (), reference.line)
    written = [reference for reference in file.references if reference.form == USE]
    for _, lineage in file.lineages("use"):
        if lineage[0].type != "use" or lineage[1].type != "use_declaration":
            continue
        declaration, holder = lineage[1:3]
        for path, name in parse_use(mask(file.data[lineage[0].start_byte : declaration.end_byte])):
            same = (reference for reference in written if reference.spec == path)
            reference = min(same, key=lambda reference: abs(reference.line - line(declaration)), default=None)
            word = path.rpartition(":")[2].encode()
            place = max(file.data.find(word, declaration.start_byte, declaration.end_byte), declaration.start_byte)
            number = line(declaration) + file.data.count(b"\n", declaration.start_byte, place)
            exported = "" if holder.type == "block" else name
            visible = (0 if holder == file.root else holder.start_byte, holder.end_byte)
            targets = file.targets(reference) if reference else ()
            for target in targets:
                is_inline = target == file.path and not path.startswith(_RELATIVE)
                taken = tuple(path.split("::")) if is_inline else _split(path, target)[1]
                yield Binding((name,), (target,), taken, number, exported, *visible)
            if not targets and path[:1].isupper():
                yield Binding((name,), (file.path,), tuple(path.split("::")), number, exported, *visible)
            elif not targets and name != EVERYTHING:
                yield Binding((name,), (), (word.decode(),), number, exported, *visible)


def _split(path: str, target: str) -> tuple[Chain, Chain]:
    """Split a path into what names the module of a file, and what is taken from that file."""
    parts = tuple(path.lstrip(":").replace("$crate", "crate").split("::"))
    module = paths.name(target.removesuffix("/mod.rs")).removesuffix(".rs")
    named = (index for index, part in enumerate(parts, 1) if part in _RELATIVE or part == module)
    # A function may have its module's name, as in `parse::parse`.
    length = max((index for index in named if index < 2 or parts[index - 2] != module), default=1)
    return parts[:length], parts[length:]


def top_names(_extract: Extract, read: Callable[[], bytes]) -> Iterator[str]:
    """Any word in the head of an `impl` block, after its trait, may be the type that it adds to."""
    for head in re.findall(rb"impl[\s<][^{;()]*\{", read()):
        extended = re.split(rb"\swhere\s", head)[0].rpartition(b" for ")[2]
        yield from (f"{word}." for word in re.findall(r"\w+", extended.decode("utf-8", "replace")))


def _is_constant_pattern(lineage: list[Node]) -> bool:
    word, parent = lineage[:2]
    return parent.type.endswith("_pattern") and (word.type == "field_identifier" or (word.text or b"")[:1].isupper())


def _expressions(_path: str) -> "ExpressionSyntax":
    from .expressions import SYNTAX

    return SYNTAX


SYNTAX = NameSyntax(
    lambda _path, data: ("rust", data),
    bindings=_bindings,
    imports=("use_declaration",),
    members=("field_identifier", "shorthand_field_identifier"),
    binders={
        **dict.fromkeys((*(f"{item}_item" for item in _ITEMS), "macro_definition", "type_parameter"), "name"),
        **dict.fromkeys((*_SEQUENTIAL, "parameter"), "pattern"),
        **dict.fromkeys(
            ("field_declaration", "enum_variant", "mod_item", "function_signature_item", "associated_type"), "name"
        ),
        **dict.fromkeys(("closure_parameters", "match_pattern"), ANY_FIELD),
    },
    patterns={"tuple_pattern", "tuple_struct_pattern", "slice_pattern", "mut_pattern", "ref_pattern"}
    | {"reference_pattern", "struct_pattern", "field_pattern", "or_pattern", "captured_pattern"},
    scopes={"block", "function_item", "closure_expression", "for_expression", "if_expression", "while_expression"}
    | {"impl_item", "trait_item", "struct_item", "enum_item", "function_signature_item"}
    | {"union_item", "enum_variant", "mod_item", "type_item", "match_arm"},
    sequential=_SEQUENTIAL,
    is_constant_pattern=_is_constant_pattern,
    expressions=_expressions,
    bodies=lambda _path: BodySyntax(rb"(?:(?:pub\S* |async |const |unsafe )*fn |\) ).*(?<= )", alias=rb"%b as (\w+)"),
)
