"""The list that a view or a parameter stands for."""

from dataclasses import replace

from ptrfix.cpp import calls, scopes, syntax
from ptrfix.cpp.changes import is_disturbed, life_of
from ptrfix.cpp.graph import Marks
from ptrfix.cpp.inference import type_of
from ptrfix.index.project import Index
from ptrfix.infer.causes import unknown
from ptrfix.infer.lists import length_of
from ptrfix.infer.summaries import given_to
from ptrfix.infer.terms import Applied, Branch, Flow, Join, Term, Value
from ptrfix.infer.variables import in_own_frame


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
    """A property of a container that is a parameter, as that of each list which is passed."""
    body, node = table.body, syntax.unwrap(table.node)
    local = scopes.find_local(body.view, syntax.text(node), node)
    if local is None or local.node is None or not scopes.is_parameter(local):
        return None
    life = life_of(body, local.node, True)
    is_changed = life.writes or life.escaped is not None or body.may_use_unseen(local.name)
    # A lambda may run when the caller has changed its list.
    if (
        is_changed
        or not _is_container(table)
        or scopes.lambdas_between(body.view, local.node, node)
    ):
        return None
    given = given_to(project, in_own_frame(table, local).at(local.node))
    if not isinstance(given, Join):
        return None
    lists = tuple(each._replace(term=_while_lent(each.term)) for each in given.branches)
    passed = term._replace(subject=replace(given, branches=lists))
    return Join(table, (Branch(passed, Flow(local.node, ())),))


def _while_lent(argument: Term) -> Term:
    """The argument, if it is a list that stays as it is until the call returns."""
    if not isinstance(argument, Value):
        return argument
    table = viewed_by(argument) or argument
    body, node = table.body, syntax.unwrap(table.node)
    if local := scopes.find_local(body.view, syntax.text(node), node):
        life = life_of(body, local.node or node, True)
        if life.escaped is not None or is_disturbed(body, node, Marks(life.steps)):
            text = f"`{local.name}` is handed to code that may fill it"
            return unknown(table, text)._replace(actor=table)
    if _is_container(table) or length_of(table) is not None:
        return table
    return unknown(table, f"`{syntax.brief(node)}` is no plain list")


def _is_container(value: Value) -> bool:
    return calls.is_container_object(value.body.view, type_of(value.body.view, value.node))
