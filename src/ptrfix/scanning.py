"""Search in bytes with SIMD: many times faster than `in`, `bytes.find` or a regex's `[...]`."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache

import hyperscan
import stringzilla  # type: ignore[import-not-found]

MAX_LITERAL_BYTES = 1000
_PLAIN_START = re.compile(rb"(?:[\w:<>]|\\\.){2,}(?![?*{])")
_ESCAPE_OR_SET = re.compile(rb"\\.|\[\^?\]?(?:\\.|[^]\\])*\]", re.DOTALL)
_INNERMOST_GROUP = re.compile(rb"\([^()]*\)")

contains: Callable[[bytes, bytes], bool] = stringzilla.contains
# The offset of the first of some characters from an offset on, or -1.
find_first_of: Callable[[bytes, bytes, int], int] = stringzilla.find_first_of
_find: Callable[[bytes, bytes, int, int], int] = stringzilla.find


def offsets(text: bytes, part: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
    end = len(text) if end is None else end
    while part and (at := _find(text, part, start, end)) >= 0:
        yield at
        start = at + 1


def matches(regex: re.Pattern[bytes], text: bytes) -> Iterator[re.Match[bytes]]:
    """What `regex.finditer` gives. A regex that starts with a literal is tried only at that."""
    start = _literal_start(regex.pattern)
    if not start:
        yield from regex.finditer(text)
        return
    at = 0
    while (at := _find(text, start, at, len(text))) >= 0:
        if match := regex.match(text, at):
            yield match
        at = match.end() if match else at + 1


@cache
def _literal_start(pattern: bytes) -> bytes:
    """What every match starts with, as far as that is plain to see."""
    pattern = pattern.removeprefix(b"(?P<name>")
    outer = _ESCAPE_OR_SET.sub(b".", pattern)
    while (flatter := _INNERMOST_GROUP.sub(b".", outer)) != outer:
        outer = flatter
    # An alternative or an optional first group can match without it, and a comment may hide one.
    is_optional = b"#" in pattern or re.search(rb"\||\)[?*{]", outer)
    start = _PLAIN_START.match(pattern)
    return start[0].replace(b"\\", b"") if start and not is_optional else b""


class Scanner:
    """Searches for many literals in one sweep."""

    def __init__(self, literals: Sequence[bytes], wanted_everywhere: Container[bytes]) -> None:
        """Of the literals that are not `wanted_everywhere`, one occurrence is enough."""
        self._literals = literals
        self._database = hyperscan.Database()
        if literals:
            once = hyperscan.HS_FLAG_SINGLEMATCH
            self._database.compile(
                # Hyperscan's own mode for literals would stop at a NUL.
                expressions=[b"".join(b"\\x%02x" % byte for byte in each) for each in literals],
                ids=range(len(literals)),
                flags=[0 if each in wanted_everywhere else once for each in literals],
            )

    def scan(self, text: bytes) -> list[tuple[bytes, int]]:
        """Each literal that is found, with the offset at which it ends."""
        found: list[tuple[bytes, int]] = []

        def keep(index: int, _start: int, end: int, _flags: int, _context: object) -> None:
            found.append((self._literals[index], end))

        if self._literals:
            self._database.scan(text, match_event_handler=keep)
        return found
