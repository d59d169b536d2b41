"""Judging the defaults and versions that a contract states.

A default holds if any literal default of that name agrees, unless one file has the defaults of the whole list. One that
does not hold is broken only if nothing else could explain it: a computed value, a config, a unit or a namesake.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ...code.words import Search
from ...declared.contracts.contract import Contract
from ...repository import paths
from ...repository.credentials import holds_credential
from ...repository.origin import is_example
from ...repository.private import WITHHELD, place_only
from ...text import list_some
from ..grounds import Grounds, Stated
from ..judgement import Judgement
from .literals import Value, ValuePlace, in_style_of, read_value
from .majors import judge_major
from .reader import StatedValue
from .versions import Floor, floors_for, read_version

_WORD_EDGE = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[-_]+")
_EXPRESSION = re.compile(r"[\[({<$]|^[A-Z]+(?:_[A-Z]+)+$|^[A-Za-z_]+(?:\.[A-Za-z_]+)+$|^\d[\d.]*[a-zA-Z%]+$|\s")
"""An unquoted value that is a constant's name, a collection or an amount with a unit, and so is no literal."""
_GROUP_SIZE = 3
"""A file that has defaults for this many settings of one list is what that list describes."""


def judge_values(grounds: Grounds, stated: Stated) -> Iterator[Judgement]:
    values = [
        (Judgement(contract, statement, "unchecked", "", subject=statement.detail.name), statement.detail)
        for contract, statement in stated
        if isinstance(statement.detail, StatedValue)
    ]
    groups: dict[tuple[str, int], set[str]] = defaultdict(set)
    for judgement, detail in values:
        if detail.meaning == "default":
            groups[judgement.contract.path, detail.group].add(detail.name)
    settings = _find_settings(grounds, {name for names in groups.values() for name in names})
    counts = {
        key: Counter(file for name in names for file in _files_with_defaults(settings[name]))
        for key, names in groups.items()
    }
    floors: dict[tuple[str, str], list[Floor]] = {}
    for judgement, detail in values:
        contract = judgement.contract
        if detail.meaning == "default":
            yield _judge_default(judgement, detail, settings[detail.name], counts[contract.path, detail.group])
            continue
        if detail.meaning in ("major", "least major"):
            if judged := judge_major(grounds, judgement, detail.name, detail.value, is_floor=detail.meaning != "major"):
                yield judged
            continue
        if (key := (detail.name, contract.directory)) not in floors:
            floors[key] = floors_for(grounds.declared.privacy, grounds.tree, grounds.code, *key)
        yield _judge_version(judgement, detail, floors[key])


def _words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD_EDGE.split(name.rpartition(".")[2].lstrip("$")) if word]


def _spellings(name: str) -> set[str]:
    """Return the names under which code may set a setting.

    A flag or an environment variable often fills a field of the same words, and a constant may hold its default.
    """
    last, words = name.rpartition(".")[2].lstrip("$"), _words_of(name)
    snake = "_".join(words)
    spellings = {last, f"DEFAULT_{snake.upper()}", f"_DEFAULT_{snake.upper()}"}
    if len(words) > 1:
        spellings.add(snake.title().replace("_", ""))
    if last.startswith("--"):
        spellings |= {last[2:], snake}
    elif last.isupper() and len(words) > 1:
        spellings.add(snake)
    return spellings if words else set()


def _find_settings(grounds: Grounds, names: Collection[str]) -> Mapping[str, list[ValuePlace]]:
    if not names:
        return {}
    from .defaults import settings_of  # Its patterns are slow to compile, and few contracts state a default.

    spellings = {name: sorted(_spellings(name)) for name in names}
    searches = {Search.for_word(word): word for words in spellings.values() for word in words}
    by_word: dict[str, list[ValuePlace]] = defaultdict(list)
    in_code: set[str] = set()

    def may_set(path: str) -> bool:
        is_aside = (
            grounds.code.is_test(path) or not grounds.declared.origins.is_ours(path) or is_example(paths.parent(path))
        )
        return not is_aside

    for path, data, found in grounds.words.find_all(searches, may_set):
        text = data.decode(errors="replace").replace("\r\n", "\n")
        for search in found:
            settings = list(settings_of(grounds.code.conventions_of(path), path, text, searches[search]))
            if settings and grounds.declared.privacy.reason(path):
                # Its value is not compared, since even a verdict would tell of it. It may still be the true default.
                settings = [ValuePlace(setting.role, None, place_only(setting.place)) for setting in settings]
            by_word[searches[search]] += settings
            in_code.update([searches[search]] if path in grounds.code.files else ())

    def ranked(setting: ValuePlace, words: Sequence[str]) -> ValuePlace:
        """Give a setting outside the code the role of a config.

        What a script or a compose file falls back on is one deployment's choice, if the code reads the name.
        """
        is_outside = setting.place.source not in grounds.code.files and not in_code.isdisjoint(words)
        return setting._replace(role="config") if is_outside else setting

    return {
        name: [ranked(setting, words) for word in words for setting in by_word[word]]
        for name, words in spellings.items()
    }


def _files_with_defaults(settings: Iterable[ValuePlace]) -> set[str]:
    return {setting.place.source for setting in settings if setting.role == "default"}


def _described(
    contract: Contract, settings: Sequence[ValuePlace], counts: Counter[str]
) -> tuple[list[ValuePlace], bool]:
    """Return the settings that a statement is likeliest to be about, and whether its neighbours point to them."""
    files = {
        setting.place.source
        for setting in settings
        if setting.role == "default" and not (setting.value and setting.value.kind == "nothing")
    }
    most = max((counts[file] for file in files), default=0)
    if most >= _GROUP_SIZE:
        return [setting for setting in settings if counts[setting.place.source] >= most], True
    is_near = any(contract.scope.covers(file) for file in files)
    return [setting for setting in settings if not is_near or contract.scope.covers(setting.place.source)], False


def _judge_default(
    judgement: Judgement, detail: StatedValue, settings: Sequence[ValuePlace], counts: Counter[str]
) -> Judgement:
    name, stated = detail.name, read_value(detail.value)
    described, is_anchored = _described(judgement.contract, settings, counts)
    agreeing = [setting for setting in settings if setting.value and setting.value.agrees_with(stated)]
    files = {setting.place.source for setting in described}
    agreeing.sort(key=lambda setting: setting.place.source not in files)
    for setting in agreeing:
        if setting.role == "default" and (setting.place.source in files or not is_anchored or stated.is_unset):
            reason = f"{setting.place.source} gives `{name}` the default {detail.value}"
            return replace(judgement, verdict="holds", reason=reason, evidence=(setting.place,))
    for setting in agreeing:
        if setting.role in ("assignment", "config") or setting.place.source in files or not is_anchored:
            reason = f"{setting.place.source} sets `{name}` to {detail.value}, though not as a literal default"
            return replace(judgement, reason=reason, evidence=(setting.place,))
    defaults = [setting for setting in described if setting.role == "default"]
    literals = [setting for setting in defaults if setting.value and not setting.value.is_unset]
    values = {setting.value.meaning: setting.value for setting in literals if setting.value}
    judgement = replace(judgement, evidence=tuple(setting.place for setting in (literals or defaults)[:3]))
    if reason := _why_unchecked(detail, stated, defaults, list(values.values()), is_anchored or len(files) == 1):
        return replace(judgement, reason=reason)
    spelled = [in_style_of(stated, value) for value in values.values()]
    if any(holds_credential(f"{name}={value.written!r}") for value in values.values()):
        reason = f"`{name}` has another default in {literals[0].place.source}, not {detail.value}"
        return replace(judgement, verdict="broken", reason=reason)
    is_worked_out = any(setting.role == "assignment" and setting.value is None for setting in described)
    return replace(
        judgement,
        verdict="broken",
        reason=f"`{name}` defaults to {list_some(spelled)} in {literals[0].place.source}, not to {detail.value}",
        correction=spelled[0] if len(spelled) == 1 and not is_worked_out else "",
    )


def _why_unchecked(
    detail: StatedValue, stated: Value, defaults: Sequence[ValuePlace], values: Sequence[Value], is_located: bool
) -> str:
    name = detail.name
    if any(setting.place.detail == WITHHELD for setting in defaults):
        return f"A private file gives `{name}` a default"
    if not values:
        return f"The code gives `{name}` no literal default"
    if any(setting.value is None for setting in defaults):
        return f"The code works out a default of `{name}`"
    is_expression = stated.kind == "text" and stated.written == detail.value and _EXPRESSION.search(detail.value)
    if detail.is_qualified or is_expression or not all(value.contradicts(stated) for value in values):
        return f"The stated default of `{name}` cannot be compared with the code's"
    if len(_words_of(name)) == 1 and not is_located:
        return f"`{name}` is too common a name to tell which one is meant"
    return ""


def _judge_version(judgement: Judgement, detail: StatedValue, floors: Sequence[Floor]) -> Judgement:
    if not floors:
        return replace(judgement, reason=f"No manifest gives the least version of {detail.name}")
    stated = read_version(detail.value)
    # "Node.js 20+" is true of ">=20.19", so a floor is cut to the length of what is stated.
    cut = [(*floor.version, 0, 0)[: len(stated)] for floor in floors]
    for floor, version in zip(floors, cut, strict=True):
        if version == stated or (version < stated and detail.meaning == "version"):
            reason = f"{floor.place.source} {floor.place.detail}"
            return replace(judgement, verdict="holds", reason=reason, evidence=(floor.place,))
    place = floors[0].place
    judgement = replace(judgement, evidence=(place,))
    if cut[0] < stated and detail.meaning == "least version":
        return replace(judgement, reason=f"{place.source} {place.detail}, and the contract may ask for more on purpose")
    return replace(
        judgement,
        verdict="broken",
        reason=f"The contract says {detail.name} {detail.value}, but {place.source} {place.detail}",
        correction=".".join(map(str, cut[0])),
    )
