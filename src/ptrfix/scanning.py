"""Search in bytes with SIMD: many times faster than `in`, `bytes.find` or a regex's `[...]`."""

from collections.abc import Callable

import stringzilla  # type: ignore[import-not-found]

contains: Callable[[bytes, bytes], bool] = stringzilla.contains
# These take the text, what to look for, and the offsets between which to look. -1 is not found.
find: Callable[[bytes, bytes, int, int], int] = stringzilla.find
find_first_of: Callable[[bytes, bytes, int], int] = stringzilla.find_first_of
