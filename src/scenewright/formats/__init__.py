"""Readers of source files: plain data out, and no engine known."""
