"""A model's second opinion on a contract or a suggestion. Whatever it says is inferred, and only ever pasted."""

from .focus import Focus, on_change, on_path, on_suggestion
from .opinion import Opinion, ReviewFailed, review
from .package import Package, build_package

__all__ = [
    "Focus",
    "Opinion",
    "Package",
    "ReviewFailed",
    "build_package",
    "on_change",
    "on_path",
    "on_suggestion",
    "review",
]
