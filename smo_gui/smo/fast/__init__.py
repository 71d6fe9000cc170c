"""The `fast` solver: working sets of pair steps, with Newton steps."""
