"""One module a language: bytes to imports and outlines, imports to repository paths."""
