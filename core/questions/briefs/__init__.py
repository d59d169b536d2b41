"""Briefs: all that a reader needs to correct one contract, within a budget. No model is asked here."""
