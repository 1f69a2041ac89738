"""Whether a value that is stored in a member lasts until other code can read it."""

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import changes_of, may_write_anything, step_of
from ptrfix.cpp.control.running import runs_project_code
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use
from ptrfix.cpp.uses.cells import cell_of
from ptrfix.cpp.uses.effects import may_throw
from ptrfix.index.writers import Write
from ptrfix.infer.assignments import own_assignments, spelling_of
from ptrfix.infer.terms import (
    Value,
)
from ptrfix.memo import remembered

_OBJECTS = frozenset(
    {*syntax.NAMES, "this", "field_expression", "subscript_expression", "pointer_expression"}
    | {"call_expression"}
)


def is_seen(write: Write, reader: Value) -> bool:
    """A value that the function replaces before any other code runs is seen by it alone."""
    if write.target is None or write.access.use is not Use.ASSIGN or write.body.unseen:
        return True
    body = write.body
    if (body.path, body.span) == (reader.body.path, reader.body.span) and (
        spelling_of(body, write.target) != spelling_of(reader.body, reader.node)
        or not _keeps_object(body, write.target)
    ):
        return True
    return _is_left_behind(body, write.target, write.access.actor)


def _keeps_object(body: Body, target: Node) -> bool:
    """Whether the spelling means one object wherever it is assigned in the function."""
    steps = sorted(own_assignments(body, target))
    inner = [each for each in syntax.descendants(target) if each != target]
    for cell in filter(
        None, (cell_of(body.view, each) for each in inner if each.type != "field_identifier")
    ):
        marks = changes_of(body, cell, may_write_anything)
        if not steps or body.graph.passes(steps[0], steps[-1], marks, ()):
            return False
    return True


@remembered
def _is_left_behind(body: Body, target: Node, assignment: Node) -> bool:
    graph, spelling = body.graph, spelling_of(body, target)
    own, step = own_assignments(body, target), step_of(body, assignment)
    if step is None or step not in own or len(own) < 2 or not _keeps_object(body, target):
        return True
    # Where the member was tested and found null, it holds nothing.
    nulls = [
        at
        for at, guard in graph.guards.items()
        if guard.outcome is False and spelling_of(body, _assigned_or_self(guard.tested)) == spelling
    ]
    running = (
        each - 1
        for each in graph.acts
        if (node := graph.nodes[each])
        and (runs_project_code(body, node) or may_throw(body.view, node))
    )
    stops = sorted({*own, *nulls})
    if graph.leads(step, [*graph.exits, *running], stops):
        return True
    return graph.leads(step, _copying_steps(body), stops)


@remembered
def _copying_steps(body: Body) -> list[int]:
    """Where an object of the project's is used whole, and so may be copied."""
    return [step for node, step in body.graph.after.items() if _is_used_whole(body.view, node)]


def _is_used_whole(view: View, node: Node) -> bool:
    user = syntax.with_parentheses(node).parent or node
    if node.type not in _OBJECTS or user.type in ("field_expression", "subscript_expression"):
        return False
    held = type_of(view, node)
    if held is None or syntax.operator(user) == "&":
        return False
    # A library's function may copy what it is pointed at.
    return _has_object(view, held._replace(pointers=0) if syntax.call_taking(node) else held)


def _has_object(view: View, held: CppType | None) -> bool:
    inner = held.arguments if held and not held.pointers else ()
    return calls.is_project_class(view, held) or any(_has_object(view, each) for each in inner)


def _assigned_or_self(node: Node) -> Node:
    return syntax.unwrap(node.children[0]) if node.type == "assignment_expression" else node
