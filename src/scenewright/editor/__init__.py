"""One open project: the way of a call, the main thread, permissions, the console and the open scene."""
