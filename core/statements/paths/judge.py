"""Judging the paths that contracts name, by the files alone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from ...code.words import Search, is_distinctive, is_program_text
from ...declared.contracts.contract import Contract
from ...declared.contracts.placement import PROMPTING
from ...declared.names.absence import Absence
from ...declared.names.spelling import spelled, without_first_steps
from ...documents.file_names import is_markdown
from ...documents.settings import Setting
from ...documents.tokens import has, read_tokens
from ...past.breakage import Breakage, PathSearch
from ...provenance import Provenance
from ...repository import paths
from ...repository.origin import is_example
from ..excuses import excuse
from ..grounds import Grounds, Stated
from ..judgement import Judgement
from ..statement import Statement
from .anchors import Anchors, cited_line

_MOST_NAMESAKES = 2
_TO_DO = re.compile(r"\W*\[ \]")


def judge_paths(grounds: Grounds, stated: Stated) -> Iterator[Judgement]:
    anchors = Anchors(grounds.declared.privacy)
    for contract, statement in stated:
        if statement.target:
            yield _judge_existing(grounds, anchors, contract, statement, statement.target)
        elif statement.path:
            judgement = _judge_missing(grounds, anchors, contract, statement, statement.path)
            grounds.words.expect(filter(None, [_spelling(judgement)]))
            yield judgement
        elif statement.reference.form == "link" and re.fullmatch(r"#[^/].*", statement.reference.written):
            yield _judge_existing(grounds, anchors, contract, statement, contract.path)


def as_template(grounds: Grounds, judgement: Judgement) -> Judgement:
    """Lower an entry of a list or a drawn tree to a note, once the whole history shows that its path never came.

    Such a list often has what to make, what a program makes, or what is not here, beside paths that exist.
    """
    statement = judgement.statement
    if judgement.verdict != "broken" or statement.reference.form in ("link", "include") or not statement.opens_entry:
        return judgement
    past = grounds.past
    written = past.last_written(judgement.contract, [judgement.line])
    # Git keeps no empty folder, so a committed line may be right about one on its author's disk.
    is_new = written == past.history.tip and not spelled(statement.reference).endswith("/")
    if written is None or is_new or past.history.reach() != "whole":
        return judgement
    return replace(judgement, verdict="doubtful", is_noted=True)


def find_made_at_run_time(grounds: Grounds, witnessed: Mapping[Judgement, Breakage]) -> list[Judgement]:
    """Return those that give a loose path which the code still spells, or a file that an agent may make.

    Such a file is written and read as the work goes on, whatever was once committed.
    """
    searches = {judgement: search for judgement in witnessed if (search := _spelling(judgement))}
    homes = grounds.words.find(set(searches.values()))
    in_prompts = [one for one in witnessed if one.contract.placement.role in PROMPTING]
    outputs = _outputs(grounds) if in_prompts else ()
    deleted = (one for one in in_prompts if not witnessed[one].was_moved)
    made = (one for one in deleted if one.statement.path in outputs or _may_be_work_file(one, witnessed[one].was_at))
    return list(dict.fromkeys((*made, *(judgement for judgement, search in searches.items() if homes[search]))))


def _may_be_work_file(judgement: Judgement, path: str) -> bool:
    """Tell whether a path in a prompt may be that of a plan, a report or a state, which come and go with the work.

    Code is none of those, and neither is what a skill links to or keeps in its own folder.
    """
    is_own = judgement.contract.placement.role == "skill" and paths.holds(paths.parent(judgement.path), path)
    return not (is_program_text(path) or is_own or judgement.statement.reference.form == "link")


def _outputs(grounds: Grounds) -> set[str | None]:
    """Return the missing paths that some skill, subagent or slash command says to make."""
    prompts = (one for one in grounds.declared.supplements.values() if one.placement.role in PROMPTING)
    statements = (statement for prompt in prompts for statement in grounds.statements.of(prompt))
    return {one.path for one in statements if not one.target and "creation" in one.clause_tags | one.label_tags} - {
        None
    }


def _spelling(judgement: Judgement) -> Search | None:
    """Return a search of the code for a missing path that prose gives by its bare name, or as an example."""
    statement, name = judgement.statement, spelled(judgement.statement.reference).removesuffix("/")
    is_prose = statement.reference.form in ("code", "bare") and not statement.opens_entry
    is_loose = ("." in name and "/" not in name) or ("/" in name and excuse(statement, "mention"))
    is_sought = is_prose and is_loose and judgement.verdict == "doubtful" and judgement.question
    return Search.for_word(name) if is_sought else None


def _judge_existing(
    grounds: Grounds, anchors: Anchors, contract: Contract, statement: Statement, path: str
) -> Judgement:
    judged, reference = partial(Judgement, contract, statement), statement.reference
    evidence = (Provenance("discovered", path, None, "exists"),)
    if not grounds.declared.names.has_content(path):
        question = PathSearch((grounds.tree.real_path(path),))
        return judged("doubtful", f"{path} is a link to something that is not there", path, question=question)
    if astray := _link_astray(grounds, contract, statement):
        # An agent reads a link from where it works, so only people are misled by one that is written from there.
        is_noted = path not in (paths.join(above, spelled(reference)) for above in (contract.directory, paths.ROOT))
        reason = f"The link leads to {astray}, and not to {path}"
        return judged("doubtful", reason, astray, evidence, correction=path, is_noted=is_noted)
    if path in grounds.tree.files and (fault := anchors.fault(reference, path)):
        verdict = "broken" if fault.is_sure else "doubtful"
        return judged(verdict, fault.reason, path + fault.anchor, evidence, correction=fault.correction)
    if path in grounds.tree.files and (line := cited_line(reference)):
        reason = f"{path} exists, and only history shows whether line {line} is still the one that was meant"
        return judged("unchecked", reason, path, evidence, is_undated=True)
    if _may_be_any_word(grounds, statement, path):
        return judged(
            "unchecked", f"{paths.describe(path)} exists, but the word may mean something else", path, evidence
        )
    return judged("holds", f"{path} exists", path, evidence)


def _may_be_any_word(grounds: Grounds, statement: Statement, path: str) -> bool:
    """Tell whether a plain word only matches a directory's name, as `docs` does as a kind of commit."""
    reference = statement.reference
    if reference.form == "tree":
        # A skill often draws how any project is laid out.
        is_map = statement.is_in_inventory and statement.provenance.source not in grounds.declared.supplement_files
        return not is_map and not is_distinctive(paths.name(path))
    name = reference.written.removesuffix(":")
    if reference.form == "code" and not name.strip("./"):
        return True
    # A file's name may read as a package and a module in it.
    if "/" not in name and paths.extension(name) in grounds.declared.names.extensions:
        return paths.name(path) != spelled(reference) and path in grounds.tree.directories
    if reference.form != "code" or (statement.opens_entry and statement.is_in_inventory) or is_distinctive(name):
        return False
    if path == paths.ROOT or name != reference.written:
        return True
    if not name.replace("_", "").isalnum() or (path in grounds.tree.files and paths.name(path) == name):
        return False
    words = read_tokens(statement.line_text.lower())
    return not has(words, "unit", "parts")


def _is_telling(grounds: Grounds, path: str) -> bool:
    """Tell whether a path's last part is unlikely to be there by chance."""
    return path in grounds.code.files or is_distinctive(paths.name(path))


def _link_astray(grounds: Grounds, contract: Contract, statement: Statement) -> str | None:
    """Return where a link leads from its file's folder, if nothing is there."""
    name = spelled(statement.reference)
    if statement.reference.form != "link" or not name or name.startswith("/"):
        return None
    folders = (
        paths.parent(file) for file in (contract.path, *(scope.name for scope in contract.placement.scopes)) if file
    )
    places = [grounds.tree.spell(paths.join(folder, name)) for folder in folders]
    return None if any(grounds.tree.real_path(place) in grounds.tree for place in places) else places[0]


def _judge_missing(
    grounds: Grounds, anchors: Anchors, contract: Contract, statement: Statement, path: str
) -> Judgement:
    names, name, absence = grounds.declared.names, spelled(statement.reference), statement.absence
    judged = partial(Judgement, contract, statement)
    # Prose may give a relative path as another folder's code writes it, so a file that it could reach is its namesake.
    if name.startswith("../") and _nearest_namesake(grounds, contract, statement, name):
        absence = None
    of_its_kind = grounds.tree.directories if name.endswith("/") else grounds.tree
    linked = next((real for real in map(grounds.tree.real_path, statement.places) if real in of_its_kind), None)
    namesake = None if absence else _nearest_namesake(grounds, contract, statement, name)
    meant = namesake if namesake and _is_plainly_meant(grounds, contract, statement, name, namesake) else None
    if meant and not (linked or statement.opens_entry) and _may_be_another(grounds, contract, name, meant):
        evidence = (Provenance("discovered", meant, None, "may be what is meant"),)
        return judged("unchecked", f"{meant} has its name, but may be another thing", meant, evidence)
    if meant in grounds.tree.files and not linked and cited_line(statement.reference):
        return _judge_existing(grounds, anchors, contract, statement, meant)
    if found := linked or meant or _as_package_of_module(grounds, statement, path) or _numbered(grounds, statement):
        return judged("holds", f"{found} exists", found, (Provenance("discovered", found, None, "exists"),))
    if manifest := _exporting(grounds, name) if statement.reference.form not in ("link", "include") else None:
        return judged(
            "holds", f"{manifest} exports it", manifest, (Provenance("discovered", manifest, None, "exports it"),)
        )
    may_be_filter = statement.reference.form == "argument" and "/" not in name
    if may_be_filter and (test := next(filter(grounds.code.is_test, names.ending_in(name)), None)):
        return judged("unchecked", f"It may be a test runner's filter, which selects {test}", test)
    reason = f"{path} does not exist{absence.hint if absence else ''}"
    if correction := _with_other_steps_up(grounds, contract, statement, name):
        # If the link once led somewhere, the other file is only a namesake.
        gone = judged("broken", reason, path, question=PathSearch((path,)))
        return replace(gone, reason=f"{reason}, but {correction} does", correction=correction, if_witnessed=gone)
    if paths.escapes(path) or (name.startswith(("/", "~")) and not (absence and absence.anchored)):
        return judged("unchecked", "It lies outside the repository", path)
    if not absence and any(map(names.is_hidden, statement.places)):
        return judged("unchecked", "It is ignored, or lies behind a link or in a submodule", path)
    is_exact = statement.reference.form not in ("code", "bare") or name.startswith((".", "/"))
    question = PathSearch(statement.places, "" if is_exact else name.strip("/"))
    # History tells where a path went, which says more than a namesake does.
    broken = judged("broken", reason, path, question=question)
    if not (absence and absence.hint) and (other := namesake or _only_namesake(grounds, name, path)):
        reason = f"{path} is not there, though {other} is"
    if absence and _is_surely_meant(statement, absence, name):
        return replace(broken, reason=reason, if_witnessed=broken)
    module = next(iter(names.modules(path)), None) if name.endswith("/") and absence and absence.folder_exists else None
    if module and not (excuse(statement, "mention") or excuse(statement, "existence")):
        return replace(broken, reason=f"{path} is no directory, though {module} is a file", if_witnessed=broken)
    is_noted = bool(absence and _is_worth_a_note(statement, absence))
    # A ban on a path that is gone guards nothing, which is worth a note, and is no drift.
    if why := excuse(statement, "existence"):
        return judged("doubtful", reason, path, is_noted=True) if is_noted else judged("unchecked", why, path)
    evidence = (Provenance("discovered", namesake, None, "may be what is meant"),) if namesake else ()
    doubtful = judged("doubtful", broken.reason, path, evidence, question, is_noted=is_noted)
    return replace(doubtful, reason=reason, if_witnessed=doubtful)


def _exporting(grounds: Grounds, name: str) -> str | None:
    """Return the manifest that offers a name as a way to import its package, as in `shop/cache`."""
    code = grounds.code
    for package in (package for package in code.packages if name.startswith(f"{package.name}/")):
        manifest = package.provenance.source
        content = Setting(code.manifest_contents.get(manifest))
        offered = (key for place in code.manifest_keys(manifest).subpaths for key, _ in content.get(place).pairs or ())
        if f".{name.removeprefix(package.name)}" in offered:
            return manifest
    return None


def _only_namesake(grounds: Grounds, name: str, path: str) -> str | None:
    """Return the one other path that has a missing one's last part."""
    others = grounds.declared.names.ending_in(paths.name(path) + ("/" if name.endswith("/") else ""))
    return others[0] if len(others) == 1 and grounds.declared.origins.is_ours(others[0]) else None


def _nearest_namesake(grounds: Grounds, contract: Contract, statement: Statement, name: str) -> str | None:
    """Return what a path may mean that leaves out its start."""
    if statement.reference.form not in ("code", "bare"):
        return None
    namesakes = (
        path
        for path in grounds.declared.names.ending_in(without_first_steps(name))
        if grounds.declared.origins.is_ours(path)
    )
    return min(namesakes, key=partial(paths.distance, _base(contract, statement, name)), default=None)


def _is_plainly_meant(grounds: Grounds, contract: Contract, statement: Statement, name: str, namesake: str) -> bool:
    """Tell whether a missing path surely means its namesake.

    A bare name means any file of that name in its package. An entry among others of one folder is about that one.
    """
    base = _base(contract, statement, name)
    if "/" in name.strip("/") or paths.extension(name) not in ("", paths.extension(namesake)):
        return False
    if _may_be_page(name) and namesake in grounds.tree.files:
        return False
    if statement.opens_entry and statement.is_in_inventory:
        return paths.holds(base, namesake)
    packages = {paths.parent(manifest) for manifest in grounds.code.manifests}
    return paths.holds(paths.nearest(base, packages) or paths.ROOT, namesake)


def _may_be_another(grounds: Grounds, contract: Contract, name: str, namesake: str) -> bool:
    """Tell whether a bare name in prose may mean a kind of file, another program's, or one that is made at run time."""
    is_page_to_make = contract.placement.role in PROMPTING and is_markdown(namesake)
    if is_page_to_make and not paths.holds(paths.parent(contract.path), namesake):
        return True
    if sum(paths.holds(contract.directory, path) for path in grounds.declared.names.ending_in(name)) > _MOST_NAMESAKES:
        return True
    if is_distinctive(paths.name(namesake)) and paths.extension(namesake):
        return False
    folder = paths.parent(namesake)
    is_hidden = any(step.startswith(".") and step not in contract.path.split("/") for step in namesake.split("/")[:-1])
    is_aside = is_hidden or is_example(folder)
    return is_aside or (namesake in grounds.tree.directories and not _is_telling(grounds, namesake))


def _base(contract: Contract, statement: Statement, name: str) -> str:
    first = next(iter(statement.places), "")
    return first.removesuffix(name.strip("/")).rstrip("/") or contract.directory


def _as_package_of_module(grounds: Grounds, statement: Statement, path: str) -> str | None:
    """Return what a path means if it gives a module and then a package, and leaves out the folders between them."""
    module = paths.nearest(path, grounds.tree.directories) or paths.ROOT
    if statement.reference.form not in ("code", "bare") or paths.escapes(path):
        return None
    endings = grounds.declared.names.ending_in(paths.relative(module, path))
    inside = (found for found in endings if paths.holds(module, found))
    roots = {root for language in grounds.code.languages.values() for root in language.source_roots}
    return next((found for found in inside if roots.intersection(paths.relative(module, found).split("/")[:-1])), None)


def _numbered(grounds: Grounds, statement: Statement) -> str | None:
    """Return the record that a path gives only by its number, as docs/adr/0007 does docs/adr/0007-oak.md."""
    places = [place for place in statement.places if place[-1].isdigit() and statement.reference.form != "link"]
    beside = ((place, other) for place in places for other in grounds.tree.children(paths.parent(place)))
    return next((other for place, other in beside if other.startswith((f"{place}-", f"{place}_", f"{place}."))), None)


def _with_other_steps_up(grounds: Grounds, contract: Contract, statement: Statement, name: str) -> str:
    """Return the file that a link would reach with fewer or more `../`, the nearest number first."""
    steps, rest = name.count("../"), name.replace("../", "")
    if statement.reference.form != "link" or not name.startswith("../" * max(1, steps)) or not paths.extension(name):
        return ""
    folders = enumerate(paths.lineage(contract.placement.bases(statement.reference)[0]))
    reached = sorted((abs(count - steps), count, paths.join(folder, rest)) for count, folder in folders)
    return next((path for _, _, path in reached if path in grounds.tree and path != contract.path), "")


def _is_surely_meant(statement: Statement, absence: Absence, name: str) -> bool:
    """Tell whether a missing path needs no witness: it is a link, or an entry among others that exist."""
    form = statement.reference.form
    # With a slash in front and no extension, a link is to a page of some site.
    if form == "include" or (form == "link" and (paths.extension(name) or name.find("/") > 0)):
        return True
    if not statement.opens_entry or _may_be_method(statement) or excuse(statement, "entry"):
        return False
    if _TO_DO.match(statement.line_text) or _may_be_page(name):
        return False
    is_path = name.endswith("/") or bool(paths.extension(name))
    if form == "tree":
        return is_path
    # Several missing steps before a file's name may be a choice of names, as in `reader/writer/critic.md`.
    if name.count("/") > 1 and not (absence.anchored or name.endswith("/")):
        return False
    return (statement.is_in_inventory and is_path) or (absence.anchored and (is_path or absence.folder_exists))


def _is_worth_a_note(statement: Statement, absence: Absence) -> bool:
    name = spelled(statement.reference)
    if (
        statement.reference.form == "tree"
        or excuse(statement, "note")
        or _may_be_method(statement)
        or _may_be_page(name)
    ):
        return False
    if statement.opens_entry and excuse(statement, "entry"):
        return False
    is_banned = statement.is_ruled_out and "depending" in statement.tags
    if absence.anchored and (absence.respelled or is_banned):
        return True
    return absence.folder_exists and not excuse(statement, "mention")


def _may_be_page(name: str) -> bool:
    """Tell whether it may be the route of a site's page, such as `/goals`."""
    return name.startswith("/") and not paths.extension(name) and not name.endswith("/")


def _may_be_method(statement: Statement) -> bool:
    """Tell whether it may be a protocol's method or a route, such as `tools/list`."""
    name = spelled(statement.reference)
    return "protocol" in statement.tags | statement.label_tags and not (name.endswith("/") or paths.extension(name))
