"""Whether the type that went with a member's pointer is still the same wherever that is read."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from ptrfix.cpp import calls, flow, scopes, syntax
from ptrfix.cpp.accesses import Use
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.cells import Cell, Storage, cell_of
from ptrfix.cpp.changes import changes_of, life_of, may_write_anything, step_of
from ptrfix.cpp.graph import ENTRY, Marks
from ptrfix.cpp.inference import type_of_local
from ptrfix.cpp.nullness import is_null
from ptrfix.cpp.symbols import Symbols
from ptrfix.index.objects import may_be_replaced, may_be_split
from ptrfix.index.once import is_set_once
from ptrfix.index.project import Index
from ptrfix.index.reaching import may_name
from ptrfix.index.writers import Write, writers_of
from ptrfix.infer.assignments import spelling_of
from ptrfix.infer.members import ever_stored_in
from ptrfix.infer.terms import Value
from ptrfix.memo import remembered
from ptrfix.plan.code import Code
from ptrfix.plan.copying import CodesOf


@dataclass(frozen=True)
class Settling:
    project: Index
    codes_of: CodesOf
    write: Write
    stored: Cell  # what it writes

    def holds_for(self, code: Code, own_object: Container[str]) -> bool:
        """Whether what the code reads keeps its value for as long as the stored member does."""
        if code.key in own_object:
            return True
        is_direct = bool(code.children) and not code.helpers  # a getter may ask another object
        is_sibling = is_direct and all(each.key in own_object for each in code.children)
        return all(self._is_settled(each, code, is_sibling) for each in code.own_cells) and all(
            self.holds_for(each, own_object) for each in code.children
        )

    def _is_settled(self, cell: Cell, reader: Code, is_sibling: bool) -> bool:
        """`is_sibling` says that the cell is of the stored member's own object."""
        project, stored, symbols = self.project, self.stored, self.write.body.view.symbols
        if cell.storage not in (Storage.MEMBER, Storage.GLOBAL):
            return False
        writers = writers_of(project, symbols, cell)
        changes = [each for each in writers.writes if each.target is not None]
        if writers.doubt or any(each.access.use is not Use.ASSIGN for each in writers.writes):
            return False
        if (may_be_split if is_sibling else may_be_replaced)(project, symbols, cell, stored):
            return False
        # A type that several objects share may be set anew with the member of only one.
        is_own = stored.storage is Storage.GLOBAL or (is_sibling and cell.storage is Storage.MEMBER)
        is_single = self.write.access.use is Use.ASSIGN and is_own
        if not changes or (is_single and _are_set_together(project, symbols, cell, stored)):
            return True
        # Otherwise the store cannot have come before the first write, or the old code would crash.
        works_unset = _works_unset(reader, cell)
        if works_unset and self.write.target is None:
            return False  # an initialiser runs before any assignment
        if is_set_once(project, symbols, cell, stored.name if works_unset else None):
            return True
        is_reset = any(e.access.value and is_null(e.body.view, e.access.value) for e in changes)
        # All readers ask at one place, or a cycle of members would be solved in every order.
        read = next(Value(e.body, e.target) for e in changes if e.target)
        return not (is_reset or works_unset) and any(
            each.is_closed for each in self.codes_of(ever_stored_in(project, read, cell))
        )


def _works_unset(reader: Code, cell: Cell) -> bool:
    """Whether it is no pointer, or one that a helper may test for null."""
    if cell.held is not None and not (cell.held.pointers or calls.is_smart_pointer(cell.held)):
        return True
    return any(
        syntax.text(node) == cell.name or _is_copy_of(body, node, cell)
        for body, _ in reader.helpers
        for guard in body.graph.guards.values()
        if not flow.is_debug_only(body.view, guard.tested)
        for node in syntax.descendants(guard.tested)
    )


def _is_copy_of(body: Body, name: Node, cell: Cell) -> bool:
    local = scopes.find_local(body.view, syntax.text(name), name)
    return local is not None and type_of_local(body.view, local) in (None, cell.held)


@remembered
def _are_set_together(project: Index, symbols: Symbols, cell: Cell, stored: Cell) -> bool:
    partners = writers_of(project, symbols, stored).writes
    changes = (each for each in writers_of(project, symbols, cell).writes if each.target)
    return all(_is_followed_at_once(project, each, partners, stored) for each in changes)


def _is_followed_at_once(
    project: Index, change: Write, partners: Sequence[Write], stored: Cell
) -> bool:
    """Whether `stored` is set anew, in the same object, before any code can read it."""
    body, graph = change.body, change.body.graph
    target = change.target or change.access.actor
    own = [
        each
        for each in partners
        if each.body is body
        and each.target
        and (cell_of(body.view, each.target) or stored).home == stored.home
        and _object_of(body, each.target) == _object_of(body, target)
    ]
    stops = sorted(filter(None, (step_of(body, each.access.actor) for each in own)))
    start = step_of(body, change.access.actor)
    if start is None or not stops or body.unseen:
        return False
    named = (body.view.node_at(at, at + 1) for at in body.view.words.offsets(stored.name))
    reads = (e.parent if e.type == "field_identifier" else syntax.with_qualifiers(e) for e in named)
    ends = [
        step_of(body, each) or ENTRY for each in reads if each and not flow.assigned_value(each)
    ]
    # The body of a lambda ends at the point before it is entered again.
    ends += (step - 1 for step, each in graph.lambdas.items() if syntax.holds(each, target))
    if graph.leads(start, [*graph.exits, *ends], stops):
        return False

    def may_read(step: int) -> bool:
        node = graph.nodes[step]
        return node is not None and may_name(project, body, node, stored.name)

    threats = [*_moves_of(body, target), Marks(graph.acts, may_read)]
    return not any(graph.passes(start, stop - 1, each, stops) for stop in stops for each in threats)


def _object_of(body: Body, member: Node) -> str:
    return spelling_of(body, member.children[0]) if member.type == "field_expression" else "this"


def _moves_of(body: Body, member: Node) -> Iterator[Marks]:
    """The changes after which the same text names the member of another object."""
    for node in syntax.descendants(member.children[0]) if member.child_count else ():
        cell = cell_of(body.view, node) if node.is_named else None
        if cell and not calls.is_project_class(body.view, cell.held):
            yield changes_of(body, cell, may_write_anything)
        local = scopes.find_local(body.view, syntax.text(node), node) if cell else None
        if local and local.node and (declaration := life_of(body, local.node).declaration):
            yield Marks([declaration])  # a loop binds a reference anew
