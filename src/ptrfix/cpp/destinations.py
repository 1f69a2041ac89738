"""The variable, parameter or result that is given a value, and what its type makes of that."""

import re

from tree_sitter import Node

from ptrfix.cpp import calls, syntax
from ptrfix.cpp.cells import Storage, cell_of
from ptrfix.cpp.inference import callee, resolve_at, type_of
from ptrfix.cpp.types import CppType, agreed, parse_type
from ptrfix.cpp.views import View

_UNION = re.compile("variant|Union")


def may_alias(view: View, node: Node, replacement: Node) -> bool:
    """Whether a reference that `node` is bound to would see the replacement change."""
    cell, parent = cell_of(view, replacement), syntax.with_parentheses(node).parent
    if cell is None or parent is None:
        return False
    if parent.type == "init_declarator":
        return "&" in syntax.text(parent.children[0])
    views = view.symbols.library.habits.views
    bound = [e for e in _parameters_for(view, node) if e and (e.reference or e.name in views)]
    # Only an overload that takes a mutable reference can change a local.
    return bool(bound) and (cell.storage is not Storage.LOCAL or len(bound) > 1)


def chooses_by_pointer(view: View, node: Node) -> bool:
    """Whether the value goes to a class that takes pointers of several types."""
    made = _destination(view, node)
    if made is None or made.pointers:
        return False
    defined = view.symbols.definition(made.name) if calls.is_project_class(view, made) else None
    if defined is None:
        pointers = [each for each in made.arguments if each and each.pointers]
        return len(pointers) > 1 and _UNION.search(made.name) is not None
    file, block = defined
    taking = rb"(?:%s|operator\s*=)\s*\(([^,()]*\*)" % re.escape(block.path[-1].encode())
    taken = re.findall(taking, file.outline.surface(block))
    return len({b"".join(each.split()) for each in taken}) > 1


def _destination(view: View, node: Node) -> CppType | None:
    parent = node.parent or node
    if parent.type == "assignment_expression":
        return type_of(view, parent.children[0])
    if parent.type == "argument_list" and syntax.is_field(parent, "arguments"):
        return agreed(_parameters_for(view, node))
    holder = syntax.function_of(node) if parent.type == "return_statement" else None
    holder = parent.parent if parent.type == "init_declarator" else holder
    written = holder.child_by_field_name("type") if holder else None
    declarator = holder.child_by_field_name("declarator") if holder else None
    if written is None or declarator is None or syntax.text(declarator).startswith("*"):
        return None
    return resolve_at(view, parse_type(syntax.text(written)), node)


def _parameters_for(view: View, argument: Node) -> list[CppType | None]:
    """In each of the project's overloads."""
    call = syntax.call_taking(argument)
    if call is None or call.type != "call_expression":
        return []
    index = syntax.arguments(call).index(syntax.with_parentheses(argument))
    return [
        view.symbols.resolve_in(parameter, overload, callee(view, call).owner) or parameter
        for overload in calls.overloads_of(view, call)
        if not overload.described
        for parameter in overload.signature.parameters[index : index + 1]
    ]
