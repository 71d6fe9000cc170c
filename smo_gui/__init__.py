"""SMO Visualiser."""
