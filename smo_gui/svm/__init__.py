"""The support vector machine and its solvers. Start at `pair_step.py`."""
