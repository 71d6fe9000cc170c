"""The application without its widgets: the document, the state of the session, the lessons."""
