"""Generates IR builders, and checks that each builds the same IR after its migration."""
