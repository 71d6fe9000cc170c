"""pyqtgraph's items, fed with layers. Nothing here knows what the layers mean."""
