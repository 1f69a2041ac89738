"""Move continuation lines along with the brackets that they were aligned to."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence

from ptrfix.cpp.text.lexing import Span, line_end, line_start
from ptrfix.rewrite.edits import Edit, Origin
from ptrfix.rewrite.lines.page import Page

_BRACKET = re.compile(rb"[][(){}]")
_LINE = re.compile(rb"\n[ \t]*(?=[^\s#])")
_BREAK = re.compile(rb"\n")
_MARGIN = re.compile(rb" +(?=[/\\])")
OriginOf = Callable[[int], Origin]


def line_shifts(
    old: Page, new: Page, span: Span, origin: OriginOf, outer: Mapping[int, int]
) -> dict[int, int]:
    """How far each later line of `span` moves, by its start. `outer` has those of other lines."""
    shifts: dict[int, int] = {}
    source, code = new.view.source, new.view.masked
    old_span = Span(origin(span.start).offset, origin(span.end - 1).offset)
    new_brackets, old_brackets = _Brackets(code, span), _Brackets(old.view.masked, old_span)

    def shift(offset: int) -> int:
        start = line_start(source, offset)
        return shifts.get(start, outer.get(start, 0))

    for line in _LINE.finditer(source, *span):
        first, was = line.end(), origin(line.end())
        bracket, old_bracket = new_brackets.around(first), old_brackets.around(was.offset)
        if _is_in_literal(code, first):
            continue
        anchor = span.start if bracket is None else bracket
        is_aligned = (
            old_bracket is not None
            and _is_followed(old, old_bracket)
            and old.column(old_bracket) < new.column(first)
        )
        if old_bracket is None or not is_aligned:
            moved = shift(anchor)
        elif bracket is not None and origin(bracket) == Origin(old_bracket, is_copy=False):
            moved = new.column(bracket) + shift(bracket) - old.column(old_bracket)
        elif bracket is not None and _is_followed(new, bracket):
            moved = new.column(bracket) + shift(bracket) + 1 - new.column(first)
        else:
            moved = new.indent(anchor) + shift(anchor) + new.style.continuation - new.column(first)
        shifts[line.start() + 1] = max(moved, -new.column(first))
    return shifts


def lines_of(source: bytes, span: Span) -> list[int]:
    """The starts of the lines that `span` touches."""
    return [line_start(source, span.start), *(e.end() for e in _BREAK.finditer(source, *span))]


def indent_edits(page: Page, lines: Sequence[int], shifts: Mapping[int, int]) -> Iterator[Edit]:
    for start in filter(shifts.get, lines):
        blank = page.indentation(start)
        yield Edit(start, start + len(blank), page.blank(page.width(blank) + shifts[start], blank))


def margin_edits(
    old: Page, new: Page, lines: Sequence[int], shifts: Mapping[int, int], origin: OriginOf
) -> Iterator[Edit]:
    """Keep the comments or backslashes that stood in one column together."""
    source = new.view.source
    columns: dict[int, list[tuple[Span, int]]] = {}  # each gap, with the column of its start
    for start in lines:
        code = new.view.masked[start : line_end(source, start)].rstrip().rstrip(b"\\ \t")
        gap = _MARGIN.match(source, start + len(code))
        if code and gap and (column := _shared_column(old, origin(gap.end()))):
            end = new.column(gap.start()) + shifts.get(start, 0)
            columns.setdefault(column, []).append((Span(*gap.span()), end))
    for column, gaps in columns.items():
        needed = max(column, *(end + new.style.comment_gap for _, end in gaps))
        longest = max(new.width(new.after(gap.end)) for gap, _ in gaps)
        fits = needed + longest <= (new.style.column_limit or needed + longest)
        moves = fits and not new.view.in_macro
        for blank, end in gaps:
            yield Edit(*blank, b" " * max(1, (needed if moves else column) - end))


def _shared_column(old: Page, mark: Origin) -> int | None:
    """That of the comment or backslash, if the line above or below had one there too."""
    column, text = old.column(mark.offset), old.view.source
    neighbours = (line_start(text, mark.offset) - 1, line_end(text, mark.offset))
    lines = (old.before(at) + old.after(at) for at in neighbours if 0 <= at < len(text))
    wanted = b" " + text[mark.offset : mark.offset + 1]
    is_shared = any(each[column - 1 : column + 1] == wanted for each in lines)
    return column if is_shared and not mark.is_copy else None


class _Brackets:
    def __init__(self, code: bytes, span: Span) -> None:
        self._offsets: list[int] = []
        self._innermost: list[int | None] = [None]  # before the first, and after each
        stack: list[int] = []
        for match in _BRACKET.finditer(code, *span):
            stack = [*stack, match.start()] if match[0] in b"([{" else stack[:-1]
            self._offsets.append(match.start())
            self._innermost.append(stack[-1] if stack else None)

    def around(self, offset: int) -> int | None:
        return self._innermost[bisect_left(self._offsets, offset)]


def _is_followed(page: Page, bracket: int) -> bool:
    """Whether code comes after it on its line."""
    return bool(
        page.view.masked[bracket + 1 : line_end(page.view.source, bracket)].strip(b"\\ \t\r\n")
    )


def _is_in_literal(masked: bytes, offset: int) -> bool:
    """Its white space is content. Masking keeps only the quotes, and the brackets of a raw one."""
    return masked.count(b'"', 0, offset) % 2 == 1
