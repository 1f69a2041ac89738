"""Turn a filled template into the smallest edits, so that comments and line breaks survive."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text import lexing
from ptrfix.cpp.text.lexing import Span, line_end, line_start
from ptrfix.rewrite.edits import Edit
from ptrfix.rules.snippets import Piece, span_of

_TOKEN = re.compile(rb'"[^"]*"|\w+|->|::|[^\s\\]')
_LINE_BREAK = re.compile(rb"\s*\\?\r?\n\s*")
_HUGS_LEFT = (b",", b")", b".", b"->")


class Layout(NamedTuple):
    edits: list[Edit]
    kept: list[Span]  # parts of the region that stay where they are
    copied: list[Span]
    remarks: list[bytes]  # the comments that the edits remove


def lay_out(view: View, region: Span, pieces: Sequence[Piece]) -> Layout:
    """Edits that make `region` read as `pieces`."""
    anchors = _anchors(region, pieces)
    edits, copied = [], []
    position, text = region.start, b""
    for index, piece in enumerate([*pieces, Span(region.end, region.end)]):
        if isinstance(piece, str):
            text += piece.encode(errors="surrogateescape")
        elif index in anchors or index == len(pieces):
            span = span_of(piece)
            edit = _gap_edit(view, Span(position, span.start), text, index < len(pieces))
            edits += [edit] if edit else []
            position, text = span.end, b""
        else:
            copied.append(span_of(piece))
            text += _copy(view, span_of(piece))
    edits[:1] = (_parted(view, each) for each in edits[:1])
    remarks = [text for e in edits for text in lexing.remarks(view.source[e.start : e.end])]
    return Layout(edits, list(anchors.values()), copied, remarks)


def _parted(view: View, edit: Edit) -> Edit:
    """Without its parenthesis, `return(*T)->f()` needs a space."""
    source, start = view.source, edit.start
    seam = source[start - 1 : start] + (edit.text or source[edit.end : edit.end + 1])[:1]
    return edit._replace(text=b" " + edit.text) if re.fullmatch(rb"\w\w", seam) else edit


def rehoused(view: View, site: Node, remarks: Sequence[bytes]) -> Iterator[Edit]:
    """A block comment follows the site, and a line comment stands above its statement."""
    start = syntax.statement_of(site).start_byte
    line = view.source[line_start(view.source, start) : line_end(view.source, start)]
    line_break = b"\r\n" if line.endswith(b"\r\n") else b"\n"
    for each in remarks:
        if each.startswith(b"/*"):
            yield Edit(site.end_byte, site.end_byte, b" " + each)
        else:
            yield Edit(start, start, each + line_break + line[: len(line) - len(line.lstrip())])


def _anchors(region: Span, pieces: Sequence[Piece]) -> dict[int, Span]:
    """The longest pieces that already stand in the region in the right order."""
    spans = {i: span_of(piece) for i, piece in enumerate(pieces) if not isinstance(piece, str)}
    anchors: dict[int, Span] = {}
    for index in sorted(spans, key=lambda i: (spans[i].start - spans[i].end, -i)):
        span = spans[index]
        if region.covers(span) and all(
            other.end <= span.start if before < index else span.end <= other.start
            for before, other in anchors.items()
        ):
            anchors[index] = span
    return anchors


def _copy(view: View, span: Span) -> bytes:
    text = view.source[slice(*span)]
    one_line = _LINE_BREAK.sub(b" ", lexing.blank(text, lexing.comments(text)))
    return one_line.replace(b"( ", b"(")


def _gap_edit(view: View, gap: Span, wanted: bytes, before_operand: bool) -> Edit | None:
    """Change only the tokens that differ. An argument that goes takes its label along."""
    old = list(_TOKEN.finditer(view.masked, *gap))
    new = list(_TOKEN.finditer(wanted))
    start, end = gap
    first, last = 0, len(wanted)
    while old and new and old[0][0] == new[0][0]:
        start, first = old.pop(0).end(), new.pop(0).end()
    while old and new and old[-1][0] == new[-1][0]:
        end, last, before_operand = old.pop().start(), new.pop().start(), False
    text = wanted[first:last]
    if not old:
        return _insertion(view, Span(start, end), text) if new else None

    lead, trail = view.source[start : old[0].start()], view.source[old[-1].end() : end]
    if label := lexing.ARGUMENT_LABEL.match(view.source, old[0].start() - len(lead.lstrip())):
        start, text = label.start(), text.lstrip()
    elif lead.strip(b" \t\r\n\\") or (lead and new and not text.startswith(_HUGS_LEFT)):
        start, text = old[0].start(), text.lstrip()
    if trail.strip(b" \t\r\n\\") or (b"\n" in trail and before_operand and new):
        end = old[-1].end()
        text = text.rstrip() if trail[:1].isspace() else text
        if not new and start == gap.start and not lead and before_operand:
            end += len(trail) - len(trail.lstrip())
    return Edit(start, end, text)


def _insertion(view: View, trivia: Span, text: bytes) -> Edit:
    space = view.source[slice(*trivia)]
    if text.startswith(_HUGS_LEFT) or not space[:1].isspace():
        return Edit(trivia.start, trivia.start, text)
    at = trivia.end - len(space.lstrip(b" \t\r\n\\"))
    if view.source.startswith(b"//", at):
        at = trivia.end
    return Edit(at, at, text.lstrip())


def delete_statement(view: View, span: Span) -> Edit:
    """Remove a statement, with its line if nothing else is on it. Comments stay."""
    source = view.source
    start, end = line_start(source, span.start), line_end(source, span.end)
    before, after = source[start : span.start], source[span.end : end]
    newline = b"\r\n" if after.endswith(b"\r\n") else b"\n"
    if comments := lexing.remarks(source[slice(*span)]):
        indent = newline + before[: len(before) - len(before.lstrip())]
        return Edit(*span, indent.join(comments) + (indent if after.strip() else b""))
    if after.strip():
        return Edit(span.start, end - len(after.lstrip()))
    if before.strip():
        return Edit(start + len(before.rstrip()), span.end)
    previous = source[line_start(source, start - 1) : start].strip()
    following = source[end : line_end(source, end)]
    if not following.strip() and (not previous or previous.endswith(b"{")):
        end += len(following)
    return Edit(start, end)
