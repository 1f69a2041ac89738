"""What one expression does to its operands, and what its user does with it."""
