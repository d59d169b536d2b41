"""Judging the names that contracts use, by the files alone.

A name holds outright where it is defined. One that is only used holds too, unless history shows that it had a
definition, so its judgement carries a question and the judgement that a witness would leave.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from ...code.name_lines import SpottedText
from ...code.uses.model import Defined
from ...code.words import Search, is_distinctive, is_searched
from ...declared.contracts.contract import Contract
from ...declared.contracts.placement import PROMPTING
from ...provenance import Provenance
from ...repository import paths
from ..excuses import excuse
from ..grounds import Grounds, Stated
from ..judgement import Judgement, Verdict
from ..statement import Statement
from .arguments import judge_arguments, stated_arguments
from .reader import NameUse
from .searches import any_spelling, as_written, last_two_parts, looks_like_type, parameters_in, parts_of, word_searches
from .survivors import prompts_of_others

_MOST_MODULES = 5
_OF_TESTS = re.compile(r"test|spec|e2e|fixture|mock|fake|stub|bench", re.IGNORECASE)
_DEFINING = ("definition", "type", "member")


def judge_names(grounds: Grounds, stated: Stated) -> Iterator[Judgement]:
    stated = list(stated)
    arguments = stated_arguments(grounds, stated)
    grounds.words.expect(search for argument in arguments for search in argument.searches)
    yield from _judgements(grounds, _names(grounds, stated))
    yield from judge_arguments(grounds, arguments)


def judge_placed_names(grounds: Grounds, stated: Stated) -> Iterator[Judgement]:
    """Judge only the names that can be broken with no witness, which spares the search for all the others."""
    return _judgements(grounds, [name for name in _names(grounds, stated) if name.needs_no_witness])


def renamed(grounds: Grounds, judgement: Judgement) -> str | None:
    """Return a broken name with the part that history shows was renamed, if the new name is still in the code."""
    new, question = judgement.breakage and judgement.breakage.successor, judgement.question
    if not (new and isinstance(question, Search)):
        return None
    old, search = question.names[0], Search.for_word(new, question.under)
    # The code may spell a flag's or a key's name in another way than the contract.
    if ("-" in old) != ("-" in new) or not grounds.words.find([search])[search]:
        return None
    before, found, after = judgement.subject.rpartition(old)
    return before + new + after if found else None


def _names(grounds: Grounds, stated: Stated) -> "list[_StatedName]":
    named = ((contract, statement, statement.detail) for contract, statement in stated)
    return [_StatedName(grounds, contract, one, use) for contract, one, use in named if isinstance(use, NameUse)]


def _judgements(grounds: Grounds, names: "Sequence[_StatedName]") -> Iterator[Judgement]:
    found = grounds.words.find({search for name in names for search in name.searches()})
    found = {**found, **grounds.words.find({search for name in names for search in name.further_searches(found)})}
    for name in names:
        judgement = name.judge(found)
        if not name.holds_by_chance(judgement) or name.use.name in grounds.derived(_third_party):
            yield judgement


def _third_party(grounds: Grounds) -> frozenset[str]:
    return frozenset(imported.package for imported in grounds.code.third_party)


class _StatedName:
    """One name in a contract. It first gives its searches, which run along with all the others, and is then judged."""

    def __init__(self, grounds: Grounds, contract: Contract, statement: Statement, use: NameUse) -> None:
        self._grounds, self._contract, self._statement, self.use = grounds, contract, statement, use
        self._parts = parts_of(use.name)
        self._word, self._under = self._parts[-1], use.place or paths.ROOT
        self._parameters = parameters_in(statement.reference.written)
        self._own = word_searches(self._word, self._under, is_call=self._parameters is not None)
        self._owner = self._parts[-2] if self._parts[1:] else ""
        self._found: Mapping[Search, str | None] = {}

    @property
    def needs_no_witness(self) -> bool:
        """Whether it can mean nothing but a definition in one file: `path::name`, or a function said to be there."""
        is_function = self._parameters is not None and not self._owner and is_distinctive(self._word)
        is_placed = is_function and self._under in self._grounds.code.files and not excuse(self._statement, "mention")
        # A command that shows how to run one test often makes the test up.
        return (self.use.is_qualified and self._statement.reference.form != "argument") or is_placed

    @property
    def _is_sought_alone(self) -> bool:
        """Whether its last word matters by itself, and not only beside its qualifier."""
        return bool(not self._owner or self.use.place or self._in_modules)

    def searches(self) -> Iterator[Search]:
        yield self._own.spelled
        if self._is_sought_alone:
            yield from (self._own.defined, self._own.used, self._own.quoted)
        yield from (any_spelling(part, self._under if self.use.is_qualified else paths.ROOT) for part in self._parts)
        if self._owner:
            yield from (self._literal, self._beside_owner, *self._in_modules)
        if looks_like_type(self._owner):
            yield from (self._member, self._owning_type)

    def further_searches(self, found: Mapping[Search, str | None]) -> Iterator[Search]:
        """Yield the search of the tests, which only the few names need that nothing else has."""
        own = self._own
        if (
            self._is_sought_alone
            and found[own.spelled]
            and not (found[own.defined] or found[own.used] or found[own.quoted])
        ):
            yield own.defined_aside

    def judge(self, found: Mapping[Search, str | None]) -> Judgement:
        self._found, place = found, self.use.place
        if place and not (place in self._grounds.tree.directories or is_searched(place)):
            return self._judged("unchecked", f"{place} is a document, in which names are not looked for")
        under = self._under if self.use.is_qualified else paths.ROOT
        if gone := [part for part in self._parts if not self._home(any_spelling(part, under))]:
            return self._missing(gone[-1], under)
        if place and not self._home(self._own.spelled):
            return self._missing(self._word, place)
        return self._judge_qualified() if self._owner else self._judge_word()

    def holds_by_chance(self, judgement: Judgement) -> bool:
        """Tell whether a word holds only as any code may hold it. A definition nearby shows more."""
        if judgement.verdict != "holds" or self.use.place:
            return False
        is_defined = judgement.definition is not None and judgement.definition.need in _DEFINING
        # A skill about another tool shares its flags and keys with any code.
        if self._contract.placement.role in PROMPTING and judgement.definition and not is_defined:
            is_own = paths.holds(paths.parent(self._contract.path), judgement.evidence[0].source)
            if not is_own and self._contract.path in self._grounds.derived(prompts_of_others):
                return True
        if self._owner or is_distinctive(self._word):
            return False
        return (
            self.use.is_plain
            or not is_defined
            or not paths.holds(self._contract.directory, judgement.evidence[0].source)
        )

    def _judge_word(self) -> Judgement:
        own, found = self._own, self._found
        if found[own.defined]:
            return self._with_parameters(self._holds(own.defined))
        weaker = next((search for search in (own.used, own.quoted, own.defined_aside) if found.get(search)), None)
        if namesake := None if weaker or self._parameters is not None else self._namesake(own.spelled):
            holding = self._judged("holds", f"{namesake} is named after it", namesake)
        elif weaker:
            holding = self._holds(weaker)
        else:
            doubtful = self._judged("doubtful", f"Only {self._home(own.spelled)} spells `{self._word}`")
            if own.quoted.need == "code" or self.use.is_qualified:
                return self._unless_witnessed(doubtful, self._definition, self._no_definition)
            question = as_written(self._word)._replace(under=self._under, aside=own.used.aside)
            return self._unless_witnessed(
                doubtful, question, f"`{self._word}` is left only in {self._home(own.spelled)}"
            )
        if weaker in (own.used, own.quoted) and not self._may_be_left_over:
            return holding
        question = self._definition if self._word.isidentifier() and not self._word.isupper() else None
        return self._unless_witnessed(holding, question, self._no_definition)

    def _judge_qualified(self) -> Judgement:
        """Judge `Type.member`, `module.name`, or a key under another."""
        found = self._found
        if found.get(self._member):
            return self._with_parameters(self._holds(self._member))
        if owner := self._type:
            return self._judge_member(owner)
        if search := next((search for search in self._in_modules if found[search]), None):
            return self._with_parameters(self._holds(search))
        if found[self._beside_owner] and (found[self._literal] or any(map(is_distinctive, self._parts[-2:]))):
            return self._holds(self._literal if found[self._literal] else self._beside_owner)
        if self.use.place:
            return self._judge_word()
        judgement = self._judged("unchecked", "Each part of it exists, but no file has them together")
        judgement = self._holds(self._literal) if found[self._literal] else judgement
        if len(self._in_modules) == 1 and not found[self._literal]:
            module = self._in_modules[0].under
            question = Search(((self._word,),), module, "definition")
            return self._unless_witnessed(judgement, question, f"`{self._word}` is not defined in {module}")
        is_lost = self._in_modules and not found[self._own.defined] and self._may_be_left_over
        return self._unless_witnessed(judgement, self._definition if is_lost else None, self._no_definition)

    def _judge_member(self, owner: Defined) -> Judgement:
        """Judge a member that its type does not define itself."""
        uses, lacks = self._grounds.uses(), f"`{self._owner}` has no member `{self._word}`"
        if member := uses.member(owner, self._word):
            return self._with_parameters(replace(self._holds(self._member), evidence=(member.provenance,)))
        if self._found[self._literal]:
            judgement = self._holds(self._literal)
        elif uses.knows_all_members(owner):
            judgement = self._judged("doubtful", lacks, owner.path)
        else:
            judgement = self._judged("unchecked", f"Not all the members of `{self._owner}` are known")
        return self._unless_witnessed(judgement, self._member._replace(under=owner.path), lacks)

    def _with_parameters(self, holding: Judgement) -> Judgement:
        """Take back `holds` from a call whose arguments are not the definition's parameters. They may be examples."""
        if not self._parameters:
            return holding
        signature = Search(((*self._parameters, self._word),), holding.evidence[0].source, "definition")
        if self._grounds.words.find([signature])[signature]:
            return holding
        reason = f"`{self._word}` does not have the parameters ({', '.join(self._parameters)})"
        unchecked = replace(holding, verdict="unchecked", reason=f"{reason}, which may be only arguments")
        return self._unless_witnessed(unchecked, signature, reason)

    def _missing(self, part: str, where: str) -> Judgement:
        """Judge a name of which a part is not so much as spelled in the repository, or in the place that is given."""
        tree, words = self._grounds.tree, self._grounds.words
        if why := excuse(self._statement, "existence"):
            return self._judged("unchecked", why)
        if tree.is_partly_absent(where) or (where in tree.files and not any(words.read([where]))):
            return self._judged("unchecked", "It may be in a file that is not checked out, or cannot be read")
        if where != paths.ROOT:
            judgement = self._judged(
                "broken" if self.use.is_qualified and self.needs_no_witness else "doubtful",
                f"`{part}` is not in {where}",
            )
            evidence = (Provenance("discovered", where, None, f"lacks {part}"),)
            question = any_spelling(part, where)
            return replace(judgement, evidence=evidence, question=question, definition=any_spelling(part))
        is_vague = bool(self._owner) and not is_distinctive(part)
        neighbours = self._parts[max(0, self._parts.index(part) - 1) :][:2]
        question = Search((tuple(neighbours),)) if is_vague else as_written(part)
        question = question if self._may_be_in_tests else question._replace(aside=False)
        judgement = self._judged("broken" if self.needs_no_witness else "doubtful", f"`{part}` is not in the code")
        return replace(judgement, question=question)

    def _unless_witnessed(self, judgement: Judgement, question: Search | None, reason: str) -> Judgement:
        """Let a judgement stand unless history answers a question, which breaks the statement for a reason."""
        if why := excuse(self._statement, "existence"):
            return judgement if judgement.verdict == "holds" else self._judged("unchecked", why)
        if question is None or self._grounds.tree.is_partly_absent(question.under):
            return judgement
        definition = None if question.under == paths.ROOT else Search(((self._word,),), need="definition")
        broken = replace(self._judged("broken", reason), question=question, definition=definition)
        return replace(judgement, question=question, if_witnessed=broken)

    def _holds(self, search: Search) -> Judgement:
        place = self.use.place or (self._found[search] if search.aside else "the code")
        verb = "is defined" if search.need in _DEFINING else "is"
        judgement = self._judged("holds", f"`{self.use.name}` {verb} in {place}", self._found[search])
        return replace(judgement, definition=search if self._found[search] else None)

    def _judged(self, verdict: Verdict, reason: str, file: str | None = None) -> Judgement:
        detail = f"has {self._word if verdict == 'holds' else self._owner}"
        evidence = (Provenance("discovered", file, None, detail),) if file else ()
        return Judgement(self._contract, self._statement, verdict, reason, self.use.name, evidence)

    def _home(self, search: Search) -> str | None:
        return self._found[search] or self._namesake(search)

    def _namesake(self, search: Search) -> str | None:
        """Return a file or directory that is named after a word, as a component's or a skill's is."""
        names = self._grounds.declared.names
        named = (path for word in search.names for path in names.with_stem(word) if paths.holds(search.under, path))
        return next(filter(names.has_content, named), None)

    @property
    def _may_be_in_tests(self) -> bool:
        """Whether anything around it speaks of tests. Their old versions are half of what history would read."""
        contract, number = self._contract, self._statement.span.line
        line, lead_in = self._statement.line_text, contract.reading.document.lead_ins[number - 1]
        return any(map(_OF_TESTS.search, (contract.path, self.use.place or "", lead_in, line)))

    @cached_property
    def _may_be_left_over(self) -> bool:
        """Whether a name that the code only uses may have been ours. One that it imports from outside is not."""
        user, code = self._found[self._own.used] or self._found[self._own.quoted], self._grounds.code
        if not (user and self._word.isidentifier() and is_distinctive(self._word)):
            return False
        imports = code.reader.statements_of(user) if user in code.files else ()
        return not any(self._word in one.names and not one.targets for one in imports)

    @cached_property
    def _type(self) -> Defined | None:
        """The type of ours that the name's qualifier is."""
        path = self._found.get(self._owning_type)
        is_ours = path and self._grounds.declared.origins.is_written(path)
        if not (path and is_ours):
            return None
        uses = self._grounds.uses()
        # A name that is only assigned is no type, and its file, which may be vast, need not be parsed.
        spots = (spot for spot, _ in SpottedText(uses.files.data(path)).bindings(self._owner))
        definitions = (
            uses.definitions(path, self._word) if any(one.before or b"class" in one.after for one in spots) else ()
        )
        return next((one for one in definitions if one.chain[-1] == self._owner and one.kind == "class"), None)

    @property
    def _no_definition(self) -> str:
        return f"`{self._word}` is not defined in {self.use.place or 'the code'}"

    @property
    def _definition(self) -> Search:
        """The search for the function or type that it would have been."""
        defined = self._own.defined
        return defined if defined.need == "type" else defined._replace(need="definition")

    @property
    def _member(self) -> Search:
        return Search(((self._owner, self._word),), self._under, "member")

    @property
    def _owning_type(self) -> Search:
        return Search(((self._owner,),), self._under, "type", self._own.used.aside)

    @property
    def _literal(self) -> Search:
        return self._own.used._replace(choices=((last_two_parts(self.use.name),),), need="word")

    @property
    def _beside_owner(self) -> Search:
        return self._own.used._replace(choices=((self._owner, self._word),), need="binding")

    @cached_property
    def _in_modules(self) -> list[Search]:
        """A search in each source file or directory that is named as the qualifier is."""
        names = self._grounds.declared.names
        modules = [path for path in names.with_stem(self._owner) if names.holds_code(path)] if self._owner else []
        return [Search(((self._word,),), path, "binding") for path in modules[:_MOST_MODULES] if not self.use.place]
