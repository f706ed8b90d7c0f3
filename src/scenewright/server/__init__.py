"""MCP over HTTP, SSE and stdio, and the plain routes for scripts."""
