"""The audit of a reader's proposals, which needs no model, and the suggestions that those which pass become."""
