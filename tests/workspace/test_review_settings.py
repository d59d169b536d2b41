from pathlib import Path

import pytest

from driftmap.core.errors import DriftmapError
from driftmap.workspace.reviewers.choice import load_reviewer
from driftmap.workspace.reviewers.endpoint import Endpoint
from driftmap.workspace.reviewers.interface import NoReviewer
from driftmap.workspace.reviewers.settings import chosen_budget

SAVED = '[review]\nbase_url = "http://saved.invalid/v1/"\nmodel = "saved"\napi_key = "saved-key"\ntimeout = 9\n'


@pytest.fixture(autouse=True)
def settings(user_config):
    return user_config


def test_flags_then_environment_then_file(settings, monkeypatch):
    settings.write_bytes(b"\xef\xbb\xbf" + SAVED.replace("\n", "\r\n").encode())
    assert load_reviewer(Path()) == Endpoint("http://saved.invalid/v1", "saved", "saved-key", 9)
    monkeypatch.setenv("DRIFTMAP_MODEL", "set")
    monkeypatch.setenv("DRIFTMAP_API_KEY", " set-key\n")
    monkeypatch.setenv("DRIFTMAP_BASE_URL", "http://set.invalid")
    assert load_reviewer(Path()) == Endpoint("http://set.invalid", "set", "set-key", 9)
    assert load_reviewer(Path(), None, "http://given.invalid", "given", 2) == Endpoint(
        "http://given.invalid", "given", "set-key", 2
    )
    assert "set-key" not in repr(load_reviewer(Path()))


def test_a_saved_key_goes_only_to_the_saved_address(settings):
    settings.write_text(SAVED)
    assert load_reviewer(Path(), None, "http://other.invalid/v1").api_key == ""
    assert load_reviewer(Path(), None, "http://saved.invalid/v1").api_key == "saved-key"


def test_there_is_no_default(settings, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://ambient.invalid/v1")
    with pytest.raises(NoReviewer, match="needs an agent or an endpoint, and there is no default") as caught:
        load_reviewer(Path(), model="given")
    assert str(settings) in str(caught.value)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("[review", "cannot be read as TOML"),
        ("review = 3", "must be a table"),
        ('model = "m"', "belongs under"),
        ("[review]\nmodel = 3", "must be text"),
        ('[review]\nbase-url = "x"', "no setting `base-url`"),
        ("[review]\nbudget = 0", "`budget` must be a number of tokens"),
        ('agent = "claude"', "belongs under"),
        ('[review]\nagent = "cursor"', "cursor is not an agent that driftmap can start.*driftmap brief"),
        ('[review]\nbase_url = "http://a.invalid"', "needs a model"),
        ("[review]\ntimeout = true", "number of seconds"),
        ("temperature = false", "belongs under"),
        ("[review]\ntemperature = true", "`temperature` must be a number from 0 to 2, or false"),
        ("[review]\ntemperature = nan", "`temperature` must be"),
        ("[review]\nmax_tokens = 0", "`max_tokens` must be a number of tokens"),
        ("[review]\nmax_tokens = 9\nmax_completion_tokens = 9", "not both"),
        ('[review]\nstrict_schema = "yes"', "true or false"),
        (SAVED.replace("9", "nan"), "must be over 0"),
        (SAVED.replace("saved-key", "clé"), "API key holds"),
        (SAVED.replace("http://", ""), "not an endpoint's address"),
        (SAVED.replace(".invalid", ".invalid:port"), "not an endpoint's address"),
        (SAVED.replace("//", "//me:secret@"), "^The endpoint's address cannot hold a login"),
    ],
)
def test_a_bad_setting_is_named(settings, saved, message):
    settings.write_text(saved, "utf-8")
    with pytest.raises(DriftmapError, match=message):
        load_reviewer(Path())


CLAUDE = '[review]\nagent = "claude"\nmodel = "opus"\n'
ADDRESS = "http://set.invalid"


@pytest.mark.parametrize(
    ("flags", "variables", "saved", "name"),
    [
        ({"agent": "Claude-Code"}, {}, "", "Claude Code"),
        ({"agent": "gemini cli", "model": "pro"}, {}, SAVED, "Gemini CLI (pro)"),
        ({"agent": "codex"}, {}, SAVED, "Codex"),
        ({"agent": "codex"}, {"MODEL": "local"}, "", "Codex"),
        ({"agent": "codex"}, {"AGENT": "gemini"}, CLAUDE, "Codex"),
        ({"agent": "claude"}, {}, CLAUDE, "Claude Code (opus)"),
        ({"base_url": ADDRESS, "model": "local"}, {"AGENT": "codex"}, CLAUDE, "local"),
        ({}, {"AGENT": "codex", "MODEL": "large"}, CLAUDE, "Codex (large)"),
        ({}, {"AGENT": "codex", "MODEL": "local", "BASE_URL": ADDRESS}, "", "Codex"),
        ({}, {"MODEL": "local", "BASE_URL": ADDRESS}, CLAUDE, "local"),
        ({}, {"AGENT": " "}, SAVED, "saved"),
        ({}, {}, SAVED + 'agent = "claude"', "Claude Code"),
    ],
)
def test_the_first_place_chooses_and_an_agent_gets_only_its_own_model(
    settings, monkeypatch, flags, variables, saved, name
):
    settings.write_text(saved)
    for key, value in variables.items():
        monkeypatch.setenv(f"DRIFTMAP_{key}", value)
    assert load_reviewer(Path(), **flags).name == name


def test_both_flags_are_refused():
    with pytest.raises(DriftmapError, match="not both"):
        load_reviewer(Path(), "claude", ADDRESS)


def test_the_budget_is_the_users(settings):
    assert chosen_budget() == 12_000
    settings.write_text("[review]\nbudget = 3000")
    assert chosen_budget() == 3000
