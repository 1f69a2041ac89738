"""The call that is sure to be given a value before anything else sees it."""

from tree_sitter import Node

from ptrfix.cpp.control.changes import life_of, step_of
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import type_of_local
from ptrfix.cpp.parsing import syntax
from ptrfix.infer.terms import Value
from ptrfix.infer.variables import is_alias


def next_argument(value: Value) -> Value | None:
    """The argument that is the value itself, or else the next read of the local that gets it."""
    body, node = value.body, value.node
    if node not in body.graph.after or body.graph.tangles or body.unseen:
        return None
    argument = node if syntax.call_taking(node) else _next_read(value)
    is_passed = argument is not None and syntax.call_taking(argument) in body.graph.after
    return value.at(syntax.with_parentheses(argument)) if argument and is_passed else None


def _next_read(value: Value) -> Node | None:
    body, graph = value.body, value.body.graph
    holder = syntax.with_parentheses(value.node).parent
    if holder is None or (name := _local_given(value, holder)) is None:
        return None
    start = graph.after.get(holder)
    if start is None or life_of(body, name).escaped is not None:
        return None
    uses = {step_of(body, each) or 0: each for each in flow.uses(body.view, name)}
    first = min((each for each in uses if each > start), default=None)
    return uses[first] if first and graph.is_straight(start, first) else None


def _local_given(value: Value, holder: Node) -> Node | None:
    """The declared name of the plain pointer that the declaration or statement sets."""
    view, target = value.body.view, holder.children[0]
    is_statement = holder.parent is not None and holder.parent.type == "expression_statement"
    if holder.type == "init_declarator":
        local = scopes.local_named(view, syntax.declared_name(holder))
    elif is_statement and flow.assigned_value(target):
        local = scopes.find_local(view, syntax.text(target), target)
    else:
        return None
    if local is None or local.static or is_alias(value.body, local):
        return None
    held = type_of_local(view, local)
    return local.node if held and held.pointers == 1 else None
