"""From data and settings to a dual, and from its solution to a model."""
