"""The panels around the plot. Each reads the session, and edits through the document."""
