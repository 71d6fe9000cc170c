"""The tabs to the right of the plot."""
