"""The MCP server: the Python API as tools for an assistant."""
