"""The repository as files: paths, the tree, where bytes come from, what is ignored, and its history."""
