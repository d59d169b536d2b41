"""The user's own coding agent as a reviewer: a description of each agent's program, and one runner for them all."""
