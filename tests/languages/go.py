"""What a parse of a whole Go file finds, to hold the fast path against."""

from driftmap.analyzers.parsing import line, parse, text


def fast_path(extract):
    return [(reference.spec, reference.line) for reference in extract.references]


def full_parse(data):
    found = []
    stack = [node for node in reversed(parse("go", data).children) if node.type == "import_declaration"]
    while stack:
        node = stack.pop()
        if node.type == "import_spec":
            path = node.child_by_field_name("path")
            found.append((text(path, data)[1:-1], line(path)))
        else:
            stack += reversed(node.children)
    return found
