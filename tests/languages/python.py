"""A Python file's imports from a full tree-sitter parse: the slow, plain reading that the fast path must equal."""

from importlib.util import resolve_name

from driftmap.analyzers.interface import WrittenImport
from driftmap.analyzers.parsing import line, parse, text


def full_parse(path, data):
    found = []
    stack = [(parse("python", data), "runtime")]
    while stack:
        node, kind = stack.pop()
        if node.type in ("import_statement", "import_from_statement", "future_import_statement"):
            found += [WrittenImport(spec, line(node), kind, names) for spec, names in _statement(node, data)]
        elif node.type == "call" and (spec := _call(path, node, data)):
            found.append(WrittenImport(spec, line(node), "dynamic"))
        if data.find(b"import", node.start_byte, node.end_byte) >= 0 and node.type != "string":
            stack += _children(node, kind, data)
    return sorted(written._replace(kind="type-only") if path.endswith(".pyi") else written for written in found)


def _statement(node, data):
    def dotted(name):
        name = name.child_by_field_name("name") or name
        return "".join(text(name, data).replace("\\", "").split())

    names = tuple(map(dotted, node.children_by_field_name("name")))
    module = node.child_by_field_name("module_name")
    if node.type == "import_statement":
        return [(name, ()) for name in names]
    return [(dotted(module) if module else "__future__", names)]


def _children(node, kind, data):
    if node.type == "function_definition" and kind == "runtime":
        kind = "deferred"
    if node.type != "if_statement":
        return [(child, kind) for child in node.named_children]
    found = []
    for branch in (node, *node.children_by_field_name("alternative")):
        condition = branch.child_by_field_name("condition")
        value = _at_run_time(condition, data) if condition else None
        body = branch.child_by_field_name("consequence") or branch.child_by_field_name("body")
        found += [(condition, kind)] if condition else []
        found.append((body, "type-only" if value is False else kind))
        kind = "type-only" if value else kind
    return found


def _at_run_time(node, data):
    """A condition's value given that TYPE_CHECKING is false, or None if that does not settle it."""
    if node.type in ("identifier", "attribute"):
        return False if text(node, data).rpartition(".")[2] == "TYPE_CHECKING" else None
    if node.type not in ("parenthesized_expression", "not_operator", "boolean_operator"):
        return None
    values = [_at_run_time(child, data) for child in node.named_children if not child.is_extra]
    if node.type == "boolean_operator":
        settles = text(node.child_by_field_name("operator"), data) == "or"
        return settles if settles in values else None if None in values else not settles
    return not values[0] if node.type == "not_operator" and values[0] is not None else values[0]


def _call(path, node, data):
    function = text(node.child_by_field_name("function"), data).rpartition(".")[2]
    if function not in ("import_module", "__import__"):
        return None
    arguments = [child for child in node.child_by_field_name("arguments").named_children if not child.is_extra]
    name, package, *_ = [text(argument.child_by_field_name("value") or argument, data) for argument in arguments] + [
        "",
        "",
    ]
    name = _module_name(name)
    if not name.startswith("."):
        return name
    if function == "__import__":
        return None
    if package == "__package__" or (package == "__name__" and path.endswith("__init__.py")):
        return name
    try:
        return resolve_name(name, _module_name(package))
    except (ImportError, TypeError):
        return None


def _module_name(literal):
    inner = literal[1:-1]
    return inner if literal[:1] in ("'", '"') and inner.replace(".", "a").replace("_", "a").isalnum() else ""
