"""Tables in; points, models and projects in and out."""
