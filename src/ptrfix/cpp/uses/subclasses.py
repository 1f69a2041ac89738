"""Whether code still compiles, and does the same, with a pointer to a more derived class."""

from tree_sitter import Node

from ptrfix.cpp.names import flow
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls, positions
from ptrfix.cpp.uses.accesses import Use, access_of


def takes_subclass(view: View, node: Node, derived: CppType) -> bool:
    """If the expression's static type becomes `derived`, as do the locals deduced from it."""
    own = syntax.with_parentheses(node)
    if own.parent is None or positions.is_converted(view, node):
        return True
    user = own.parent
    match user.type:
        case "field_expression" | "cast_expression" | "condition_clause" | "unary_expression":
            return True
        case "binary_expression" if syntax.operator(user) in ("==", "!=", "<", ">", "<=", ">="):
            other = next(each for each in user.named_children if each != own)
            return other.text in (b"0", b"nullptr", b"NULL") or _are_related(view, derived, other)
        case "binary_expression":
            return True
        case "conditional_expression":
            return syntax.is_field(own, "condition")
        case "init_declarator":
            return all(
                access_of(view, each).use is Use.READ and takes_subclass(view, each, derived)
                for each in flow.uses(view, syntax.declared_name(user))
            )
    call = syntax.call_taking(node)
    if call is None or call.type != "call_expression":
        return call is not None and call.type != "init_declarator"  # whose type is then deduced
    return _passes_on(view, call, derived)


def _passes_on(view: View, call: Node, derived: CppType) -> bool:
    name = syntax.callee_name(call)
    if name == "static_cast":
        return _are_related(view, derived, call)
    is_bare_class = calls.constructed_type(view, call) and not syntax.template_arguments(call)
    is_generic = name.startswith("make") or name in view.symbols.library.lists["compares"]
    is_deduced = is_bare_class or is_generic or positions.narrows_result(view, call)
    return calls.is_library_call(view, call) and not is_deduced


def _are_related(view: View, derived: CppType, other: Node) -> bool:
    """Pointers to two sibling classes can be neither compared nor cast."""
    held, is_a = type_of(view, other), view.symbols.is_a
    return held is not None and bool(is_a(derived, [held.name]) or is_a(held, [derived.name]))
