import json
import logging

_log = logging.getLogger("shop.audit")


def record(event: str, **fields: object) -> None:
    _log.info(json.dumps({"event": event, **fields}))
