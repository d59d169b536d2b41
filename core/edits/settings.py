"""Edits to driftmap's own files: the config and the decisions."""

import json
from collections.abc import Sequence
from typing import cast

from ..checks.decision_file import DECISIONS_LIMIT, rewritten
from ..checks.fixes import AddDecisions, AddRule
from ..checks.suggestion import Suggestion
from ..declared.config import CONFIG, Config, read_config
from ..declared.rules.rule import Reading
from ..declared.rules.tables import table_of
from ..errors import Missing, Refused, Unreadable
from ..repository.memory import MemorySource
from ..snapshot import Snapshot
from .change import FileChange, PasteReady
from .draft import Draft, PasteOnly

_LONGEST_ROW = 100


def change_settings(snapshot: Snapshot, path: str, suggestions: Sequence[Suggestion]) -> FileChange:
    paste = "\n\n".join(suggestion.paste for suggestion in suggestions)
    try:
        before, after = (_with_rules if path == CONFIG else _with_decisions)(snapshot, path, suggestions)
    except (PasteOnly, Refused, Unreadable) as why:
        left = tuple(PasteReady(suggestion.id, suggestion.paste, str(why)) for suggestion in suggestions)
        return FileChange(path, None, None, (), paste, left)
    return FileChange(path, before, after, tuple(suggestion.id for suggestion in suggestions), paste)


def as_toml(reading: Reading) -> str:
    def row(key: str, value: object) -> str:
        flat = f"{key} = {_value(value)}"
        if len(flat) <= _LONGEST_ROW or not isinstance(value, list):
            return flat
        return "\n".join([f"{key} = [", *(f"    {_value(entry)}," for entry in cast("list[object]", value)), "]"])

    return "\n".join(["[[rules]]", *(row(key, value) for key, value in table_of(reading).items())])


def _value(value: object) -> str:
    """TOML writes its strings, booleans and arrays as JSON does, but wants the delete character escaped too."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _with_rules(snapshot: Snapshot, path: str, suggestions: Sequence[Suggestion]) -> tuple[bytes | None, bytes | None]:
    draft = original = Draft.read(snapshot, path)
    draft.refuse_conflict()
    for edit in (suggestion.settings_edit for suggestion in suggestions):
        assert isinstance(edit, AddRule), "the config takes only rules"
        before = _config_of(draft)
        if table_of(edit.reading) not in _tables(before):
            draft = (draft if draft.saved is not None else draft.holding("version = 1\n")).append(
                as_toml(edit.reading).split("\n")
            )
            after = _config_of(draft)
            if _tables(after) != [*_tables(before), table_of(edit.reading)] or len(after.mistakes) != len(
                before.mistakes
            ):
                raise PasteOnly("the config would not read back as meant")
    return original.data, draft.data


def _with_decisions(
    snapshot: Snapshot, path: str, suggestions: Sequence[Suggestion]
) -> tuple[bytes | None, bytes | None]:
    try:
        before = snapshot.source.read(path, DECISIONS_LIMIT)
    except Missing:
        before = None
    edits = (suggestion.settings_edit for suggestion in suggestions)
    added = [decision for edit in edits if isinstance(edit, AddDecisions) for decision in edit.decisions]
    return before, rewritten(before or b"", added)


def _config_of(draft: Draft) -> Config:
    return read_config(MemorySource({} if draft.saved is None else {CONFIG: draft.saved}))


def _tables(config: Config) -> list[dict[str, object]]:
    return [table_of(rule.reading) for rule in config.rules if rule.reading]
