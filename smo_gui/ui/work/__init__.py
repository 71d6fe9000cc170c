"""What commands and gestures do: open, edit, save, export and recover."""
