"""Three ways to add up kernel values. `KernelSums` chooses among them."""
