"""What a review needs of whoever answers its prompts."""

import threading
from typing import Protocol

from ...core.errors import DriftmapError
from ...core.questions.review.exchange import ModelPrompt, ModelReply


class NoReviewer(DriftmapError):
    """The user has set up neither an agent nor an endpoint."""


class Reviewer(Protocol):
    @property
    def name(self) -> str:
        """The model's or the agent's name, for people."""
        ...

    @property
    def destination(self) -> str:
        """Where the text goes, for a person who is asked to consent."""
        ...

    @property
    def has_tools(self) -> bool:
        """Whether it can read more of the repository than the brief, through our tools."""
        ...

    def ask(self, prompt: ModelPrompt, cancel: threading.Event) -> ModelReply:
        """Send one prompt, alone. Raises `NoReply`, or `Cancelled` soon after `cancel` is set."""
        ...
