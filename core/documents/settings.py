"""Reading YAML, TOML and JSON files of settings, as values with their lines."""

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, cast

import tomli

from ..errors import Malformed, Missing, Unreadable
from ..repository import paths
from ..repository.source import Source, read_document
from ..text import lines
from .key_lines import KeyLines, KeyPath

if TYPE_CHECKING:
    from yaml import Node

SettingsSyntax = Literal["toml", "yaml", "yaml as text", "json", "json with comments"]
"""In `yaml as text` a value such as `2024-13-45` is no mistake. Read its settings' `text`, and never their `value`."""

_SYNTAXES: dict[str, SettingsSyntax] = {".toml": "toml", ".json": "json with comments", ".lock": "json with comments"}


class Setting:
    """A value in a file of settings. It may be a table or a list of others."""

    def __init__(
        self, value: object = None, path: KeyPath = (), line_of: Callable[[KeyPath], int] = lambda _: 1
    ) -> None:
        self._value, self._path, self._line_of = value, path, line_of

    @property
    def value(self) -> object:
        """The plain value, which is None if there is none."""
        return self._value

    @property
    def line(self) -> int:
        """The line of its key, or of its start if it has no key."""
        return self._line_of(self._path)

    @property
    def text(self) -> str | None:
        """The value if it is text, without the spaces around it. It is empty for nothing, and otherwise None."""
        return self._value.strip() if isinstance(self._value, str) else "" if self._value is None else None

    @property
    def entries(self) -> "list[Setting] | None":
        """A list's entries. They are empty for nothing, and None for any other value."""
        if not isinstance(self.value, list):
            return [] if self._value is None else None
        listed = enumerate(cast("list[object]", self._value))
        return [Setting(value, (*self._path, index), self._line_of) for index, value in listed]

    @property
    def pairs(self) -> "list[tuple[str, Setting]] | None":
        """A table's keys as they are written, each with its value. They are None for any other value."""
        if not isinstance(self.value, dict):
            return None
        table = cast("dict[str, object]", self._value)
        return [(key, Setting(value, (*self._path, key), self._line_of)) for key, value in table.items()]

    @property
    def table(self) -> "dict[str, Setting]":
        """A table's values by their keys in one spelling. It is empty for any other value."""
        return {plain_key(key): value for key, value in self.pairs or ()}

    @property
    def listed(self) -> "list[Setting]":
        """A list's entries, or else the one value that stands for a list."""
        return [self] if self.entries is None else self.entries

    def get(self, *keys: str) -> "Setting":
        """Return the value that some keys lead to in any spelling, or a setting that holds nothing."""
        return self.table.get(plain_key(keys[0]), Setting()).get(*keys[1:]) if keys else self

    def texts(self) -> list[str]:
        """Return each text of a list once, or the one text. Whatever is not text is left out."""
        return list(dict.fromkeys(entry.text for entry in self.listed if entry.text))


class _YamlSetting(Setting):
    """A node of YAML. Its `text` is as written: `id: 1.10` is not a number, and `id: no` is not false."""

    def __init__(self, node: "Node", key: "Node | None" = None) -> None:
        self._node, self._start = node, key or node

    @property
    def value(self) -> object:
        from yaml.constructor import SafeConstructor

        return cast("object", SafeConstructor().construct_document(self._node))  # pyright: ignore[reportUnknownMemberType]

    @property
    def line(self) -> int:
        return self._start.start_mark.line + 1

    @property
    def text(self) -> str | None:
        written: object = "" if self._node.tag.endswith(":null") else self._node.value
        # An escape such as "\ud800" gives text that cannot be written out.
        return " ".join(written.encode(errors="replace").decode().split()) if isinstance(written, str) else None

    @property
    def entries(self) -> list[Setting] | None:
        if self._node.tag.endswith(":null"):
            return []
        return list(map(_YamlSetting, self._node.value)) if type(self._node).__name__ == "SequenceNode" else None

    @property
    def pairs(self) -> list[tuple[str, Setting]] | None:
        if type(self._node).__name__ != "MappingNode":
            return None
        return [(_YamlSetting(key).text or "", _YamlSetting(value, key)) for key, value in self._node.value]

    @property
    def table(self) -> dict[str, Setting]:
        merged = [table for key, value in self.pairs or () if key == "<<" for table in value.listed]
        return {plain_key(key): value for table in (*reversed(merged), self) for key, value in table.pairs or ()}

    @property
    def listed(self) -> list[Setting]:
        return [_YamlSetting(self._node)] if self.entries is None else self.entries


def plain_key(key: str) -> str:
    """Return the spelling by which keys are compared: `Code-Paths` is `code_paths`."""
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def read_settings(source: Source, path: str) -> Setting:
    """Read a file in the syntax that its name says. Raises `Missing`, or `Malformed` with the line at fault."""
    try:
        text = read_document(source, path)
    except Missing:
        raise
    except Unreadable as error:
        raise Malformed(str(error), _line_named(error)) from error
    return parse_settings(text, _SYNTAXES.get(paths.extension(path), "yaml"))


def parse_settings(text: str, syntax: SettingsSyntax) -> Setting:
    """Parse a text. Raises `Malformed`."""
    if syntax != "json":
        # Text copied from a web page brings no-break spaces, which look like spaces to all but the parsers.
        text = text.replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
    try:
        if syntax in ("yaml", "yaml as text"):
            return _parse_yaml(text, is_typed=syntax == "yaml")
        if syntax == "toml":
            value = tomli.loads(text.removesuffix("\n") + "\n")
        else:
            value = _parse_json(text, has_comments=syntax != "json")
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        raise Malformed(cause, _line_named(error) or len(lines(text)) or None) from error
    return Setting(value, (), KeyLines(text, is_toml=syntax == "toml").line_of)


def _parse_yaml(text: str, *, is_typed: bool) -> Setting:
    import yaml

    try:
        node = yaml.compose(text, yaml.SafeLoader)  # pyright: ignore[reportUnknownMemberType]
        settings = _YamlSetting(node) if node else Setting()
        if is_typed:
            # Values are made on demand, and one that cannot be made, such as `2024-13-45`, must fail here.
            _ = settings.value
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = error.problem or "it is not YAML"
        raise Malformed(f"{cause} (at line {line})" if is_typed else cause, line) from error
    # A value that does not suit its tag, such as `!!bool maybe`, fails with whatever Python raises.
    except (yaml.YAMLError, LookupError, AttributeError, TypeError, OverflowError) as error:
        raise ValueError(str(error).partition("\n")[0]) from error
    return settings


def _parse_json(text: str, *, has_comments: bool) -> object:
    if not has_comments:
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise Malformed("it is not JSON", getattr(error, "lineno", None)) from error
    import pyjson5

    try:
        return cast("object", pyjson5.loads(text))  # pyright: ignore[reportUnknownMemberType]
    except pyjson5.Json5Exception as error:
        near = re.search(r"near (\d+)", str(error))
        raise Malformed("it is not JSON", text.count("\n", 0, int(near[1]) if near else -1) + 1) from error


def _line_named(error: Exception) -> int | None:
    place = re.search(r"line (\d+)", str(error))
    return int(place[1]) if place else None
