"""The writes of a type member and of a pointer member that belong together."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import changes_of, life_of, may_write_anything, step_of
from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Kind
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use
from ptrfix.cpp.uses.cells import Cell, Storage, cell_of
from ptrfix.index.project import Index
from ptrfix.index.reaching import steps_naming
from ptrfix.index.writers import Write, writers_of
from ptrfix.infer.assignments import is_plain_path, spelling_of
from ptrfix.memo import remembered

_MAKING = ("initializer_list", "field_initializer_list")


@remembered
def are_set_together(project: Index, symbols: Symbols, cell: Cell, stored: Cell) -> bool:
    """Whether `stored` is set anew with each change of the cell, just after it or just before."""
    partners = writers_of(project, symbols, stored).writes
    earlier = partners if stored.storage is Storage.MEMBER else ()
    changes = (each for each in writers_of(project, symbols, cell).writes if each.target)
    return all(
        _is_followed_at_once(project, change, partners, stored)
        or any(leads_to(project, each, change) for each in earlier)
        for change in changes
    )


def are_paired(project: Index, one: Write, other: Write) -> bool:
    """Whether neither is ever made without the other. Both must be of one class's members."""
    if one.target is None and other.target is None:
        listed = list_around(one)
        is_sure = one.is_certain and other.is_certain and one.body.view is other.body.view
        return is_sure and listed is not None and listed == list_around(other)
    return leads_to(project, one, other) or leads_to(project, other, one)


def leads_to(project: Index, first: Write, second: Write) -> bool:
    """Whether two members of one object are assigned in turn, and not used in between."""
    body, writes = first.body, (first, second)
    if second.body is not body or any(e.access.use is not Use.ASSIGN for e in writes):
        return False
    cells = [cell_of(body.view, each.target) for each in writes if each.target and each.is_certain]
    members = [each for each in cells if each and each.storage is Storage.MEMBER]
    start, end = (step_of(body, each.access.actor) or ENTRY for each in writes)
    if len(members) < 2 or not (ENTRY < start < end and body.graph.is_straight(start, end)):
        return False
    between = Span(first.access.actor.end_byte, second.access.actor.end_byte)
    named = [e for one in members for e in _mentions(body, one) if between.holds(e.start_byte)]
    return named == [second.target] and all(
        _is_followed_at_once(project, first, [second], each) for each in members
    )


def holds_type(symbols: Symbols, held: CppType | None) -> bool:
    """One, by a plain pointer."""
    is_plain = held is not None and held.pointers == 1 and not (held.const or held.reference)
    return is_plain and bool(symbols.is_a(held, symbols.library.habits.types))


def list_around(write: Write) -> Node | None:
    """The braces or the constructor's list that it is an item of."""
    listed = write.access.actor.parent if write.target is None else None
    listed = listed.parent if listed and listed.type == "initializer_pair" else listed
    return listed if listed and listed.type in _MAKING else None


def _is_followed_at_once(
    project: Index, change: Write, partners: Sequence[Write], stored: Cell
) -> bool:
    """Whether one of the `partners` follows, in the same object, before any read of `stored`."""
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
    if start is None or not stops or body.unseen or not is_plain_path(body.view, target):
        return False
    reads = (each for each in _mentions(body, stored) if not flow.assigned_value(each))
    ends = [step_of(body, each) or ENTRY for each in reads]
    # The body of a lambda ends at the point before it is entered again.
    ends += (step - 1 for step, each in graph.lambdas.items() if syntax.holds(each, target))
    if graph.leads(start, [*graph.exits, *ends], stops):
        return False
    threats = [*_moves_of(body, target), steps_naming(project, body, stored.name)]
    return not any(graph.passes(start, stop - 1, each, stops) for stop in stops for each in threats)


def _mentions(body: Body, cell: Cell) -> Iterator[Node]:
    """Each with its object or its qualifiers. A local of that name is none."""
    view = body.view
    for name in (view.node_at(at, at + 1) for at in view.words.offsets(cell.name)):
        whole = name.parent if name.type == "field_identifier" else syntax.with_qualifiers(name)
        local = scopes.find_local(view, cell.name, name) if whole == name else None
        if whole and (local is None or local.is_extern or local.kind is not Kind.VARIABLE):
            yield whole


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
