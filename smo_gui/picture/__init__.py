"""From a fit and a viewport to a Frame: everything to draw, in NumPy."""
