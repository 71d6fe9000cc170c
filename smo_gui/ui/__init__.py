"""Everything that needs Qt. `app.py` starts it, and `session.py` ties it together."""
