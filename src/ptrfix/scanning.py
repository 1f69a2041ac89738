"""Search in bytes with SIMD: many times faster than `in`, `bytes.find` or a regex's `[...]`."""

from collections.abc import Callable, Iterator

import stringzilla  # type: ignore[import-not-found]

contains: Callable[[bytes, bytes], bool] = stringzilla.contains
# The offset of the first of some characters from an offset on, or -1.
find_first_of: Callable[[bytes, bytes, int], int] = stringzilla.find_first_of
_find: Callable[[bytes, bytes, int, int], int] = stringzilla.find


def offsets(text: bytes, part: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
    end = len(text) if end is None else end
    while part and (at := _find(text, part, start, end)) >= 0:
        yield at
        start = at + 1
