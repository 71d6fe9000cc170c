"""One painter for the screen and for every export. It needs no window."""
