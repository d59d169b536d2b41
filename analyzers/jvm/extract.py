"""A Java or Kotlin file's imports, and its package followed by its top-level names."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ...core.repository import paths
from ...core.text import numbered
from ..braces import BLOCK_COMMENT, CHARACTER, LINE_COMMENT, STRING, LiteralSyntax, dotted, top_level
from ..interface import NAMED, Extract, WrittenImport
from ..parsing import decoded, parse
from .layout import source_root, source_set

CALLABLE = "()"
"""The ending of the declared name of a function or property. Unlike a type's name, several files may share it."""


_TEXT_BLOCK = rb'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+(?:""")?'
JAVA = LiteralSyntax({"code": (LINE_COMMENT, BLOCK_COMMENT, _TEXT_BLOCK, STRING, CHARACTER)})

_KOTLIN_CODE = (
    LINE_COMMENT,
    rb"/\*(?P<comment>)",
    rb'\$\$"""(?:[^"]++|"(?!""))*+"*',
    rb"\$\$" + STRING,
    rb'"""(?P<raw>)',
    rb'"[^"\\$\n]*+"',
    rb'"(?P<string>)',
    CHARACTER,
)
KOTLIN = LiteralSyntax(
    {
        "code": (*_KOTLIN_CODE, rb"`[^`\n]++`(?P<name>)"),
        "template": (*_KOTLIN_CODE, rb"`[^`\n]++`", rb"\{(?P<template>)", rb"\}(?P<end>)"),
        "comment": (rb"/\*(?P<comment>)", rb"\*/(?P<end>)"),
        "string": (rb"\\.", rb"\$\{(?P<template>)", rb'["\n](?P<end>)'),
        "raw": (rb"\$\{(?P<template>)", rb'"""+(?P<end>)'),
    }
)

_LETTER = rb"[\w$`\x80-\xff]"
_NAME = _LETTER + rb"++"


def _keywords(*words: bytes) -> bytes:
    """Make a pattern for any of the words, whole.

    Looking behind after the word lets the search skip to the first letters.
    """
    return b"(?:%b)(?!%b)" % (b"|".join(rb"%b(?<![\w$`.:@\x80-\xff]%b)" % (word, word) for word in words), _LETTER)


def _type_arguments(depth: int) -> bytes:
    return rb"<(?:->|[^<>={}]%b)*+>" % (b"|" + _type_arguments(depth - 1) if depth else b"")


_STATEMENT = re.compile(
    rb"%b\s*+(?:static\s++)?%b(?:\s*+\.\s*+(?:%b|\*))*+" % (_keywords(b"import", b"package"), _NAME, _NAME)
)
_JAVA_TYPE = re.compile(rb"(?:%b|@interface)\s++(%b)" % (_keywords(b"class", b"interface", b"enum", b"record"), _NAME))
_KOTLIN_DECLARATION = re.compile(
    rb"%(type)b\s*+(?P<type>%(name)b)|%(callable)b(?!\s++interface\s)\s*+(?:%(arguments)b\s*+)?"
    rb"(?:(?:%(name)b(?:%(arguments)b)?|\(\s*+\))\??\s*+\.\s*+)*+(?P<callable>%(name)b)"
    % {
        b"type": _keywords(b"class", b"interface", b"object", b"typealias"),
        b"callable": _keywords(b"fun", b"val", b"var"),
        b"name": _NAME,
        b"arguments": _type_arguments(6),
    }
)
_PRIVATE = re.compile(rb"\bprivate(?:\s++(?!set\b|get\b)[a-z]++)*+\s++\Z")
_MODIFIERS_BYTES = 48
_JVM_NAME = re.compile(rb'^[ \t]*+@file\s*+:[^"\n]{0,200}?\bJvmName\s*+\(\s*+(?:name\s*+=\s*+)?"([^"\n]+)"', re.M)
_QUALIFIED_END = re.compile(rb"\.[A-Z][a-z\dA-Z]*+(?!_)")
_PACKAGE_BACKWARDS = re.compile(rb"[a-z\d_]++(?:\.[a-z\d_]++)*+(?![\w.$])")
_LONGEST_PACKAGE = 200
_WORD = re.compile(rb"[\w$\x80-\xff]+")


def is_java(path: str) -> bool:
    return paths.extension(path) == ".java"


def extract(path: str, data: bytes) -> Extract:
    if path.endswith(".gradle.kts"):
        # A build script's imports are the build's dependencies, not the module's.
        return Extract()
    java = is_java(path)
    code = (JAVA if java else KOTLIN).blank(data)
    top = top_level(code, parentheses=not java)
    package, body = "", 0
    references: list[WrittenImport] = []
    for line, match in numbered(_STATEMENT, top):
        name = _name("java" if java else "kotlin", match[0])
        body = max(body, code.find(match[0], body) + len(match[0]))
        if match[0].startswith(b"package"):
            package = name
        elif "." in name or (name and name != "module" and top[match.start() - 1 : match.start()] in b"\n;"):
            # A lone word may follow Kotlin's `val import`, and Java's `import module` names no class.
            references.append(WrittenImport(name, line, names=(name.rpartition(".")[2],)))
    if any(written.spec.endswith("*") for written in references):
        # These tell which directories a wildcard means when its package has several.
        words = decoded(b" ".join(sorted(set(_WORD.findall(_STATEMENT.sub(b"", code))))))
        references = [
            written._replace(used_words=words) if written.spec.endswith("*") else written for written in references
        ]
    references += _qualified(code, body, {written.spec for written in references})
    names = map(decoded, _JAVA_TYPE.findall(top)) if java else _kotlin_names(path, data, top)
    scope = f"{source_set(path)[0]}:{package}"
    return Extract(tuple(references), (package, *sorted(set(names))), scope)


def after_move(extract: Extract, old: str, new: str, beside: Sequence[Extract]) -> Extract:
    """Give a file the package of its new folder, and a Java file's class the file's new name."""
    if not extract.declares:
        return extract
    package, *names = extract.declares
    folder, tail = f"{paths.parent(old)}/", f"{package.replace('.', '/')}/"
    root = source_root(new) or (folder.removesuffix(tail) if f"/{folder}".endswith(f"/{tail}") else None)
    if neighbour := next((other for other in beside if other.declares), None):
        package = neighbour.declares[0]
    elif root is not None and new.startswith(root) and paths.parent(new) != paths.parent(old):
        package = new.removeprefix(root).rpartition("/")[0].replace("/", ".")
    if is_java(new):
        was, now = (paths.name(path).rpartition(".")[0] for path in (old, new))
        names = [now if name == was else name for name in names]
    return extract._replace(declares=(package, *names), scope=f"{source_set(new)[0]}:{package}")


def _qualified(code: bytes, start: int, imported: set[str]) -> list[WrittenImport]:
    """Return the first place of each type that the code names in full, and does not import."""
    found: dict[str, WrittenImport] = {}
    for match in _QUALIFIED_END.finditer(code, start):
        package = _PACKAGE_BACKWARDS.match(code[max(match.start() - _LONGEST_PACKAGE, 0) : match.start()][::-1])
        name = decoded(package[0][::-1] + match[0]) if package else ""
        if name and name not in imported and name not in found:
            line = code.count(b"\n", 0, match.start()) + 1
            found[name] = WrittenImport(name, line, names=(decoded(match[0][1:]),), form=NAMED)
    return list(found.values())


@lru_cache(maxsize=1 << 16)
def _name(grammar: str, statement: bytes) -> str:
    """Return what an import or package statement names. Most statements recur, so each distinct one is parsed once."""
    data = b" ".join(statement.split()) + b";\n"
    node = parse(grammar, data)
    while node.named_child_count and not node.type.endswith("identifier"):
        node = node.named_children[0]
    if not node.type.endswith("identifier"):
        return ""
    return dotted(node, data) + (".*" if statement.endswith(b"*") else "")


def _kotlin_names(path: str, data: bytes, top: bytes) -> list[str]:
    names: list[str] = []
    for match in _KOTLIN_DECLARATION.finditer(top):
        start = match.start()
        anonymous = match["callable"] and top[max(start - 2, 0) : start].rstrip(b" ").endswith(b"=")
        if not anonymous and not _PRIVATE.search(top, max(start - _MODIFIERS_BYTES, 0), start):
            name = decoded(match["type"] or match["callable"]).replace("`", "")
            names.append(name + CALLABLE if match["callable"] else name)
    if any(name.endswith(CALLABLE) for name in names):
        names.append(_facade(path, data) + CALLABLE)
    return names


def _facade(path: str, data: bytes) -> str:
    """Return the class through which Java sees a file's top-level functions.

    Files may share it, as they may a function.
    """
    if b"JvmName" in data and (match := _JVM_NAME.search(data)):
        return decoded(match[1])
    stem = re.sub(r"\W", "_", paths.name(path).rpartition(".")[0])
    return f"{stem[:1].upper()}{stem[1:]}Kt"
