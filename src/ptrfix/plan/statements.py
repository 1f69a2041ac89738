"""Edits that add a statement beside another, laid out like it."""

import re

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.parsing import repair, syntax
from ptrfix.cpp.text.lexing import Span, directives_in, line_end, line_start
from ptrfix.plan.needs import Insertion, Need

_LISTING = ("compound_statement", "case_statement", "labeled_statement")
_SIMPLE = ("expression_statement", "return_statement")
_LEAVING = ("break_statement", "continue_statement", "return_statement")
_DECLARING_NOTHING = (*_SIMPLE, *_LEAVING, *syntax.LOOPS, "if_statement")
_ENDS_IN_MACRO = re.compile(rb"(?:\w|[A-Z]\(\s*\))\s*$")
_FALLS_THROUGH = re.compile(rb"(?i)falls?[ -]?thr")
_ELSE = re.compile(rb"\s*else\b")


def own_text(body: Body, node: Node) -> Span | None:
    """Where the node is written, unless a macro makes, takes or may govern it."""
    expansion = body.expansion
    ends = (node.start_byte, node.end_byte - 1)
    if body.view.in_macro or (
        expansion and syntax.is_statement(node) and expansion.invocation_at(ends[1])
    ):
        return None
    span = None if repair.follows_macro(body.view.code, node) else body.written(node)
    # A macro that the function defines may have uses after it.
    if span and (_has_prefix(body, node, span) or body.unit.file.directive_at(span.start)):
        return None
    if span is None or expansion is None:
        return span
    inside = (expansion.invocation_at(each) for each in ends)
    if any(each and not span.covers(each.written) for each in inside):
        is_once = all(len(body.nodes_at(body.path, at)) == 1 for at in (span.start, span.end - 1))
        return span if is_once and not syntax.is_statement(node) else None
    return span


def _has_prefix(body: Body, node: Node, span: Span) -> bool:
    """Whether a macro such as `UNUSED` starts the declaration, unseen by the parser."""
    before = body.unit.file.masked[line_start(body.unit.file.masked, span.start) : span.start]
    return node.type.endswith("declaration") and _ENDS_IN_MACRO.search(before) is not None


def is_unconditional(body: Body, statement: Node, part: Node) -> bool:
    """Whether every build that has the start of the statement has that part of it."""
    branches = body.unit.file.branches
    return branches.at(body.offset_of(statement)) is branches.at(body.offset_of(part))


def is_in_block(statement: Node) -> bool:
    """Whether a declaration may stand beside the statement."""
    block = statement.parent
    if block is None or block.type != "compound_statement":
        return False
    return block.parent is None or block.parent.type != "switch_statement"


def _newline(body: Body, offset: int) -> str:
    """A line break, and the indentation of the line at `offset`."""
    source = body.unit.file.source
    line = source[line_start(source, offset) : line_end(source, offset)]
    indent = line[: len(line) - len(line.lstrip(b" \t"))].decode()
    return ("\r\n" if line.endswith(b"\r\n") else "\n") + indent


def _starts_line(body: Body, offset: int) -> bool:
    masked = body.unit.file.masked
    return not masked[line_start(masked, offset) : offset].strip()


def _rest_of_line(body: Body, offset: int) -> int | None:
    """Where the line ends, if no code and no open comment follows `offset`."""
    file = body.unit.file
    end = line_end(file.source, offset)
    rest = file.source[offset:end]
    is_open = rest.count(b"/*") > rest.count(b"*/") or rest.rstrip().endswith(b"\\")
    # GCC heeds a comment that allows a fall-through only if it is the last thing before the label.
    if file.masked[offset:end].strip() or is_open or _FALLS_THROUGH.search(rest):
        return None
    return offset + len(rest.rstrip(b"\r\n"))


def _follows_pragma(body: Body, offset: int) -> bool:
    file = body.unit.file
    directive = file.directive_at(len(file.masked[:offset].rstrip()) - 1)
    return directive is not None and (
        directive.keyword == "pragma" or _follows_pragma(body, directive.start)
    )


def before(body: Body, statement: Node, slot: str, text: str) -> list[Need] | None:
    span = own_text(body, statement)
    if span is None or statement.parent is None or statement.parent.type not in _LISTING[:2]:
        return None
    if statement.type in syntax.LOOPS and _follows_pragma(body, span.start):
        return None
    gap = _newline(body, span.start) if _starts_line(body, span.start) else " "
    return [Need(body.path, span.start, slot, (Insertion(span.start, span.start, text + gap),))]


def declared_before(body: Body, statement: Node, slot: str, text: str) -> list[Need] | None:
    """A branch, a loop's body or a case gets the braces that it lacks."""
    if is_in_block(statement):
        return before(body, statement, slot, text)
    spans = [own_text(body, each) for each in unbraced_with(statement)]
    span, written = own_text(body, statement), list(filter(None, spans))
    if span is None or not written or written != spans:
        return None
    whole, file = Span(written[0].start, written[-1].end), body.unit.file
    if not (_starts_line(body, span.start) and _starts_line(body, whole.start)):
        return None
    head = len(file.masked[: whole.start].rstrip())
    end = _rest_of_line(body, whole.end)
    if end is None or file.directive_at(head - 1) or directives_in(file.directives, whole):
        return None
    added = Insertion(span.start, span.start, text + _newline(body, span.start))
    return [Need(body.path, span.start, slot, (added,)), _braces(body, whole, end)]


def unbraced_with(statement: Node) -> list[Node]:
    """The statements that new braces would hold. Empty if none can go around this one."""
    parent = statement.parent or statement
    if statement.type not in _SIMPLE:
        return []
    if parent.type in ("if_statement", "else_clause", *syntax.LOOPS):
        return [statement]
    # A later case may use what this one declares, and a comment may mark a fall-through.
    held = [each for each in parent.named_children if not syntax.is_case_label(each)]
    is_case = parent.type == "case_statement" and held[-1].type in _LEAVING
    return held if is_case and all(each.type in _DECLARING_NOTHING for each in held) else []


def after(body: Body, statement: Node, slot: str, text: str) -> list[Need] | None:
    span = own_text(body, statement)
    if span is None or syntax.gives_value(statement):
        return None
    if not is_unconditional(body, statement, statement.children[-1]):
        return None
    # The last branch of an `if` may get a closing brace at the end of its line.
    is_apart = _starts_line(body, span.start) or statement.type == "if_statement"
    end = _rest_of_line(body, span.end) if is_apart else None
    at, gap = (span.end, " ") if end is None else (end, _newline(body, span.start))
    added = Need(body.path, span.start, slot, (Insertion(at, at, gap + text),))
    outer = statement
    while outer.parent is not None and outer.parent.type == "labeled_statement":
        outer = outer.parent
    if outer.parent is not None and outer.parent.type in _LISTING:
        return [added]
    return [added, _braces(body, span, end)] if outer == statement else None


def _braces(body: Body, span: Span, end: int | None) -> Need:
    """For a statement that is the whole of a branch or loop. Its slot sorts after all others."""
    file = body.unit.file
    head = len(file.masked[: span.start].rstrip())
    if end is None or file.directive_at(head - 1):
        last = span.end if end is None else end
        closing = " }" if end is None else _newline(body, span.start) + "}"
        edits = (Insertion(span.start, span.start, "{ "), Insertion(last, last, closing))
        return Need(body.path, span.start, "~braces", edits)
    closing = _outer_newline(body, head, span) + "}"
    following = _ELSE.match(file.source, end)
    final = (
        Insertion(end, following.end() - 4, closing + " ")
        if following
        else Insertion(end, end, closing)
    )
    return Need(body.path, span.start, "~braces", (Insertion(head, head, " {"), final))


def _outer_newline(body: Body, head: int, span: Span) -> str:
    """That of the nearest line above which is indented less than the statement."""
    inner, at = _newline(body, span.start), head - 1
    while at > body.span.start and len(_newline(body, at)) >= len(inner):
        at = line_start(body.unit.file.source, at) - 1
    return _newline(body, max(at, 0))


def at_top(body: Body, function: Node, slot: str, text: str) -> list[Need] | None:
    block = function.child_by_field_name("body")
    first = block.named_children[0] if block and block.named_children else None
    span = body.written(block) if block and not body.view.in_macro else None
    if first is None or span is None or body.unit.file.masked[span.start] != ord("{"):
        return None
    end = _rest_of_line(body, span.start + 1)
    at, gap = (span.start + 1, " ") if end is None else (end, _newline(body, body.offset_of(first)))
    return [Need(body.path, span.start, slot, (Insertion(at, at, gap + text),))]
