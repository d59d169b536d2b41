import uuid

import httpx

from ..log.audit import record

ENDPOINT = "https://gateway.example/v1"


def post(resource: str, **fields: object) -> str:
    key = str(uuid.uuid4())
    record("gateway", resource=resource, key=key)
    reply = httpx.post(f"{ENDPOINT}/{resource}", json=fields, headers={"Idempotency-Key": key})
    return reply.raise_for_status().json()["reference"]
