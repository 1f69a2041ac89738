"""LLVM releases, and ranges of them."""

import re
from typing import NamedTuple, TypeAlias

from ptrfix.errors import PtrfixError

Releases: TypeAlias = frozenset[int]

OLDEST = 13
NEWEST = 22
FIRST_OPAQUE = 15
ALWAYS_OPAQUE = 17


class Target(NamedTuple):
    """The releases on which the result must build."""

    releases: Releases = frozenset({NEWEST})
    typed_pointers: bool = False
    has_one_space: bool = False  # every pointer is in address space 0

    def is_opaque(self, release: int) -> bool:
        return release >= (ALWAYS_OPAQUE if self.typed_pointers else FIRST_OPAQUE)


class Validity(NamedTuple):
    """The releases on which a spelling works. Either end may be open."""

    first: int | None = None
    last: int | None = None

    def holds(self, release: int) -> bool:
        return (self.first or 0) <= release <= (self.last or release)


def parse_validity(text: str) -> Validity:
    """Read `19`, `15-`, `-20` or `14-16`."""
    match = re.fullmatch(r"(\d{0,3})(-?)(\d{0,3})", text.strip())
    if match is None or not (match[1] or match[3]):
        raise PtrfixError(f"'{text}' is not an LLVM release or range, such as 19 or 14-19")
    first = int(match[1]) if match[1] else None
    last = int(match[3]) if match[3] else None
    if first and last and first > last:
        raise PtrfixError(f"the range '{text}' runs backwards")
    return Validity(first, last if match[2] else first)


def parse_releases(text: str) -> Releases:
    first, last = parse_validity(text)
    first, last = OLDEST if first is None else first, NEWEST if last is None else last
    if not (0 < first <= last and OLDEST <= last <= NEWEST):
        known = f"the known LLVM releases, {OLDEST} to {NEWEST}"
        raise PtrfixError(f"'{text}' is outside {known}; only a range's start may be older")
    return frozenset(range(first, last + 1))


def describe(releases: Releases) -> str:
    first, last = min(releases), max(releases)
    return f"LLVM {first}" if first == last else f"LLVM {first}-{last}"
