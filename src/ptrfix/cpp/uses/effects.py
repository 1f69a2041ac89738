"""Whether an expression can be dropped, repeated or moved."""

from collections.abc import Collection, Iterator

from tree_sitter import Node

from ptrfix.cpp.names.inference import NAMED_CASTS, callee, member_of, type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.hidden_code import may_be_macro_with_effects, may_call_operator, may_convert

_EFFECTFUL = frozenset(
    {"assignment_expression", "update_expression", "new_expression", "delete_expression"}
    | {"lambda_expression", "co_await_expression", "compound_statement", "ERROR"}
    | {"throw_statement", "gnu_asm_expression", "user_defined_literal"}
)


def is_pure(view: View, node: Node, ignoring: Collection[Span] = ()) -> bool:
    """Whether evaluating `node` changes nothing, the parts in `ignoring` aside."""
    return not any(has_own_effect(view, each) for each in _parts(node, ignoring))


def can_go(view: View, node: Node, ignoring: Collection[Span] = ()) -> bool:
    """Whether it is pure, and no handler would miss what it throws."""
    parts = _parts(node, ignoring)
    return not any(has_own_effect(view, each) or may_throw(view, each) for each in parts)


def may_throw(view: View, node: Node) -> bool:
    is_method = node.type == "call_expression" and syntax.receiver(node) is not None
    return is_method and syntax.callee_name(node) in view.symbols.library.lists["may-throw"]


def _parts(node: Node, ignoring: Collection[Span]) -> Iterator[Node]:
    pending = [node]
    while pending:
        current = pending.pop()
        if not any(each.covers(syntax.span(current)) for each in ignoring):
            yield current
            pending += current.named_children


def is_repeatable(view: View, node: Node) -> bool:
    """Whether evaluating `node` twice in a row does no more than evaluating it once."""
    while node.type == "field_expression":
        node = node.children[0]
    if node.type == "subscript_expression":
        indexing = member_of(view, type_of(view, node.children[0]), "operator[]").declarations
        if any(each.described for each in indexing):  # a map inserts only the first time
            return is_repeatable(view, node.children[0]) and is_pure(view, node.children[-1])
    return is_pure(view, node)


def has_own_effect(view: View, node: Node) -> bool:
    if node.type == "call_expression":
        return not _is_pure_call(view, node) or may_convert(view, node)
    if node.type == "subscript_expression":
        # Indexing a map inserts, so only arrays and sequences count.
        container = type_of(view, node.children[0])
        members = (
            member_of(view, container, each).declarations for each in ("front", "operator[]")
        )
        is_sequence = all(found and all(each.described for each in found) for found in members)
        return not (container and (container.pointers or is_sequence)) or may_convert(view, node)
    if node.type == "identifier":
        return may_be_macro_with_effects(view, node) or may_convert(view, node)
    if node.type == "binary_expression" and syntax.operator(node) in ("<<", ">>"):
        return type_of(view, node) is None
    return node.type in _EFFECTFUL or may_call_operator(view, node) or may_convert(view, node)


def _is_pure_call(view: View, call: Node) -> bool:
    name, library = syntax.callee_name(call), view.symbols.library
    if name in NAMED_CASTS or _makes_plain_value(view, call):
        return True
    if name in ("move", "forward") and not all(_is_scalar(view, e) for e in syntax.arguments(call)):
        return False  # its user may empty the object
    is_getter = name.startswith(("get", "is")) and syntax.receiver(call) is not None
    if not (name in library.pure or is_getter) or view.symbols.includes.macros(name):
        return False
    found = callee(view, call)
    if name not in library.pure and not view.symbols.is_a(found.owner, library.habits.read_only):
        return False
    return bool(found.declarations) and calls.has_only_library_overloads(view, call)


def _makes_plain_value(view: View, call: Node) -> bool:
    """As `int(n)` and `APInt(32, n)` do."""
    plain, function = view.symbols.library.lists["plain-values"], call.children[0]
    name = syntax.callee_name(call)
    if not (syntax.is_builtin_name(function) or any(e.endswith(f"::{name}") for e in plain)):
        return False
    made = calls.constructed_type(view, call)
    return made is not None and (made.is_builtin or made.name in plain)


def _is_scalar(view: View, node: Node) -> bool:
    held = type_of(view, node)
    return held is not None and bool(held.pointers or held.is_builtin)
