"""Finding the path that a written name stands for, whoever wrote it."""
