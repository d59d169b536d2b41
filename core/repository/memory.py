"""A source whose files are held in memory."""

from collections.abc import Mapping, Sequence

from ..errors import Missing
from .ignore import IgnoreRules
from .source import CODE_LIMIT, too_large


class MemorySource:
    def __init__(self, files: Mapping[str, str | bytes]) -> None:
        self._files = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}

    def list(self) -> Sequence[str]:
        return IgnoreRules(self).keep(self._files)

    def read(self, path: str, limit: int = CODE_LIMIT) -> bytes:
        if path not in self._files:
            raise Missing("there is no such file")
        if len(self._files[path]) > limit:
            raise too_large(limit)
        return self._files[path]
