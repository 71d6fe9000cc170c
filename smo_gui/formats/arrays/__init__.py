"""From a program's arrays and data frames to rows that a model can learn from or answer."""
