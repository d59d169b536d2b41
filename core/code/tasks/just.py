"""The recipes of a justfile, with those of its imports and modules."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ...documents.shell import Word
from ...repository import paths
from ...text import numbered
from .options import read_options, word_set
from .runner import TARGET_NAME, CommandUse, Invocation, TaskRunner
from .targets import Targets, TaskFiles

NAMES = ("justfile", "Justfile", "JUSTFILE", ".justfile", ".Justfile")
SEPARATOR = "::"

_NAME = r"[A-Za-z_][\w-]*+"
_STRING = r"""(?:'[^'\n]*+'|"(?:[^"\\\n]|\\.)*+")"""
_ITEM = re.compile(
    rf"""^(?: import\??[ \t]++x?(?P<imported>{_STRING})
        | mod\??[ \t]++(?P<module>{_NAME})[ \t]*+(?:x?(?P<source>{_STRING}))?[ \t]*+(?:\#.*)?$
        | alias[ \t]++(?P<alias>{_NAME})[ \t]*+:=
        | (?P<fallback>set[ \t]++fallback)(?![ \t]*+:=[ \t]*+false)
        | (?:\[[^\n\]]*+\][ \t]*+)*+@?(?P<recipe>{_NAME})
          (?P<parameters>(?:{_STRING}|\\\n[ \t]|[^:\n'"\#])*+):(?!=) )""",
    re.MULTILINE | re.VERBOSE,
)


def read_justfile(files: TaskFiles, path: str, directory: str) -> Targets:
    targets = Targets(path)
    _read(files, targets, path, "", ())
    return targets


def full_name(targets: Targets, earlier: Sequence[str], word: str) -> str | None:
    """Return the recipe that a word of a command line means, or None if it is an argument or follows a mistake."""
    prefix = ""
    for name in earlier:
        if prefix + name in targets.modules:
            prefix += name + SEPARATOR
        elif prefix + name in targets.defined and prefix + name not in targets.takes_arguments:
            prefix = ""
        else:
            return None
    return prefix + word


def _read(files: TaskFiles, targets: Targets, path: str, prefix: str, importers: tuple[str, ...]) -> None:
    if path in importers:
        return
    text, folder, importers = files.text_for(targets, path, prefix), paths.parent(path), (*importers, path)
    for line, item in numbered(_ITEM, text):
        if name := item["recipe"] or item["alias"]:
            targets.define(prefix + name, path, line)
            if item["alias"] or item["parameters"].strip():
                targets.takes_arguments.add(prefix + name)
        elif name := item["module"]:
            targets.define(prefix + name, path, line)
            targets.modules.add(prefix + name)
            source = _module_file(files, folder, name, (item["source"] or "")[1:-1])
            _read(files, targets, source, prefix + name + SEPARATOR, importers)
        elif item["imported"]:
            _read(files, targets, paths.join(folder, item["imported"][1:-1]), prefix, importers)
        else:
            targets.falls_back = True


def _module_file(files: TaskFiles, folder: str, name: str, written: str) -> str:
    place = paths.join(folder, written or name)
    file = place if written else f"{place}.just"
    return file if file in files.tree.files else files.first_in(place, ("mod.just", *NAMES)) or file


_FILE = word_set("-f --justfile")
_VALUED = _FILE | word_set("-d --working-directory -E --dotenv-path --dotenv-filename --color --shell")
_RUNS = _VALUED | word_set("-n --dry-run -q --quiet -v --verbose --yes --unstable --no-deps -s --show")
"""With any other option, such as `--list` or `--set`, the operands need not be recipes."""


def _read_line(words: Sequence[Word], use: CommandUse) -> Invocation:
    options = read_options(words, _VALUED, only_leading=True)
    if any(name not in _RUNS for name, _ in options.given):
        return Invocation()
    use, targets = use.with_file(options.values(_FILE)), options.targets
    directories: list[Word] = []
    if targets and "/" in targets[0].text:
        directory, _, recipe = targets[0].text.rpartition("/")
        directories, targets[0] = [targets[0]._replace(text=directory)], targets[0]._replace(text=recipe)
    texts = tuple(word.text for word in targets)
    plain = takewhile(lambda word: TARGET_NAME.fullmatch(word.text), targets)
    return Invocation([(word, use._replace(earlier=texts[:index])) for index, word in enumerate(plain)], directories)


RUNNER = TaskRunner("recipe", "justfile", NAMES, _read_line, read_justfile)
