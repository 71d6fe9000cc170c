"""The solver. It knows kernels and one dual problem, and nothing of classes or files.

Read dual.py, pair_step.py and platt.py, in that order, beside Platt (1998).
"""
