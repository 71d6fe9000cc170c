"""A problem and its worked solution, as a PDF or as LaTeX source."""
