"""One prompt to a model and its reply, whoever carries them."""

from typing import Any, Literal, NamedTuple

from ...errors import DriftmapError
from ...rules.rule import RULE_KINDS

ReviewRole = Literal["challenger", "defender", "judge"]
JsonSchema = dict[str, Any]

_SYSTEM = "You help to check a repository's instructions for coding agents against its code. Reply with JSON alone."
_LONGEST_POINT, _LONGEST_PASTE, _MOST_CITATIONS, _MOST_POINTS = 400, 1500, 4, 200


class NoReply(DriftmapError):
    """A role gave nothing usable. The message is a whole sentence or two, without the role."""


class NoService(NoReply):
    """The endpoint or agent is at fault, not this one prompt, so another would fare no better."""


class Cancelled(NoService):
    def __init__(self) -> None:
        super().__init__("It was cancelled.")


class ModelReply(NamedTuple):
    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    cut_off: str = ""
    """What to do about it, if the reply ended early. The part that came is still used."""


class RequestOptions(NamedTuple):
    """The settings on which endpoints disagree. One that is None is not sent."""

    temperature: float | None = 0
    max_tokens: int | None = 2048
    max_completion_tokens: int | None = None
    strict_schema: bool = False


class ModelPrompt(NamedTuple):
    role: ReviewRole
    text: str

    @property
    def messages(self) -> dict[str, str]:
        return {"system": _SYSTEM, "user": self.text}

    def body(self, model: str, options: RequestOptions) -> dict[str, Any]:
        """Return the whole request to an endpoint. It offers no tools."""
        numbers = options._asdict()
        is_strict = numbers.pop("strict_schema")
        schema = {"name": self.role, "schema": self.schema(is_strict)} | ({"strict": True} if is_strict else {})
        return {
            "model": model,
            **{name: number for name, number in numbers.items() if number is not None},
            "response_format": {"type": "json_schema", "json_schema": schema},
            "messages": [{"role": role, "content": content} for role, content in self.messages.items()],
        }

    def schema(self, is_strict: bool) -> JsonSchema:
        """Describe the reply. A strict schema requires every key, and limits no length, as some services demand."""
        return _proposals(is_strict) if self.role == "challenger" else _points(self.role, is_strict)


def _proposals(is_strict: bool) -> JsonSchema:
    text = {"type": "string"}
    texts = _array(text)
    places = dict.fromkeys(("from", "to", "packages", "members", "through", "except"), texts)
    rule = _object({"kind": text | {"enum": list(RULE_KINDS)}}, places | {"layers": _array(texts)}, is_strict)
    evidence = _array(_object({"path": text}, {"quote": text}, is_strict))
    needed = {"path": text, "line": {"type": "integer"}, "old": text, "why": text, "evidence": evidence}
    proposals = {"proposals": _array(_object(needed, {"new": text, "rule": rule}, is_strict))}
    # A review knows the other keys of the brief's form, so a reader may leave them out.
    return _object(proposals, {} if is_strict else {"base": text, "head": text, "reviewed": texts}, is_strict)


def _points(role: ReviewRole, is_strict: bool) -> JsonSchema:
    def at_most(keyword: str, number: int) -> JsonSchema:
        return {} if is_strict else {keyword: number}

    text = {"type": "string"} | at_most("maxLength", _LONGEST_POINT)
    citations = _array(text) | at_most("maxItems", _MOST_CITATIONS)
    fields = {"proposal": {"type": "integer"}, "point": text, "citations": citations}
    if role == "judge":
        fields |= {"upheld": {"type": "boolean"}, "paste": text | at_most("maxLength", _LONGEST_PASTE)}
    return _object(
        {"points": _array(_object(fields, {}, is_strict)) | at_most("maxItems", _MOST_POINTS)}, {}, is_strict
    )


def _array(entry: JsonSchema) -> JsonSchema:
    return {"type": "array", "items": entry}


def _object(needed: JsonSchema, optional: JsonSchema, is_strict: bool) -> JsonSchema:
    if is_strict:
        needed, optional = needed | {key: {"anyOf": [one, {"type": "null"}]} for key, one in optional.items()}, {}
    return {"type": "object", "properties": needed | optional, "required": list(needed), "additionalProperties": False}
