"""Valid code that the grammar reads without an error, but as something else."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeAlias

from tree_sitter import Node

from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import MACRO_NAME, Span, line_start

IsType: TypeAlias = Callable[[str], bool]
StandIn: TypeAlias = tuple[int, int, bytes]  # of the same length

_CALL_OF_NAMES = re.compile(
    rb"[(,]\s*+(?:\w++::)*(\w++)(?:<[\w\s,:*]*+>)?\s*+\([\w\s,:*&()]{2,200}+;"
)
_MACRO_BEFORE_CALL = re.compile(
    rb"[;{}]\s*+(?=\w{5})(%s)\s++(\w++)\s*+\((?![^;]*\)\s*\{)" % MACRO_NAME
)
_ENDS_HEAD = re.compile(rb"\);?\s*\{")
_HEAD_OF_DEFINITION = ["parameter_list", "function_declarator", "function_definition"]
# At the start of a statement, words that each end a line, and then what reads as a declarator.
_WORDS_ON_OWN_LINES = re.compile(
    rb"(?:[;{})]|:(?<!::)|else|do)\s*+((?:[A-Za-z_]\w*+[ \t\r]*+\n\s*+)+)"
    rb"(?:[\s(*]*+(?:::)?[A-Za-z_][\w:]*+[\s)]*+[-+|.[=]|\w*+::[\w:]++\s*+[(<]"
    rb"|(?:break|continue|return|throw)\b)"
)
_MEMBER_TEMPLATE = re.compile(
    rb"(?:\.|->)\s*+[\w:]++(\s*+)<((?:[^;{}()<>?]|<<|<[\w:\s]*>|\([^;()]*\))+)>\s*+\("
)
_JOINS_COMPARISONS = re.compile(rb"&&|\|\||\b(?:and|or)\b|\+\+|--|(?<![=!])=(?!=)")
_AND_CALL = re.compile(rb"[;{}]\s*+(\w++\s*+&&)\s*+[\w:]++\s*+\(")
_QUALIFIED_CALLEE = re.compile(rb"\(\s*+\w*+(?:\s*+::\s*+(\w++))+\s*+\)(?=\s*+\()")
_POINTER_WITH_PARENTHESES = re.compile(rb"[*&]\s*+(\w++)\s*+\(")
_AS_LETTERS = bytes(ord("A") + each % 26 for each in range(256))


def stand_ins(code: bytes, root: Node, is_type: IsType) -> Iterator[StandIn]:
    yield from _macros_on_own_lines(code, root, is_type)
    yield from _templates_read_as_comparisons(code, root)
    yield from _callees_read_as_casts(code, root, is_type)
    yield from _declarations_read_as_products(code, root)
    yield from _conditions_read_as_types(code, root, is_type)


def _macros_on_own_lines(code: bytes, root: Node, is_type: IsType) -> Iterator[StandIn]:
    """Such a macro brings its `;`, and is not the type of what the next line assigns."""
    for match in _WORDS_ON_OWN_LINES.finditer(code):
        first = root.descendant_for_byte_range(match.start(1), match.start(1) + 1)
        if first is None or "identifier" not in first.type or not syntax.function_of(first):
            continue
        if first.type != "type_identifier" and not syntax.statement_of(first).has_error:
            continue
        # The line after a real type is indented further.
        is_level = _column(code, match.start(1)) >= _column(code, match.end(1))
        for word in re.compile(rb"\w+").finditer(code, *match.span(1)):
            if (is_level or re.fullmatch(MACRO_NAME, word[0])) and not is_type(word[0].decode()):
                yield word.end(), word.end() + 1, b";"


def _column(code: bytes, offset: int) -> int:
    return len(code[line_start(code, offset) : offset].expandtabs())


def _templates_read_as_comparisons(code: bytes, root: Node) -> Iterator[StandIn]:
    """`a.f<1>(b)` is a call once its arguments look like a type."""
    for match in _MEMBER_TEMPLATE.finditer(code):
        opening = root.descendant_for_byte_range(match.end(1), match.end(1) + 1)
        is_compared = opening and opening.parent and opening.parent.type == "binary_expression"
        may_be_meant = _JOINS_COMPARISONS.search(match[2]) or (b"," in match[2] and match[1])
        if is_compared and not may_be_meant:
            yield *match.span(2), match[2].translate(_AS_LETTERS)


def _callees_read_as_casts(code: bytes, root: Node, is_type: IsType) -> Iterator[StandIn]:
    """`(std::swap)(a, b)` becomes the call of an unknown function."""
    for match in _QUALIFIED_CALLEE.finditer(code):
        opening = root.descendant_for_byte_range(match.start(), match.start() + 1)
        cast = opening.parent if opening else None
        if cast is None or cast.type != "cast_expression" or is_type(match[1].decode()):
            continue
        if cast.children[-1].type == "parenthesized_expression":
            yield *match.span(), b"(%s)" % re.sub(rb"\W", b"_", match[0][1:-1])


def _conditions_read_as_types(code: bytes, root: Node, is_type: IsType) -> Iterator[StandIn]:
    """`c && f(x);` declares no reference. Its stand-in has a condition that tells nothing."""
    for match in _AND_CALL.finditer(code):
        name = root.descendant_for_byte_range(match.start(1), match.start(1) + 1)
        is_misread = name is not None and name.type == "type_identifier"
        if name and is_misread and syntax.function_of(name) and not is_type(syntax.text(name)):
            yield *match.span(1), b"||".rjust(len(match[1]), b"_")


def _declarations_read_as_products(code: bytes, root: Node) -> Iterator[StandIn]:
    """`T *a = b, *c(d.e);`, and `T *c(d.e)` at the start of a `for`."""
    for match in _POINTER_WITH_PARENTHESES.finditer(code):
        name = root.descendant_for_byte_range(*match.span(1))
        call = name.parent if name else None
        if call and call.type == "call_expression" and _is_among_declarators(call):
            start, end = syntax.span(call.children[-1])
            yield start, end, b"=%s " % code[start + 1 : end - 1]


def _is_among_declarators(call: Node) -> bool:
    """No one drops a product. A statement with one declarator is left to `declared_by`."""
    item = next(e for e in syntax.ancestors(call) if e.type != "pointer_expression")
    whole = item
    while whole.parent and whole.parent.type == "comma_expression":
        whole = whole.parent
    is_listed, holder = whole.type == "comma_expression", whole.parent or whole
    starts_loop = holder.type == "for_statement" and syntax.is_field(whole, "initializer")
    first = whole.children[0] if is_listed else whole
    return (
        (starts_loop or (is_listed and holder.type == "expression_statement"))
        and (item == first or item.type == "comma_expression")
        and first.type == "binary_expression"
        and first.children[0].type in syntax.TYPES_READ_AS_NAMES
        and syntax.operator(first) in ("*", "&")
    )


def loop_heads(code: bytes, root: Node) -> Iterator[Span]:
    """In a block, the grammar takes the macro in `each(a, b) {...}` for a function's heading."""
    for at in (each.start() for each in _ENDS_HEAD.finditer(code)):
        closing = root.descendant_for_byte_range(at, at + 1)
        around = list(islice(syntax.ancestors(closing), 4)) if closing else []
        if [each.type for each in around[:3]] != _HEAD_OF_DEFINITION or len(around) < 4:
            continue
        _, head, function, holder = around
        is_local = syntax.function_of(function) and holder.type != "field_declaration_list"
        has_room = head.end_byte - head.start_byte >= len("if(1)")
        if is_local and has_room and head.children[0].child_count == 0:
            yield syntax.span(head)


def macros_before_calls(code: bytes, root: Node) -> Iterator[Span]:
    """`IF_TRACED f(x);` reads as a declaration, but of a variable that nothing uses."""
    for match in _MACRO_BEFORE_CALL.finditer(code):
        macro = root.descendant_for_byte_range(*match.span(1))
        is_misread = macro is not None and macro.type == "type_identifier"
        is_used = re.search(rb"\b%s\b(?!\s*\()" % match[2], code[match.end() :])
        if macro and is_misread and not is_used and syntax.function_of(macro):
            yield syntax.span(macro)


def called_in_blocks(code: bytes, root: Node) -> Iterator[int]:
    """No block declares a function that takes a function, so `f` in `T x(f(y));` is called."""
    for at in (each.start(1) for each in _CALL_OF_NAMES.finditer(code)):
        name = root.descendant_for_byte_range(at, at + 1)
        if name and name.type == "type_identifier" and syntax.function_of(name):
            yield at


def arguments_of(root: Node, offset: int) -> Span | None:
    name = root.descendant_for_byte_range(offset, offset + 1)
    if name is None or name.type != "type_identifier":
        return None
    is_template = name.parent is not None and name.parent.type == "template_type"
    outer = syntax.with_qualifiers(name.parent if name.parent and is_template else name).parent
    if outer is None or outer.type != "parameter_declaration" or outer.parent is None:
        return None
    is_called = syntax.text(outer.children[-1]).startswith("(")
    return syntax.span(outer.parent) if is_called and _may_initialise(outer.parent) else None


def _may_initialise(listed: Node) -> bool:
    """The parameters of a definition, a lambda or a member are what they seem."""
    holder = next((e for e in syntax.ancestors(listed) if "declarator" not in e.type), None)
    return holder is not None and holder.type == "declaration"
