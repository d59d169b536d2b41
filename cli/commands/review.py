import re
import threading
from collections.abc import Iterator, Mapping, Sequence

import click
from rich.text import Text

from ...core.errors import DriftmapError
from ...core.questions.briefs.answer import Brief, BriefAnswer, BriefRequest, ask_brief, contract_over
from ...core.questions.discover import Suggestion, find_subject, normal_id
from ...core.questions.dismiss import DECISIONS
from ...core.questions.review.answer import HeardPoint, rejections
from ...core.questions.review.comment import review_comment
from ...core.questions.review.prompts import rehearse
from ...core.text import count, one_line
from ...workspace.decisions import save
from ...workspace.review import ReviewOutcome, ReviewProgress, commits_since, describe_sending, run_review
from ...workspace.reviewers.choice import load_reviewer
from ...workspace.reviewers.interface import Reviewer
from ...workspace.reviewers.settings import chosen_budget, load_settings
from ...workspace.revision import resolve
from ...workspace.tokens import count_tokens
from ..call import Call, headless
from ..forms import Json, provenance_json
from ..terminal import show, text
from ..triage import reading_rows, suggestion_rows, suggestions_json
from .brief import audit_option, skipped_json

_ID = re.compile("[0-9a-f]{8}")


@headless
@click.argument("name", metavar="[PATH | ID]", required=False)
@click.option("--since", metavar="REV", help="The change since REV. Default: since each contract's last review.")
@audit_option
@click.option(
    "--min-commits", type=click.IntRange(0), metavar="N", help="With --since, wait for N commits. Default: 1."
)
@click.option("--dry-run", is_flag=True, help="Print what would be sent, and send nothing.")
@click.option("--format", "form", type=click.Choice(["markdown"]), help="Print a comment for a pull request.")
@click.option("--agent", metavar="NAME", help="Ask your own claude, codex or gemini. Or set DRIFTMAP_AGENT.")
@click.option("--base-url", metavar="URL", help="An OpenAI-compatible endpoint. Or set DRIFTMAP_BASE_URL.")
@click.option("--model", metavar="NAME", help="Or set DRIFTMAP_MODEL. A key goes in DRIFTMAP_API_KEY.")
@click.option("--timeout", type=float, metavar="SECONDS", help="How long to wait for each role's reply.")
@click.option("--budget", type=int, metavar="N", help="Tokens for each brief.")
@click.option("--reject", metavar="ID", multiple=True, help="Keep this proposal out of later reviews. Asks no model.")
def command(
    call: Call,
    name: str | None,
    since: str | None,
    audit: bool,
    min_commits: int | None,
    dry_run: bool,
    form: str | None,
    agent: str | None,
    base_url: str | None,
    model: str | None,
    timeout: float | None,
    budget: int | None,
    reject: tuple[str, ...],
) -> None:
    """Ask your agent or a model to correct the contracts that are at stake.

    A challenger proposes from each brief, a defender answers, and a judge rules. What passes driftmap's audit waits in
    the queue for you. An ID is a finding's or a suggestion's, and asks about its lines alone.
    """
    if min_commits is not None and since is None:
        raise click.UsageError("--min-commits goes with --since.")
    if since is not None and (audit or _is_id(call, name)):
        raise click.UsageError("--since goes with neither --audit nor an id.")
    if reject:
        if name is None or dry_run:
            raise click.UsageError("--reject goes with the path that was reviewed, and no other option.")
        return _reject(call, name, reject)
    if since is not None and _too_soon(call, since, 1 if min_commits is None else min_commits):
        return None
    about = [find_subject(call.snapshot, name)] if name and _is_id(call, name) else []
    path = call.path(name) if name and not about else None
    commit = None if since is None else resolve(call.root, since)
    request = BriefRequest(count_tokens, path, commit, chosen_budget() if budget is None else budget, audit, about)
    briefed = ask_brief(call.snapshot, request)
    if dry_run:
        return _rehearse(call, model, request, briefed)
    reviewer = load_reviewer(call.root, agent, base_url, model, timeout) if briefed.briefs else None
    return _review(call, reviewer, request, briefed, form)


def result(reviews: Sequence[Json], skipped: Mapping[str, str], waiting: int = 0) -> Json:
    return {"reviews": reviews, "skipped": skipped_json(skipped), "commits_to_go": waiting}


def _is_id(call: Call, name: str | None) -> bool:
    return name is not None and _ID.fullmatch(normal_id(name)) is not None and name not in call.snapshot.tree


def _too_soon(call: Call, revision: str, needed: int) -> bool:
    """Tell whether too few commits have been made, and say so. Uncommitted work counts as one."""
    commits = commits_since(call.root, revision)
    waiting = needed - (commits or bool(call.snapshot.basis.uncommitted))
    if waiting > 0:
        said = f"{count(commits, 'commit')} since {one_line(revision)}, and --min-commits is {needed}"
        call.answer(lambda: result([], {}, waiting), lambda: f"Nothing reviewed: {said}.\n")
    return waiting > 0


def _rehearse(call: Call, model: str | None, request: BriefRequest, briefed: BriefAnswer) -> None:
    settings = load_settings(model=model)
    name, options = settings.text("model"), settings.options
    bodies = ((brief, [prompt.body(name, options) for prompt in rehearse(brief)]) for brief in briefed.briefs)
    call.answer(
        lambda: result([_brief_json(request, brief) | {"requests": sent} for brief, sent in bodies], briefed.skipped),
        lambda: "".join(part for brief in briefed.briefs for part in _rehearsal_text(brief)),
    )
    if not call.as_json:
        for note in _notes(briefed, briefed.skipped):
            click.echo(one_line(note), err=True)


def _review(
    call: Call, reviewer: Reviewer | None, request: BriefRequest, briefed: BriefAnswer, form: str | None
) -> None:
    """Print each outcome as it comes. It is stored by then, so neither a later failure nor Ctrl+C loses it."""
    outcomes: list[ReviewOutcome] = []
    if reviewer:
        click.echo(one_line(describe_sending(briefed.briefs, reviewer)), err=True)
        for outcome in run_review(call.root, call.snapshot, briefed.briefs, reviewer, threading.Event(), _announce):
            outcomes.append(outcome)
            if outcome.answer.heard and not (call.as_json or form):
                show([*_outcome_text(outcome, reviewer.name), Text()])
    unsent = briefed.briefs[len(outcomes) :]
    skipped = {**briefed.skipped, **{brief.contract: "The review ended before its turn." for brief in unsent}}
    errors = [outcome.answer.error for outcome in outcomes if outcome.answer.error]
    by, notes = reviewer.name if reviewer else "", _notes(briefed, skipped)
    proposals = [suggestion for outcome in outcomes for suggestion in outcome.stored.suggestions]
    readings = [reading for outcome in outcomes for reading in outcome.stored.readings]
    comment = review_comment(call.snapshot, by, proposals, readings, [*errors, *notes]) if form else ""
    call.answer(
        lambda: (
            result([_brief_json(request, one.answer.brief) | _outcome_json(call, one, by) for one in outcomes], skipped)
            | ({"report": comment} if form else {})
        ),
        lambda: comment or [*(text(note, "dim") for note in notes), *_closing(outcomes, bool(proposals))],
    )
    if errors:
        raise DriftmapError("\n".join(errors))


def _notes(briefed: BriefAnswer, skipped: Mapping[str, str]) -> list[str]:
    notes = [f"{path} is not reviewed. {reason}" for path, reason in sorted(skipped.items())]
    return notes if briefed.briefs else [*notes, f"{briefed.summary}, so nothing is sent."]


def _announce(progress: ReviewProgress) -> None:
    click.echo(f"{one_line(progress.describe())}…", err=True)


def _reject(call: Call, name: str, given: Sequence[str]) -> None:
    """Reject proposals by their ids. One that was made elsewhere, as in CI, is not stored here to be looked up."""
    if wrong := [argument for argument in given if not _ID.fullmatch(normal_id(argument))]:
        raise DriftmapError(f"{wrong[0]} is not a proposal's id, which is the 8 characters after the ◇.")
    ids, snapshot = sorted(set(map(normal_id, given))), call.snapshot
    contract = find_subject(snapshot, name).path if _is_id(call, name) else contract_over(snapshot, call.path(name))
    save(call.root, add=rejections(snapshot, contract, ids))
    call.answer(lambda: {"rejected": ids}, lambda: f"Saved {count(len(ids), 'rejection')} in {DECISIONS}. Commit it.\n")


def _rehearsal_text(brief: Brief) -> Iterator[str]:
    """Yield each message as it is sent, under a line that is not."""
    for prompt in rehearse(brief):
        later = (
            "" if prompt.role == "challenger" else " (sent only if there are proposals, which fill its empty blocks)"
        )
        yield from (
            f"======== {prompt.role}, {role} message{later}\n{said}\n" for role, said in prompt.messages.items()
        )


def _brief_json(request: BriefRequest, brief: Brief) -> Json:
    return {
        "path": brief.directory if request.path in (None, brief.contract) else request.path,
        "contract": brief.contract,
        "suggestion": next((subject.id for subject in request.about if isinstance(subject, Suggestion)), None),
        "base": brief.base,
        "files": brief.files,
        "cut": brief.left_out,
    }


def _outcome_json(call: Call, outcome: ReviewOutcome, model: str) -> Json:
    answer, stored = outcome
    heard = {role: list(map(_point_json, points)) for role, points in answer.heard.items()}
    kinds = [refused.kind for refused in answer.refused]
    return {
        **{role: heard.get(role) for role in ("challenger", "defender", "judge")},
        "model": model,
        "suggestions": suggestions_json(call.snapshot, stored.suggestions),
        "readings": [reading.rule.id for reading in stored.readings],
        "refused": [{"index": refused.number, "reason": refused.reason} for refused in answer.refused],
        "dropped": {kind: kinds.count(kind) for kind in ("uncited", "failed", "outside")},
        "rejected": kinds.count("rejected"),
        "reviewed": bool(stored.update.reviewed),
        "tokens": {"input": answer.input_tokens, "output": answer.output_tokens},
        "error": answer.error or None,
    }


def _point_json(point: HeardPoint) -> Json:
    tags = [f"[CODE:{place.place}]" for place in point.places]
    return {"text": point.text, "tags": tags, "citations": list(map(provenance_json, point.places))}


def _outcome_text(outcome: ReviewOutcome, model: str) -> Iterator[Text]:
    answer, stored = outcome
    brief = answer.brief
    scope = f"since {brief.base[:7]}" if brief.base else "as it stands"
    yield text(f"Review of {brief.contract}, {scope}", "bold").append(text(f"  inferred by {model}", "inferred"))
    for suggestion in stored.suggestions:
        yield from suggestion_rows(suggestion)
    for reading in stored.readings:
        yield from reading_rows(reading)
    if not stored.accepted:
        yield text("  Nothing is proposed.")
    yield from (text(f"  The judge overruled one. {point.text}", "dim") for point in answer.heard.get("judge", ()))
    yield from (text(f"  The audit refused one. {one.reason}", "dim") for one in (*answer.refused, *stored.refused))
    if brief.left_out:
        yield text(f"  Not sent: {' '.join(brief.left_out)}", "dim")
    if not (stored.update.reviewed or answer.error or brief.is_part) and (answer.refused or not brief.is_complete):
        why = "a proposal was refused" if brief.is_complete else "the brief left out something at stake (see --budget)"
        yield text(f"  It is not recorded as reviewed, since {why}.", "dim")
    yield from (text(f"  {caution}", "warning") for caution in stored.cautions)


def _closing(outcomes: Sequence[ReviewOutcome], has_proposals: bool) -> Iterator[Text]:
    sent, received = sum(one.answer.input_tokens for one in outcomes), sum(one.answer.output_tokens for one in outcomes)
    if sent or received:
        yield text(f"Used {count(sent, 'token')} of input and {received:,} of output.")
    if has_proposals:
        yield text("`driftmap apply ID` writes a proposal, and the explorer has them all at 5.", "dim")
