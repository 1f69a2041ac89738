"""Which whole objects one step of a function replaces, moves or ends."""

from tree_sitter import Node

from ptrfix.cpp.names import flow
from ptrfix.cpp.names.inference import called_class, type_of, type_of_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import declared_by
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls

_RANGE_ENDS = ("begin", "end", "data")


def objects_overwritten(view: View, node: Node) -> list[CppType | None]:
    """The types of the objects that a call, `new` or `delete` replaces, moves or ends."""
    library, name = view.symbols.library, syntax.callee_name(node)
    if node.type == "compound_statement":
        return [] if calls.is_c(view) else _ended_with(view, node)
    found = _objects_displaced(view, node)
    if node.type == "new_expression" and node.child_by_field_name("placement"):
        return [calls.constructed_type(view, node)]
    if node.type == "call_expression" and syntax.receiver(node):
        is_release = name in library.lists["releases"] or name in library.lists["rearrangers"]
        return _owned_by(view, called_class(view, node)) if is_release else found
    operands = node.named_children[-1:] if node.type == "delete_expression" else []
    if node.type == "call_expression":
        arguments = syntax.arguments(node)
        operands = arguments if library.habits.freers.match(name) else []
        if name in library.habits.overwriters:
            operands = arguments[:1]
            types = (type_of(view, each) for each in arguments)
            found += (each for each in types if calls.is_project_class(view, each))
        if name in library.lists["rearrangers"] and len(arguments) > (name == "move"):
            found += (each for one in arguments for each in _elements(view, one))
    for operand in map(syntax.unwrap, operands):
        while operand.type == "cast_expression":
            operand = syntax.unwrap(operand.children[-1])
        held = type_of(view, operand)
        found += [held and held.pointed_at()] if held is None or held.pointers else []
    return found


def _elements(view: View, operand: Node) -> list[CppType | None]:
    """The project's objects in a range that is given as `a`, `a + n`, `a.begin()` or `begin(a)`."""
    operand = syntax.unwrap(operand)
    if operand.type == "binary_expression":
        return _elements(view, operand.children[0])
    if operand.type == "call_expression" and syntax.callee_name(operand).endswith(_RANGE_ENDS):
        ranges = [whole] if (whole := syntax.receiver(operand)) else syntax.arguments(operand)
        return [each for one in ranges for each in _elements(view, one)]
    held = type_of(view, operand)
    element = held.pointed_at() if held and held.pointers else None
    return [element] if calls.is_project_class(view, element) else _owned_by(view, held)


def _objects_displaced(view: View, node: Node) -> list[CppType | None]:
    """Those that a container may move as it grows, or that end with their owner's value."""
    name = syntax.callee_name(node)
    if (
        name in view.symbols.library.habits.stores
        or name in view.symbols.library.lists["reallocates"]
    ):
        return _owned_by(view, called_class(view, node))
    owners = syntax.arguments(node) if name == "move" else []
    owners += node.children[:1] if node.type == "assignment_expression" else []
    types = (type_of(view, each) for each in owners)
    return [each for held in types if held and not held.pointers for each in _owned_by(view, held)]


def _owned_by(view: View, owner: CppType | None) -> list[CppType | None]:
    """Also through a smart pointer or an inner container."""
    found: list[CppType | None] = []
    for each in filter(None, owner.arguments if owner else ()):
        is_own = calls.may_be_project_class(view, each)
        found += [each] if is_own else [] if each.pointers else _owned_by(view, each)
    return found


def _ended_with(view: View, block: Node) -> list[CppType | None]:
    """The objects that the block's smart pointers hold, and its own that a pointer is set to."""
    declarations = (each for each in block.named_children if each.type == "declaration")
    found: list[CppType | None] = []
    for local in (each for one in declarations for each in declared_by(one, local=True)):
        held = type_of_local(view, local)
        if held is None or held.pointers or held.reference or local.node is None:
            continue
        if held.name.endswith("_ptr"):
            found += _owned_by(view, held)
        elif calls.is_project_class(view, held) and _is_pointed_at(view, local.node):
            found.append(held)
    return found


def _is_pointed_at(view: View, name: Node) -> bool:
    users = (each.parent for each in flow.uses(view, name))
    addresses = (each for each in users if each and syntax.operator(each) == "&")
    return any(each.parent and each.parent.type == "assignment_expression" for each in addresses)
