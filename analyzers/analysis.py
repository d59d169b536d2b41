"""Runs an analyzer on one file. `linking` then joins the files."""

from collections.abc import Sequence
from typing import NamedTuple

from ..core.code.definitions import Definition
from ..core.code.model import CodeFile
from ..core.errors import Unreadable
from ..core.repository import paths
from ..core.repository.memory import MemorySource
from ..core.repository.origin import is_generated, is_vendored
from ..core.repository.source import Source, read_code
from .comments import EMBEDDING, WITHOUT_ANALYZER, CommentSyntax, keep_strings, strip_comments
from .interface import Extract
from .registry import analyzer, language_of


class AnalysedFile(NamedTuple):
    file: CodeFile
    extract: Extract


def read_file(source: Source, path: str, language: str) -> AnalysedFile:
    data = b""
    try:
        data = read_code(source, path)
        extract = analyzer(language).extract(path, data)
    except Exception as error:  # Not even a fault in an analyzer may stop the run.
        # Nothing imports a notebook, and its outputs often make it too large, which is no fault to report.
        extract = Extract(problem="" if isinstance(error, Unreadable) and path.endswith(".ipynb") else cause(error))
    return analysed_file(path, language, extract, data)


def analysed_file(path: str, language: str, extract: Extract, data: bytes = b"") -> AnalysedFile:
    origin = "vendored" if is_vendored(path) else "generated" if is_generated(path, data) else "written"
    scope = extract.scope and f"{language}:{extract.scope}"
    return AnalysedFile(CodeFile(language, analyzer(language).is_test(path), origin, scope), extract)


def cause(error: Exception) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, RecursionError):
        return "it is nested too deeply to parse"
    return f"driftmap failed on it ({type(error).__name__}: {str(error)[:200]})"


def outline(
    path: str, data: bytes, *, is_complete: bool = False, lines: Sequence[int] | None = None
) -> list[Definition]:
    """Return a file's definitions, or none if it has no analyzer or cannot be parsed."""
    if not (language := language_of(path)):
        return []
    own = analyzer(language)
    try:
        code = read_code(MemorySource({path: data}), path)
        return (
            own.complete_outline(path, code, lines) if is_complete and own.complete_outline else own.outline(path, code)
        )
    except (Unreadable, RecursionError):
        return []


def without_comments(path: str, data: bytes) -> bytes:
    syntax = comment_syntax(path)
    return strip_comments(syntax, data) if syntax else data


def only_strings(path: str, data: bytes) -> bytes:
    syntax = comment_syntax(path)
    return keep_strings(syntax, data) if syntax else b""


def comment_syntax(path: str) -> CommentSyntax | None:
    extension = paths.extension(path)
    if extension in EMBEDDING:
        return EMBEDDING[extension]
    if language := language_of(path):
        return analyzer(language).comments
    return WITHOUT_ANALYZER.get(paths.name(path).lower()) or WITHOUT_ANALYZER.get(extension)
