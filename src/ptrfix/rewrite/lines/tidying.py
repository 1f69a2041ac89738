"""Join, wrap or realign each statement that an edit has changed, and no other."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import MACRO_NAME, line_end, line_start
from ptrfix.rewrite.edits import Edit, History, Origin, Patch
from ptrfix.rewrite.lines.aligning import (
    OriginOf,
    indent_edits,
    line_shifts,
    lines_of,
    margin_edits,
)
from ptrfix.rewrite.lines.breaking import Breaks, Piece, best_breaks
from ptrfix.rewrite.lines.page import Page
from ptrfix.rewrite.lines.style import Style
from ptrfix.rewrite.lines.tokens import is_column, tokens_of

_JOINING_LIMIT = 80  # where the project sets none
_HOLDERS = frozenset(
    {"compound_statement", "translation_unit", "case_statement", "labeled_statement"}
    | {"if_statement", "else_clause", "switch_statement", "field_declaration_list"}
    | {"function_definition", "template_declaration", "field_initializer_list", "ERROR"}
    | syntax.LOOPS
)
_OPENING, _CLOSING = (b"(", b"[", b"{"), (b")", b"]", b"}", b",", b";", b".", b"->")
_TOKEN = re.compile(rb"\S")
_MACRO_ALONE = re.compile(MACRO_NAME + rb"[ \t\r]*\n")
_SWITCH = re.compile(rb"clang-format (on|off)\b")


class _Spot(NamedTuple):
    """The token at which an edit starts, in a statement that has changed."""

    old: Page
    new: Page
    offset: int
    statement: Node


def tidied(
    file: SourceFile, before: Sequence[View], after: Sequence[View], history: History, style: Style
) -> bytes:
    """The text of `after`, which `history` has made of `before`."""

    def origin(offset: int) -> Origin:
        found = history.origin(offset)
        return found._replace(offset=found.offset - history.base)

    source = after[0].source
    spots = list(_spots(file, before, after, history, style, origin))
    changed = sorted({e.statement: e for e in spots}.values(), key=lambda e: e.statement.start_byte)
    shifts: dict[int, int] = {}
    for old, new, _, statement in changed:
        shifts |= line_shifts(old, new, syntax.span(statement), origin, shifts)

    edits: set[Edit] = set()
    rebroken: set[int] = set()  # the starts of lines
    for part, spot in _parts(spots):
        first, *later = lines_of(source, syntax.span(part))
        # Of two on one line, the second would not know its column.
        if first not in rebroken and (breaks := list(_rebroken(spot, part, origin, shifts))):
            edits.update(breaks)
            rebroken.update([first, *later])
            shifts.update(dict.fromkeys(later, 0))
    margins: dict[int, Edit] = {}
    for old, new, _, statement in changed:
        lines = [each for each in lines_of(source, syntax.span(statement)) if each not in rebroken]
        margins |= {each.start: each for each in margin_edits(old, new, lines, shifts, origin)}
        edits.update(indent_edits(new, lines_of(source, syntax.span(statement)), shifts))
    return Patch([*edits, *margins.values()]).apply(source)


def _spots(
    file: SourceFile,
    before: Sequence[View],
    after: Sequence[View],
    history: History,
    style: Style,
    origin: OriginOf,
) -> Iterator[_Spot]:
    text, start, end = file.source, history.base, history.base + len(before[0].source)
    lead, trail = text[line_start(text, start) : start], text[end : line_end(text, end)]
    switches = [(each.start(), each[1]) for each in _SWITCH.finditer(text, 0, end)]

    def page(views: Sequence[View], offset: int) -> Page:
        showing = (each for each in views if each.code[offset : offset + 1].strip())
        return Page(next(showing, views[0]), style, lead, trail)

    tokens = (_TOKEN.search(after[0].masked, each) for each in history.touched())
    for offset in dict.fromkeys(each.start() for each in tokens if each):
        was = origin(offset).offset
        if next((to for at, to in reversed(switches) if at < start + was), b"on") == b"on":
            old, new = page(before, was), page(after, offset)
            statement = _statement_at(new.view, offset)
            if statement and _is_changed(old, new, statement, origin):
                yield _Spot(old, new, offset, statement)


def _parts(spots: Sequence[_Spot]) -> list[tuple[Node, _Spot]]:
    """What may be broken anew, outermost first. A macro's lines would each need a backslash."""
    found: dict[Node, _Spot] = {}
    for spot in (each for each in spots if not each.new.view.in_macro):
        last = next(reversed(found), None)
        if not (last and syntax.span(last).holds(spot.offset)):
            part = _breakable_part(spot.new, spot.statement, spot.offset)
            found |= {part: spot} if part else {}
    return sorted(found.items(), key=lambda each: (each[0].start_byte, -each[0].end_byte))


def _statement_at(view: View, offset: int) -> Node | None:
    """A simple statement, a condition, a signature or a member's initializer."""
    node = view.node_at(offset, offset + 1)
    while node.parent is not None and node.parent.type not in _HOLDERS:
        node = node.parent
    return None if node.type in _HOLDERS or node.has_error else node


def _is_changed(old: Page, new: Page, node: Node, origin: OriginOf) -> bool:
    first, last = origin(node.start_byte), origin(node.end_byte - 1)
    text = new.view.source[node.start_byte : node.end_byte]
    return first.is_copy or text != old.view.source[first.offset : last.offset + 1]


def _breakable_part(page: Page, statement: Node, offset: int) -> Node | None:
    """The largest node at `offset` without a block, a table or a directive."""
    node: Node | None = statement
    while node is not None and not _is_breakable(page, node):
        node = next((each for each in node.named_children if syntax.span(each).holds(offset)), None)
    return node


def _is_breakable(page: Page, node: Node) -> bool:
    text = page.view.source[node.start_byte : node.end_byte]
    if page.view.directives_in(syntax.span(node)) or b"\\\n" in text or b"\\\r" in text:
        return False
    if _MACRO_ALONE.match(text):
        return False
    return not any(e.type in _HOLDERS or _is_table(page, e) for e in syntax.descendants(node))


def _is_table(page: Page, node: Node) -> bool:
    """A list whose last comma, comment or line break keeps it open, or a column that still fits."""
    if node.child_count > 1 and (closing := node.children[-1]).type in (")", "}", "]", ";"):
        last = node.children[-2]
        gap = page.view.source[last.end_byte : closing.start_byte]
        is_meant = page.style.always_hangs or not page.style.column_limit
        if last.type == "," or b"//" in gap or (is_meant and b"\n" in gap):
            return True
    limit = page.style.column_limit
    ends = (page.column(each.end_byte) + 1 for each in node.named_children)
    return is_column(page.view, node) and not (limit and max(ends) > limit)


def _rebroken(spot: _Spot, node: Node, origin: OriginOf, shifts: dict[int, int]) -> Iterator[Edit]:
    """Nothing, if the breaks that someone chose by hand still do."""
    old, new, source = spot.old, spot.new, spot.new.view.source
    shift = shifts.get(line_start(source, node.start_byte), 0)
    if (found := _best(new, node, shift)) is None:
        return
    pieces, best = found
    lines = {line_start(source, each.token.start): each.token.start for each in pieces}
    limit = new.style.column_limit
    widths = (
        new.width(new.before(at) + new.after(at)) + shifts.get(line, 0)
        for line, at in lines.items()
    )
    excess = sum(max(0, each - limit) for each in widths) if limit else 0
    if best.excess >= excess and (
        best.excess or not _invites(old, new, node, origin, best, len(lines))
    ):
        return
    line_break = b"\r\n" if b"\r\n" in source or new.trail.endswith(b"\r\n") else b"\n"
    like = new.indentation(node.start_byte)
    for index, piece in enumerate(pieces[1:], 1):
        start, end = pieces[index - 1].token.end, piece.token.start
        if index in best.indents:
            yield Edit(start, end, line_break + new.blank(best.indents[index], like))
        elif b"\n" in source[start:end]:
            yield Edit(start, end, b" " * piece.space)


def _invites(old: Page, new: Page, node: Node, origin: OriginOf, best: Breaks, lines: int) -> bool:
    """Whether the best breaks undo no one's choice to spread the statement out."""
    if lines == 1 or not best.indents:
        return lines > 1
    if new.style.column_limit and len(best.indents) == lines - 1:
        return True
    first, last = origin(node.start_byte), origin(node.end_byte - 1)
    earlier = old.view.node_at(first.offset, last.offset + 1)
    found = _best(old, earlier, 0) if _is_breakable(old, earlier) else None
    if found is None:
        return False
    pieces, was_best = found
    actual = {
        index: old.column(each.token.start)
        for index, each in enumerate(pieces)
        if index and not old.before(each.token.start).strip()
    }
    is_shorter = len(best.indents) < min(lines - 1, len(was_best.indents))
    return is_shorter or actual == was_best.indents


def _best(page: Page, node: Node, shift: int) -> tuple[list[Piece], Breaks] | None:
    source, style = page.view.source, page.style
    pieces: list[Piece] = []
    for token in tokens_of(page.view, node, style):
        text = source[token.start : token.end]
        gap = source[pieces[-1].token.end : token.start] if pieces else b""
        if b"\n" in text or gap.strip():  # the parser was not shown what it cannot read
            return None
        is_tight = source.endswith(_OPENING, 0, token.start - len(gap)) or text in _CLOSING
        space = int(not is_tight) if b"\n" in gap else len(gap)
        pieces.append(Piece(token, space, page.width(text)))
    tail = page.after(node.end_byte)
    pieces[-1] = pieces[-1]._replace(width=pieces[-1].width + page.width(tail))
    column, indent = page.column(node.start_byte), page.indent(node.start_byte)
    is_statement = node.parent is not None and node.parent.type in _HOLDERS
    margin = indent if is_statement and node.type != "field_initializer" else column
    limit = style.column_limit or _JOINING_LIMIT
    breaks = best_breaks(pieces, column + shift, margin + shift, limit, style)
    return (pieces, breaks) if breaks else None
