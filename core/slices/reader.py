"""The one door through which repository text enters a slice, a skeleton or a search."""

from collections.abc import Callable

from ..errors import Unreadable
from ..repository.secrets import holds_private_key, is_secret_file
from ..repository.source import read_code
from ..snapshot import Snapshot


class Withheld(Unreadable):
    """A file that must not leave the repository. The message is the cause alone."""


class SliceReader:
    def __init__(self, snapshot: Snapshot, real_path: Callable[[str], str], hidden: Callable[[str], bool]) -> None:
        """`real_path` follows symlinks; `hidden` knows which files git ignores though it tracks them."""
        self._snapshot = snapshot
        self._real_path = real_path
        self._hidden = hidden
        self._looks: dict[str, tuple[str, int]] = {}

    def read(self, path: str) -> bytes:
        """Raises `Withheld`, or `Unreadable`."""
        for name, verb in {self._real_path(path): "it links to", path: "it is"}.items():
            if name not in self._snapshot.tree.files or self._hidden(name):
                raise Withheld(f"{verb} an ignored file, or one outside the repository")
            if is_secret_file(name):
                raise Withheld(f"{verb} an environment or key file")
        data = read_code(self._snapshot.source, path)
        if holds_private_key(data):
            raise Withheld("it holds a private key")
        return data

    def text(self, path: str) -> str:
        """Return a file's text, or nothing if it is withheld or unreadable."""
        try:
            return self.read(path).decode("utf-8", "replace")
        except Unreadable:
            return ""

    def refusal(self, path: str) -> str:
        """Say why not even the name of this file or directory may appear, or nothing if it may."""
        tree = self._snapshot.tree
        if path in tree.directories and tree.files:
            return "all of its files are ignored or secret" * all(map(self.refusal, tree.files_under(path)))
        return self._look(path)[0]

    def size(self, path: str) -> int:
        """Return a file's size, or 0 if it is withheld or unreadable."""
        return self._look(path)[1]

    def _look(self, path: str) -> tuple[str, int]:
        if path not in self._looks:
            try:
                self._looks[path] = "", 0 if path in self._snapshot.tree.directories else len(self.read(path))
            except Unreadable as error:
                self._looks[path] = str(error) if isinstance(error, Withheld) else "", 0
        return self._looks[path]
