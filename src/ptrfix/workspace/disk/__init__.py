"""Paths, folders, and the bytes of files."""
