import pytest

from driftmap.core.errors import DriftmapError
from driftmap.workspace.reviewers.endpoint import Endpoint, load_endpoint

SAVED = '[review]\nbase_url = "http://saved.invalid/v1/"\nmodel = "saved"\napi_key = "saved-key"\ntimeout = 9\n'


@pytest.fixture(autouse=True)
def settings(user_config, monkeypatch):
    for name in ("BASE_URL", "MODEL", "API_KEY"):
        monkeypatch.delenv(f"DRIFTMAP_{name}", raising=False)
    return user_config


def test_flags_then_environment_then_file(settings, monkeypatch):
    settings.write_bytes(b"\xef\xbb\xbf" + SAVED.replace("\n", "\r\n").encode())
    assert load_endpoint() == Endpoint("http://saved.invalid/v1", "saved", "saved-key", 9)
    monkeypatch.setenv("DRIFTMAP_MODEL", "set")
    monkeypatch.setenv("DRIFTMAP_API_KEY", " set-key\n")
    monkeypatch.setenv("DRIFTMAP_BASE_URL", "http://set.invalid")
    assert load_endpoint() == Endpoint("http://set.invalid", "set", "set-key", 9)
    assert load_endpoint("http://given.invalid", "given", 2) == Endpoint("http://given.invalid", "given", "set-key", 2)
    assert "set-key" not in repr(load_endpoint())


def test_a_saved_key_goes_only_to_the_saved_address(settings):
    settings.write_text(SAVED)
    assert load_endpoint("http://other.invalid/v1").api_key == ""
    assert load_endpoint("http://saved.invalid/v1").api_key == "saved-key"


def test_there_is_no_default(settings, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://ambient.invalid/v1")
    with pytest.raises(DriftmapError, match="needs an endpoint, and there is no default") as caught:
        load_endpoint(model="given")
    assert str(settings) in str(caught.value)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("[review", "cannot be read as TOML"),
        ("review = 3", "must be a table"),
        ('model = "m"', "belongs under"),
        ("[review]\nmodel = 3", "must be text"),
        ('[review]\nbase-url = "x"', "no setting `base-url`"),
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
        load_endpoint()
