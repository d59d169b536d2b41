"""TypeScript's imports by walking a full parse: what the fast path must equal. Comments and error nodes give none."""

import re

from driftmap.analyzers.parsing import line, parse, text
from driftmap.analyzers.typescript.extract import extract
from driftmap.analyzers.typescript.scripts import scripts

FUNCTIONS = {
    "arrow_function",
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
}
TYPES = {"type_annotation", "type_alias_declaration", "type_arguments", "type_parameters", "interface_declaration"}


def compare(path, data):
    """The fast path's and the full parse's (line, specifier, kind); None if the grammar rejects the file.

    Imports written in comments are left out of both, since the tree does not look inside a comment.
    """
    full, commented = [], set()
    for script in scripts(path, data):
        root = parse(script.grammar, script.data)
        if root.has_error:
            return None
        if script.src:
            full.append((script.lines_above + 1, script.src, "runtime"))
        for node, deferred, in_type in _walk(root):
            at = line(node) + script.lines_above
            if node.type == "comment" and _may_import(comment := text(node, script.data), script):
                commented.update(range(at, at + comment.count("\n") + 1))
            elif (found := _import(node, script.data, deferred, in_type)) and found[0]:
                full.append((at, found[0], "type-only" if re.search(r"\.d\.[cm]?ts$", path) else found[1]))
    fast = [
        (reference.line, reference.spec, reference.kind)
        for reference in extract(path, data).references
        if reference.form != "computed"
    ]
    return tuple(sorted(e for e in side if e[0] not in commented or e[2] != "type-only") for side in (fast, full))


def _may_import(comment, script):
    return comment.startswith("/// <reference") or (comment.startswith("/**") and not script.typed and "@" in comment)


def _walk(root):
    stack = [(root, False, False)]
    while stack:
        node, deferred, in_type = stack.pop()
        yield node, deferred, in_type
        cast = node.type in ("as_expression", "satisfies_expression")
        # The grammar reads `await f<typeof import("x")>(y)` as two comparisons.
        in_type = in_type or (node.type == "unary_expression" and node.children[0].type == "typeof")
        for index, child in enumerate(node.named_children):
            stack.append((child, deferred or node.type in FUNCTIONS, in_type or node.type in TYPES or (cast and index)))


def _import(node, data, deferred, in_type):
    if node.type in ("import_statement", "export_statement"):
        clause = next((child for child in node.children if child.type == "import_require_clause"), node)
        source = clause.child_by_field_name("source")
        return source and (text(source, data)[1:-1], "type-only" if _types_only(node) else "runtime")
    if node.type == "module" and (name := text(node.child_by_field_name("name"), data)[1:-1]).startswith("."):
        return name, "type-only"
    if node.type != "call_expression" or (callee := text(node.children[0], data)) not in ("import", "require"):
        return None
    arguments = [child for child in node.child_by_field_name("arguments").named_children if child.type != "comment"]
    if not arguments or arguments[0].type not in ("string", "template_string") or "${" in text(arguments[0], data):
        return None
    kinds = {"import": "type-only" if in_type else "dynamic", "require": "deferred" if deferred else "runtime"}
    return text(arguments[0], data)[1:-1], kinds[callee]


def _types_only(statement):
    def marked(node):
        return any(child.type in ("type", "typeof") for child in node.children)

    def parts(node):
        return [child for child in node.named_children if child.type != "comment"]

    clause = parts(statement)[0]
    bindings = parts(clause) if clause.type == "import_clause" else [clause]
    names = parts(bindings[0]) if bindings[0].type in ("named_imports", "export_clause") else []
    return marked(statement) or (bool(names) and all(map(marked, names)))
