"""Find the member that is given a pointer's type wherever the pointer is stored."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names.inference import behind_arrow
from ptrfix.cpp.names.symbols import Symbols, class_type, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.classes import members_in_order
from ptrfix.cpp.text.types import agreed
from ptrfix.cpp.uses.cells import Cell, Storage
from ptrfix.cpp.uses.selection import Selection, is_same_member, selected
from ptrfix.index.project import Index
from ptrfix.index.write_signs import ASSIGNS
from ptrfix.index.writers import Write, writers_of
from ptrfix.memo import remembered
from ptrfix.plan.code import Code, Dot
from ptrfix.plan.pairing import are_paired, are_set_together, holds_type, list_around


class Twin(NamedTuple):
    cell: Cell
    selection: Selection
    value: Node  # what it is given
    stretch: tuple[Node, Node]  # nothing may change the type between these


@remembered
def twins_of(project: Index, write: Write, stored: Cell) -> list[Twin]:
    """The type members that are set along with this write of `stored`, and never without one."""
    view, listed = write.body.view, list_around(write)
    names, found = _members_of(view.symbols, stored.owner or ""), []
    is_constructed = listed is not None and listed.type == "field_initializer_list"
    # A constructor goes by the order of the members, and one in between may run any code.
    if is_constructed:
        names = [each for pair in pairwise(names) if stored.name in pair for each in pair]
    named = (each for each in names if each and (listed or _is_assigned_in(view, each)))
    for cell, selection in _type_members(view, stored.owner or "", named):
        writes = writers_of(project, view.symbols, cell).writes
        paired = (each.access.value for each in writes if are_paired(project, write, each))
        values = list(filter(None, paired))
        if len(values) != 1 or not are_set_together(project, view.symbols, cell, stored):
            continue
        value = _unwrapped(values[0])
        ends = listed.named_children if listed and is_constructed else [write.access.actor, value]
        stretch = min(ends, key=syntax.span), max(ends, key=syntax.span)
        found.append(Twin(cell, selection, value, stretch))
    return found


def read_through(reader: Code, twin: Twin, view: View) -> Code | None:
    """None if the reader's class, which may be a derived one, has another member of that name."""
    holder, cell = behind_arrow(view, reader.held), twin.cell
    owner = class_type(path_of(cell.owner or ""))
    if holder is None or not is_same_member(view, owner, view, holder, cell.name):
        return None
    parts, cells = (Dot(reader, "->"), cell.name), frozenset([cell])
    return Code(parts, cell.held, is_indirect=True, own_cells=cells, selection=twin.selection)


def _members_of(symbols: Symbols, owner: str) -> list[str]:
    defined = symbols.definition(owner)
    return members_in_order(*defined) if defined else []


def _is_assigned_in(view: View, name: str) -> bool:
    """A test of the text, which spares the search for the member's writers."""
    return any(ASSIGNS.match(view.code, at + len(name)) for at in view.words.offsets(name))


def _type_members(view: View, owner: str, names: Iterator[str]) -> Iterator[tuple[Cell, Selection]]:
    symbols = view.symbols
    for name in names:
        found = symbols.member(class_type(path_of(owner)), name)
        held = agreed(symbols.type_of(each, found.owner) for each in found.declarations)
        if holds_type(symbols, held) and (selection := selected(view, found)):
            yield Cell(Storage.MEMBER, name, None, owner, held), selection


def _unwrapped(given: Node) -> Node:
    is_wrapped = given.type in syntax.LISTS and given.named_child_count == 1
    return given.named_children[0] if is_wrapped else given
