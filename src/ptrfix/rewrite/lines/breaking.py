"""Find the cheapest line breaks for a run of tokens, as a shortest path."""

from collections.abc import Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from ptrfix.rewrite.lines.style import Style
from ptrfix.rewrite.lines.tokens import Group, Role, Token

_FIRST_BREAK = 15  # so that breaks gather in few brackets
_PER_EXCESS_COLUMN = 100_000
_ALL_OR_NONE = (Role.QUESTION, Role.LINK)  # a break here brings one before the next part
_MAX_STATES = 20_000


class Piece(NamedTuple):
    token: Token
    space: int  # before it, if it stays on the line
    width: int


class Breaks(NamedTuple):
    indents: dict[int, int]  # of the pieces that start a line
    excess: int  # the columns past the limit


class _Frame(NamedTuple):
    """An open bracket, list or operation."""

    indent: int  # of an item that starts a line
    margin: int  # what a bracket that opens now hangs from
    call: int = 0  # the same, while in a call that another one is chained to
    is_broken: bool = False
    is_ragged: bool = False  # the last item took several lines, so the next starts its own
    is_one_line: bool = False  # it has been decided that no more breaks follow in it
    has_whole_item: bool = False  # the same, for its current item


class _State(NamedTuple):
    placed: int
    column: int
    frames: tuple[_Frame, ...]


def best_breaks(
    pieces: Sequence[Piece], column: int, indent: int, limit: int, style: Style
) -> Breaks | None:
    """The pieces start at `column`, on a line indented by `indent`. None if they are too many."""
    if column + sum(each.space + each.width for each in pieces) <= limit and not any(
        each.token.must_break for each in pieces
    ):
        return Breaks({}, 0)
    start = _State(0, column, (_Frame(indent + style.continuation, indent),))
    queue: list[tuple[int, int, _State, tuple[tuple[int, int], ...]]] = [(0, 0, start, ())]
    seen, order = set[_State](), 0
    while queue and len(seen) < _MAX_STATES:
        cost, _, state, indents = heappop(queue)
        if state.placed == len(pieces):
            return Breaks(dict(indents), cost // _PER_EXCESS_COLUMN)
        if state in seen:
            continue
        seen.add(state)
        piece = pieces[state.placed]
        for step in filter(None, (_same_line(state, piece, style), _new_line(state, piece, style))):
            at, frames, price = step
            end = at + piece.width
            excess = max(0, end - max(limit, 0 if price else state.column))
            after = _State(state.placed + 1, end, _after(frames, piece.token, at, style))
            taken = (*indents, (state.placed, at)) if price else indents
            order += 1
            heappush(queue, (cost + price + excess * _PER_EXCESS_COLUMN, order, after, taken))
    return None


_Step = tuple[int, tuple[_Frame, ...], int]  # the column, the frames there, and the cost


def _same_line(state: _State, piece: Piece, style: Style) -> _Step | None:
    token, (*outer, top) = piece.token, state.frames
    at = state.column + piece.space
    if token.must_break or (top.is_ragged and token.follows_suit):
        return None
    if token.role is Role.FIRST:
        is_one_line = top.is_one_line or (style.always_hangs and at > top.indent)
        top = top._replace(indent=at if style.aligns else top.indent, is_one_line=is_one_line)
    elif token.role is Role.QUESTION:
        top = top._replace(indent=at, margin=at)
    elif (token.role is Role.ITEM and style.aligns) or (
        token.role is Role.VALUE and Group.OPERATION in token.starts
    ):
        top = top._replace(margin=at)
    if token.role is Role.ITEM and not style.packs:
        top = top._replace(is_one_line=True)
    if token.is_one_of_many:
        top = top._replace(has_whole_item=True)
    return at, (*outer, top), 0


def _new_line(state: _State, piece: Piece, style: Style) -> _Step | None:
    token, (*outer, top) = piece.token, state.frames
    if token.cost is None or (top.is_one_line and not token.must_break):
        return None
    is_aligned = token.role in (Role.FIRST, Role.ITEM, Role.QUESTION) or not outer
    at = top.indent if is_aligned else max(top.indent, top.margin) + style.continuation
    if token.role in (Role.LINK, Role.LAST_LINK):
        at = top.indent + style.continuation
    price = 1 + token.cost + (0 if top.is_broken else _FIRST_BREAK)
    is_ragged = token.role in _ALL_OR_NONE or (token.role is Role.ITEM and not style.packs)
    top = top._replace(margin=at, is_broken=True, is_ragged=is_ragged, has_whole_item=False)
    return at, (*(each._replace(is_ragged=True) for each in outer), top), price


def _after(frames: tuple[_Frame, ...], token: Token, at: int, style: Style) -> tuple[_Frame, ...]:
    """The frames once the token stands at column `at`."""
    stack = list(frames)
    if token.role in (Role.LINK, Role.LAST_LINK):
        stack[-1] = stack[-1]._replace(call=at if token.role is Role.LINK else 0)
    for group in token.starts:
        top = stack[-1]
        indent = at if style.aligns else top.indent
        indent += style.continuation * (group is Group.INDENTED and style.aligns)
        margin = max(at, top.margin) if style.aligns and group is not Group.CHAIN else top.margin
        stack.append(_Frame(indent, margin, is_one_line=top.is_one_line or top.has_whole_item))
    if token.opens_bracket:
        top = stack[-1]
        indent = max(top.margin, top.call) + style.continuation
        stack.append(_Frame(indent, top.margin, is_one_line=top.is_one_line or top.has_whole_item))
    return tuple(stack[: len(stack) - token.ends])
