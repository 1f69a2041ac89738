"""Read the line numbers out of `git diff`."""

import codecs
import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

from ptrfix.report.diff import Change

# These override whatever the user has configured, and keep content from looking like a header.
DIFF = (
    *("diff", "--unified=0", "--inter-hunk-context=0", "--text", "--no-color", "--no-ext-diff"),
    *("--no-textconv", "--no-relative", "--ignore-submodules", "--find-renames", "--diff-filter=d"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--output-indicator-new=>", "--output-indicator-old=<"),
)
_HEADER = re.compile(rb"^\+\+\+ (.*?)\t?$|^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.M)


def parse_hunks(patch: bytes) -> dict[str, list[Change]]:
    """By the name that git gives each file. Lines count from 1."""
    found: dict[str, list[Change]] = {}
    hunks: list[Change] = []
    for name, old, old_count, new, new_count in _HEADER.findall(patch):
        if name:
            hunks = found.setdefault(_unquoted(name).removeprefix("b/"), [])
        else:
            hunks.append(Change(_lines(old, old_count), _lines(new, new_count)))
    return found


def _unquoted(name: bytes) -> str:
    if name.startswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return os.fsdecode(name)


def _lines(start: bytes, count: bytes) -> range:
    """For an empty side, git gives the line above."""
    first = int(start) + (count == b"0")
    return range(first, first + int(count or 1))


def followed_through(lines: range, hunks: Sequence[Change]) -> Iterator[range]:
    """Where those of the old `lines` are now that the hunks leave alone."""

    def shift(line: int) -> int | None:
        index = bisect_right(hunks, line, key=lambda each: each.old.start) - 1
        if index < 0:
            return 0
        old, new = hunks[index]
        return None if line in old else new.stop - old.stop

    for distance, group in groupby(lines, shift):
        if distance is not None:
            run = list(group)
            yield range(run[0] + distance, run[-1] + distance + 1)
