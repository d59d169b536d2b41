"""Which words of a command are paths that must exist before it runs."""

import re
from collections.abc import Container, Iterator, Sequence

from ...code.model import Code
from ...code.tasks.catalogue import OWN_RUNNERS
from ...code.tasks.options import word_set
from ...documents.shell import Word
from ...repository import paths

_PROGRAMS = frozenset(OWN_RUNNERS) | word_set(
    """ansible-playbook bash bazel cat cd chmod cp dart diff docker docker-compose find flutter grep head helm jq
    kubectl less ls mix mv pushd pwsh rg sed sh shellcheck source swift tail terraform zig zsh"""
)
"""The programs that mark a line as a command where nothing else says so, besides those of the languages."""
_NO_INPUTS = word_set(
    "echo printf export mkdir touch tee rm rmdir git gh curl wget ssh scp brew apt apt-get ollama if elif test [ [["
)
"""Their arguments are text, names from elsewhere, or paths that need not exist yet."""
_COPYING = word_set("cp mv ln rsync install")
_MAKING = word_set("init new create clone venv generate")
_INSTALLING = word_set("install i add uninstall remove dlx")
_GLOBAL = word_set("-g --global -D --dev --save-dev -U --upgrade")
_NOT_INPUT = re.compile(
    r"-[oOtkm]|--(?:[\w-]*(?:out(?:put|dir|file)?|dest|report|log|junit-?xml|profile|cache|save|export)(?:-[\w-]+)?"
    r"|tag|repo|branch|base|model|image|platform|filter|grep|target(?:-dir)?)|-(?:cover|cpu|mem)profile",
    re.IGNORECASE,
)
_INPUT_VARIABLE = re.compile(r"(?:TESTS?_?)?(?:ARGS|FILES?|PATHS?|PKGS?|PACKAGES?|SPECS?|TESTS?)=", re.IGNORECASE)
"""A variable of a task runner that says what to work on."""
_PATH = re.compile(r"[\w.][\w./@+-]*(?:::[\w:.-]+|:\d+)?")
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|in|ai|sh)/")


def is_program(code: Code, word: str) -> bool:
    is_known = word in _PROGRAMS or word in code.programs
    return is_known or word.startswith(("./", "../", ".venv/")) or (word.endswith(".sh") and "/" in word)


def path_arguments(words: Sequence[Word], extensions: Container[str]) -> Iterator[Word]:
    """Yield the program and the arguments that are shaped like paths. `extensions` are those that files have here."""
    program = words[0].text
    if program in _NO_INPUTS:
        return
    if "/" in program and _is_path(program, extensions):
        yield words[0]
    arguments = words[1:-1] if program in _COPYING else words[1:]
    previous, installs = "", False
    for index, word in enumerate(arguments):
        option, text = previous, word.text
        if index < 2 and text in _MAKING:
            return
        if text.startswith("-") and "=" in text:
            option, _, text = text.partition("=")
        elif program in OWN_RUNNERS and (variable := _INPUT_VARIABLE.match(text)):
            text = text[variable.end() :]
        # What is installed is a package, whatever its name ends in, unless it is written as a path.
        is_package = installs and "/" not in text and not (option.startswith("-") and option not in _GLOBAL)
        installs = installs or (index < 2 and text in _INSTALLING)
        if (
            _is_path(text, extensions)
            and not is_package
            and not (option.startswith("-") and _NOT_INPUT.fullmatch(option))
        ):
            yield word._replace(text=text)
        previous = word.text


def is_plain_path(word: Word) -> bool:
    """Tell whether a word that must be a path is a relative one, with no variable or placeholder in it."""
    return bool(_PATH.fullmatch(word.text) and word.text.strip("./"))


def _is_path(text: str, extensions: Container[str]) -> bool:
    if not _PATH.fullmatch(text) or not text.strip("./") or _HOST.match(text):
        return False
    name = text.partition(":")[0]
    is_dotfile = re.fullmatch(r"\.[a-z][\w.-]{2,}", name) is not None and name.endswith(("rc", "ignore", ".example"))
    return is_dotfile or ("/" in name and not name.replace("/", "").isdigit()) or paths.extension(name) in extensions
