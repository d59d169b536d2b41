"""Which reviewer the user has set up."""

from pathlib import Path

from ...core.errors import DriftmapError
from ..user_config import review_config
from .agents.reviewer import AGENT_TIMEOUT, AgentReviewer, program_named
from .endpoint import load_endpoint
from .interface import NoReviewer, Reviewer
from .settings import ReviewSettings, Texts, load_settings


def load_reviewer(
    root: Path,
    agent: str | None = None,
    base_url: str | None = None,
    model: str | None = None,
    timeout: float | None = None,
) -> Reviewer:
    """Return the agent or endpoint of the first place that names one. Where a place names both, the agent is used.

    Raises `NoReviewer` if there is none, and another `DriftmapError` if its settings are wrong.
    """
    settings = load_settings(timeout, agent=agent, base_url=base_url, model=model)
    if "agent" in settings.flags and "base_url" in settings.flags:
        raise DriftmapError("Give --agent or --base-url, but not both.")
    place = next((place for place in settings.places if "agent" in place or "base_url" in place), None)
    if place is None:
        raise NoReviewer(
            "A review needs an agent or an endpoint, and there is no default. Give `driftmap review` --agent with "
            "claude, codex or gemini, or else --base-url and --model. Or set DRIFTMAP_AGENT, or DRIFTMAP_BASE_URL and "
            f'DRIFTMAP_MODEL. Or write this in {review_config().path}:\n\n[review]\nagent = "claude"'
        )
    if "agent" not in place:
        return load_endpoint(settings)
    program = program_named(place["agent"])
    own_places = [place for place in settings.places if program.agent.is_called(place.get("agent", ""))]
    return AgentReviewer(
        program, root.resolve(), _agents_model(settings, own_places), settings.timeout or AGENT_TIMEOUT
    )


def _agents_model(settings: ReviewSettings, own_places: list[Texts]) -> str:
    """Return the model that is meant for the agent, or nothing. One that is set for an endpoint is not."""
    places = [settings.flags] if settings.text("base_url") else [settings.flags, *own_places]
    return next((place["model"] for place in places if "model" in place), "")
