"""What a parse of a whole PHP file finds, to hold the fast path against.

The fast path takes any capitalised word for a possible class, and only a declared class gives an edge. So bare names
are compared among `classes`.
"""

from driftmap.analyzers.parsing import line, parse, text
from driftmap.analyzers.php.extract import ANCHORED, BARE, QUALIFIED, SEARCHED
from driftmap.analyzers.php.statements import included, used

_LIST_CLASSES = ("named_type", "base_clause", "class_interface_clause", "object_creation_expression", "use_declaration")
_OPEN_WITH_A_CLASS = ("scoped_call_expression", "scoped_property_access_expression", "class_constant_access_expression")
_CLASSES = ("class_declaration", "interface_declaration", "trait_declaration", "enum_declaration")
_FUNCTIONS = ("function_definition", "method_declaration", "anonymous_function")


def fast_path(extract, classes):
    found = {
        (
            reference.form,
            reference.spec,
            *(() if reference.form in (BARE, QUALIFIED) else (reference.line, reference.kind)),
        )
        for reference in extract.references
        if reference.form != BARE or reference.spec in classes
    }
    return found | {tuple(declare.split(" ")) for declare in extract.declares}


def full_parse(data, classes):
    found, namespace, aliases = set(), "", {}
    stack = [(parse("php", data), None, False)]
    while stack:
        node, parent, in_function = stack.pop()
        name, children = node.child_by_field_name("name"), node.named_children
        if node.type == "namespace_definition":
            namespace, aliases = text(name, data) + "\\" if name else "", {}
        elif node.type == "namespace_use_declaration":
            for use in used(node, data):
                found.add((use.form, use.name, line(node), "runtime"))
                aliases |= {use.alias.lower(): use.name} if use.form == "class" else {}
            continue
        elif node.type in (*_CLASSES, "function_definition"):
            found.add(("class" if node.type in _CLASSES else "function", namespace + text(name, data)))
        elif node.type == "const_declaration" and not parent.type.endswith("declaration_list"):
            found.add(("const", namespace + text(children[0].children[0], data)))
        elif node.type.startswith(("require_", "include_")) and (target := included(node, data)):
            kind = "deferred" if in_function else "runtime"
            found.add((ANCHORED if target.anchored else SEARCHED, target.path, line(node), kind))
            continue
        elif node.type in ("qualified_name", "relative_name"):
            first, _, rest = text(node, data).partition("\\")
            start = {"": "", "namespace": namespace}.get(first, aliases.get(first.lower(), namespace + first) + "\\")
            found.add((QUALIFIED, start + rest))
            continue
        elif node.type in ("encapsed_string", "heredoc"):
            continue
        elif node.type == "name" and _names_a_class(node, parent):
            word = text(node, data)
            if word.lower() not in aliases and namespace + word in classes:
                found.add((BARE, namespace + word))
        stack += [(child, node, in_function or node.type in _FUNCTIONS) for child in reversed(children)]
    return found


def _names_a_class(node, parent):
    if parent.type in (*_OPEN_WITH_A_CLASS, "attribute"):
        return parent.children[0] == node
    after_keyword = node.prev_sibling is not None and node.prev_sibling.type in ("instanceof", "insteadof")
    return parent.type in _LIST_CLASSES or after_keyword
