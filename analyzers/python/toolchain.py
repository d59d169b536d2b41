"""What pytest and the packaging tools read and load."""

import re
from collections.abc import Iterable

from ...core.code.conventions import ManifestKeys, Toolchain
from ...core.repository import paths
from ...core.repository.tree import Tree

_MODULE = r"(?:python3? -I?m |uvx |pipx run )?"


def _module_names(tree: Tree, path: str, _package: str) -> Iterable[str]:
    """Return a module's name from the root, and its name in its outermost package."""
    if not path.endswith(".py"):
        return ()
    stem = path.removesuffix(".py").removesuffix("/__init__")
    top = next(folder for folder in paths.lineage(paths.parent(stem)) if f"{folder}/__init__.py" not in tree.files)
    return {name.replace("/", ".") for name in (stem, paths.relative(top, stem))}


def _built_with(tree: Tree, path: str) -> Iterable[str]:
    """Return the models and the tests of the Django app whose tables a migration makes."""
    folder = paths.parent(path)
    if paths.name(folder) != "migrations" or not path.endswith(".py"):
        return ()
    entries = tree.children(paths.parent(folder))
    own = (entry for entry in entries if re.fullmatch(r"models(?:\.py)?|test.*", paths.name(entry)))
    return [file for entry in own for file in tree.files_under(entry)]


TOOLCHAIN = Toolchain(
    rank=4,
    manifests={
        "pyproject.toml": ManifestKeys(
            description=("project.description", "tool.poetry.description"),
            least_version=("project.requires-python", "tool.poetry.dependencies.python"),
            version=("project.version", "tool.poetry.version"),
            dependencies=("project.dependencies", "dependency-groups.dev", "tool.poetry.dependencies"),
            entry_points=("project.entry-points",),
        ),
        "setup.cfg": ManifestKeys(least_version=("options.python_requires",)),
        "setup.py": ManifestKeys(least_version=("python_requires",)),
    },
    dependency_files=r"pyproject\.toml|requirements[\w.-]*\.txt",
    build_files=r"pyproject\.toml|setup\.(?:py|cfg)|(?:uv|poetry|pdm|Pipfile)\.lock|requirements[\w.-]*\.txt",
    built_with=_built_with,
    test_configs=r"\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml",
    setup_keys=r"""\bDJANGO_SETTINGS_MODULE["']?\s*+[:=]\s*+(.*)|(?<![\w-])-p ([\w.]++)""",
    module_names=_module_names,
    tools={
        "Set up": rf"(?:uv|poetry|pdm) (?:sync|install)|{_MODULE}(?:uv )?pip3? install(?= (?:.* )?(?:-r |['\"]?\.))",
        "Test": rf"{_MODULE}(?:coverage run -m )?(?:pytest|unittest|tox(?: run)?$|nox$|hatch test)|.*manage\.py test",
        "Check types": rf"{_MODULE}(mypy|pyright|basedpyright|ty check|pyrefly check)",
        "Format": rf"{_MODULE}(ruff format|black|isort)",
        "Lint": rf"{_MODULE}(ruff check|flake8|pylint|lint-imports)",
    },
    task_call=rf"{_MODULE}(?:tox(?: run)? -e|nox -s|nox --session|hatch run|poe) (\S+)",
    actions={"astral-sh/ruff-action": "ruff check", "psf/black": "black --check ."},
)
