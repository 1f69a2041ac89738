"""The parts of a pair, tuple or optional: where one is read, and what gave it its value."""

import re

from tree_sitter import Node

from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import callee, type_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.uses import calls
from ptrfix.infer.terms import NOTHING, Applied, Literal, Term, Value

PART = "tuple_part"
_NAMES = ("first", "second")
_GET = re.compile(r"std::get<(\d)>")


def part(whole: Value, index: int) -> Applied:
    return Applied(PART, whole, Literal(str(index)))


def part_read(value: Value) -> Applied | None:
    """By `x.first`, `x.second` or `std::get<2>(x)`."""
    node = value.node
    if held := _optional_read(value):
        return part(held, 0)
    if node.type == "call_expression" and (got := _GET.fullmatch(syntax.compact(node.children[0]))):
        return _of_pointer(value.at(node.children[-1].children[1]), int(got[1]))
    is_direct = node.type == "field_expression" and syntax.operator(node) == "."
    name = syntax.text(node.children[-1]) if is_direct else ""
    return _of_pointer(value.at(node.children[0]), _NAMES.index(name)) if name in _NAMES else None


def _optional_read(value: Value) -> Value | None:
    """The `x` of `*x` or `x.value()`, if that may hold a pointer."""
    view, node = value.body.view, value.node
    holder = node.children[-1] if syntax.operator(node) == "*" and node.child_count == 2 else None
    if syntax.callee_name(node) in view.symbols.library.lists["unwraps-optional"]:
        holder = syntax.receiver(node) if syntax.operator(node.children[0]) == "." else None
    is_own = holder and (holder.type == "call_expression" or not holder.child_count)
    return value.at(holder) if holder and is_own and _is_optional(value.at(holder)) else None


def _is_optional(whole: Value) -> bool:
    view = whole.body.view
    held = type_of(view, whole.node)
    if held is None or held.pointers or held.name not in view.symbols.library.lists["optionals"]:
        return False
    inner = held.arguments[0] if held.arguments else None
    return inner is not None and inner.pointers == 1 and not (inner.reference or held.reference)


def _content_given(source: Value) -> Term | None:
    """By what converts to an optional: a pointer, or what stands for none."""
    view, node = source.body.view, source.node
    held, spelled = type_of(view, node), syntax.compact(node)
    if held is not None and held.pointers == 1:
        return source
    is_empty = view.symbols.library.pattern("makes-empty").fullmatch(spelled)
    return NOTHING if is_empty and syntax.is_postfix(node) else None


def part_bound(name: Value, local: Declaration) -> Applied | None:
    """By `auto [a, b] = x`, which copies."""
    names = name.node.parent
    is_copied = names and names.parent and names.parent.type == "init_declarator"
    if not (names and is_copied and local.value and names.type == "structured_binding_declarator"):
        return None
    return _of_pointer(name.at(local.value), names.named_children.index(name.node))


def part_tied(assignment: Value, name: str) -> Applied | None:
    """By `std::tie(a, b) = x`."""
    node = assignment.node
    is_tie = node.type == "assignment_expression" and syntax.callee_name(node.children[0]) == "tie"
    tied = list(map(syntax.text, syntax.arguments(node.children[0]))) if is_tie else []
    if tied.count(name) != 1:
        return None
    return _of_pointer(assignment.at(node.children[-1]), tied.index(name))


def _of_pointer(whole: Value, index: int) -> Applied | None:
    """A part that is a reference may have changed since."""
    view = whole.body.view
    held = type_of(view, whole.node)
    parts = held.arguments if held and calls.is_tuple(held) else ()
    wanted = parts[index] if index < len(parts) else None
    return part(whole, index) if wanted and wanted.pointers == 1 and not wanted.reference else None


def part_given(whole: Value, position: Term | None) -> Term | None:
    """By the braces or the call that make the tuple."""
    items, index = _items(whole), int(position.text) if isinstance(position, Literal) else 0
    if index == 0 and (content := _content_given(whole)):
        return content
    is_plain = all(each.type not in (*syntax.LISTS, "parameter_pack_expansion") for each in items)
    if len(items) <= max(index, 1) or not is_plain:
        return None  # one item may be a tuple that is copied
    is_tagged = syntax.text(items[0]).endswith(("piecewise_construct", "allocator_arg"))
    return None if is_tagged else whole.at(items[index])


def _items(whole: Value) -> list[Node]:
    view, node = whole.body.view, whole.node
    if local := scopes.local_named(view, node) if node.child_count == 0 else None:
        node = node if scopes.is_parameter(local) else local.value or node
    if node.type in syntax.LISTS:
        return node.named_children
    if node.type not in ("call_expression", "compound_literal_expression"):
        return []
    is_maker = syntax.callee_name(node) in ("make_pair", "make_tuple")
    is_maker = is_maker and all(each.described for each in callee(view, node).declarations)
    is_known = is_maker or calls.is_tuple(calls.constructed_type(view, node))
    return node.children[-1].named_children if is_known else []
