"""Which helpers only read through an address that they are given, such as a list in C."""

from tree_sitter import Node

from ptrfix.cpp.control import versioned
from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import Life, life_of
from ptrfix.cpp.names import flow
from ptrfix.cpp.names.inference import type_of_local
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses.accesses import Access, Use, access_of
from ptrfix.index.callees import functions_called
from ptrfix.index.functions import Function
from ptrfix.index.project import Index
from ptrfix.memo import remembered

_MAX_DEPTH = 3


def life_in(project: Index | None, body: Body, name: Node, is_table: bool = False) -> Life:
    """A local's life, in which a loan to such a helper counts as a read."""
    # Answers are remembered by their arguments, so these are those of the other callers.
    life = life_of(body, name, True) if is_table else life_of(body, name)
    if project is None or life.escaped is None:
        return life
    harmless = _harmless_loans(project, body, name, is_table)
    return life_of(body, name, is_table, harmless) if harmless else life


@remembered
def _harmless_loans(project: Index, body: Body, name: Node, is_table: bool) -> frozenset[Node]:
    return frozenset(
        use
        for use in flow.uses(body.view, name)
        if is_lent_for_reading(project, body, use, access_of(body.view, use, is_table))
    )


def is_lent_for_reading(
    project: Index, body: Body, use: Node, access: Access, depth: int = _MAX_DEPTH
) -> bool:
    call = access.actor
    if access.use is not Use.ESCAPE or call.type != "call_expression" or not depth:
        return False
    arguments = syntax.arguments(call)
    index = next((at for at, each in enumerate(arguments) if syntax.holds(each, use)), None)
    if index is None or any("pack" in each.type for each in arguments):
        return False
    functions = functions_called(project, body, call)
    return bool(functions) and all(_only_reads(project, e, index, depth - 1) for e in functions)


@remembered
def _only_reads(project: Index, function: Function, index: int, depth: int) -> bool:
    body, view = function.body, function.body.view
    local = function.local_at(index)
    held = type_of_local(view, local) if local else None
    if not (local and local.node and held) or held.pointers != 2 or held.reference:
        return False
    if function.node.has_error or body.may_use_unseen(local.name):
        return False
    if versioned.may_change_in(body, local.name):
        return False
    accesses = ((use, access_of(view, use, True)) for use in flow.uses(view, local.node))
    return all(
        access.use is Use.READ or is_lent_for_reading(project, body, use, access, depth)
        for use, access in accesses
    )
