"""Headless commands, their output formats, the MCP server and the entry point."""
