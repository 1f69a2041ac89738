"""From a list of files to their outcomes: `all_files`, then `screening`, then `rewriting`."""
