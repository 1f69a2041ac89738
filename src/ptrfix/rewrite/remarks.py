"""Find the comment that stood over a cast which is now gone."""

import re
from collections.abc import Callable

from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import ARGUMENT_LABEL, Span, comments, line_end, line_start

_BLANK_LINE = re.compile(rb"\n\s*\n")


def comment_over(file: SourceFile, site: Span, is_deleted: Callable[[int], bool]) -> Span | None:
    """The first line of the comment above the statement, or else the one at its end.

    Statements that went with the cast may stand in between.
    """
    source, code = file.source, file.masked
    end = site.start
    while True:
        start = max(code.rfind(each, max(0, end - 4096), end) for each in (b";", b"{", b"}")) + 1
        first = end - len(code[start:end].lstrip())
        gap = _BLANK_LINE.split(source[start:first])[-1]
        base = first - len(gap)
        for each in (Span(base + s, base + e) for s, e in comments(gap)):
            if not source[line_start(source, each.start) : each.start].strip():
                return each
        if base > start or start == 0 or not is_deleted(start - 1):
            break
        end = start - 1
    rest = source[site.end : line_end(source, site.end)]
    trailing = (each for each in comments(rest) if not ARGUMENT_LABEL.match(rest, each.start))
    return next((Span(site.end + s, site.end + e) for s, e in trailing), None)
