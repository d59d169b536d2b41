"""The major versions of dependencies and of the project, as a contract states them and as the manifests have them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...code.manifests import manifest_settings
from ...documents.settings import Setting
from ...provenance import Provenance
from ...repository import paths
from ...repository.origin import is_example
from ...repository.source import read_code_or_nothing
from ...text import letters_and_digits
from ..grounds import Grounds
from ..judgement import Judgement

PROJECT = "project version"
"""The name under which the project's own version is stated."""

_REQUIREMENT = re.compile(r"([\w.-]+)(?:\[[^\]]*\])?\s*([^;]*)")
_RANGE = re.compile(r"(?P<sign>[\^~=]=?|>=?)?\s*v?(?P<major>\d{1,4})(?:\.[\w.*+-]+)?(?:,?\s*<\s*(?P<below>\d+)[.0]*)?")


class Major(NamedTuple):
    """The major versions that a manifest allows."""

    least: int
    is_open: bool
    """Whether later ones are allowed too."""
    setting: Setting
    manifest: str
    description: str

    @property
    def place(self) -> Provenance:
        return Provenance("discovered", self.manifest, self.setting.line, self.description)


def find_majors(grounds: Grounds) -> dict[str, list[Major]]:
    """Return what our manifests say of each dependency and of the project, by the letters and digits of its name."""
    majors: dict[str, list[Major]] = defaultdict(list)
    for toolchain in grounds.code.toolchains.values():
        for file, keys in toolchain.manifests.items():
            for path in grounds.tree.named(file) if keys.dependencies else ():
                is_own = grounds.declared.origins.is_ours(path) and not is_example(paths.parent(path))
                text = read_code_or_nothing(grounds.declared.privacy, path).decode(errors="replace") if is_own else ""
                if not (text and (manifest := manifest_settings(grounds.code.manifest_contents, path, text))):
                    continue
                ranges = [found for key in keys.dependencies for found in _ranges(manifest.get(*key.split(".")))]
                versions = (manifest.get(*key.split(".")) for key in keys.version)
                for name, written, setting in (*ranges, *((PROJECT, one.text or "", one) for one in versions)):
                    if allowed := _RANGE.fullmatch(written.strip()):
                        least = int(allowed["major"])
                        is_open = (allowed["sign"] or "").startswith(">") and allowed["below"] != str(least + 1)
                        said = f"has the version {written}" if name == PROJECT else f"requires {name} {written}"
                        majors[letters_and_digits(name)].append(Major(least, is_open, setting, path, said))
    return majors


def _ranges(listed: Setting) -> Iterator[tuple[str, str, Setting]]:
    """Yield each dependency of a table of ranges, or of a list of requirements such as `name>=2`."""
    for name, setting in listed.pairs or ():
        yield name, setting.table.get("version", setting).text or "", setting
    for setting in listed.entries or ():
        if requirement := _REQUIREMENT.match(setting.text or ""):
            yield requirement[1], requirement[2], setting


def judge_major(grounds: Grounds, judgement: Judgement, name: str, value: str, *, is_floor: bool) -> Judgement | None:
    """Judge a stated version by its first number. A name that is no dependency's gets no verdict."""
    known, key, directory = grounds.derived(find_majors), letters_and_digits(name), judgement.contract.directory
    stated = int(value.partition(".")[0])
    majors = known.get(key) or known.get(key.removesuffix("js"), [])
    above = [one for one in majors if paths.holds(paths.parent(one.manifest), directory)]
    below = [one for one in majors if paths.holds(directory, one.manifest)]
    nearest = sorted(above, key=lambda one: -one.manifest.count("/"))[:1]
    # A workspace's root often has a version that stands for nothing.
    majors = [one for one in (*nearest, *below) if name != PROJECT or one.least]
    if not majors:
        return None
    agreeing = next((one for one in majors if one.least == stated), None)
    major = agreeing or majors[0]
    judgement = replace(judgement, reason=f"{major.manifest} {major.description}", evidence=(major.place,))
    if agreeing:
        # Only the first number was compared, so only a version that gives no more is borne out.
        return replace(judgement, verdict="holds") if value.isdigit() or value in major.description else judgement
    if any(one.is_open if one.least < stated else is_floor for one in majors):
        return judgement
    is_plain = value.isdigit() and len({one.least for one in majors}) == 1
    reason = f"The contract says {name} {value}, but {judgement.reason}"
    return replace(judgement, verdict="broken", reason=reason, correction=str(major.least) if is_plain else "")
