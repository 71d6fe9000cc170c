"""What makes plain loops fast: the compiler's decorators, and the vector tricks."""
