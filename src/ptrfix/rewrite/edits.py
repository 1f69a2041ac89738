"""Byte edits, and how offsets move under them."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from ptrfix.cpp.text.lexing import Span

_START = attrgetter("start")


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes = b""

    def collides_with(self, other: "Edit") -> bool:
        return self.start < other.end and other.start < self.end


class Origin(NamedTuple):
    """Where a byte came from. New text counts as a copy, placed at the start of its edit."""

    offset: int
    is_copy: bool


class Patch:
    """Edits that do not collide. Insertions at one offset keep their order."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self.edits = sorted(edits, key=lambda edit: (edit.start, edit.end))
        growth = (len(edit.text) - (edit.end - edit.start) for edit in self.edits)
        shifts = accumulate(growth, initial=0)
        self.new_starts = [e.start + shift for e, shift in zip(self.edits, shifts, strict=False)]

    def apply(self, source: bytes) -> bytes:
        parts, position = [], 0
        for edit in self.edits:
            parts += [source[position : edit.start], edit.text]
            position = edit.end
        return b"".join([*parts, source[position:]])

    def old_offset(self, offset: int) -> Origin:
        index = bisect_right(self.new_starts, offset) - 1
        if index < 0:
            return Origin(offset, is_copy=False)
        edit = self.edits[index]
        past = offset - self.new_starts[index] - len(edit.text)
        return (
            Origin(edit.start, is_copy=True) if past < 0 else Origin(edit.end + past, is_copy=False)
        )

    def new_offset(self, offset: int) -> int | None:
        """Where a byte went, unless it was deleted."""
        index = bisect_right(self.edits, offset, key=_START) - 1
        if index < 0:
            return offset
        edit = self.edits[index]
        if offset < edit.end:
            return None
        return self.new_starts[index] + len(edit.text) + offset - edit.end


class History:
    """The patches made so far to the declaration that starts at `base` in its file."""

    def __init__(self, base: int) -> None:
        self.base = base
        self.patches: list[Patch] = []

    def origin(self, offset: int) -> Origin:
        """From an offset in the current text to one in the file."""
        is_copy = False
        for patch in reversed(self.patches):
            offset, copied = patch.old_offset(offset)
            is_copy |= copied
        return Origin(self.base + offset, is_copy)

    def touched(self) -> list[int]:
        """Where in the current text each edit, and each line that one has added, starts."""
        offsets: set[int] = set()
        for patch in self.patches:
            moved = map(patch.new_offset, offsets)
            offsets = {each for each in moved if each is not None}
            for edit, start in zip(patch.edits, patch.new_starts, strict=True):
                breaks = (start + at + 1 for at, byte in enumerate(edit.text) if byte == ord("\n"))
                offsets |= {start, *breaks}
        return sorted(offsets)

    def deleted(self, file_offset: int) -> bool:
        return self._position(file_offset) is None

    def now(self, written: Span) -> Span | None:
        """Where an expression of the file stands in the current text, if its ends are there."""
        first, last = self._position(written.start), self._position(written.end - 1)
        return None if first is None or last is None else Span(first, last + 1)

    def _position(self, file_offset: int) -> int | None:
        position: int | None = file_offset - self.base
        for patch in self.patches:
            position = None if position is None else patch.new_offset(position)
        return position
