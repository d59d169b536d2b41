"""Credentials in the text of a file that is not private."""

import re

MASK = "***"

_ASSIGNMENT = re.compile(
    r"""(?<![\w-])(?:(?P<flag>--[A-Za-z][\w-]{0,80}+)[ \t]++(?!-)"""
    r"""|(?P<name>[\w-]{1,120}+)["'`\]]{0,2}[ \t]*+"""
    r"""(?:(?::[ \t]*+[\w.&\[\]| ]{1,40}?[ \t]|:)?[?+]?=>?(?!=)|:(?![:=]))[ \t]*+)"""
)
_PAIRED = re.compile(
    r"""["'](?P<name>[\w.-]{1,120}+)["'][ \t]*+(?:,|[)\]][ \t]*+(?:or|\|\||\?\?))\s*+(?=["'`])(?!["'][A-Z_]++["'])"""
    r"""|\b(?P<variable>[A-Z][A-Z0-9_]{0,120}+)(?:[ \t]*+(?:\|\||\?\?)\s*+(?=["'`])|:-)"""
    r"""|(?:name|key)["']?[ \t]*+[:=][ \t]*+["']?(?P<entry>[\w.-]{1,120}+)["']?"""
    r""",?\s++["']?value["']?[ \t]*+[:=][ \t]*+"""
    r"""|<(?P<tag>[\w-]{1,120}+)>(?=[^<\s]++</)"""
)
"""The other ways in which a name gets a value: as a default, by an entry's `name` and `value`, and in XML."""
_VALUE = re.compile(
    r"""[|>][-+]?\n(?P<block>(?P<indent>[ \t]++)\S.*+(?:\n(?P=indent).*+)*+)"""
    r"""|(?:\(?\s*+)?[a-z]?(?:(?P<fence>"{3}|'{3})(?P<long>(?s:.){0,4000}?)(?=(?P=fence))"""
    r"""|(?P<mark>["'`])(?P<quoted>(?:\\.|(?!(?P=mark)).)*+))"""
    r"""|(?P<bare>(?:(?:Bearer|Basic|token) )?(?:(?!</)[^\s"'`])++)"""
)
_ISSUED = re.compile(
    r"\b(?:sk-(?:ant|proj|or)-[\w-]{20,}+|[sr]k[-_](?:live_)?[A-Za-z0-9]{24,}+|gh[pousr]_[A-Za-z0-9]{30,}+"
    r"|github_pat_\w{30,}+|glpat-[\w-]{20,}+|xox[abprs]-[\w-]{20,}+|A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{35}"
    r"|eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]++)"
)
"""Keys that are known by the prefix that their issuer gives them, whatever they are assigned to."""
_NO_LITERAL = re.compile(r"\$[{(A-Z_].*|\{\{.*|[\w.]*[(\[{].*|(?i:true|false|null|none|nil|undefined|str|string)\W*|")
_PASSED_ON = re.compile(r"(?i:(?:[a-z_]++\.)++[a-z_]++|[a-z_]*(?:key|token|secret|password))[,)}\]][,)}\];]*+")
"""A variable that is an argument or an entry, as in `connect(password=password)`."""
_LOGIN = re.compile(r"(://[^\s/:@]*+:)(?!\$)[^\s/@]++(?=@)")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LAST_WORD = re.compile(
    r"\w*(?:password|passwd|passphrase|secret|token|credentials?)|(?:api|access|secret|private)?key"
    r"|pass|pwd|pw|auth|authorization"
)
_EARLIER_WORDS = re.compile(r"password|passwd|secret|token|(?:api|access|private) ?key")
_AMOUNT = re.compile(r"[\d._]{1,7}[a-z]{0,2}[,;]?")


def mask_credentials(text: str, *, keeps_types: bool = False) -> str:
    """Mask each value that is assigned to a name like a password's, key's or token's, and the password in a URL.

    A variable, a call or an empty value is no credential, and stays. Lines keep their numbers. With `keeps_types`, a
    bare word after a colon stays too, since in a signature or a report it is a type or a label's text.
    """
    for pattern in (_ASSIGNMENT, _PAIRED):
        text = _mask_values(text, pattern, keeps_types)
    return _ISSUED.sub(MASK, _LOGIN.sub(rf"\1{MASK}", text))


def _mask_values(text: str, namings: re.Pattern[str], keeps_types: bool) -> str:
    pieces: list[str] = []
    done = 0
    for naming in namings.finditer(text):
        name = naming[naming.lastgroup or 0]
        words = [word.lower() for word in _WORD.findall(name)]
        is_named = bool(words and _LAST_WORD.fullmatch(words[-1]))
        if naming.end() < done or not (is_named or _EARLIER_WORDS.search(" ".join(words))):
            continue
        # In a list of words, one may follow "key" or "token". A variable's name is in capitals, or of several words.
        if (naming.lastgroup == "name" and namings is _PAIRED and name.islower() and not words[1:]) or not (
            value := _VALUE.match(text, naming.end())
        ):
            continue
        part = next(part for part in ("block", "long", "quoted", "bare") if value[part] is not None)
        if keeps_types and part == "bare" and naming[0].rstrip().endswith(":"):
            continue
        written = value[part]
        is_literal = (
            not (_NO_LITERAL.fullmatch(written) or _PASSED_ON.fullmatch(written))
            if part == "bare"
            else written[:2] not in ("", "${", "{{")
        )
        # `PASSWORD_MIN_LENGTH = 8` is about a password, and `SECRET_KEY_BASE = "x"` is one.
        if is_literal and (is_named or not _AMOUNT.fullmatch(written)):
            pieces += (text[done : value.start(part)], re.sub(r"\S.*", MASK, written))
            done = value.end(part)
    return "".join((*pieces, text[done:]))


def holds_credential(text: str) -> bool:
    return mask_credentials(text) != text
