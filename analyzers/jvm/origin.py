"""Whose a name is, when the repository does not declare it."""

import re
from itertools import takewhile

_STANDARD = re.compile(
    r"(?:java|jdk|sun|kotlin|android|dalvik|org\.(?:w3c\.dom|xml\.sax|ietf\.jgss)"
    r"|com\.sun\.(?:net|management|nio|source|tools|security|jdi)"
    r"|javax\.(?:accessibility|annotation\.processing|crypto|imageio|lang|management|naming|net|print|rmi|script"
    r"|security|smartcardio|sound|sql|swing|tools|transaction\.xa|xml(?!\.(?:bind|ws|soap))))\."
)
_ANDROID_GENERATED = re.compile(r"\.(?:R|BR|BuildConfig|databinding)(?:\.|$)")
_DOMAINS = frozenset(
    {"com", "org", "net", "edu", "gov", "dev", "app", "info", "javax", "jakarta", "kotlinx", "androidx"}
)
_HOSTS = frozenset(
    {"apache", "eclipse", "google", "github", "gitlab", "codehaus", "squareup", "jetbrains", "sf", "sun"}
)


def needs_no_mention(name: str) -> bool:
    """Tell whether a name is in the standard library, or is a class that Android's build writes."""
    return bool(_STANDARD.match(name) or _ANDROID_GENERATED.search(name))


def package_of(name: str) -> str:
    """Guess a name's package by the naming convention, which is all there is for a name that nothing here declares."""
    return ".".join(takewhile(lambda part: not part[:1].isupper(), name.split(".")[:-1]))


def publisher(package: str) -> str:
    """Return the leading part of a name that one project owns, such as `okio`, `org.junit` or `com.google.common`."""
    parts = package.split(".")
    if parts[0] not in _DOMAINS and len(parts[0]) > 2:
        return parts[0]
    return ".".join(parts[: 3 if _HOSTS.intersection(parts[1:2]) else 2])
