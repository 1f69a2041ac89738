"""The value of an `#if` condition when only some macros are known."""

import operator
import re
from collections.abc import Callable

from tree_sitter import Node

from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.macros import UNDEFINED, Macro

_MAX_EXPANSIONS = 200
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "&": operator.and_,
    "|": operator.or_,
    "<<": lambda value, bits: value << min(bits, 64),
    ">>": operator.rshift,
}


def evaluate(condition: str, find_macro: Callable[[str], Macro | None]) -> int | None:
    """The value of `condition`, or None if it depends on a macro that is not known."""
    expansions = 0

    def of_text(text: str, bound: dict[str, int | None]) -> int | None:
        nonlocal expansions
        expansions += 1
        node = syntax.parse_expression(re.sub(r"\bdefined\s+(\w+)", r"defined(\1)", text))
        return None if node is None or expansions > _MAX_EXPANSIONS else of_node(node, bound)

    def of_node(node: Node, bound: dict[str, int | None]) -> int | None:
        node = syntax.unwrap(node)
        if node.type == "identifier":
            name = syntax.text(node)
            return bound[name] if name in bound else expand(name, None)
        if node.type == "call_expression":
            name = syntax.text(node.children[0])
            arguments = syntax.arguments(node)
            if name == "defined":
                macro = find_macro(syntax.text(arguments[0])) if arguments else None
                return None if macro is None else int(macro is not UNDEFINED)
            return expand(name, [of_node(argument, bound) for argument in arguments])
        if node.type == "unary_expression" and node.children[0].type == "!":
            value = of_node(node.children[1], bound)
            return None if value is None else int(not value)
        if node.type == "binary_expression":
            left, symbol, right = node.children
            return _combine(symbol.type, of_node(left, bound), of_node(right, bound))
        return _literal(syntax.text(node))

    def expand(name: str, values: list[int | None] | None) -> int | None:
        macro = find_macro(name)
        if macro is None or len(macro.parameters or ()) != len(values or ()):
            return None
        return of_text(macro.body, dict(zip(macro.parameters or (), values or (), strict=True)))

    return of_text(condition, {})


def _literal(text: str) -> int | None:
    digits = {"true": "1", "false": "0"}.get(text, text.rstrip("uUlL"))
    try:
        return int(digits, 8 if re.fullmatch(r"0\d+", digits) else 0)
    except ValueError:
        return None


def _combine(symbol: str, left: int | None, right: int | None) -> int | None:
    if symbol in ("&&", "and") and (left == 0 or right == 0):
        return 0
    if symbol in ("||", "or") and (left or right):
        return 1
    if left is None or right is None:
        return None
    if symbol in ("&&", "and", "||", "or"):
        return int(symbol in ("&&", "and"))
    try:
        return int(_OPERATORS[symbol](left, right))
    except (KeyError, ZeroDivisionError, ValueError):
        return None
