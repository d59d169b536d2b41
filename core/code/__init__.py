"""What the analyzers find in source files: imports, packages and definitions."""
