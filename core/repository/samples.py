"""Which parts of a repository are test data, templates or examples rather than its own work."""

_SAMPLE_FOLDERS = frozenset({"fixtures", "__fixtures__", "testdata", "templates"})

_EXAMPLE_FOLDERS = frozenset({"examples", "samples", "demos"})


def is_sample(path: str) -> bool:
    """Tell whether a file lies where manifests and contracts are test data or templates, not the repository's own."""
    return not _SAMPLE_FOLDERS.isdisjoint(path.split("/")[:-1])


def is_example(directory: str) -> bool:
    """Tell whether a directory lies in examples.

    Deeper down, such a name is as likely to be part of a Java package's.
    """
    return not _EXAMPLE_FOLDERS.isdisjoint(directory.split("/")[:3])
