"""Patches and findings, rendered as text."""
