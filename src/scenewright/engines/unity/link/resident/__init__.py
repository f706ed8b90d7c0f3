"""The project's own Unity, run with no window as a resident editor with the link."""
