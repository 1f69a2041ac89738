"""What the conditions and calls on the way to a read tell about a local."""

from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.control.changes import changes_of, life_of, may_write_anything, step_of
from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import type_of, type_of_local
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses.cells import STATE
from ptrfix.infer.origins import under_cast
from ptrfix.infer.terms import Applied, Branch, Flow, Join, Value
from ptrfix.infer.variables import is_alias, kept_value


def is_tested(value: Value, method: str) -> bool:
    """Whether, on every path, the local has answered true to `method` since it got its value."""
    body, name = value.body, syntax.text(value.node)
    local, graph = scopes.find_local(body.view, name, value.node), body.graph
    if local is None or local.node is None or value.node not in graph.after or body.unseen:
        return False
    tests = {
        step
        for step, guard in graph.guards.items()
        if guard.outcome is True
        and syntax.compact(guard.tested) in (f"{name}.{method}()", f"{name}->{method}()")
    }
    life = life_of(body, local.node)
    # An object behind a reference stays the same one, whatever is called on it.
    held = type_of_local(body.view, local)
    is_object = is_alias(body, local) and held is not None and not held.pointers
    changes = [life.declaration or ENTRY] if is_object else life.steps
    reaching = graph.nearest([graph.after[value.node]], Marks(sorted({*tests, *changes})))
    changing, end = changes_of(body, STATE, may_write_anything), graph.after[value.node]
    return (
        (is_object or life.escaped is None)
        and tests.issuperset(reaching)
        and not any(graph.passes(each, end, changing, sorted(tests)) for each in reaching)
    )


def pointee_by_comparison(definitions: Join) -> Join | None:
    """On a path where the pointer's type was found equal to another, it has that one's pointee."""
    read, name = definitions.end, definitions.variable
    graph = read.body.graph
    if name is None or read.node not in graph.after or read.body.unseen:
        return None
    equal = dict(_types_found_equal(read, name))
    if not equal or (life := life_of(read.body, name)).escaped is not None:
        return None
    end, stops = [graph.after[read.node]], sorted({*life.steps, *equal})
    branches = [
        Branch(Applied("pointee_type", read.at(other)), Flow(other, life.steps))
        for step, other in equal.items()
        if graph.leads(step, end, stops)
    ]
    if not branches:
        return None
    for each in definitions.branches:
        if not isinstance(each.route, Flow):
            return None
        is_declaration = each.route.start == name
        start = life.declaration if is_declaration else step_of(read.body, each.route.start)
        if graph.leads(start or ENTRY, end, stops):
            branches.append(each._replace(term=Applied("pointee", each.term, None, False)))
    return Join(read, tuple(branches))


def _types_found_equal(read: Value, name: Node) -> Iterator[tuple[int, Node]]:
    view, word = read.body.view, syntax.text(name)
    spellings = {each.format(word) for each in view.symbols.library.habits.type_of}
    for step, (tested, outcome) in read.body.graph.guards.items():
        if (syntax.operator(tested), outcome) not in (("==", True), ("!=", False)):
            continue
        sides = tested.named_children
        for own, other in () if tested.has_error else (sides, sides[::-1]):
            asked = _unless_saved(read.at(own), name, step)
            local = syntax.compact(asked) in spellings and scopes.find_local(view, word, asked)
            yield from [(step, other)] if local and local.node == name else []


def _unless_saved(operand: Value, pointer: Node, step: int) -> Node:
    """For a local that has kept its first value, and the pointer with it: what that was."""
    body, node = operand.body, operand.node
    if (first := kept_value(body, node)) is None:
        return node
    start, changes = step_of(body, first), Marks(life_of(body, pointer).steps)
    if start is None or body.graph.passes(start, step, changes, [start]):
        return node
    # A downcast to any other class gives null for a pointer's type, and then tells nothing of it.
    symbols = body.view.symbols
    is_kept = symbols.is_a(type_of(body.view, first), symbols.library.lists["pointer-type"])
    uncast = under_cast(operand.at(first)) if is_kept else None
    return uncast.node if uncast else first
