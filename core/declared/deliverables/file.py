"""One `deliverable.yaml`. A mistake costs only its own entry."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...documents.yaml_nodes import compose, entries, line_of, scalar, table, texts
from ...errors import Malformed, Unreadable
from ...provenance import Provenance
from ...repository.source import Source, read_document
from ..names.spelling import within_root
from ..problems import MissingTarget, Mistake
from .deliverable import Deliverable, Need

if TYPE_CHECKING:
    from yaml import Node

_GATING = {"": True, "true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_OUR_KEY = re.compile(rb"(?:\A[^\w#]{0,20}|[\r\n][\"']?)(?:id|needs)[\"' \t]{0,9}[:=]", re.IGNORECASE)


class DeliverableFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self.mistakes: list[Mistake] = []
        self.missing_targets: dict[str, MissingTarget] = {}

    def read(self, source: Source, project: str) -> Deliverable | None:
        """Read the deliverable without looking up its suppliers, or return None for another tool's file.

        `project` is the base of its globs.
        """
        try:
            pairs = table(compose(read_document(source, self.path))) or []
        except Unreadable as problem:
            if self._seems_ours(source):
                line = problem.line if isinstance(problem, Malformed) else None
                self.report(line, "file", f"This deliverable was not read: {problem}. Mend it.")
            return None
        values = dict(pairs)
        if "id" not in values or "needs" not in values:
            return None
        id, line = scalar(values["id"]), line_of(values["id"])
        if not id:
            self.report(line, "id", "`id` must be one word or name. This deliverable is not read until it is.")
            return None
        self._check_repeats(pairs, "")
        return Deliverable(
            id,
            scalar(values.get("name")) or id,
            Provenance("declared", self.path, line, f"deliverable {id}"),
            tuple(self._needs(values["needs"])),
            code_paths=tuple(self._code_paths(values.get("code_paths"), project)),
            checks=_described(values.get("checks")),
        )

    def report(self, line: int | None, key: str, message: str) -> None:
        where = Provenance("declared", self.path, line, key)
        self.mistakes.append(Mistake(where, message, subject=f"{self.path}:{key}"))

    def _seems_ours(self, source: Source) -> bool:
        """A file that does not parse may be another tool's template. One with neither key at its top is left alone."""
        try:
            data = source.read(self.path).replace(b"\0", b"")
        except Unreadable:
            return True
        return _OUR_KEY.search(data) is not None

    def _check_repeats(self, pairs: "list[tuple[str, Node]]", within: str) -> None:
        """A forgotten dash would otherwise merge two needs into one."""
        seen: set[str] = set()
        for key, value in pairs:
            if key in seen:
                self.report(
                    line_of(value), within + key, f"`{key}` is given twice, and only the last counts. Keep one."
                )
            seen.add(key)

    def _needs(self, node: "Node") -> Iterator[Need]:
        listed = entries(node)
        if listed is None:
            self.report(line_of(node), "needs", "`needs` must be a list. Write `needs: []` if there are none.")
        for number, entry in enumerate(listed or (), 1):
            pairs, key = table(entry) or [], f"needs[{number}]"
            self._check_repeats(pairs, f"{key}.")
            values = dict(pairs)
            supplier, condition = scalar(values.get("from")), scalar(values.get("condition"))
            if not supplier:
                self.report(line_of(entry), key, f"Need {number} must have `from`, naming one supplier. Add it.")
                continue
            # What it owes to a recipient is nothing that it depends on.
            if (scalar(values.get("direction")) or "").lower() == "downstream":
                continue
            line = line_of(values["from"])
            if not condition:
                self.report(line, f"{key}.condition", f"Need {number} must have a `condition`, as text. Add it.")
            flag = scalar(values.get("gating"))
            gating = None if flag is None else _GATING.get(flag.lower())
            if gating is None:
                message = f"`gating` of need {number} must be true or false. It counts as true until it is."
                self.report(line_of(values["gating"]), f"{key}.gating", message)
            when, evidence = ", ".join(_described(values.get("when"))), _described(values.get("evidence"))
            shown = f" (evidence: {', '.join(evidence)})" if evidence else ""
            where = Provenance("declared", self.path, line, f"needs {supplier}{shown}")
            yield Need(supplier, condition or "", where, when, gating is not False, evidence)

    def _code_paths(self, node: "Node | None", project: str) -> Iterator[tuple[str, Provenance]]:
        patterns = texts(node)
        if node and patterns is None:
            self.report(
                line_of(node), "code_paths", "`code_paths` must be a list of globs. It is not used until it is."
            )
        for written, line in patterns or ():
            if pattern := within_root(project, written):
                yield pattern, Provenance("declared", self.path, line, f"code path {written}")
            else:
                self.report(line, written, f"The code path {written} leaves the repository. Correct it, or remove it.")


def _described(node: "Node | None") -> tuple[str, ...]:
    """Read values that are only ever shown, so that any shape will do: text, a table, or a list of those."""
    listed = entries(node)
    found = (
        scalar(item) or ", ".join(f"{key}: {scalar(value) or '…'}" for key, value in table(item) or ())
        for item in ([node] if listed is None else listed)
    )
    return tuple(filter(None, found))
