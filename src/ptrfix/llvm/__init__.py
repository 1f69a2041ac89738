"""LLVM releases, API facts, and the builder or context in reach of a site."""
