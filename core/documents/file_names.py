"""The names of Markdown files."""

MARKDOWN_EXTENSIONS = (".md", ".markdown", ".mdx", ".mdc")


def is_markdown(path: str) -> bool:
    return path[-9:].lower().endswith(MARKDOWN_EXTENSIONS)


def without_markdown_extension(path: str) -> str:
    return path.rpartition(".")[0] if is_markdown(path) else path
