"""The settings to the left of the plot, and the timeline and status below it."""
