"""Getting text to the person's clipboard, and saying how it went."""

import os
import subprocess

from ..core.errors import DriftmapError


class NoClipboard(DriftmapError):
    """Neither the system nor tmux took the text."""


def copy(text: str) -> str:
    """Copy text. Returns the route that was used, to follow the words "copied to"."""
    import pyperclip

    try:
        pyperclip.copy(text)
    except (pyperclip.PyperclipException, OSError, UnicodeError):
        if _copy_to_tmux(text):
            return "the tmux buffer"
        raise NoClipboard("No clipboard is reachable. On Linux, install wl-clipboard, xclip or xsel.") from None
    return "the system clipboard"


def _copy_to_tmux(text: str) -> bool:
    if "TMUX" not in os.environ:
        return False
    try:
        # -w passes the buffer on to the outer terminal's clipboard.
        command = ["tmux", "load-buffer", "-w", "-"]
        subprocess.run(command, input=text.encode("utf-8", "replace"), capture_output=True, timeout=5, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True
