"""Parse code that the grammar alone gets wrong, mostly because of unexpanded macros."""

import re
from collections.abc import Callable, Iterable, Iterator

from tree_sitter import Node

from ptrfix.cpp.parsing import misreads, syntax
from ptrfix.cpp.text.gaps import gaps_in
from ptrfix.cpp.text.lexing import MACRO_NAME, Span, closing_bracket

_MACRO = re.compile(rb"\b(?:%s|__\w+|PRI[a-zX]\w+)(\s*\()?" % MACRO_NAME)
_STARTS_DECLARATION = re.compile(rb"\s*(?!const\b)[A-Za-z_][\w:]*\s*[\w*&<(:{]")
_STARTS_NEXT_LINE = re.compile(rb"[ \t\r]*\n\s*[\w}]")
_ENDS_DECLARATOR = re.compile(rb"\s*(?:[;={]|const\b|override\b)")
_STATEMENT_KEYWORD = re.compile(rb";|^\s*(?:for|if|while)\b")
_LISTING = ("compound_statement", "case_statement")
_MAX_ATTEMPTS = 24
_MAX_WASTED_BYTES = 200_000  # parsed for repairs that did not help
_REACH = 80  # how many bytes from a macro the parser may first notice trouble


def parse_repaired(
    code: bytes,
    called: Iterable[int] = (),
    parse: Callable[[bytes], Node] = syntax.parse,
    is_type: misreads.IsType = lambda _: False,
) -> Node:
    """Parse `code`. The names at the offsets `called` are those of functions, not of types.

    `is_type` tells a class whose name is in capitals from a macro.
    """
    root = parse(code)
    if places := list(misreads.stand_ins(code, root, is_type)):
        code = _replaced(code, places)
        root = syntax.parse(code)
    if root.has_error:
        code, root = _without_macros(*_without_gaps(code, root))
    # With a `;`, what a loop macro's arguments call stays in sight. Not every head reads well so.
    for may_keep in (True, False):
        if heads := list(misreads.loop_heads(code, root)):
            code = _with_loops(code, heads, may_keep)
            root = syntax.parse(code)
        else:
            break
    macros = misreads.macros_before_calls(code, root)
    if prefixes := [e for e in macros if not is_type(code[slice(*e)].decode("latin-1"))]:
        code = _with_loops(code, prefixes, may_keep=False)
        root = syntax.parse(code)
    called = (*called, *misreads.called_in_blocks(code, root))
    if misread := {each for offset in called if (each := misreads.arguments_of(root, offset))}:
        # The grammar takes `T x(A::f(y));` for a function's declaration, but not with braces.
        braced = bytearray(code)
        for start, end in misread:
            braced[start], braced[end - 1] = b"{}"
        return min(syntax.parse(bytes(braced)), root, key=damage)
    return root


def _as_loop(length: int) -> bytes:
    """A loop macro reads well as an `if`. What it names lies in the condition, and so escapes."""
    return b"if(1".ljust(length - 1) + b")"


def _with_loops(code: bytes, heads: list[Span], may_keep: bool) -> bytes:
    repaired = bytearray(code)
    for start, end in heads:
        if may_keep and code[end : end + 1].isspace():
            repaired[end] = ord(";")
        else:
            last = end + code.startswith(b";", end)
            repaired[start:last] = _as_loop(end - start).ljust(last - start)
    return bytes(repaired)


def _without_gaps(code: bytes, root: Node) -> tuple[bytes, Node]:
    for places in gaps_in(code):
        repaired = _replaced(code, places)
        if damage(candidate := syntax.parse(repaired)) < damage(root):
            code, root = repaired, candidate
    return code, root


def _replaced(code: bytes, places: Iterable[misreads.StandIn]) -> bytes:
    repaired = bytearray(code)
    for start, end, stand_in in places:
        repaired[start:end] = stand_in
    return bytes(repaired)


def _without_macros(code: bytes, root: Node) -> tuple[bytes, Node]:
    """Keep each same-length repair that leaves less of the code in error."""
    least, attempts, wasted = damage(root), 0, 0
    spots = [syntax.span(node) for node in _errors(root)]
    for start, end, replacement in _repairs(code):
        if least == 0 or attempts == _MAX_ATTEMPTS or wasted > _MAX_WASTED_BYTES:
            break
        if not any(spot.start - _REACH <= end and start <= spot.end + _REACH for spot in spots):
            continue
        attempts += 1
        repaired = code[:start] + replacement + code[end:]
        candidate = syntax.parse(repaired)
        if (remaining := damage(candidate)) < least:
            code, root, least = repaired, candidate, remaining
        else:
            wasted += len(code)
    return code, root


def _repairs(code: bytes) -> Iterator[tuple[int, int, bytes]]:
    for match in _MACRO.finditer(code):
        start, end = match.span()
        if match[1]:
            closing = closing_bracket(code, end - 1)
            if closing is None:
                continue
            inside, end = code[end:closing], closing + 1
            if _STATEMENT_KEYWORD.search(inside):
                # Statements as a macro's argument read well as a block.
                tail = b";}" if code.startswith(b";", end) else b"}"
                yield start, closing + len(tail), b"{".ljust(len(match[0])) + inside + tail
                continue
        before = code[max(0, start - 80) : start].rstrip()[-1:]
        if match[1] and before in b";:{})" and _STARTS_NEXT_LINE.match(code, end):
            # A statement that brings its own `;`. Its arguments are still code.
            yield end, end + 1, b";"
        trails = (before.isalnum() or before == b")") and _ENDS_DECLARATOR.match(code, end)
        continues_string = before == b'"'
        if trails or continues_string or _STARTS_DECLARATION.match(code, end):
            yield start, end, b" " * (end - start)
        elif match[1] and code[end:].lstrip().startswith(b"{"):
            yield from [(end, end + 1, b";")] if code[end : end + 1].isspace() else []
            yield start, end, _as_loop(end - start)


def lacks_semicolon(code: bytes, expression: Node) -> bool:
    """Whether it is a statement only by a repair, as the head of a loop macro is."""
    statement = expression.parent
    if statement is None or statement.type != "expression_statement":
        return False
    return statement.children[-1].is_missing or code[statement.end_byte - 1] != ord(";")


def follows_macro(code: bytes, statement: Node) -> bool:
    """Whether it reads as one of a block's statements, but may be the body of a loop macro."""
    before = statement.prev_sibling if statement.type.endswith("_statement") else None
    if not (before and statement.parent and statement.parent.type in _LISTING):
        return False
    gap = code[max(before.start_byte, before.end_byte - 2) : statement.start_byte].rstrip()
    is_governed = bool(re.search(rb"[\w)]\Z", gap)) or is_prefixed(code, statement)
    return statement.type != "compound_statement" and is_governed


def is_prefixed(code: bytes, node: Node) -> bool:
    """Whether a repair has taken a macro, such as `UNUSED`, from before the node."""
    before = node.prev_sibling
    return before is not None and bool(code[before.end_byte : node.start_byte].strip())


def is_blanked(code: bytes, root: Node, offset: int) -> bool:
    """Whether a repair has taken the code at `offset` from the parser."""
    node = root.descendant_for_byte_range(offset, offset + 1)
    return bool(code[offset : offset + 1].strip() and node and node.child_count)


def is_damaged(node: Node) -> bool:
    """Whether the parser lost its way in the statement around `node`."""
    for outer in syntax.ancestors(node):
        if outer.is_error:
            return True
        if outer.type in ("compound_statement", "field_declaration_list"):
            return False
        if any(child.is_error for child in outer.children):
            return True
    return False


def error_count(root: Node) -> int:
    return sum(1 for _ in _errors(root))


def damage(root: Node) -> int:
    """How many bytes the parser could not place, counting a missing token as one."""
    return sum(1 + node.end_byte - node.start_byte for node in _errors(root))


def _errors(root: Node) -> Iterator[Node]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        else:
            pending.extend(child for child in node.children if child.has_error)
