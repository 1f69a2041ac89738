"""A function as a graph of steps, and what may change between two of them."""
