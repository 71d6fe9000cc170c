"""Making a run understood: its history, its steps in words, the race, and checking."""
