"""Which lines of a contract name something that has changed since a commit. Such a line may be stale and still hold."""

from collections.abc import Iterable, Mapping

from ..code.searched_file import SearchedFile
from ..code.whole_words import holds_word
from ..past.states import PastState
from ..repository import paths
from ..repository.source import CODE_LIMIT, read_code_or_nothing
from .grounds import Grounds
from .judgement import Judgement


def lines_naming_changes(grounds: Grounds, judgements: Iterable[Judgement], commit: str) -> list[int] | None:
    """Return the lines of one contract's judgements whose file, folder, definition or task is not as it was.

    Returns None if history lacks the commit.
    """
    state = grounds.past.states.at([commit]).get(commit)
    if state is None:
        return None
    placed = {judgement: path for judgement in judgements if (path := _place_of(judgement))}
    contents = {path: content for path in placed.values() if (content := state.contents.get(path))}
    texts = dict(grounds.past.history.read(dict.fromkeys(contents.values(), CODE_LIMIT)))
    versions = {
        path: (
            SearchedFile(path, texts.get(contents.get(path, ""), b""), grounds.code),
            SearchedFile(path, read_code_or_nothing(grounds.source, path), grounds.code),
        )
        for path in state.contents.keys() & placed.values()
    }
    return sorted({one.line for one, path in placed.items() if _has_changed(grounds, state, versions, one, path)})


def _place_of(judgement: Judgement) -> str | None:
    """Return the file or directory that a statement is about, or that had what it names."""
    if judgement.breakage:
        return judgement.breakage.was_at
    if judgement.kind == "rule" or judgement.subject == judgement.path:
        return None
    return judgement.evidence[0].source if judgement.evidence else judgement.statement.path


def _has_changed(
    grounds: Grounds,
    state: PastState,
    versions: Mapping[str, tuple[SearchedFile, SearchedFile]],
    judgement: Judgement,
    path: str,
) -> bool:
    if path not in versions:
        return _has_other_members(grounds, state, path)
    if judgement.kind not in ("name", "command", "value"):
        return True
    word = judgement.definition.names[0] if judgement.definition else judgement.subject
    then, now = (_text_about(file, word) for file in versions[path])
    return then != now


def _has_other_members(grounds: Grounds, state: PastState, directory: str) -> bool:
    """Tell whether a directory has gained or lost a child. Edits further down leave what is said of it true."""
    inside = (path for path in state.contents if path != directory and paths.holds(directory, path))
    children = {paths.child(directory, paths.relative(directory, path).partition("/")[0]) for path in inside}
    return any(state.had(child) != (child in grounds.tree) for child in children)


def _text_about(file: SearchedFile, word: str) -> list[bytes]:
    """Return the lines of a word's definitions or, if it has none, those that have it. Comments do not count."""
    rows = file.text.split(b"\n")
    spans = [rows[one.first_line - 1 : one.end_line] for one in file.definitions if one.chain[-1] == word]
    about = [row for span in spans for row in span] or [row for row in rows if holds_word(row, word)]
    return list(filter(None, map(bytes.strip, about)))
