"""Which reviewer the user has set up."""

from pathlib import Path

from .endpoint import load_endpoint
from .interface import Reviewer


def load_reviewer(
    root: Path,
    agent: str | None = None,
    base_url: str | None = None,
    model: str | None = None,
    timeout: float | None = None,
) -> Reviewer:
    """Raises `NoReviewer` if there is none, and another `DriftmapError` if its settings are wrong."""
    return load_endpoint(base_url, model, timeout)
