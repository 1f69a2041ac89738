"""The project's own compile commands, and their use to check edits."""
