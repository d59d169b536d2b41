"""Reading contracts: which files they are, and the statements, dependencies, bans and owners that they hold."""
