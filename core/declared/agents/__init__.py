"""The coding agents: which instruction files each one reads, and when."""
