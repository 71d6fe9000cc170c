"""Small widgets, and how they look and take the keys."""
