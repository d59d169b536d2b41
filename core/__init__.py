"""Pure logic: values in, values out. No I/O, clock, Textual or tree-sitter."""
