"""The table that an expression takes an element of, by a subscript, a getter or an iterator."""

from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import life_of, step_of
from ptrfix.cpp.control.graph import Marks
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use
from ptrfix.cpp.uses.cells import cell_of, table_of
from ptrfix.infer.causes import unknown
from ptrfix.infer.contents import is_map
from ptrfix.infer.terms import Applied, Branch, Flow, Join, Term, Value
from ptrfix.infer.variables import in_own_frame, is_alias, is_binding, range_read_by


class _Entry(NamedTuple):
    table: Value
    start: Node | None = None  # where a local came to point into the table


def element_read(value: Value) -> Term | None:
    """`a[i]`, `a.back()`, `*it` and `it->second` as an item of their table."""
    body, node, entry = value.body, value.node, _entry_read(value)
    if entry is None:
        return None
    table, index = entry.table, None
    if node.type == "subscript_expression" and (held := type_of(body.view, table.node)):
        is_listed = calls.is_container(body.view, held) and not calls.is_map(body.view, held)
        index = syntax.index_of(node) if is_listed or held.pointers else None
    if entry.start and _is_changed_between(body, table.node, node):
        text = f"`{syntax.brief(table.node)}` may be changed before `{syntax.brief(node)}` is read"
        return unknown(value, text)
    return from_entry(value, Applied("item", table, value.at(index) if index else None))


def from_entry(read: Value, term: Term) -> Term:
    """A term that stands where the iterator is made, as seen from the read."""
    entry = _entry_read(read)
    return Join(read, (Branch(term, Flow(entry.start, ())),)) if entry and entry.start else term


def table_read(value: Value) -> Value | None:
    entry = _entry_read(value)
    return entry.table if entry else None


def _entry_read(value: Value) -> _Entry | None:
    view, node = value.body.view, value.node
    if node.type == "subscript_expression":
        held = type_of(view, table := syntax.unwrap(node.children[0]))
        return _Entry(value.at(table)) if held and _is_plain_table(view, held) else None
    if node.type == "call_expression" and (container := table_of(view, node)):
        is_entry = is_map(value.at(container)) and not syntax.arguments(node)  # as by `front()`
        return None if is_entry else _Entry(value.at(container))
    is_second = node.type == "field_expression" and syntax.text(node.children[-1]) == "second"
    handle = syntax.unwrap(node.children[0]) if is_second else node
    is_followed = syntax.is_dereference(handle)
    if not (is_second or is_followed):
        return None
    found = _pointed_into(value.at(syntax.unwrap(handle.children[-1]) if is_followed else handle))
    return found if found and is_map(found.table) == is_second else None


def _is_plain_table(view: View, held: CppType) -> bool:
    """An unknown template may convert what it is given, unless its elements are pointers."""
    if held.pointers or calls.is_described(view, held):
        return True
    element = held.arguments[:2][-1] if held.arguments else None
    return not calls.is_project_class(view, held) and (element is None or element.pointers > 0)


def _pointed_into(handle: Value) -> _Entry | None:
    """By an iterator, or by the variable of a loop over a map."""
    body, view, made, start = handle.body, handle.body.view, handle.node, None
    if local := scopes.find_local(view, syntax.text(made), made):
        handle = in_own_frame(handle, local)
        if ranged := range_read_by(body, local):
            is_entry = is_map(handle.at(ranged)) and not is_binding(local)
            return _Entry(handle.at(ranged), ranged) if is_entry else None
        made, start = _sole_value(body, local) or (made, None)
    is_search = syntax.callee_name(made) in view.symbols.library.lists["gives-iterator"]
    table = syntax.receiver(made) if is_search else None
    is_direct = table and syntax.operator(made.children[0]) == "."
    is_own = table and is_direct and calls.is_container(view, type_of(view, table))
    return _Entry(handle.at(table), start) if table and is_own else None


def _sole_value(body: Body, local: Declaration) -> tuple[Node, Node] | None:
    """With where it is given, if nothing but `++` and `--` changes the local otherwise."""
    if local.node is None or local.static or is_alias(body, local) or scopes.is_parameter(local):
        return None
    life = life_of(body, local.node)
    writes = [each for each in life.writes.values() if each.actor.type != "update_expression"]
    if life.escaped is not None or body.may_change_unseen(local.name):
        return None
    if first := flow.initializer(local):
        return None if writes else (first, local.node)
    is_sole = local.value is None and len(writes) == 1 and writes[0].use is Use.ASSIGN
    return (writes[0].value, writes[0].actor) if is_sole and writes[0].value else None


def _is_changed_between(body: Body, table: Node, read: Node) -> bool:
    """Only a local's elements are followed step by step. A member's are those of all writers."""
    cell = cell_of(body.view, table)
    if cell is None or cell.declared is None:
        return False
    life, start, end = life_of(body, cell.declared, True), step_of(body, table), step_of(body, read)
    if start is None or end is None or life.has_escaped_by(end):
        return True
    return body.graph.passes(start, end, Marks(life.steps), [start])
