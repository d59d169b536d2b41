"""Where a definition is used or mentioned, what it uses itself, and which statements name it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..code.uses.mentions import Mention, mentions_of_definition, mentions_of_text
from ..code.uses.model import Defined, Use, chain_of, split_id
from ..errors import DriftmapError
from ..repository import paths
from ..snapshot import Snapshot
from ..text import count, shared_start

if TYPE_CHECKING:
    from ..statements.judgement import Judgement


@dataclass(frozen=True)
class UsesRequest:
    subject: str | Defined
    """A name or any other text, or a definition from another answer."""
    path: str | None = None
    """The file in which to look for the name, if not all."""
    under: str = paths.ROOT
    """Only the uses and mentions in this file or directory. The definition may lie anywhere."""

    @staticmethod
    def parse(given: str, read_path: Callable[[str], str]) -> "UsesRequest":
        """Read `name`, `Class.name` or `path::name`. `Cart::total` is a name, since `Cart` looks like no file."""
        path, name = split_id(given)
        return UsesRequest(name, read_path(path)) if name and ("/" in path or "." in path) else UsesRequest(given)


class UseSections(NamedTuple):
    """Each use once. The first three sections are resolved."""

    in_code: list[Use]
    in_tests: list[Use]
    overrides: list[Use]
    through_a_base: list[Use]
    in_code_by_name: list[Use]
    in_tests_by_name: list[Use]


@dataclass(frozen=True, eq=False)
class UsesAnswer:
    """Each section is worked out when first read, since a search for uses parses many files."""

    _snapshot: Snapshot = field(repr=False)
    definitions: Sequence[Defined]
    _uses: Sequence[Use] | None = None
    """The uses, where another question has found them already."""
    text: str = ""
    """What was asked about, if it is no definition."""
    under: str = paths.ROOT
    """The file or directory to which the uses and mentions are limited."""

    @cached_property
    def uses(self) -> Sequence[Use]:
        """The direct uses. A name that could mean several definitions has none."""
        if self._uses is not None:
            return self._uses
        uses = self._snapshot.uses.uses(self.definitions[0]) if len(self.definitions) == 1 else []
        return [use for use in uses if paths.holds(self.under, use.path)]

    def without(self, listed: Collection[Use]) -> "UsesAnswer":
        places = {(use.path, use.line) for use in listed}
        return replace(self, _uses=[use for use in self.uses if (use.path, use.line) not in places]) if places else self

    @cached_property
    def nearest_first(self) -> "UsesAnswer":
        """The same answer, with the files that share most of the definition's path first, and generated ones last."""
        files = self._snapshot.code.files

        def distance(use: Use) -> tuple[bool, int, str, int]:
            shared = shared_start(use.path.split("/"), use.of.path.split("/"))
            return files[use.path].origin != "written", -shared, use.path, use.line

        return replace(self, _uses=sorted(self.uses, key=distance))

    @property
    def likeliest_definitions(self) -> list[Defined]:
        """The definitions, with those of the product before tests and generated code, and the most imported first."""
        code = self._snapshot.code

        def unlikelihood(defined: Defined) -> tuple[bool, bool, int]:
            path = defined.path
            importers = len(code.imports_into(path)) or len(code.imports_into(paths.parent(path)))
            return not paths.holds(self.under, path), not code.files[path].is_main, -importers

        return sorted(self.definitions, key=unlikelihood)

    @cached_property
    def implementations(self) -> Sequence[Defined]:
        """The members that override or implement the definition."""
        has_any = len(self.definitions) == 1 and any(use.kind == "override" for use in self.uses)
        return self._snapshot.uses.implementations(self.definitions[0]) if has_any else []

    @property
    def sections(self) -> UseSections:
        sections = UseSections([], [], [], [], [], [])
        for use in self.uses:
            if use.is_by_name:
                section = sections.in_tests_by_name if use.is_test else sections.in_code_by_name
            elif use.through or use.kind == "override":
                section = sections.through_a_base if use.through else sections.overrides
            else:
                section = sections.in_tests if use.is_test else sections.in_code
            section.append(use)
        return sections

    @property
    def files(self) -> int:
        return len({use.path for use in self.uses})

    @cached_property
    def mentions(self) -> Sequence[Mention]:
        """The lines that spell the text or the definitions' names, and are no uses."""
        return [mention for mention in self._find_mentions() if paths.holds(self.under, mention.path)]

    def _find_mentions(self) -> Sequence[Mention]:
        files, tree = self._snapshot.uses.files, self._snapshot.tree
        if self.text:
            return mentions_of_text(files, tree, self.text)
        by_name = {defined.chain[-1]: defined for defined in self.definitions}
        found = (mention for defined in by_name.values() for mention in mentions_of_definition(files, tree, defined))
        taken = {(one.path, one.line) for one in (*self.uses, *self.definitions)}
        return [mention for mention in dict.fromkeys(found) if mention not in taken]

    def mentions_besides(self, statements: "Sequence[Judgement]") -> list[Mention]:
        """Return the mentions that are not on the lines of some statements, which a view lists already."""
        listed = {(statement.path, statement.line) for statement in statements}
        return [mention for mention in self.mentions if mention not in listed]

    def describe(self) -> str:
        """Count the uses and the mentions, or say that there are none."""
        mentions = count(len(self.mentions), "mention")
        if self.under != paths.ROOT:
            return f"{count(len(self.uses), 'use')} and {mentions} in {self.under}"
        if self.text:
            files = count(len({mention.path for mention in self.mentions}), "file")
            return f"No definition has this name. It has {mentions} in {files}."
        if self.uses:
            uses = f"{count(len(self.uses), 'use')} in {count(self.files, 'file')}"
            return f"{uses}, and {mentions}" if self.mentions else uses
        if self._may_be_called_unnamed(self.definitions[0]):
            outside = "No code names it, but the language or a library may call it."
            return f"{outside} It has {mentions}." if self.mentions else outside
        if self.mentions:
            return f"No code names it, but it has {mentions}."
        return "Nothing uses it: no code, string, config file or document in the repository names it."

    def _may_be_called_unnamed(self, defined: Defined) -> bool:
        """Tell whether a method is a special one, or may override that of a base outside the repository."""
        if defined.kind != "method":
            return False
        finder = self._snapshot.uses
        owners = finder.named(".".join(defined.chain[:-1]), defined.path) if len(defined.chain) > 1 else ()
        return defined.name.endswith("__") or not all(map(finder.knows_all_members, owners))

    @cached_property
    def statements(self) -> "list[Judgement]":
        """The statements that name a definition. Checking them takes time, so a contract must first hold a name."""
        contracts = self._snapshot.declared.contracts.values() if self.definitions else ()
        if not any(defined.chain[-1] in contract.text for contract in contracts for defined in self.definitions):
            return []
        return self.statements_among(self._snapshot.proof.statements)

    def statements_among(self, statements: "Sequence[Judgement]") -> "list[Judgement]":
        """Return those that name a definition, for an asker that has the statements checked already."""
        from ..statements.names.naming import naming

        return naming(statements, self.definitions)

    def line_of(self, place: Use | Mention) -> str:
        return self._snapshot.uses.files.line(place.path, place.line)


def ask_uses(snapshot: Snapshot, request: UsesRequest) -> UsesAnswer:
    """Raises `DriftmapError` for a name that no definition has and that nothing mentions."""
    if isinstance(subject := request.subject, Defined):
        return UsesAnswer(snapshot, [subject], under=request.under)
    if not subject.strip():
        raise DriftmapError("Give the name of a definition.")
    if definitions := snapshot.uses.named(subject, request.path) or _inherited(snapshot, subject, request.path):
        return UsesAnswer(snapshot, definitions, under=request.under)
    if not request.path and (answer := UsesAnswer(snapshot, [], text=subject.strip())).mentions:
        return answer if request.under == paths.ROOT else replace(answer, under=request.under)
    raise snapshot.uses.unknown(subject, request.path)


def _inherited(snapshot: Snapshot, name: str, path: str | None) -> list[Defined]:
    """Return the members that `Class.name` means through the bases of a class."""
    *owner, member = chain_of(name)
    types = snapshot.uses.named(".".join(owner), path) if owner and all(owner) and member else ()
    members = (snapshot.uses.member(one, member) for one in types if one.kind == "class")
    return list(dict.fromkeys(filter(None, members)))
