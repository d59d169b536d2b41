"""For tests and benchmarks of the analyzers: each language's reading by a full parse, and short forms of a result."""
