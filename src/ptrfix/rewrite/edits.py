"""Byte edits, and how offsets move under them."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes = b""

    def collides_with(self, other: "Edit") -> bool:
        return self.start < other.end and other.start < self.end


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

    def old_offset(self, offset: int) -> int:
        """Where a byte came from. New text counts as the start of its edit."""
        index = bisect_right(self.new_starts, offset) - 1
        if index < 0:
            return offset
        edit = self.edits[index]
        past = offset - self.new_starts[index] - len(edit.text)
        return edit.start if past < 0 else edit.end + past

    def new_offset(self, offset: int) -> int | None:
        """Where a byte went, unless it was deleted."""
        index = bisect_right(self.edits, offset, key=lambda edit: edit.start) - 1
        if index < 0:
            return offset
        edit = self.edits[index]
        if offset < edit.end:
            return None
        return self.new_starts[index] + len(edit.text) + offset - edit.end
