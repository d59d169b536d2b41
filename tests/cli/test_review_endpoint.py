import json
import socket
import sys

import pytest
from reviewing import FILES, RETRIED, proposals_in
from stub_model import SILENCE, TRICKLE, Response, completion, proposes, stub_model

from support import run, write


@pytest.fixture(autouse=True)
def no_settings(monkeypatch, tmp_path):
    for name in ("AGENT", "BASE_URL", "MODEL", "API_KEY"):
        monkeypatch.delenv(f"DRIFTMAP_{name}", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "shop", FILES)


@pytest.fixture
def model(monkeypatch, no_settings):
    with stub_model() as server:
        monkeypatch.setenv("DRIFTMAP_BASE_URL", server.url)
        monkeypatch.setenv("DRIFTMAP_MODEL", "tiny")
        yield server


def test_a_missing_extra_is_named(root, model, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    assert "`review` extra" in run(root, "review", "pay").err


def test_neither_the_repository_nor_openai_variables_choose_an_endpoint(root, monkeypatch):
    with stub_model() as server:
        table = f'[review]\nbase_url = "{server.url}"\nmodel = "tiny"\n'
        write(root, {".driftmap/config.toml": table, ".env": f"DRIFTMAP_BASE_URL={server.url}\n"})
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        outcome = run(root, "review", "pay", "--model", "tiny")
    assert (outcome.status, server.requests) == (2, [])
    assert "DRIFTMAP_BASE_URL" in outcome.err


@pytest.mark.parametrize("key", ["", "mine"])
def test_only_driftmaps_own_key_is_sent(root, model, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: ambient\nauthorization: Bearer ambient\naccept: ambient")
    monkeypatch.setenv("DRIFTMAP_API_KEY", key)
    assert run(root, "review", "pay").status == 0
    assert "ambient" not in str(model.requests)
    assert model.requests[0].headers.get("authorization") == (f"Bearer {key}" if key else None)
    assert model.requests[0].headers["content-type"] == "application/json"


def test_the_evidence_reaches_no_proxy_and_follows_no_redirect(root, model, monkeypatch):
    with stub_model() as other:
        monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        model.script.append(Response({}, 307, (("Location", f"{other.url}/chat/completions"),)))
        assert "Redirects are not followed" in run(root, "review", "pay").err
    assert not other.requests


def test_an_endpoint_without_schemas_is_asked_in_words_alone(root, model):
    model.script += [Response({"error": {"message": "response_format is not supported"}}, 400), proposes(RETRIED)]
    assert "tried 3 times" in run(root, "review", "pay").out
    assert ["response_format" in request.body for request in model.requests[:2]] == [True, False]


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (SILENCE, "timed out: no reply came in 2 s"),
        (TRICKLE, "timed out: no reply came in 2 s. Raise --timeout"),
        (completion(None, refusal="Not \x1bthis."), "The model refused: Not �this."),
        (completion("", "content_filter"), "The model refused"),
        (
            Response({"error": {"message": "Slow"}}, 429, (("Retry-After", "7"),)),
            "rate limit or quota: try again in 7 s",
        ),
        (Response({"error": {"message": "Bad key sk-mine"}}, 401), "(Bad key …). It refused the key"),
        (Response({"error": "no such model"}, 404), "Check the model's name, tiny"),
        (Response(b"\xff<html>", 500), "answered 500"),
        (completion(None), "The reply was empty"),
        (completion('{"points": [', "length"), "cut off"),
        (completion("Looks fine!"), "malformed"),
        (completion([1]), "malformed"),
        (Response({"choices": []}), "malformed"),
        (Response([]), "malformed"),
        (Response(b"<html>"), "malformed"),
    ],
)
def test_a_failure_is_explained_and_loses_nothing(root, model, monkeypatch, response, message):
    monkeypatch.setenv("DRIFTMAP_API_KEY", "sk-mine")
    model.script += [proposes(RETRIED), response]
    outcome = run(root, "review", "pay", "--timeout", 2 if response in (SILENCE, TRICKLE) else 60)
    assert (outcome.status, len(model.requests)) == (2, 2)
    assert "stopped at the defender" in outcome.err
    assert message in outcome.err
    assert "tried 3 times" in outcome.out
    assert len(proposals_in(root)) == 1


def refusal(message):
    return Response({"error": {"message": message}}, 400)


@pytest.mark.parametrize(
    ("saved", "numbers"),
    [
        ("timeout = 60", {"temperature": 0, "max_tokens": 2048}),
        ("temperature = 1\nmax_tokens = 16000", {"temperature": 1, "max_tokens": 16000}),
        ("temperature = false\nmax_completion_tokens = 16000", {"max_completion_tokens": 16000}),
        ("temperature = 0.0\nmax_tokens = false", {"temperature": 0}),
    ],
)
def test_the_users_settings_shape_each_request_and_the_dry_run(root, model, tmp_path, saved, numbers):
    write(tmp_path, {"driftmap/config.toml": f"[review]\n{saved}\n"})
    [rehearsed] = run(root, "review", "pay", "--dry-run", "--json").result["reviews"]
    assert run(root, "review", "pay").status == 0
    assert [request.body for request in model.requests] == rehearsed["requests"][:1]
    for body in rehearsed["requests"]:
        assert {key: body[key] for key in body.keys() - {"model", "messages", "response_format"}} == numbers
        assert "strict" not in body["response_format"]["json_schema"]


@pytest.mark.parametrize(
    ("script", "setting", "is_mended"),
    [
        (
            [refusal("Unsupported value: 'temperature' does not support 0 with this model.")],
            "temperature = false",
            lambda body: "temperature" not in body,
        ),
        (
            [refusal("Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.")],
            "max_completion_tokens = 2048",
            lambda body: "max_tokens" not in body and body["max_completion_tokens"] == 2048,
        ),
        (
            [refusal("response_format.json_schema.strict: Field required"), completion("Looks fine!")],
            "strict_schema = true",
            lambda body: body["response_format"]["json_schema"]["strict"] and "max" not in str(body["response_format"]),
        ),
    ],
)
def test_a_refusal_names_the_setting_that_mends_it(root, model, tmp_path, script, setting, is_mended):
    model.script += script
    said = run(root, "review", "pay").err
    assert f"`{setting}`" in said and f"under [review] in {tmp_path / 'driftmap/config.toml'}" in said
    write(tmp_path, {"driftmap/config.toml": f"[review]\n{setting}\n"})
    assert run(root, "review", "pay").status == 0
    assert is_mended(model.requests[-1].body)


@pytest.mark.parametrize("name", ["max_tokens", "max_completion_tokens"])
def test_a_thinking_model_gets_a_longer_reply(root, model, tmp_path, name):
    write(tmp_path, {"driftmap/config.toml": f"[review]\n{name} = 4000\n"})
    thinking = f"<think>{'Hmm. ' * 30_000}</think>"
    model.script += [completion(thinking + json.dumps({"proposals": [RETRIED]})), completion("", "length")]
    outcome = run(root, "review", "pay")
    assert "tried 3 times" in outcome.out
    assert f"Set `{name}` above 4000" in outcome.err


def test_a_server_that_is_not_running(root):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        assert f"connection to {url} failed" in run(root, "review", "pay", "--base-url", url, "--model", "tiny").err
