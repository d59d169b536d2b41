"""What is affected if a path changes, how badly, and why."""

from .answer import Impact, OwnerShare, Totals, impact
from .chains import Chain, Why, why
from .links import Link
from .spread import Dependent

__all__ = ["Chain", "Dependent", "Impact", "Link", "OwnerShare", "Totals", "Why", "impact", "why"]
