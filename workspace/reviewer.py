"""Reviews of a working tree: the package for a subject, and a model's opinion of it."""

from collections.abc import Callable

from ..core.review import Opinion, Package, build_package, on_path, on_suggestion, review
from ..core.review.prompts import Prompt, Role
from ..core.snapshot import Snapshot
from ..core.suggestions import Suggestion
from .chat import ask
from .endpoint import Endpoint
from .slicer import Slicer


def package_for(snapshot: Snapshot, subject: str | Suggestion) -> Package:
    """For a path or a suggestion. Nothing is sent. Raises `DriftmapError` if there is nothing to review."""
    focus = on_path(snapshot, subject) if isinstance(subject, str) else on_suggestion(snapshot, subject)
    return build_package(snapshot, Slicer(snapshot).shelf, focus)


def run_review(
    snapshot: Snapshot, package: Package, endpoint: Endpoint, progress: Callable[[Role], None] | None = None
) -> Opinion:
    """Blocks for three requests, telling `progress` of each. Raises `ReviewFailed`, which holds what was heard."""

    def send(prompt: Prompt) -> str:
        if progress:
            progress(prompt.role)
        return ask(endpoint, prompt)

    return review(snapshot, package, endpoint.model, send)
