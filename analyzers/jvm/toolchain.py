"""What Maven and Gradle read."""

from ...core.code.conventions import EverydayTool, Toolchain
from ...core.repository import paths
from ...core.repository.tree import Tree


def _class_name(path: str) -> str:
    return paths.name(path).rpartition(".")[0]


def _module_names(_tree: Tree, path: str, package: str) -> list[str]:
    return [f"{package}.{_class_name(path)}"]


TOOLCHAIN = Toolchain(
    build_files=r"pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|gradle\.properties",
    module_names=_module_names,
    tools=(
        EverydayTool("Build", "./mvnw package", ("mvnw",)),
        EverydayTool("Test", "./mvnw test", ("mvnw",)),
        EverydayTool("Build", "mvn package", ("pom.xml",)),
        EverydayTool("Test", "mvn test", ("pom.xml",)),
        EverydayTool("Build", "./gradlew build", ("gradlew",)),
        EverydayTool("Test", "./gradlew test", ("gradlew",)),
    ),
)
