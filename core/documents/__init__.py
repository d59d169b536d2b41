"""Reading Markdown, YAML and TOML together with the place where each thing stands, and writing Markdown."""
