"""Remove an edited assignment of a type that nothing reads any more."""

from collections.abc import Iterable

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import life_of
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses import positions
from ptrfix.cpp.uses.aliasing import is_assigned_to_view
from ptrfix.cpp.uses.effects import can_go
from ptrfix.rewrite.cleanup import clean_up
from ptrfix.rewrite.edits import Edit
from ptrfix.rewrite.layout import delete_statement
from ptrfix.rewrite.sight import is_in_plain_sight, macros_in


def dead_store_edits(body: Body, touched: Iterable[int], api_names: frozenset[bytes]) -> list[Edit]:
    """Of the statements at `touched`. The locals that go with them are included."""
    view = body.view
    statements = dict.fromkeys(syntax.statement_of(view.node_at(at, at + 1)) for at in touched)
    dead = (each for each in statements if _is_dead(body.around(each), each))
    edits = [delete_statement(view, syntax.span(each)) for each in dead]
    cleanup = clean_up(view, edits, api_names)
    return [] if cleanup.needed else [*edits, *cleanup.deletions]


def _is_dead(body: Body, statement: Node) -> bool:
    view, store = body.view, statement.children[0] if statement.children else statement
    value = flow.assigned_value(store.children[0]) if store.children else None
    if value is None or body.function is None or positions.whole_statement(view, store) is None:
        return False
    name, held = syntax.text(store.children[0]), type_of(view, store.children[0])
    local = scopes.find_local(view, name, store)
    if not (local and local.node and held and held.pointers) or held.reference or local.static:
        return False
    if not (view.symbols.is_a(held, view.symbols.library.habits.types) and can_go(view, value)):
        return False
    scope, graph = syntax.span(scopes.enclosing_scopes(view, local.node)[0]), body.graph
    if macros_in(view, scope) or not is_in_plain_sight(view, scope, [name]):
        return False
    uses, life = flow.uses(view, local.node), life_of(body, local.node)
    if life.escaped is not None or any(scopes.lambdas_between(view, local.node, e) for e in uses):
        return False
    reads = [each for each in uses if not flow.assigned_value(each)]
    if any(_may_be_bound(view, each) for each in reads):
        return False
    starts = [
        next((graph.before[e] for e in syntax.ancestors(use) if e in graph.before), None)
        for use in reads
    ]
    points = [each for each in starts if each is not None]
    is_lowered = store in graph.after and len(points) == len(reads)
    return is_lowered and not graph.leads(graph.after[store], [*points, *life.reads], life.steps)


def _may_be_bound(view: View, read: Node) -> bool:
    """A const reference lets no local escape, but sees its later values."""
    around = (each for each in syntax.ancestors(read) if each.type == "init_declarator")
    is_referred_to = any("&" in syntax.text(each.children[0]) for each in around)
    return is_referred_to or is_assigned_to_view(view, read)
