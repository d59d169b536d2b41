"""What a deleted file or name may live on as, though history shows no move or rename."""

from collections import Counter
from itertools import chain

from ..code.whole_words import holds_word
from ..code.words import Search
from ..past.breakage import Breakage
from ..repository import paths
from ..repository.source import CODE_LIMIT, read_code_or_nothing
from ..text import letters_and_digits
from .grounds import Grounds
from .judgement import Judgement
from .names.searches import parts_of

_FILES_READ = 20


def heir_of_path(grounds: Grounds, breakage: Breakage) -> str | None:
    """Return a path in which a deleted one may live on. Git follows no file that was split, merged or rewritten.

    It has the same letters, came nearby as the other went, or defines what the other did.
    """
    gone, tree = breakage.was_at, grounds.tree
    folder, texts = paths.parent(gone), as_it_was(grounds, breakage)
    kinds, added = set(map(paths.extension, texts)), _added_with(grounds, breakage)
    others = (*tree.children(folder), *filter(tree.__contains__, added))
    alike = (path for path in others if letters_and_digits(path) == letters_and_digits(gone))
    near = (path for path in added if paths.holds(folder, path) and paths.extension(path) in kinds and path in tree)
    if heir := next(chain(alike, (path for path in near if path not in grounds.declared.by_any_name)), None):
        return heir
    outlines = (one for path, text in texts.items() for one in grounds.code.reader.outline(path, text))
    names = {one.name for one in outlines if one.kind in ("class", "type", "function") and not one.depth}
    found = grounds.words.find({Search(((name,),), need="definition", aside=False) for name in names})
    homes = Counter(filter(None, found.values()))
    return min(homes, key=lambda home: (-homes[home], home)) if 2 * homes.total() > len(names) else None


def _added_with(grounds: Grounds, breakage: Breakage) -> list[str]:
    """Return the files that the breaking change made, without those that it only moved."""
    history = grounds.past.history
    if breakage.commit:
        moved = set(history.renames(breakage.commit.id).values())
        return [edit.path for edit in history.edits_in([breakage.commit]) if not edit.before and edit.path not in moved]
    earlier = history.uncommitted()
    moved = {grounds.past.moves.uncommitted.home_of(path) for path in earlier if path not in grounds.tree}
    return [path for path, content in earlier.items() if content is None and path not in moved]


def heir_of_name(grounds: Grounds, judgement: Judgement, breakage: Breakage) -> str | None:
    """Return a definition that a gone name's file has gained since, and that the contract does not name."""
    path = breakage.was_at
    known = b" ".join([*as_it_was(grounds, breakage).values(), judgement.contract.text.encode()])
    definitions = grounds.code.reader.outline(path, read_code_or_nothing(grounds.declared.privacy, path))
    names = (parts_of(definition.name)[-1] for definition in definitions if definition.kind != "variable")
    return next((f"`{name}`" for name in names if not holds_word(known, name)), None)


def as_it_was(grounds: Grounds, breakage: Breakage) -> dict[str, bytes]:
    """Return the file that had a thing as it was at the witness, or the first few files of a folder."""
    state = grounds.past.states.at([breakage.witness]).get(breakage.witness)
    contents = sorted(state.files_under([breakage.was_at]))[:_FILES_READ] if state else []
    texts = dict(grounds.past.history.read({id: CODE_LIMIT for _, id in contents}))
    return {path: texts.get(id, b"") for path, id in contents}
