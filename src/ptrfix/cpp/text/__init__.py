"""What the bytes of a file show without a parse."""
