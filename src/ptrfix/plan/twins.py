"""Find the member that is given a pointer's type wherever the pointer is stored."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp import syntax
from ptrfix.cpp.cells import Cell, Storage
from ptrfix.cpp.classes import members_in_order
from ptrfix.cpp.inference import behind_arrow, type_of
from ptrfix.cpp.selection import Selection, is_same_member, selected
from ptrfix.cpp.symbols import class_type, path_of
from ptrfix.cpp.types import agreed
from ptrfix.cpp.views import View
from ptrfix.index.project import Index
from ptrfix.index.writers import Write, writers_of
from ptrfix.infer.terms import Value
from ptrfix.memo import remembered
from ptrfix.plan.code import Code, Dot
from ptrfix.plan.copying import CodesOf
from ptrfix.plan.pairing import are_paired, holds_type, list_around

_MAX_STATEMENTS_APART = 6


class Twin(NamedTuple):
    cell: Cell
    selection: Selection
    first: Node  # nothing may change the type from here
    last: Node  # to here


def twins_of(
    project: Index, codes_of: CodesOf, code: Code, write: Write, stored: Cell
) -> Iterator[Twin]:
    """The members that get the code's value together with the write of `stored`."""
    view = write.body.view
    # The search for a member's writers is costly, so it waits until a value has been found.
    for value in _types_beside(project, write):
        if not any(each.key == code.key for each in codes_of(Value(write.body, value))):
            continue
        for cell, selection in _type_members(view, stored.owner or ""):
            writes = writers_of(project, view.symbols, cell).writes
            paired = [each for each in writes if are_paired(project, write, each)]
            if [_value_of(each.access.value) for each in paired] != [value]:
                continue
            ends = sorted((write.access.actor, value), key=syntax.span)
            listed = list_around(write)
            if listed is None or listed.type == "initializer_list":
                yield Twin(cell, selection, *ends)
            elif _is_made_in_time(view, cell, stored):
                yield Twin(cell, selection, listed.named_children[0], listed.named_children[-1])


def _is_made_in_time(view: View, twin: Cell, stored: Cell) -> bool:
    """A constructor goes by the order of the members, and each may read the earlier ones."""
    names = _members_of(view, stored.owner or "")
    return stored.name in names and names.index(twin.name) <= names.index(stored.name) + 1


def read_through(reader: Code, twin: Twin, view: View) -> Code | None:
    """None if the reader's class, which may be a derived one, has another member of that name."""
    holder, cell = behind_arrow(view, reader.held), twin.cell
    owner = class_type(path_of(cell.owner or ""))
    if holder is None or not is_same_member(view, owner, view, holder, cell.name):
        return None
    parts = (Dot(reader, "->"), cell.name)
    return Code(
        parts, cell.held, is_indirect=True, own_cells=frozenset([cell]), selection=twin.selection
    )


def _members_of(view: View, owner: str) -> list[str]:
    defined = view.symbols.definition(owner)
    return members_in_order(*defined) if defined else []


@remembered
def _types_beside(_: Index, write: Write) -> list[Node]:
    view = write.body.view
    if listed := list_around(write):
        is_named = ("initializer_pair", "field_initializer")
        values = [e.children[-1] if e.type in is_named else e for e in listed.named_children]
    else:
        values = list(_assigned_near(write.access.actor))
    found = filter(None, map(_value_of, values))
    return [each for each in found if holds_type(view.symbols, type_of(view, each))]


def _assigned_near(assignment: Node) -> Iterator[Node]:
    before: Node | None = syntax.statement_of(assignment)
    after = before
    for _ in range(_MAX_STATEMENTS_APART):
        before, after = before and before.prev_named_sibling, after and after.next_named_sibling
        for statement in filter(None, (before, after)):
            inside = (e for e in statement.children[:1] if e.type == "assignment_expression")
            yield from (each.children[-1] for each in inside)


def _value_of(given: Node | None) -> Node | None:
    is_wrapped = given is not None and given.type in syntax.LISTS and given.named_child_count == 1
    return given.named_children[0] if given and is_wrapped else given


def _type_members(view: View, owner: str) -> Iterator[tuple[Cell, Selection]]:
    symbols = view.symbols
    for name in filter(None, _members_of(view, owner)):
        found = symbols.member(class_type(path_of(owner)), name)
        held = agreed(symbols.type_of(each, found.owner) for each in found.declarations)
        if holds_type(view.symbols, held) and (selection := selected(view, found)):
            yield Cell(Storage.MEMBER, name, None, owner, held), selection
