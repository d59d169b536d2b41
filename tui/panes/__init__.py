"""The explorer's panes: what each shows, and what its keys do."""
