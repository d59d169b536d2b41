"""What Maven and Gradle read."""

from ...core.code.conventions import Toolchain
from ...core.repository import paths
from ...core.repository.tree import Tree

_BUILD_TOOL = r"(?:(?:\./)?(?:mvn|gradle)w?)(?: \S+)*?"


def _class_name(path: str) -> str:
    return paths.name(path).rpartition(".")[0]


def _module_names(_tree: Tree, path: str, package: str) -> list[str]:
    return [f"{package}.{_class_name(path)}"]


TOOLCHAIN = Toolchain(
    build_files=r"pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|gradle\.properties",
    module_names=_module_names,
    tools={
        "Test": rf"{_BUILD_TOOL} (?:test|check)(?<!-x test)",
        "Build and test": rf"(?!.*(?:skipTests|test\.skip|-x test)){_BUILD_TOOL} (?:verify|package|install|build)",
        "Format": rf"{_BUILD_TOOL} spotless(?:Check|:check)",
        "Lint": rf"{_BUILD_TOOL} (detekt|ktlintCheck|checkstyle:check)",
    },
    ci_options=r"-[BVXe]|-ntp|--(?:info|scan|stacktrace|batch-mode|show-version|errors)|--no-(?:daemon|transfer-progress)"
    r"|(?:--file|-f) pom\.xml",
)
