"""Widgets that draw rows and detail, and know nothing of what they mean."""
