"""Whether the type that went with a member's pointer is still the same wherever that is read."""

from collections.abc import Container
from dataclasses import dataclass

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.nullness import is_null
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import type_of_local
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use
from ptrfix.cpp.uses.cells import Cell, Storage
from ptrfix.index.objects import may_be_replaced, may_be_split
from ptrfix.index.once import is_set_once
from ptrfix.index.project import Index
from ptrfix.index.writers import Write, writers_of
from ptrfix.infer.members import ever_stored_in
from ptrfix.infer.terms import Value
from ptrfix.plan.code import Code
from ptrfix.plan.copying import CodesOf
from ptrfix.plan.pairing import are_set_together, leads_to


@dataclass(frozen=True)
class Settling:
    project: Index
    codes_of: CodesOf
    write: Write
    stored: Cell  # what it writes
    twin: Cell | None = None  # a member that is known to get the type along with this write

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
        if cell != self.twin and any(leads_to(project, self.write, e) for e in changes):
            is_single = False  # the code means the value that is about to be replaced
        if not changes or (is_single and are_set_together(project, symbols, cell, stored)):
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
