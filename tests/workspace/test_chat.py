import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from stub_model import SILENCE, TRICKLE, Response, completion, stub_model

from driftmap.core.questions.review.exchange import Cancelled, ModelPrompt, ModelReply, NoReply
from driftmap.workspace.reviewers.endpoint import Endpoint

PROMPT = ModelPrompt("challenger", "word " * 5000)


@pytest.fixture
def model():
    with stub_model() as server:
        yield server


def ask(model, cancel=None):
    return Endpoint(model.url, "tiny").ask(PROMPT, cancel or threading.Event())


def counting(usage):
    return Response(completion("{}").body | {"usage": usage})


@pytest.mark.parametrize("read", [3900, 5030, 8192])
def test_tokens_are_reported_as_the_server_counts_them(model, read):
    model.script.append(counting({"prompt_tokens": read, "completion_tokens": 7}))
    assert ask(model) == ModelReply("{}", read, 7)


@pytest.mark.parametrize("usage", [None, {}, [], {"prompt_tokens": 0}, {"prompt_tokens": "9"}, {"prompt_tokens": -1}])
def test_a_missing_count_shows_no_cut(model, usage):
    model.script.append(counting(usage))
    assert ask(model) == ModelReply("{}")


@pytest.mark.parametrize("read", [3000, 4095, 4096])
def test_a_prompt_that_the_server_cut_is_a_failure(model, read):
    model.script.append(counting({"prompt_tokens": read}))
    with pytest.raises(NoReply, match=f"cut the prompt: it read {read:,} tokens of about 5,0.*`budget`"):
        ask(model)


def test_a_reply_that_reached_its_limit_keeps_its_text(model):
    model.script.append(completion('{"proposals": [', "length"))
    reply = ask(model)
    assert reply.text == '{"proposals": [' and "`max_tokens` above 2048" in reply.cut_off


@pytest.mark.parametrize("response", [SILENCE, TRICKLE])
def test_a_request_is_cancelled_while_it_waits(model, response):
    model.script.append(response)
    cancel = threading.Event()
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(ask, model, cancel)
        while not (model.requests or asked.done()):
            time.sleep(0.01)
        cancel.set()
        assert isinstance(asked.exception(60), Cancelled)


def test_nothing_is_sent_once_cancelled(model):
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(Cancelled):
        ask(model, cancel)
    assert not model.requests
