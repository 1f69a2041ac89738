"""What a name means, and which static type an expression has."""
