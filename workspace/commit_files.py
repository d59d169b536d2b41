"""A commit's files with the judgement of which are private, for a caller that needs no scan of its code."""

from dataclasses import replace
from pathlib import Path

from ..core.declared.config import read_config
from ..core.repository.history import Basis, CommitFiles
from ..core.repository.ignore import select_files
from ..core.repository.tree import Tree
from . import git
from .checkout import Checkout, outer_ignore_files
from .marks import OuterMarks, privacy_of
from .objects import RevisionSource


def read_commit_files(root: Path, revision: str) -> CommitFiles | None:
    """Return None for a revision that is no commit, or whose files the clone lacks."""
    try:
        source = RevisionSource(root, git.commit_named(root, revision), frozenset())
        listing = source.listing()
    except git.GitFailed:
        return None
    config, outer = read_config(source), outer_ignore_files(root, git.prefix(root))
    listing = replace(listing, files=list(select_files(listing.files, config.ignore)))
    tree, checkout = Tree(listing.files, (), outer, listing.links), Checkout(Basis(), config, listing, outer, False)
    return CommitFiles(source.commit or "", tree, source, privacy_of(source, tree, checkout, OuterMarks))
