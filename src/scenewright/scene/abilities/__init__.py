"""What only some engines can do, each as a protocol that a tool names with `needs`."""
