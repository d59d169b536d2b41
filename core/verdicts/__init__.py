"""Judging what contracts state against the files, with history as the witness."""
