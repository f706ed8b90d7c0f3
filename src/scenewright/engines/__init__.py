"""All that knows an engine."""
