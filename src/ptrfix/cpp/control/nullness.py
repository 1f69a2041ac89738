"""Whether a pointer is written as null, or is known not to be."""

from tree_sitter import Node

from ptrfix.cpp.control import ordering
from ptrfix.cpp.control.ordering import Events
from ptrfix.cpp.names import flow
from ptrfix.cpp.names.scopes import find_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.uses.accesses import Use, access_of
from ptrfix.cpp.uses.sharing import type_made
from ptrfix.memo import remembered

_NEVER_NULL = frozenset({"make_unique", "make_shared"})
_BLANKS = ("number_literal", "initializer_list")
_GIVING = ("init_declarator", "field_initializer", "return_statement")


def is_null(view: View, node: Node) -> bool:
    """That includes a 0 or `{}` which is assigned, returned or cast as a pointer."""
    if node.type not in _BLANKS or node.text not in (b"0", b"{}") or node.parent is None:
        return node.type == "null"
    user = node.parent
    if user.type == "cast_expression":
        return "*" in syntax.text(user.children[1])
    if user.type == "argument_list" and user.named_child_count == 1 and user.parent:
        user = user.parent
    is_given = user.type in _GIVING or flow.assigned_value(user.children[0]) == node
    made = type_made(view, user) if is_given else None
    return made is not None and made.pointers > 0


def is_known_non_null(view: View, name: str, at: Node) -> bool:
    """Whether the pointer `name` was made or dereferenced on every path to `at`."""
    function = ordering.outermost_function(at)
    found = function and _proofs_and_changes(view, function, name, find_local(view, name, at))
    if not found:
        return False
    proofs, changes = found
    graph, valid = proofs.graph, proofs.marks(lambda each: view.is_compiled_with(each, at))
    return graph.is_fresh(ordering.point_before(graph, at), valid, changes.threats(at))


@remembered
def _proofs_and_changes(
    view: View, function: Node, name: str, local: Declaration | None
) -> tuple[Events, Events] | None:
    named = flow.mentions(view, name, function.start_byte, function.end_byte)
    proofs, changes = [], []
    if local and (value := flow.initializer(local)) and _is_made(value):
        proofs.append(value)
    for use in named:
        if find_local(view, name, use) != local or (local and use == local.node):
            continue
        access, user = access_of(view, use), use.parent or use
        if syntax.is_dereference(user) or syntax.operator(user) == "->":
            proofs.append(user)
        elif access.use is Use.ASSIGN and access.value and _is_made(access.value):
            proofs.append(access.actor)
        elif access.use is not Use.READ:
            changes.append(access.actor)
    if not proofs:
        return None
    return ordering.events(view, function, proofs), ordering.events(view, function, changes)


def _is_made(value: Node) -> bool:
    is_new = value.type == "new_expression" or syntax.callee_name(value) in _NEVER_NULL
    return is_new or syntax.takes_address(value)
