"""The ids of deliverables, which stand for their directories wherever a path is accepted."""

from ...repository import paths


class DeliverableIds:
    """Each project has its own ids, and letter case makes no difference."""

    def __init__(self) -> None:
        self.all: list[str] = []
        self._files_by_project: dict[str, dict[str, str]] = {}

    def register(self, id: str, project: str, file: str) -> str:
        """Give an id to a deliverable's file, unless it is taken. Returns the file that has the id."""
        self.all.append(id)
        return self._files_by_project.setdefault(id.casefold(), {}).setdefault(project, file)

    def directories(self, id: str, seen_from: str = paths.ROOT) -> list[str]:
        """Return the directories that an id can mean. The nearest project that has the id wins."""
        files = self._files_by_project.get(id.strip().casefold(), {})
        own = next((above for above in paths.lineage(seen_from) if above in files), None)
        return [paths.parent(file) for project, file in files.items() if own in (None, project)]
