"""Name a type by the member that it was just stored in, so that other functions can read it."""

from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import step_of
from ptrfix.cpp.names import flow
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses.cells import Storage, cell_of
from ptrfix.index.project import Index
from ptrfix.index.writers import Write
from ptrfix.infer.assignments import any_change, is_plain_path, test_for
from ptrfix.infer.terms import Value
from ptrfix.infer.variables import is_never_written
from ptrfix.plan.code import Code, Local
from ptrfix.plan.copying import CodesOf, copies_of


def kept_in_members(
    project: Index | None, codes_of: CodesOf, code: Code, write: Write
) -> Iterator[Code]:
    """For a local `T`, the `Kind` of an earlier `Kind = T;` that still holds at the write."""
    body, local = write.body, code.parts[0]
    is_own = len(code.parts) == 1 and isinstance(local, Local) and local.body is body
    name = local.cell.declared if is_own and isinstance(local, Local) and not local.frame else None
    step = step_of(body, write.access.actor)
    if name is None or step is None or not is_never_written(body, name):
        return
    for target, assignment in _stores_of(body, name):
        changes = any_change(body, target, test_for(project))
        if body.graph.nearest([step - 1], changes) == [body.graph.after.get(assignment)]:
            yield from copies_of(Value(body, target), codes_of)


def _stores_of(body: Body, name: Node) -> Iterator[tuple[Node, Node]]:
    """Each member or global that is assigned the local unconverted, with the assignment."""
    view = body.view
    for use in flow.uses(view, name):
        assignment = use.parent or use
        target = assignment.children[0] if assignment.children else use
        cell = cell_of(view, target) if flow.assigned_value(target) == use else None
        is_named = target.type in (*syntax.NAMES, "field_expression")
        is_lasting = cell is not None and cell.storage in (Storage.MEMBER, Storage.GLOBAL)
        if is_named and is_lasting and is_plain_path(view, target) and _keeps(view, target, use):
            yield target, assignment


def _keeps(view: View, target: Node, value: Node) -> bool:
    """Unlike a `void *` or a wrapper, which would not convert back."""
    held, given = type_of(view, target), type_of(view, value)
    if held is None or given is None or held.pointers != given.pointers:
        return False
    return bool(view.symbols.is_a(given, [held.name]))
