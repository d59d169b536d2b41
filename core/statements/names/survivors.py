"""The names that have a witness and are not gone after all, as a closer look than the first search shows."""

import re
from collections.abc import Iterator, Mapping

from ...code.name_lines import NameRole
from ...code.uses.model import Defined
from ...code.words import Search, is_distinctive, is_program_text
from ...declared.contracts.contract import Contract
from ...declared.contracts.placement import PROMPTING
from ...past.breakage import Breakage
from ...repository import paths
from ..grounds import Grounds
from ..judgement import Judgement
from .arguments import ArgumentUse
from .reader import NameUse
from .searches import RECEIVERS, looks_like_type, parts_of

_JOINT = re.compile(r"(?<=[^\W_])(?:_+|-)(?=[^\W_])")


def find_survivors(grounds: Grounds, witnessed: Mapping[Judgement, Breakage]) -> Iterator[Judgement]:
    questions = {one: one.question for one in witnessed if isinstance(one.question, Search)}
    # A skill that is named only after its file has gone is by now a plug-in's, or a personal one.
    yield from (one for one in witnessed if one not in questions and not witnessed[one].is_line_older)
    foreign = {
        one
        for one, question in questions.items()
        if _may_be_anothers(grounds, one, question, witnessed[one]) or not _is_ours_in_prompt(grounds, one, question)
    }
    ways = {one: list(_ways_to_live_on(questions[one], witnessed[one])) for one in questions.keys() - foreign}
    found = grounds.words.find({search for some in ways.values() for way in some for search in way})
    for judgement, question in questions.items():
        lives_on = judgement in foreign or any(all(found[search] for search in way) for way in ways[judgement])
        lives_on = lives_on or (question.need != "word" and _is_defined(grounds, judgement, question))
        if lives_on or (question.need == "definition" and _is_called_on_object(grounds, judgement)):
            yield judgement


def prompts_of_others(grounds: Grounds) -> set[str]:
    """Return the skills and prompts that give the path of no code here, outside their own folder."""

    def names_our_code(file: Contract) -> bool:
        given = (one.target for one in grounds.statements.of(file) if "/" in one.reference.written.strip("./"))
        outside = (path for path in given if path and not paths.holds(paths.parent(file.path), path))
        return any(map(grounds.declared.names.holds_code, outside))

    return {
        file.path
        for file in (*grounds.declared.own_contracts, *grounds.declared.supplements.values())
        if file.placement.role in PROMPTING and not names_our_code(file)
    }


def _is_in_prompt(judgement: Judgement) -> bool:
    return judgement.contract.placement.role in PROMPTING


def _is_ours_in_prompt(grounds: Grounds, judgement: Judgement, question: Search) -> bool:
    """Tell whether a name is surely the repository's, as far as its file goes.

    Many skills and prompts are a third party's, and share a name with the code by chance.
    """
    use = judgement.statement.detail
    if not _is_in_prompt(judgement) or question.under != paths.ROOT or (isinstance(use, NameUse) and use.place):
        return True
    return judgement.path not in grounds.derived(prompts_of_others) and is_distinctive(judgement.subject)


def _may_be_anothers(grounds: Grounds, judgement: Judgement, question: Search, breakage: Breakage) -> bool:
    """Tell whether the name that left the code may not be the one that is meant, or may be as real as ever.

    The code only quotes a model's, a region's or an event's name. The repository's own are its definitions, variables,
    flags and packages, and those that the contract lists or places.
    """
    statement, name = judgement.statement, question.names[0]
    is_source = any(paths.extension(breakage.was_at) in one.extensions for one in grounds.code.languages.values())
    if isinstance(statement.detail, ArgumentUse):
        # A manifest, a workflow or a shell script passes flags to other tools, and only source code declares them.
        return not statement.detail.script and not (is_source and breakage.role is NameRole.QUOTED)
    # Whoever wrote the line after the name had gone may have meant a namesake, or have been telling of the change.
    if not breakage.is_line_older and not (is_distinctive(name) and (is_source or breakage.was_defined)):
        return True
    if question.need == "word" and question.under != paths.ROOT:
        return breakage.role is NameRole.USED
    if _is_member_of_library(grounds, judgement, name):
        return True
    if question.need != "word" or breakage.role is None or breakage.was_defined:
        return False
    if (
        name.isupper()
        or statement.reference.written.startswith("--")
        or grounds.code.lists_dependencies(breakage.was_at)
    ):
        return False
    # A skill or a prompt is as likely to speak of its agent's tools, or of a library's options.
    if "example" in statement.clause_tags or _is_in_prompt(judgement):
        return True
    return breakage.role > NameRole.ASSIGNED and not (statement.opens_entry and name.isidentifier())


def _is_member_of_library(grounds: Grounds, judgement: Judgement, name: str) -> bool:
    """Tell whether a name is written as the member of a type that the code uses and does not define."""
    *_, owner, member = "", *parts_of(judgement.subject)
    if member != name or not looks_like_type(owner):
        return False
    used, defined = Search.for_word(owner), Search(((owner,),), need="binding")
    found = grounds.words.find([used, defined])
    return bool(found[used]) and not found[defined] and not grounds.declared.names.with_stem(owner)


def _is_called_on_object(grounds: Grounds, judgement: Judgement) -> bool:
    """Tell whether the code still calls a method of a bare name. That is a library's, which ours only overrode."""
    name = judgement.subject
    call = re.compile(rb"(\w*)\.%s\(" % re.escape(name).encode())
    is_used = judgement.verdict == "holds" and name.isidentifier()
    files = grounds.words.find_all([Search(((name,),), need="code", aside=False)]) if is_used else ()
    receivers = (receiver.decode() for _, text, _ in files for receiver in call.findall(text))
    return any(word not in RECEIVERS and not grounds.declared.names.with_stem(word) for word in receivers)


def _ways_to_live_on(question: Search, breakage: Breakage) -> Iterator[tuple[Search, ...]]:
    """Yield sets of searches, any of which shows that the code still has a name."""
    name = question.names[0]
    if question.need in ("definition", "type") and not question.choices[0][1:]:
        yield (Search(((f"as {name}",),), question.under, "code", question.aside),)
    # A function's or a type's name cannot be put together as the program runs.
    if question.need == "word" and question.under == paths.ROOT and not breakage.was_defined:
        yield from _ways_to_build(name)
        # What only a deployment's settings spelled is read by another program, or by a library that fills a field.
        if name.isupper() and not is_program_text(breakage.was_at):
            yield (Search(((name.lower(),),), need="binding", aside=False),)
            yield (Search.for_word(name),)


def _ways_to_build(name: str) -> Iterator[tuple[Search, ...]]:
    """Yield sets of searches, any of which shows that the code still has the parts that a name is built from.

    A part with a loose end, such as `APP_`, is there to be joined to another. So is a prefix that a library is given.
    """
    for joint in _JOINT.finditer(name):
        head, tail = name[: joint.start()], name[joint.end() :]
        yield _product(head + joint[0]), _in_any_case(tail)
        yield _in_any_case(head), _product(joint[0] + tail)
        if name.isupper() and is_distinctive(tail):
            yield _product(f'"{head}"', f"'{head}'"), _in_any_case(tail)
    if "__" in name.strip("_"):
        yield (_in_any_case(name.rpartition("__")[2]),)


def _in_any_case(part: str) -> Search:
    first, *rest = words = re.split("[_-]+", part.lower())
    return _product(part, *(mark.join(words) for mark in "_-."), first + "".join(map(str.capitalize, rest)))


def _product(*spellings: str) -> Search:
    return Search(tuple((spelling,) for spelling in dict.fromkeys(spellings)), aside=False)


def _is_defined(grounds: Grounds, judgement: Judgement, question: Search) -> bool:
    """Tell whether parsing finds a definition that the look of the lines did not show."""
    uses, (*others, name) = grounds.uses(), question.choices[0]
    # A member or a signature was looked for in the file that has it now, which need not be the one that is meant.
    use = judgement.statement.detail
    under = (use.place or paths.ROOT) if others and isinstance(use, NameUse) else question.under
    if question.need == "member":
        owners = [one for one in uses.named(others[0]) if paths.holds(under, one.path)]
        is_sure = all(uses.has_resolver(owner.path) for owner in owners) or not uses.named(name)
        return not is_sure or any(uses.member(owner, name) for owner in owners)
    if question.under in grounds.code.files and not others and _passes_on(grounds, question.under, name):
        return True
    named = (one for one in uses.named(name) if paths.holds(under, one.path))
    return any(
        _is_of_its_kind(grounds, one, question) and all(word in one.signature for word in others) for one in named
    )


def _passes_on(grounds: Grounds, path: str, name: str) -> bool:
    """Tell whether a file imports a name only to give it out, so that others still take it from there."""
    names = grounds.uses().files.names(path)
    return any(name in (one.exported, *one.local) for one in names.bindings()) and not names.occurrences(name)


def _is_of_its_kind(grounds: Grounds, defined: Defined, question: Search) -> bool:
    """A method is no type. A helper may have moved into the tests, but a test's method is not what was meant."""
    is_in_test = question.aside is False and grounds.code.is_test(defined.path)
    if is_in_test and (defined.kind == "test" or defined.is_member):
        return False
    return question.need != "type" or not defined.is_member or defined.kind in ("class", "type")
