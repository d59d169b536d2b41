"""The public definitions that a change removed or gave another signature, and who uses them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from ...code.names import Chain
from ...code.uses.callers import MOST_SIGNATURES
from ...code.uses.changes import MOST_FILES
from ...code.uses.file_version import FileVersion
from ...code.uses.model import Defined, Use
from ...code.uses.signatures import keeps_signatures
from ...snapshot import Snapshot
from ...text import count, list_some
from .renames import Moves


class DefinitionChange(NamedTuple):
    change: Literal["removed", "changed"]
    before: Defined
    after: Defined | None
    """What it is now: with its new signature or, if it was removed, a namesake that came to another file."""
    uses: Sequence[Use] | None = None
    """For a removed one, the uses that it had. None if they were not looked for."""
    still_used_in: Sequence[str] = ()
    """The files among those that still write a removed one's name."""


class _Offered(NamedTuple):
    file: FileVersion
    overloads: Sequence[Defined]

    @property
    def defined(self) -> Defined:
        return self.overloads[0]


def definition_changes(
    before: Snapshot, after: Snapshot, files: Collection[str], moves: Moves
) -> list[DefinitionChange] | None:
    """Return the removed ones first, and the most used, or None if too many source files changed."""
    hidden = {path for path in files if before.privacy.reason(path) or after.privacy.reason(path)}
    hidden.update(end for move in moves.items() if not hidden.isdisjoint(move) for end in move)
    then, now = (
        [path for path in files if path not in hidden and _is_own_source(side, path)] for side in (before, after)
    )
    if len(then) > MOST_FILES:
        return None
    old, new = ({path: _offered(side, path) for path in own} for side, own in ((before, then), (after, now)))
    arrivals = {
        chain: offered for path in now for chain, offered in new[path].items() if chain not in old.get(path, {})
    }
    found: list[DefinitionChange] = []
    for path in then:
        gone: set[Chain] = set()
        for chain, offered in old[path].items():
            defined = offered.defined
            kept = new.get(moves.get(path, path), {}).get(chain) or new.get(path, {}).get(chain)
            moved = arrivals.get(chain)
            if not kept and moved and _is_in_reach(before, after, defined, moved.defined):
                kept = moved
            if kept is None and after.uses.as_implied_member(moves.get(path, path), chain):
                continue
            if kept is None:
                gone.add(chain)
                # The members of a class that went as a whole are not listed, nor is a special method.
                if chain[:-1] not in gone and not (defined.is_member and chain[-1].endswith("__")):
                    found.append(DefinitionChange("removed", defined, moved and moved.defined))
            elif not keeps_signatures(*offered, *kept):
                found.append(DefinitionChange("changed", defined, kept.defined))
    found.sort(key=lambda one: (one.change != "removed", one.before.is_member))
    found[:MOST_SIGNATURES] = (_with_uses(before, after, one, moves) for one in found[:MOST_SIGNATURES])
    return sorted(found, key=lambda one: (not one.still_used_in, one.change != "removed", -len(one.uses or ())))


def _is_own_source(side: Snapshot, path: str) -> bool:
    file = side.code.files.get(path)
    is_program = file and file.package and file.package == side.code.conventions_of(path).program_package
    return file is not None and file.is_main and not is_program and side.declared.origins.is_ours(path)


def _offered(side: Snapshot, path: str) -> dict[Chain, _Offered]:
    overloads: dict[Chain, list[Defined]] = defaultdict(list)
    for defined in _public(side, path):
        overloads[defined.chain].append(defined)
    file = FileVersion(side.uses.files, side.source, path)
    return {chain: _Offered(file, found) for chain, found in overloads.items()}


def _public(side: Snapshot, path: str) -> Iterator[Defined]:
    is_public = side.code.conventions_of(path).is_public
    outer: dict[Chain, Defined] = {}
    private: set[Chain] = set()
    for defined in side.uses.files.definitions(path):
        if defined.is_extension:
            outer.pop(defined.chain, None)
            continue
        outer[defined.chain] = defined
        above = defined.chain[:-1]
        if above in private or defined.kind == "test" or not is_public(defined, outer.get(above)):
            # A private overload, or a field with a method's name, hides nothing.
            private.update([defined.chain] if defined.kind in ("class", "module", "function") else ())
        else:
            yield defined


def _is_in_reach(before: Snapshot, after: Snapshot, old: Defined, new: Defined) -> bool:
    """Tell whether its users find a definition that moved: through its type, its package, or an import left behind."""
    scope = before.code.files[old.path].scope
    if len(old.chain) > 1 or (scope and scope == after.code.files[new.path].scope):
        return True
    bindings = after.uses.files.names(old.path).bindings() if old.path in after.code.files else ()
    return any(binding.exported == old.name for binding in bindings)


def _with_uses(before: Snapshot, after: Snapshot, found: DefinitionChange, moves: Moves) -> DefinitionChange:
    if found.change == "changed" and found.after:
        return found._replace(uses=after.uses.uses(found.after))
    uses = before.uses.uses(found.before)
    users = dict.fromkeys(moves.get(use.path, use.path) for use in uses if use.resolved)
    left = [path for path in users if path in after.code.files and after.uses.files.holds(path, found.before.chain[-1])]
    return found._replace(uses=uses, still_used_in=() if found.after else left)


def describe_users(found: DefinitionChange) -> str:
    if found.uses is None:
        return "users not looked for"
    known = [use for use in found.uses if not use.is_by_name]
    users = list(dict.fromkeys(use.path for use in known or found.uses))
    if found.still_used_in:
        return f"still named in {list_some(found.still_used_in)}"
    verb = "used" if found.change == "changed" else "was used"
    if not users:
        return f"{verb} nowhere in this repository"
    others = len({use.path for use in found.uses}.difference(users))
    rest = f"; matched by name in {others:,} more" if others else ""
    return f"{verb} in {count(len(users), 'file')}{'' if known else ', by name only'}: {list_some(users)}{rest}"
