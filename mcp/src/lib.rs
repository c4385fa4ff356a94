//! Inkdex's MCP server: tools, transports and diagnostics.
