"""Syntax trees of single declarations, and the expansion of macros."""
