"""The MCP server. Only the `mcp` command imports it, since the SDK takes most of a second to load."""
