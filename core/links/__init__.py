"""The ways in which one file bears on another with no import."""
