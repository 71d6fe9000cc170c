"""Solvers that advance in short slices, so that a run can be played, stepped and stopped."""
