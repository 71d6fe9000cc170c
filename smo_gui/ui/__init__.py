"""Everything that needs Qt. `launch.py` starts it, and `session.py` ties it together."""
