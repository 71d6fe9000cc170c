"""Labelled points: their names, generators, scaling and splits."""
