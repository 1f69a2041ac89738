"""Lay out the statements that were edited, in the manner of clang-format and without it."""
