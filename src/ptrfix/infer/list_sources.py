"""The list that a view or a parameter stands for."""

from dataclasses import replace

from ptrfix.cpp.control.changes import is_disturbed
from ptrfix.cpp.control.graph import Marks
from ptrfix.cpp.control.nullness import is_null
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import is_array
from ptrfix.index.lending import life_in
from ptrfix.index.project import Index
from ptrfix.infer.causes import unknown
from ptrfix.infer.lists import array_literal, length_of
from ptrfix.infer.summaries import given_to
from ptrfix.infer.terms import NOTHING, Applied, Branch, Flow, Join, Term, Unknown, Value
from ptrfix.infer.variables import in_own_frame, is_alias


def viewed_by(value: Value) -> Value | None:
    """The `a` of `makeArrayRef(a)` or `ArrayRef<T>(a, a + 2)`, if the view has all of it."""
    view, node = value.body.view, value.node
    arguments = syntax.arguments(node) if node.type == "call_expression" else []
    held = type_of(view, node) if arguments and not syntax.receiver(node) else None
    if not (calls.is_view(view, held) and calls.is_library_call(view, node)):
        return None
    whole, ends = value.at(arguments[0]), list(map(syntax.compact, arguments[1:]))
    if (length := length_of(whole)) is None:
        return whole if _is_container(whole) and not ends else None
    return (
        whole if ends in ([], [f"{length}"], [f"{syntax.compact(whole.node)}+{length}"]) else None
    )


def through_parameter(project: Index | None, term: Applied, table: Value) -> Join | None:
    """A property of a list that is a parameter, as that of each list which is passed."""
    body, node = table.body, syntax.unwrap(table.node)
    local = scopes.find_local(body.view, syntax.text(node), node)
    if local is None or local.node is None or not scopes.is_parameter(local):
        return None
    if not (_is_container(table) or (term.name == "item" and _is_array_pointer(table))):
        return None
    life = life_in(project, body, local.node, True)
    is_changed = life.writes or life.escaped is not None or body.may_use_unseen(local.name)
    # A lambda may run when the caller has changed its list.
    if is_changed or scopes.lambdas_between(body.view, local.node, node):
        return None
    given = given_to(project, in_own_frame(table, local).at(local.node))
    if not isinstance(given, Join):
        return None
    lent = _lent_list if _is_container(table) else _lent_array
    lists = tuple(
        each._replace(term=lent(project, each.term)) if isinstance(each.term, Value) else each
        for each in given.branches
    )
    passed = term._replace(subject=replace(given, branches=lists))
    return Join(table, (Branch(passed, Flow(local.node, ())),))


def _lent_list(project: Index | None, argument: Value) -> Term:
    """The argument, if it is a list that stays as it is until the call returns."""
    table = viewed_by(argument) or argument
    if threat := _threat_to(project, table, is_table=True):
        return threat
    if _is_container(table) or length_of(table) is not None:
        return table
    return unknown(table, f"`{syntax.brief(table.node)}` is no plain list")


def _lent_array(project: Index | None, argument: Value) -> Term:
    """The same for a pointer to the first element. Only the caller's own locals are safe."""
    view, node = argument.body.view, syntax.unwrap(argument.node)
    if is_null(view, node):
        return NOTHING
    is_single = syntax.takes_address(node)
    name = node.children[-1] if is_single else node
    local = scopes.find_local(view, syntax.text(name), name)
    is_own = local is not None and not (local.static or is_alias(argument.body, local))
    is_list = is_single or is_array(view, name) or (local and scopes.is_parameter(local))
    if not (array_literal(node) or (is_own and is_list)):
        return unknown(argument, f"`{syntax.brief(node)}` is no plain list")
    return _threat_to(project, argument.at(name), is_table=not is_single) or argument


def _threat_to(project: Index | None, lent: Value, *, is_table: bool) -> Unknown | None:
    body, node = lent.body, syntax.unwrap(lent.node)
    if (local := scopes.find_local(body.view, syntax.text(node), node)) is None:
        return None
    life = life_in(project, body, local.node or node, is_table)
    if life.escaped is None and not is_disturbed(body, node, Marks(life.steps)):
        return None
    return unknown(lent, f"`{local.name}` is handed to code that may fill it")._replace(actor=lent)


def _is_container(value: Value) -> bool:
    return calls.is_container_object(value.body.view, type_of(value.body.view, value.node))


def _is_array_pointer(value: Value) -> bool:
    held = type_of(value.body.view, value.node)
    return held is not None and held.pointers == 2 and not held.reference
