"""From a fit to the layers of a picture, in NumPy. Whatever draws them needs nothing else."""
