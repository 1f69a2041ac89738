"""Compare what the compiler says before and after edits that move the code."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ptrfix.report.diff import Change

# As in "(lambda at a.cpp:3:14)".
_PLACE = re.compile(r":\d+:\d+(?=[)>])")


class Message(NamedTuple):
    path: str
    line: int
    column: int
    severity: str
    text: str


class Comparison(NamedTuple):
    added: list[Message]  # on original lines; within a change, on its first
    lasting: list[Message]  # as they were before


def compare(
    before: Sequence[Message], after: Sequence[Message], moves: Mapping[str, Sequence[Change]]
) -> Comparison:
    """`moves` has the changes of each edited file, by path."""
    unmoved = {path: [Change(each.old, each.old) for each in held] for path, held in moves.items()}
    old = [_anchored(each, unmoved.get(each.path, ())) for each in before]
    new = Counter(_anchored(each, moves.get(each.path, ())) for each in after)
    lasting = [each for each, anchored in zip(before, old, strict=True) if anchored in new]
    return Comparison(list(new - Counter(old)), lasting)


def _anchored(message: Message, moves: Sequence[Change]) -> Message:
    line = message.line - 1
    if above := bisect_right(moves, line, key=lambda each: each.new.start):
        old, new = moves[above - 1]
        line = old.start if line in new else line - new.stop + old.stop
    return message._replace(line=line + 1, column=0, text=_PLACE.sub("", message.text))
