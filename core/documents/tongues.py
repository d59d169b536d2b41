"""The human languages besides English: how to know each, and its few phrases that excuse a statement.

They are called tongues, since a language is everywhere else a programming language.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from .lexicon import Tag

ENGLISH = "en"

_REMOVED: tuple[Tag, ...] = ("other-time",)
_NOT: tuple[Tag, ...] = ("negation",)
_FORBIDDEN: tuple[Tag, ...] = ("negation", "absent")
"""A negation bears only on what follows it, and these words may also stand after what they forbid."""
_EXAMPLE: tuple[Tag, ...] = ("example",)


class Tongue(NamedTuple):
    phrases: Mapping[tuple[Tag, ...], str]
    """In the notation of the lexicon."""
    common_words: str = ""
    """The words that show a text to be in it. There are none where its script shows that."""
    false_friends: str = ""
    """Its words that mean something else in English."""


TONGUES = {
    "de": Tongue(
        {
            _REMOVED: "entfernt, gelöscht, abgeschafft, entfallen, veraltet, ehemals, früher, nicht mehr",
            _NOT: "nicht, nie, niemals, kein, keine, keinen",
            _FORBIDDEN: "verboten, untersagt, nicht erlaubt|verwenden|benutzen|nutzen",
            _EXAMPLE: "beispiel, beispiele, beispielsweise, z.b, z b, bspw",
        },
        "der das und ist nicht für von zum zur wird werden wurde sind ein eine auf im bei oder darf datei liegt",
        "was will so also an",
    ),
    "es": Tongue(
        {
            _REMOVED: """eliminado, eliminada, eliminados, eliminadas, eliminó, eliminaron, borrado, borró, obsoleto,
                obsoleta, anteriormente, ya no""",
            _NOT: "no, nunca, jamás, evitar, evita",
            _FORBIDDEN: "prohibido, prohibida, prohibidos, prohibidas",
            _EXAMPLE: "ejemplo, ejemplos, ej, p.ej",
        },
        "de que para por se está el la los las en y con una un es fue al archivo archivos",
        "a no",
    ),
    "fr": Tongue(
        {
            _REMOVED: """supprimé, supprimée, supprimés, supprimées, retiré, retirée, obsolète, anciennement,
                n'existe|n'est plus""",
            _NOT: "ne, pas, jamais, éviter, évitez",
            _FORBIDDEN: "interdit, interdite, interdits, interdites",
            _EXAMPLE: "exemple, exemples, ex",
        },
        "de que la en un le les des du et est dans pour une sont été pas ne avec sur par au fichier fichiers",
        "a on or as plus",
    ),
    "pt": Tongue(
        {
            _REMOVED: """removido, removida, removidos, removidas, excluído, excluída, apagado, apagada, obsoleto,
                obsoleta, anteriormente, não existe|é mais""",
            _NOT: "não, nunca, jamais, evite, evitar",
            _FORBIDDEN: "proibido, proibida, proibidos, proibidas",
            _EXAMPLE: "exemplo, exemplos, ex",
        },
        "de que para por se está não é são foi em na nas nos da das dos um uma com ao ou fica arquivo arquivos",
        "a no do as",
    ),
    "ja": Tongue(
        {
            _REMOVED: "削除済, 削除され, 削除しま, 削除した, 廃止, 撤去, 非推奨, 以前は",
            _FORBIDDEN: """禁止, 使わない, 使用しない, 作らない, 作成しない, 存在しない,
                てはいけ, てはなら, ないこと, ないで""",
            _EXAMPLE: "例, 例えば, たとえば, い例, の例, 例として, など, のような",
        }
    ),
    "ko": Tongue(
        {
            _REMOVED: "삭제됨, 삭제되었, 삭제된, 삭제됐, 제거됨, 제거되었, 제거된, 제거됐, 폐기, 폐지, 더 이상",
            _FORBIDDEN: "금지, 마세요, 마십시오, 말 것, 사용하지",
            _EXAMPLE: "예, 예시, 예제, 예를 들어",
        }
    ),
    "zh": Tongue(
        {
            _REMOVED: """已删除, 已经删除, 被删除, 已移除, 已经移除, 被移除, 废弃, 弃用, 不再, 已下线,
                已刪除, 已經刪除, 被刪除, 已經移除, 廢棄, 棄用""",
            _NOT: "不要, 请勿, 請勿, 不得, 避免, 不允许, 不允許",
            _FORBIDDEN: "禁止, 严禁, 嚴禁, 不存在",
            _EXAMPLE: "如, 例, 例如, 比如, 示例, 举例, 舉例, 範例",
        }
    ),
}

_ENGLISH_WORDS = frozenset(
    """the is are of and to with for this that it be from not when by has have must should never only all you
    we""".split()  # noqa: SIM905
)
_SCRIPTS = {"ko": ("\uac00", "\ud7af"), "ja": ("\u3040", "\u30ff"), "zh": ("\u4e00", "\u9fff")}
"""The first and the last letter of each."""
_MAY_BE_SCRIPT = re.compile("[^\0-\u303f]")
_COMMON = {name: frozenset(tongue.common_words.split()) for name, tongue in TONGUES.items() if tongue.common_words}
_PORTUGUESE_AMID_WORDS = re.compile(r"(?<=[a-z] )(?:no|a|as|do)(?= [a-z])")
"""A short Portuguese text may have no common words but these, which English uses only along with others."""
_FEWEST_WORDS = 2
_WORDS_OF_A_SECTION = 8
_ENOUGH_TO_TELL = 200
_LEAST_COMMON_SHARE = 0.05
"""Even terse English has a larger share of its common words."""


class DocumentTongue(NamedTuple):
    """The tongue other than English that a document is written in, in whole or in part."""

    name: str = ENGLISH
    is_main: bool = False
    """Whether a passage that shows no tongue of its own is taken to be in it."""
    is_unknown: bool = False
    """Whether too few of the document's words are the common ones of any tongue that we know."""

    def of(self, passage: str) -> str:
        """Return the tongue of some of the document's text, which is in lower case."""
        if self.name in _COMMON:
            lead = sum((word in _COMMON[self.name]) - (word in _ENGLISH_WORDS) for word in passage.split())
            if lead > 0 or (lead == 0 and self.is_main):
                return self.name
        script = _script_of(passage)
        # Japanese can be written with no letter that Chinese lacks.
        return "ja" if (script, self.name) == ("zh", "ja") else script


def find_tongue(text: str) -> DocumentTongue:
    counts = Counter(text.lower().split())
    name = max(_COMMON, key=lambda name: sum(counts[word] for word in _COMMON[name]))
    seen = [counts[word] for word in _COMMON[name] if word in counts]
    english = sum(counts[word] for word in _ENGLISH_WORDS)
    is_main = sum(seen) > english
    words = sum(map(counts.__getitem__, filter(str.isalpha, counts)))
    is_unknown = words >= _ENOUGH_TO_TELL and sum(seen) + english < _LEAST_COMMON_SHARE * words
    if len(seen) >= (_FEWEST_WORDS if is_main else _WORDS_OF_A_SECTION):
        return DocumentTongue(name, is_main, is_unknown)
    if _ENGLISH_WORDS.isdisjoint(counts) and set(_PORTUGUESE_AMID_WORDS.findall(text)) > {"no"}:
        return DocumentTongue("pt", is_main=True)
    script = _script_of(text)
    return DocumentTongue(script, is_unknown=is_unknown and script == ENGLISH)


def _script_of(text: str) -> str:
    if text.isascii() or not (letters := set(_MAY_BE_SCRIPT.findall(text))):
        return ENGLISH
    used = (name for name, (first, last) in _SCRIPTS.items() if any(first <= letter <= last for letter in letters))
    return next(used, ENGLISH)


def with_phrases_apart(text: str, tongue: str) -> str:
    """Put spaces around the phrases of a tongue that writes none there."""
    return _unspaced_phrases(tongue).sub(r" \g<0> ", text) if tongue in _SCRIPTS else text


@cache
def _unspaced_phrases(tongue: str) -> re.Pattern[str]:
    """Match each phrase but those of one letter, which count only where they stand alone."""
    phrases = (phrase.strip() for listed in TONGUES[tongue].phrases.values() for phrase in listed.split(","))
    return re.compile("|".join(sorted((phrase for phrase in phrases if phrase[1:]), key=len, reverse=True)))
