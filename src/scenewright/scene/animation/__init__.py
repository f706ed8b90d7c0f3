"""Clips and controllers as plain data, and what can be worked out from that alone."""
