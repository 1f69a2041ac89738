"""The rewriting loop: bytes in, bytes and findings out."""
