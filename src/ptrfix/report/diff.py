"""Unified diffs of bytes, which `git apply` and `patch -p1` both take."""

import os
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from io import BytesIO
from itertools import takewhile
from operator import eq
from typing import NamedTuple

_CONTEXT = 3
_FIRST_WINDOW = 32
_STRIDE = 256
_NO_FILE = b"/dev/null"
_NEEDS_QUOTES = re.compile(rb'[\x00-\x1f"\\\x7f]')


class Change(NamedTuple):
    """Old lines that give way to new ones, counted from 0."""

    old: range
    new: range


def split_lines(text: bytes) -> list[bytes]:
    """Only a line feed ends a line, as in git."""
    return BytesIO(text).readlines()


def changes(old: Sequence[bytes], new: Sequence[bytes]) -> Iterator[Change]:
    """Compare through a moving window, since difflib is quadratic on a whole file."""
    i = j = 0
    window = _FIRST_WINDOW
    while i < len(old) or j < len(new):
        if equal := sum(takewhile(bool, map(eq, old[i : i + _STRIDE], new[j : j + _STRIDE]))):
            i, j = i + equal, j + equal
            continue
        matcher = SequenceMatcher(None, old[i : i + window], new[j : j + window], autojunk=False)
        first = matcher.get_matching_blocks()[0]
        if first.size == 0 and (i + window < len(old) or j + window < len(new)):
            window *= 2
            continue
        yield Change(range(i, i + first.a), range(j, j + first.b))
        i, j, window = i + first.a, j + first.b, _FIRST_WINDOW


def unified_diff(path: str, before: bytes, after: bytes) -> bytes:
    """An empty side stands for no file."""
    if before == after:
        return b""
    old, new = split_lines(before), split_lines(after)
    hunks: list[list[Change]] = []
    for change in changes(old, new):
        if hunks and change.old.start - hunks[-1][-1].old.stop <= 2 * _CONTEXT:
            hunks[-1].append(change)
        else:
            hunks.append([change])
    old_name = _file_name("a/" + path) if before else _NO_FILE
    new_name = _file_name("b/" + path) if after else _NO_FILE
    header = b"--- %s\n+++ %s\n" % (old_name, new_name)
    return header + b"".join(line for hunk in hunks for line in _hunk(hunk, old, new))


def _file_name(path: str) -> bytes:
    name = os.fsencode(path)
    if _NEEDS_QUOTES.search(name):
        return b'"' + _NEEDS_QUOTES.sub(lambda match: b"\\%03o" % match[0][0], name) + b'"'
    return name + b"\t" if b" " in name else name


def _hunk(hunk: list[Change], old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    lead = min(_CONTEXT, hunk[0].old.start)
    tail = min(_CONTEXT, len(old) - hunk[-1].old.stop)
    position, end = hunk[0].old.start - lead, hunk[-1].old.stop + tail
    new_lines = range(hunk[0].new.start - lead, hunk[-1].new.stop + tail)
    yield b"@@ -%s +%s @@\n" % (_line_range(range(position, end)), _line_range(new_lines))
    for change in hunk:
        yield from _marked(b" ", old[position : change.old.start])
        yield from _marked(b"-", old[change.old.start : change.old.stop])
        yield from _marked(b"+", new[change.new.start : change.new.stop])
        position = change.old.stop
    yield from _marked(b" ", old[position:end])


def _line_range(lines: range) -> bytes:
    return b"%d,%d" % (lines.start + bool(lines), len(lines))


def _marked(mark: bytes, lines: list[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
