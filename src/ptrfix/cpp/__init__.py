"""C++ without a build: parsing, `#if` branches, names, types and side effects."""
