import pytest
from hypothesis import HealthCheck, settings

from driftmap.workspace.demo import copy_sample
from driftmap.workspace.user_config import config_path

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path_factory):
    """No test sees the user's colours, settings, reviewer or tmux."""
    for name in ("NO_COLOR", "FORCE_COLOR", "TMUX", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("AGENT", "BASE_URL", "MODEL", "API_KEY"):
        monkeypatch.delenv(f"DRIFTMAP_{name}", raising=False)
    monkeypatch.setenv("DRIFTMAP_DEBUG", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setattr("driftmap.workspace.user_config._platform_folder", lambda: None)


@pytest.fixture
def user_config():
    """The place of the user's own config, which does not exist yet."""
    config_path().parent.mkdir()
    return config_path()


@pytest.fixture
def demo(tmp_path):
    return copy_sample(tmp_path / "shop")


@pytest.fixture
def clipboard(monkeypatch):
    copied = []
    monkeypatch.setattr("driftmap.workspace.clipboard.copy", lambda text: copied.append(text) or "the system clipboard")
    return copied


@pytest.fixture
def failing_clipboard(monkeypatch):
    routes = [("the system clipboard", "xclip", lambda: "Can't open display")]
    monkeypatch.setattr("driftmap.workspace.clipboard._routes", lambda text: routes)
