"""An OpenAI-compatible endpoint as a reviewer."""

import threading
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ...core.errors import DriftmapError
from ...core.questions.review.exchange import ModelPrompt, ModelReply, RequestOptions
from .interface import NoReviewer
from .settings import ReviewSettings, where_to_set

DEFAULT_TIMEOUT = 300.0


@dataclass(frozen=True)
class Endpoint:
    """Where a review is sent, and with which settings."""

    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    timeout: float = DEFAULT_TIMEOUT
    """How many seconds to wait for each role, from its first request to the end of its reply."""
    options: RequestOptions = field(default_factory=RequestOptions)
    has_tools = False

    @property
    def name(self) -> str:
        return self.model

    @property
    def destination(self) -> str:
        return self.base_url

    def ask(self, prompt: ModelPrompt, cancel: threading.Event) -> ModelReply:
        from .chat import ask

        return ask(self, prompt, cancel)


def load_endpoint(settings: ReviewSettings) -> Endpoint:
    """Return the endpoint at the settings' address. Raises `DriftmapError`."""
    url, saved = settings.text("base_url").rstrip("/"), settings.saved
    _check_url(url)
    if not (model := settings.text("model")):
        raise NoReviewer(
            "An endpoint needs a model, and there is no default. Give --model, or set DRIFTMAP_MODEL, or `model` "
            + where_to_set()
        )
    # A saved key belongs to the address saved with it.
    is_saved = saved.get("base_url", "").rstrip("/") == url
    key = settings.text("api_key") if is_saved else settings.variables.get("api_key", "")
    if not (key.isascii() and key.isprintable()):
        raise DriftmapError("The API key holds a character that no key has. Copy it again.")
    return Endpoint(url, model, key, settings.timeout or DEFAULT_TIMEOUT, settings.options)


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    # Messages name the address, so it may hold no secret.
    if any(sign in url for sign in "@?#"):
        raise DriftmapError("The endpoint's address cannot hold a login or a query. A key goes in DRIFTMAP_API_KEY.")
    if not usable or not url.isprintable() or " " in url:
        raise DriftmapError(f"{url} is not an endpoint's address, such as http://localhost:11434/v1.")
