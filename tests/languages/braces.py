"""What a full parse finds in Java, Kotlin, C# and C++, for comparison with the analyzers' narrowed reading.

`full` and `narrowed` give the same shape: the imports with their lines, and the declared names.
"""

import re

from driftmap.analyzers.parsing import line, parse, text
from driftmap.analyzers.registry import analyzer, language_of
from driftmap.core.repository import paths

_GRAMMARS = {".java": "java", ".kt": "kotlin", ".cs": "csharp", ".c": "c"}


def narrowed(path, data):
    """Less what is not read from the syntax alone: Kotlin's facade class, an alias's arguments, names in code."""
    extract = analyzer(language_of(path)).extract(path, data)
    imports = [
        (reference.spec, reference.line)
        for reference in extract.references
        if reference.form not in ("argument", "named")
    ]
    declared = set(extract.declares)
    if path.endswith(".kt"):
        facades = {name.decode() for name in re.findall(rb'@file:.*JvmName\("(.*?)"', data)}
        declared = {name for name in declared if not name.endswith("Kt()") and name[:-2] not in facades}
    if path.endswith(".cs"):
        declared = {name.partition(" ")[2] if " ." in name else name for name in declared if " " in name}
    return imports, declared


def full(path, data):
    """None if the grammar rejects the file, since its tree is then no reference."""
    grammar = _GRAMMARS.get(paths.extension(path), "cpp")
    root = parse(grammar, data)
    reader = {"java": _java, "kotlin": _kotlin, "csharp": _csharp}.get(grammar, _c)
    # The Kotlin grammar takes some annotated classes for expressions, which a .kt file cannot hold at the top.
    misread = any(node.type.endswith("_expression") for node in root.children)
    return None if root.has_error or misread else reader(root, data)


def _walk(root, enter=lambda node: True):
    stack = [root]
    while stack:
        yield (node := stack.pop())
        if enter(node):
            stack += reversed(node.children)


def _child(node, *types):
    return next((child for child in node.children if child.type in types), None)


def _name(node, data):
    def visible(each):
        return not each.is_extra and each.type != "type_argument_list"

    tokens = (leaf for leaf in _walk(node, visible) if visible(leaf) and not leaf.child_count)
    return "".join(_spelling(text(token, data)) for token in tokens)


def _spelling(token):
    return re.sub(r"\W", "_", token[1:-1]) if token.startswith("`") else token.lstrip("@")


def _java(root, data):
    imports, package, names = [], "", set()
    for node in root.named_children:
        name = _child(node, "identifier", "scoped_identifier")
        if node.type == "import_declaration":
            imports.append((_name(name, data) + (".*" if _child(node, "asterisk") else ""), line(node)))
        elif node.type == "package_declaration":
            package = _name(name, data)
        elif name and node.type not in ("module_declaration", "method_declaration"):
            names.add(_name(name, data))
    return imports, {package, *names}


def _kotlin(root, data):
    imports, package, names = [], "", set()
    for node in _walk(root, lambda node: node.type in ("source_file", "import_list")):
        modifiers = _child(node, "modifiers")
        if modifiers and any(text(child, data) == "private" for child in modifiers.children):
            continue
        if node.type == "import_header":
            wildcard = ".*" if _child(node, "wildcard_import") else ""
            imports.append((_name(_child(node, "identifier"), data) + wildcard, line(node)))
        elif node.type == "package_header":
            package = _name(_child(node, "identifier"), data)
        elif node.type in ("class_declaration", "object_declaration", "type_alias"):
            names.add(_name(_child(node, "type_identifier"), data))
        elif node.type in ("function_declaration", "property_declaration"):
            holder = _child(node, "variable_declaration") or node
            names.add(_name(_child(holder, "simple_identifier"), data) + "()")
    return imports, {package, *names}


def _csharp(root, data):
    imports, names = [], set()
    types = {f"{kind}_declaration" for kind in ("class", "struct", "interface", "enum", "record", "delegate")}

    def visit(parent, namespace):
        for node in parent.named_children:
            name = node.child_by_field_name("name")
            if node.type == "using_directive":
                target = [child for child in node.named_children if not child.is_extra][-1]
                if target.type.endswith(("identifier", "name")):
                    imports.append((_name(target, data), line(node)))
            elif node.type.endswith("namespace_declaration"):
                inner = f"{namespace}.{_name(name, data)}".lstrip(".")
                visit(node, inner)
                namespace = inner if node.type.startswith("file") else namespace
            elif node.type in types or node.type == "record_struct_declaration":
                names.add(f"{namespace} {_name(name, data)}")
            elif node.type == "declaration_list" or node.type.startswith("preproc"):
                visit(node, namespace)

    visit(root, "")
    for node in _walk(root):
        first = node.type == "method_declaration" and _child(node.child_by_field_name("parameters"), "parameter")
        if first and any(text(child, data) == "this" for child in first.children):
            names.add("." + _name(node.child_by_field_name("name"), data))
    return imports, names


def _c(root, data):
    imports = []
    stack = [root]
    while stack:
        node = stack.pop()
        if node.type == "preproc_include":
            imports.append((text(node.child_by_field_name("path"), data).replace("\\", "/"), line(node)))
        elif node.type == "preproc_call" and (
            match := re.match(r'#\s*(?:import|include_next)\s*(["<].*?[">])', text(node, data))
        ):
            imports.append((match[1], line(node)))
        elif node.type == "preproc_if" and text(node.child_by_field_name("condition"), data) == "0":
            stack += filter(None, [node.child_by_field_name("alternative")])
        else:
            stack += reversed(node.children)
    return imports, set()
