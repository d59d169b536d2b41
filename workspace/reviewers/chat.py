"""One request to an OpenAI-compatible endpoint."""

import asyncio
import json
import re
import threading
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ...core.errors import DriftmapError
from ...core.proposals.reply import find_objects
from ...core.questions.review.exchange import Cancelled, ModelPrompt, ModelReply, NoReply, NoService, RequestOptions
from ...core.text import one_line
from ..tokens import count_tokens
from .endpoint import Endpoint
from .settings import where_to_set
from .usage import sum_counts

if TYPE_CHECKING:
    from openai import APIStatusError

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_POLL_SECONDS = 0.05
_LEAST_SHARE = 0.7
"""A server counts with its own tokenizer, which may need fewer tokens than ours. Under this share, text is missing."""


def ask(endpoint: Endpoint, prompt: ModelPrompt, cancel: threading.Event) -> ModelReply:
    """Send a prompt and return the reply, or raise `NoReply`. Nothing is retried, since a request may cost money."""
    try:
        import openai
    except ImportError as error:
        raise DriftmapError("A review needs the `openai` package. Install driftmap with its `review` extra.") from error
    try:
        # The client's own timeout is for each read, so a server that trickles bytes would never reach it.
        reply = asyncio.run(asyncio.wait_for(_unless_cancelled(endpoint, prompt, cancel), endpoint.timeout))
    except TimeoutError as error:
        advice = "Raise --timeout, or `timeout` " + where_to_set()
        raise NoService(f"It timed out: no reply came in {endpoint.timeout:g} s. {advice}") from error
    except openai.APIConnectionError as error:
        cause = _excerpt(endpoint, str(error.__cause__ or error))
        raise NoService(f"The connection to {endpoint.base_url} failed ({cause}). Is the server running?") from error
    except openai.APIStatusError as error:
        # A 400 may be about this prompt alone, such as its length.
        raise (NoReply if error.status_code == 400 else NoService)(_status(endpoint, error)) from error
    _require_uncut(prompt, reply.input_tokens)
    return reply


async def _unless_cancelled(endpoint: Endpoint, prompt: ModelPrompt, cancel: threading.Event) -> ModelReply:
    """Wait for the reply. If this ends first, `asyncio.run` cancels the request, which closes its connection."""
    exchange = None
    while not cancel.is_set():
        exchange = exchange or asyncio.create_task(_exchange(endpoint, prompt))
        await asyncio.wait([exchange], timeout=_POLL_SECONDS)
        if exchange.done():
            return exchange.result()
    raise Cancelled


async def _exchange(endpoint: Endpoint, prompt: ModelPrompt) -> ModelReply:
    import openai

    body = prompt.body(endpoint.model, endpoint.options)
    try:
        return _reply(await _post(endpoint, body), endpoint.options)
    except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
        refusal = error.response.text
        if not any(word in refusal for word in ("response_format", "json_schema")):
            raise
    # Not every endpoint can hold a reply to a schema. The prompt asks for the same shape in words.
    del body["response_format"]
    reply = _reply(await _post(endpoint, body), endpoint.options)
    if not (reply.cut_off or any(found for _, found in find_objects(reply.text))):
        advice = _setting_advice(refusal, endpoint.options)
        sentences = ("The endpoint refused the reply's schema.", advice, "Without it, the reply is malformed.")
        raise NoReply(" ".join(filter(None, sentences)))
    return reply


async def _post(endpoint: Endpoint, body: dict[str, Any]) -> bytes:
    import openai

    # The evidence goes to the address given and no other: not after a redirect, nor to a proxy if the model is local.
    remote = urlsplit(endpoint.base_url).hostname not in _LOOPBACK
    http = openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=remote)
    async with openai.AsyncOpenAI(
        base_url=endpoint.base_url, api_key="unused", timeout=None, max_retries=0, http_client=http
    ) as client:
        # The client fills its own headers from OPENAI_* variables, which are meant for another service.
        headers: dict[str, Any] = dict.fromkeys(client.default_headers, openai.Omit())
        headers |= {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": "driftmap",
            "Authorization": f"Bearer {endpoint.api_key}" if endpoint.api_key else openai.Omit(),
        }
        create: Any = client.chat.completions.with_raw_response.create
        return (await create(**body, extra_headers=headers)).content


def _reply(data: bytes, options: RequestOptions) -> ModelReply:
    """Read a completion. The client takes any JSON for one, so its shape is checked here."""
    try:
        completion = json.loads(data)
        choice, usage = completion["choices"][0], completion.get("usage")
        reason, message = choice.get("finish_reason"), choice["message"]
        refusal, content = message.get("refusal"), message.get("content") or ""
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        refusal = reason = content = usage = None
    if refusal or reason == "content_filter":
        raise NoReply(f"The model refused: {one_line(str(refusal or 'a content filter stopped the reply'))[:200]}")
    if not isinstance(content, str):
        raise NoService("The reply is malformed: it is no chat completion. Most base URLs end in /v1.")
    advice = _length_advice(options) if reason == "length" else ""
    return ModelReply(content, sum_counts(usage, "prompt_tokens"), sum_counts(usage, "completion_tokens"), advice)


def _length_advice(options: RequestOptions) -> str:
    name, tokens = _length_setting(options)
    return (
        "The reply was cut off at the limit of its length, or of the model's context. A model's thinking counts "
        f"too. Set `{name}`{f' above {tokens}' if tokens else ''}, or lower `budget`, {where_to_set()}"
    )


def _require_uncut(prompt: ModelPrompt, read: int) -> None:
    """Raise `NoReply` if the number of tokens that the server read shows that it cut the prompt. Zero shows nothing."""
    sent = sum(map(count_tokens, prompt.messages.values())) if read else 0
    # Contexts are mostly powers of two, and a server that cuts a prompt fills its context, but for a token or two.
    fills_context = any(0 <= 2**power - read <= 2 for power in range(11, 18))
    if read < sent * _LEAST_SHARE or (read < sent and fills_context):
        raise NoReply(
            f"The server cut the prompt: it read {read:,} tokens of about {sent:,}. Give the model a longer context, "
            f"or set `budget` to {read * 2 // 3} or less {where_to_set()}"
        )


def _status(endpoint: Endpoint, error: "APIStatusError") -> str:
    code, wait = error.status_code, error.response.headers.get("retry-after", "")
    try:
        said = str(error.response.json()["error"]["message"])
    except (ValueError, RecursionError, LookupError, TypeError):
        said = error.response.text
    if code in (400, 422):
        advice = _setting_advice(said, endpoint.options)
    elif code == 429:
        advice = f"That is a rate limit or quota: try again {f'in {wait} s' if wait.isdigit() else 'later'}."
    elif code in (401, 403):
        advice = "It refused the key in use." if endpoint.api_key else "It wants a key: set DRIFTMAP_API_KEY."
    elif code == 404:
        advice = f"Check the model's name, {endpoint.model}, and the address: most end in /v1."
    else:
        advice = "Redirects are not followed: give the new address." if code < 400 else ""
    said = _excerpt(endpoint, said)
    return f"{endpoint.base_url} answered {code}{f' ({said})' if said else ''}. {advice}".strip()


def _setting_advice(refusal: str, options: RequestOptions) -> str:
    """Say how to change the setting that a refusal is about, which is the first that it names."""
    name, tokens = _length_setting(options)
    other = "max_completion_tokens" if name == "max_tokens" else "max_tokens"
    changes = {"strict": f"Set `strict_schema = {str(not options.strict_schema).lower()}`"}
    if options.temperature is not None:
        changes["temperature"] = "Set `temperature = false`, which sends none,"
    if tokens is None:
        changes[name] = changes[other] = f"Set `{other if other in refusal else name}`"
    elif other in refusal:
        changes[name] = changes[other] = f"Set `{other} = {tokens}`, in place of `{name}`,"
    else:
        changes[name] = f"Change `{name}`, which is {tokens}, or set `{other}` in its place,"
    named = re.search(rf"\b(?:{'|'.join(changes)})\b", refusal.lower())
    return f"{changes[named[0]]} {where_to_set()}" if named else ""


def _length_setting(options: RequestOptions) -> tuple[str, int | None]:
    """Return the name and value of the setting that limits a reply."""
    if options.max_completion_tokens:
        return "max_completion_tokens", options.max_completion_tokens
    return "max_tokens", options.max_tokens


def _excerpt(endpoint: Endpoint, said: str) -> str:
    """Return the start of what a server said, without the key, which some servers repeat in their errors."""
    return one_line(" ".join((said.replace(endpoint.api_key, "…") if endpoint.api_key else said).split()))[:200]
