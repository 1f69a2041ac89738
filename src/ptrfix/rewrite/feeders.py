"""Find the statements that do nothing but give one local its value."""

from collections.abc import Callable, Sequence

from tree_sitter import Node

from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.repair import follows_macro
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import is_array
from ptrfix.cpp.uses.effects import can_go

_Test = Callable[[Node], bool]


def feeding_statements(view: View, uses: Sequence[Node], is_left: _Test) -> list[Node] | None:
    """Those that hold the uses that are left, if they can all go once nothing reads them."""

    def is_use(node: Node) -> bool:
        return is_left(node) and node in uses

    found: list[Node] = []
    for use in filter(is_left, uses):
        if found and syntax.holds(found[-1], use):
            continue
        outermost = None
        for outer in filter(syntax.is_statement, syntax.ancestors(use)):
            if not _only_feeds(view, outer, is_use):
                break
            outermost = outer
        block = outermost.parent if outermost else None
        if not (outermost and block and block.type == "compound_statement"):
            return None
        # Another build may give an `if` an `else`.
        last = outermost.next_sibling if outermost.type == "if_statement" else None
        reach = Span(outermost.start_byte, last.start_byte if last else outermost.end_byte)
        if view.directives_in(reach) or follows_macro(view.code, outermost):
            return None
        found.append(outermost)
    return found


def _only_feeds(view: View, statement: Node, is_use: _Test) -> bool:
    parts = statement.named_children
    match statement.type:
        case "expression_statement":
            return len(parts) == 1 and _is_store(view, parts[0], is_use)
        case "compound_statement" | "else_clause":
            return bool(parts) and all(_only_feeds(view, each, is_use) for each in parts)
        case "if_statement":
            is_plain = [each.type == "declaration" for each in parts[0].named_children] == [False]
            branches = (_only_feeds(view, each, is_use) for each in parts[1:])
            return is_plain and can_go(view, parts[0]) and all(branches)
        case "for_range_loop" if ranged := statement.child_by_field_name("right"):
            is_plain = calls.is_container(view, type_of(view, ranged)) and can_go(view, ranged)
            return is_plain and _only_feeds(view, parts[-1], is_use)
    return False


def _is_store(view: View, node: Node, is_use: _Test) -> bool:
    """`x = v`, `x[i] = v` or `x.push_back(v)`, with operands that have no effects."""
    if node.type == "call_expression":
        target, operands = syntax.receiver(node), syntax.arguments(node)
        is_store = syntax.callee_name(node) in view.symbols.library.habits.stores
        if not (is_store and target and is_plain_container(view, type_of(view, target))):
            return False
    elif node.type == "assignment_expression" and syntax.operator(node) == "=":
        target, operands = node.children[0], [node.children[-1]]
        if target.type == "subscript_expression" and is_array(view, target.children[0]):
            target, operands = target.children[0], [*operands, target.children[-1]]
        held = type_of(view, target)
        if held is None or held.reference or not (held.pointers or held.is_builtin):
            return False
    else:
        return False
    return is_use(target) and all(can_go(view, each) for each in operands)


def is_plain_container(view: View, held: CppType | None) -> bool:
    """Whether it is an object of a library's container, whose elements are pointers."""
    if held is None or held.pointers or held.reference or not calls.is_container(view, held):
        return False
    return held.arguments[0] is not None and held.arguments[0].pointers > 0
