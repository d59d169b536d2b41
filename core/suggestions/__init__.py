"""What driftmap proposes, each with the case for and the case against. The person is the judge."""

from ..checks.suggestion import Kind, Point, Suggestion, reword
from ..repository.history import Commit, History, Move, NoHistory
from .queue import QUEUE_LIMIT, suggest

__all__ = ["QUEUE_LIMIT", "Commit", "History", "Kind", "Move", "NoHistory", "Point", "Suggestion", "reword", "suggest"]
