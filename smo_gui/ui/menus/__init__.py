"""The commands, in the menus and on the toolbar."""
