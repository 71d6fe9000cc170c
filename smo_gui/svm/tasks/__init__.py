"""What a machine is asked to learn. A task states its dual, and says how to read the result."""
