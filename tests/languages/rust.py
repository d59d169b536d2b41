"""What a parse of a whole Rust file finds, to hold the fast path against.

The grammar does not parse a macro's arguments, so `without_macros` empties them for both sides. `code_bytes` covers
them too: it says which bytes are code at all.
"""

import re

from tree_sitter import Query, QueryCursor

from driftmap.analyzers.parsing import grammar, line, parse, text
from driftmap.analyzers.rust.facts import BLOCK, MOD, PATH, decode
from driftmap.analyzers.rust.spans import needs_test

_INERT = "[(line_comment) (block_comment) (string_literal) (raw_string_literal) (char_literal)] @span"
_MACROS = "(macro_invocation (token_tree) @span) (macro_definition) @span"
_QUERIES = {source: Query(grammar("rust"), source) for source in (_INERT, _MACROS)}
_PLAIN_PATH = re.compile(r"(?<![\w:])(?:::)?\w+(?:::\w+)+")


def _spans(source, data):
    return QueryCursor(_QUERIES[source]).captures(parse("rust", data)).get("span", [])


def code_bytes(data):
    code = bytearray(data)
    for node in _spans(_INERT, data):
        # A literal's prefix (`b`, `r`, `c`) is a harmless word.
        start = node.start_byte + len(re.match(rb"[brc]*", data[node.start_byte : node.start_byte + 2])[0])
        code[start : node.end_byte] = b" " * (node.end_byte - start)
    return b"".join(bytes(code).split())


def without_macros(data):
    code = bytearray(data)
    for node in _spans(_MACROS, data):
        kept = node.type == "token_tree"
        inside = slice(node.start_byte + kept, node.end_byte - kept)
        code[inside] = re.sub(rb"[^\n]", b" ", data[inside])
    return bytes(code)


def fast_path(extract):
    """Each is (form, path, inline modules around it, test), and for all but qualified paths also line and kind."""
    opened = {declare.value: declare for declare in map(decode, extract.declares) if declare.form in (MOD, BLOCK)}

    def modules(scope):
        item = opened.get(scope)
        return (*modules(item.scope), *([item.name] if item.form == MOD else [])) if item else ()

    return {
        (reference.form, reference.spec, modules(reference.scope), reference.test)
        + (() if reference.form == PATH else (reference.line, reference.kind))
        for reference in extract.references
    }


def full_parse(data):
    found = set()
    stack = [(parse("rust", data), (), False, False)]
    while stack:
        node, modules, test, in_function = stack.pop()
        kind, name = "deferred" if in_function else "runtime", node.child_by_field_name("name")
        if node.type == "use_declaration":
            keyword = next(child for child in node.children if child.type == "use")
            found |= {("use", path, modules, test, line(keyword), kind) for path in _leaves(node, data)}
            continue
        if node.type == "extern_crate_declaration":
            found.add(("extern", _plain(name, data), modules, test, line(name), kind))
        elif node.type == "mod_item" and not node.child_by_field_name("body"):
            found.add(("mod", _plain(name, data), modules, test, line(name), "runtime"))
        elif node.type == "mod_item":
            modules, in_function = (*modules, _plain(name, data)), False
        elif node.type in ("scoped_identifier", "scoped_type_identifier") and _PLAIN_PATH.fullmatch(_plain(node, data)):
            found |= {(PATH, path, modules, test) for path in _up_to_a_type(_plain(node, data))}
            continue
        elif node.type == "token_tree":
            words = "".join(
                " " if "literal" in child.type or child.child_count else text(child, data) for child in node.children
            )
            paths = (path for written in _PLAIN_PATH.findall(words) for path in _up_to_a_type(written))
            found |= {(PATH, path, modules, test) for path in paths}
        elif node.type == "visibility_modifier":
            continue
        marked = False
        for child in node.named_children:
            if child.type in ("attribute_item", "inner_attribute_item") and _marks_test(child, data):
                # Arms and field values hold their own attributes.
                whole = child.type == "inner_attribute_item" or node.type in ("match_arm", "field_initializer")
                test, marked = test or whole, not whole
                stack.append((child, modules, test or marked, in_function))
                continue
            body = node.type == "function_item" and child.type == "block"
            stack.append((child, modules, test or marked, in_function or body))
            marked = marked and (child.is_extra or child.type in ("attribute_item", "visibility_modifier"))
    return found


def _leaves(node, data, prefix=""):
    field = node.child_by_field_name
    if node.type == "use_declaration":
        yield from _leaves(field("argument"), data)
    elif node.type == "use_list":
        yield from (path for child in node.named_children for path in _leaves(child, data, prefix))
    elif node.type == "scoped_use_list":
        yield from _leaves(field("list"), data, f"{prefix}{_plain(field('path'), data) if field('path') else ''}::")
    elif not node.is_extra:
        written = _plain(field("path") if node.type == "use_as_clause" else node, data)
        yield (prefix + written).removesuffix("::self").removesuffix("::*")


def _marks_test(attribute, data):
    name, _, condition = _plain(attribute, data).strip("#![]").partition("(")
    if name == "cfg":
        return needs_test(re.sub(r'"[^"]*"', "", condition).encode())
    return name.rpartition("::")[2] in ("test", "rstest", "bench")


def _plain(node, data):
    return "".join(text(node, data).replace("r#", "").split())


def _up_to_a_type(path):
    segments = path.split("::")
    end = next((index for index, segment in enumerate(segments) if segment[:1].isupper()), len(segments))
    return ["::".join(segments[: end + 1])] if any(segments[:end]) else []
