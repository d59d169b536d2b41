"""The rows of the review screen: one for each file that the staged edits change."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ...core.questions.apply import CONFIG, FileChange
from ...core.questions.discover import Suggestion
from ...core.questions.dismiss import DECISIONS
from ...core.questions.rule_drafts import AddRule
from ...core.text import count, list_some
from ...workspace.tokens import count_tokens
from ..keymap import key_for
from ..page import Block, Detail, Excerpt, Listing, Page, Para, Row, para
from .queue import diff_listing

ALL_FILES = "\0all"
"""The key of the row that shows every diff."""
_DRAFTED = {CONFIG: "The rule", DECISIONS: "Its exceptions"}


def review_page(
    changes: Sequence[FileChange],
    staged: Sequence[Suggestion],
    links: Mapping[str, str | None],
    hard_links: Mapping[str, Sequence[str]],
) -> Page:
    """List the changes. `links` gives the file that a write would really change, for each symlink."""
    rows = [
        Row(
            change.path,
            ((_DRAFTED.get(change.path, change.path) if _drafts(change, staged) else change.path, ""),),
            (_state(change, links),),
            partial(_detail, change, _drafts(change, staged), links[change.path], hard_links[change.path]),
            item=change,
        )
        for change in changes
    ]
    written = [change for change in changes if change.writes]
    edits = count(len({id for change in written for id in change.ids}), "edit")
    if len(rows) > 1:
        details = [row.detail for row in rows if row.detail]
        every = Row(ALL_FILES, (("All files", "strong"),), ((edits, "added"),), lambda: _in_turn(details))
        rows.insert(0, every)
    title = f"Review {edits} to {count(len(written), 'file')}" if written else "Review"
    return Page(rows, "No edits are staged.", f"nothing is written until you press {key_for('review', 'write')}", title)


def _in_turn(details: Sequence[Detail]) -> Iterator[Block]:
    for detail in details:
        yield from (*detail(), para())


def _state(change: FileChange, links: Mapping[str, str | None]) -> tuple[str, str]:
    if links[change.path]:
        return "symlink", "warning"
    if not change.writes:
        return ("paste only", "warning") if change.paste_only else ("no change", "muted")
    return "new file" if change.before is None else count(len(change.ids), "edit"), "added"


def _drafts(change: FileChange, staged: Sequence[Suggestion]) -> list[Suggestion]:
    """Return the drafted rules, or their exceptions, if a change consists of those alone."""
    own = [suggestion for suggestion in staged if suggestion.id in change.ids]
    return own if all(suggestion.kind == "new-rule" for suggestion in own) else []


def _draft_blocks(change: FileChange, drafts: Sequence[Suggestion]) -> Iterator[Block]:
    """Say in words what drafted rules or their exceptions do, since their files are written for programs."""
    for draft in drafts:
        yield para()
        yield from _wording(draft)
        if change.path == DECISIONS:
            unstage = key_for("review", "unstage")
            yield para(f"Without this, which {unstage} leaves out, `driftmap check` fails at once on:")
            yield from (para(), Excerpt([point.citation for point in draft.case_for], context=False))
        else:
            yield para("From now on, `driftmap check` fails on a new import that breaks it.")


def _wording(draft: Suggestion) -> Iterator[Block]:
    """Yield a draft's sentence, with each of its layers on a line of its own."""
    layers = draft.settings_edit.reading.layers if isinstance(draft.settings_edit, AddRule) else ()
    yield para(f"{draft.description.partition(': ')[0]}:" if layers else f"{draft.description}.", "added")
    for place, layer in enumerate(layers):
        yield Para(((", ".join(name for name, _ in layer), ""),), (("  › " if place else "    ", "accent"),))


def _detail(
    change: FileChange, drafts: Sequence[Suggestion], link: str | None, hard_links: Sequence[str]
) -> Iterator[Block]:
    yield para(change.path, "strong")
    if link:
        yield para(f"This is a symlink: writing changes {link}.", "warning")
    if hard_links:
        yield para(f"This is hard-linked: writing also changes {list_some(hard_links)}.", "warning")
    if change.writes and drafts:
        yield from _draft_blocks(change, drafts)
    elif change.writes:
        if change.path not in _DRAFTED:
            tokens = change.token_cost(count_tokens)
            cost = f"{tokens:+,} {'token' if abs(tokens) == 1 else 'tokens'}"
            yield Para(((cost, "accent"), (" on each task that reads it", "muted")))
        yield para()
        yield diff_listing(change)
    elif not change.paste_only:
        yield para("The file already says this.", "muted")
    for pasted in change.paste_only:
        yield para()
        yield para(f"To paste by hand ({key_for('review', 'copy')} copies it): {pasted.why}", "warning")
        yield Listing(pasted.text, "markdown")
