"""Whether code keeps its value over some steps of a function."""

from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import changes_of, is_disturbed, life_of, step_of
from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import type_of_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.cells import Cell, cell_of, local_cell
from ptrfix.index.project import Index
from ptrfix.infer.assignments import test_for
from ptrfix.infer.terms import (
    Value,
)
from ptrfix.infer.variables import is_alias
from ptrfix.plan.code import Added, Code, Local


def is_steady_at(project: Index | None, code: Code, value: Value) -> bool:
    """Whether nothing in the expression around the value changes what the code reads."""
    marks = changes_to(project, code, value.body)
    return not any(is_disturbed(value.body, value.node, each) for each in marks)


def is_steady_between(code: Code, body: Body, first: Node, last: Node) -> bool:
    """Whether the code has the same value before one node as after a later one."""
    start, end = body.graph.before.get(first), step_of(body, last)
    if start is None or end is None:
        return False
    assigned = (each.assigned_in for each in code.leaves if isinstance(each, Added))
    if any(each and syntax.holds(first, each) for each in assigned):
        return False
    return not any(each.has_any(start + 1, end) for each in changes_to(None, code, body))


def _is_fixed_object(local: Local) -> bool:
    """A builder or a context stays the same one, whatever is done with it."""
    held = local.cell.held
    return held is not None and not held.pointers and calls.is_steady(local.body.view, held)


def _with_referents(body: Body, cell: Cell) -> list[Cell]:
    """A const reference or a string's view lets no local escape, but changes with its referent."""
    view, found = body.view, [cell]
    for each in found:
        local = scopes.local_named(view, each.declared) if each.declared else None
        is_text = _is_text(view, each)
        if local is None or local.node is None or not (is_text or is_alias(body, local)):
            continue
        assigned = map(flow.assigned_value, flow.uses(view, local.node)) if is_text else ()
        values = filter(None, (local.value, *assigned))
        for part in (each for one in values for each in syntax.descendants(one)):
            if other := part.type == "identifier" and scopes.find_local(
                view, syntax.text(part), part
            ):
                found += {local_cell(other, type_of_local(view, other))}.difference(found)
            elif is_text and (shared := cell_of(view, part)) and _is_text(view, shared):
                found += {shared}.difference(found)
    return found


def _is_text(view: View, cell: Cell) -> bool:
    return cell.held is not None and cell.held.name in view.symbols.library.lists["text"]


def changes_to(project: Index | None, code: Code, body: Body, exempt: str = "") -> Iterator[Marks]:
    """The steps that may change what the code reads, other than the companion that is `exempt`."""
    test = test_for(project)
    for cell in code.cells:
        yield changes_of(body, cell, test)
    for leaf in code.leaves:
        if not isinstance(leaf, Local | Added) or leaf.body is not body:
            continue
        if isinstance(leaf, Added) and leaf.statement is not None:
            yield Marks([body.graph.before.get(leaf.assigned_in or leaf.statement, ENTRY)])
        elif isinstance(leaf, Local) and _is_fixed_object(leaf) and leaf.cell.declared:
            declaration = life_of(body, leaf.cell.declared).declaration
            yield Marks([declaration] if declaration else [])
        elif isinstance(leaf, Local):
            yield from (changes_of(body, each, test) for each in _with_referents(body, leaf.cell))
        elif leaf.beside is not None and leaf.name != exempt:
            yield changes_of(body, leaf.beside, test)
