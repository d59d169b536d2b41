"""What the detail says of something untrue: the commit that broke it, and how it can be mended."""

from collections.abc import Iterator

from ...core.checks.check import Finding
from ...core.verdicts.judgement import Judgement
from ..page import Block, field, para
from ..view import View


def breakage_blocks(judgement: Judgement | None) -> Iterator[Block]:
    if judgement is None or (breakage := judgement.breakage) is None:
        return
    kind, commit = judgement.statement.kind, breakage.commit
    title = "Added by" if kind == "inventory" else "Broken by"
    yield para()
    if commit:
        yield field(title, (f"{commit.id[:7]} ", "accent"), (commit.subject, "strong"))
        yield field("", (f"{commit.author}, {commit.date}", "muted"))
    elif breakage.is_uncommitted:
        yield field(title, ("uncommitted work", "changed"))
    else:
        yield field(title, ("a commit after ", ""), (breakage.witness[:7], "accent"))
    if kind not in ("path", "inventory") and breakage.was_at:
        yield field("Was in", (breakage.was_at, ""))
    if breakage.successor:
        yield field("Moved to" if kind == "path" else "Became", (breakage.successor, "added"))


def remedy_blocks(view: View, finding: Finding | None, fix_key: str) -> Iterator[Block]:
    """Say which edit `fix_key` would stage, or that there is none."""
    fixes = [fix for fix in view.queue.fixes_for([finding]) if fix.edit] if finding else []
    yield para()
    if fixes:
        yield field("Fix", (f"{fixes[0].description}. ", ""), (fix_key, "key"), (" stages it.", "muted"))
    else:
        words = "No edit is suggested: only a person can reword it. "
        yield field("Fix", (words, ""), ("e", "key"), (" opens the sentence.", "muted"))
