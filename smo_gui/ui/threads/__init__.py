"""All that runs off the GUI thread: the solver, the frames and the jobs."""
