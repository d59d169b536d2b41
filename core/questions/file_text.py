"""A file's text, for the explorer's main view. It may be private, so no command or tool asks this."""

from dataclasses import dataclass

from ..repository.source import read_code
from ..snapshot import Snapshot


@dataclass(frozen=True)
class FileTextRequest:
    path: str


@dataclass(frozen=True)
class FileTextAnswer:
    text: str
    is_private: bool


def ask_file_text(snapshot: Snapshot, request: FileTextRequest) -> FileTextAnswer:
    """Raises `Unreadable`."""
    text = read_code(snapshot.source, request.path).decode("utf-8", "replace")
    return FileTextAnswer(text, bool(snapshot.privacy.reason(request.path)))
