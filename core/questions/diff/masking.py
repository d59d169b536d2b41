"""Keeping from a model the credentials that an answer about other commits may quote."""

from typing import Any, cast

from ...repository.credentials import mask_credentials


def without_credentials(answer: Any) -> Any:
    """Mask a text, or every text in some lists and tables.

    A signature, a call and a contract's sentence may each hold a credential, so no part is passed over.
    """
    if isinstance(answer, dict):
        return {key: without_credentials(field) for key, field in cast("dict[str, Any]", answer).items()}
    if isinstance(answer, list | tuple):
        return [without_credentials(entry) for entry in cast("list[Any]", answer)]
    return mask_credentials(answer, keeps_types=True) if isinstance(answer, str) else answer
