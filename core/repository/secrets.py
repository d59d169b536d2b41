"""Files that hold credentials, known by their names or their content."""

import re

_SETTINGS = r"(?:ya?ml|json|toml|ini|cfg|conf|properties|xml|txt|csv)"
_NAMES = (
    # Environments.
    r"\.env(?:rc|[._~-].*)?|.*\.env(?:\.(?:local|dev|development|prod|production|staging|test|bak))?",
    r"\.flaskenv|\.dev\.vars.*",
    # The logins that tools keep.
    r"[._]netrc|\.npmrc|\.pypirc|\.git-credentials|\.pgpass|pgpass\.conf|\.my(?:login)?\.cnf|\.htpasswd",
    r"\.s3cfg|\.boto|\.dockercfg|\.vault-token|\.?vault[_-]pass(?:word)?(?:\.txt)?|\.terraformrc|(?:.*\.)?kubeconfig",
    # Settings that are named for holding secrets.
    rf"(?:.*[._-])?(?:secrets?|credentials)(?:[._-].*)?\.{_SETTINGS}|\.?(?:secrets?|credentials)|.*\.secrets?",
    r"service[_-]?account.*\.json|.*\.tfvars(?:\.json)?|.*\.tfstate(?:\..*)?",
    # Keys.
    r"id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|.*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore)",
)
_NAME = re.compile("|".join(_NAMES), re.IGNORECASE | re.DOTALL)
_PLACE = re.compile(r"(?:^|/)\.(?:(?:aws|azure|ssh|gnupg|kube|secrets)/|docker/config\.json$)", re.IGNORECASE)
_PRIVATE_KEY = re.compile(rb"BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-\d[A-Z0-9]{20}")
_KEY_HINTS = (b"PRIVATE KEY", b"PuTTY-", b"AGE-SECRET")


def is_secret_file(path: str) -> bool:
    return bool(_NAME.fullmatch(path.rpartition("/")[2]) or _PLACE.search(path))


def holds_private_key(data: bytes) -> bool:
    return any(hint in data for hint in _KEY_HINTS) and _PRIVATE_KEY.search(data) is not None
