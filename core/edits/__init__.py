"""Turning confirmed suggestions into the smallest change to each file."""

from .change import FileChange, PasteReady
from .planning import plan

__all__ = ["FileChange", "PasteReady", "plan"]
