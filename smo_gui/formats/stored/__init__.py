"""Projects and models on disk. Their shapes are types of their own, one for each released version.

A released shape never changes. It has an `upgraded` method that gives the next one.
"""
