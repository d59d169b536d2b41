"""A change as a reviewer goes through it. It holds private text, so no command or tool asks for it."""
