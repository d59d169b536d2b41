"""What driftmap proposes, each with the case for and the case against. The person is the judge."""

from .history import Commit, History, Move, NoHistory
from .queue import QUEUE_LIMIT, suggest
from .suggestion import Kind, Point, Suggestion, reword

__all__ = ["QUEUE_LIMIT", "Commit", "History", "Kind", "Move", "NoHistory", "Point", "Suggestion", "reword", "suggest"]
