"""A piece of code that is neither layout nor a comment."""

from typing import NamedTuple


class CodeToken(NamedTuple):
    text: bytes
    line: int
    depth: int
    """The depth of the innermost construct that holds both it and the token before it.

    This is what indentation or a line end decides, in a language where they mean something.
    """
