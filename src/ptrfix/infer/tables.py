"""What an element of an array or container may be."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ptrfix.cpp.control.changes import Life, written_cells
from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.control.running import runs_project_code
from ptrfix.cpp.names import scopes
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.uses.accesses import Access, Use
from ptrfix.cpp.uses.cells import Cell, Storage, cell_of
from ptrfix.index.accessors import gives_reference, member_given_by, writes_through_accessor
from ptrfix.index.callees import functions_called
from ptrfix.index.lending import life_in
from ptrfix.index.project import Index
from ptrfix.index.writers import writers_of
from ptrfix.infer.causes import unknown
from ptrfix.infer.contents import (
    copied_item,
    initial_item,
    is_borrowed,
    listed_item,
    owns_elements,
    stored_item,
)
from ptrfix.infer.lists import array_literal, elements_of, leading_elements
from ptrfix.infer.members import cause_of_member, member_name, written_by
from ptrfix.infer.numbers import ANY_INDEX, Bounds
from ptrfix.infer.summaries import result_of
from ptrfix.infer.terms import (
    NOTHING,
    Applied,
    Branch,
    Flow,
    Join,
    Lasting,
    Store,
    Term,
    Unknown,
    Value,
)
from ptrfix.infer.variables import in_own_frame, is_alias

_DECLARING = ("init_declarator", "field_declaration")
BoundsOf = Callable[[Term | None], Bounds]


def item_of(
    project: Index | None, table: Value, index: Term | None, bounds_of: BoundsOf
) -> Iterator[Term]:
    view, node = table.body.view, syntax.unwrap(table.node)
    wanted = bounds_of(index)
    if node.type in syntax.LISTS:
        yield listed_item(table.at(node), wanted)
    elif braces := array_literal(node):
        yield listed_item(table.at(braces), wanted)
    elif syntax.takes_address(node):
        yield from [table.at(node.children[-1])] if wanted.high == 0 else []
    elif local := scopes.find_local(view, syntax.text(node), node):
        yield _of_local(project, table.at(node), local, wanted, bounds_of)
    elif (cell := cell_of(view, node)) and cell.storage in (Storage.MEMBER, Storage.GLOBAL):
        is_whole = node.type != "subscript_expression" and node.type != "call_expression"
        if is_whole and not table.body.lacks_head:
            yield _of_member(project, table.at(node), cell, wanted, bounds_of)
    elif node.type == "call_expression" and owns_elements(table):
        yield from _of_result(project, table.at(node), wanted)


def _of_result(project: Index | None, call: Value, wanted: Bounds) -> Iterator[Term]:
    """Of the list that a helper returns, or the member that an accessor gives by reference."""
    functions = functions_called(project, call.body, call.node) if project else []
    if not any(map(gives_reference, functions)):
        for result in result_of(project, call):
            if isinstance(result, Join):
                lists = (
                    e._replace(term=copied_item(e.term, "the result", wanted))
                    for e in result.branches
                )
                result = replace(result, branches=tuple(lists))
            yield result
    elif None not in (members := list(map(member_given_by, functions))):
        tables = (Applied("item", Value(*each)) for each in members if each)
        yield Join(call, tuple(Branch(each, Lasting()) for each in tables))


def _of_local(
    project: Index | None, table: Value, local: Declaration, wanted: Bounds, bounds_of: BoundsOf
) -> Term:
    body, name, graph = table.body, local.node, table.body.graph
    is_shared = local.static or is_alias(body, local) or body.may_use_unseen(local.name)
    if name is None or is_shared or table.node not in graph.after:
        return unknown(table, f"other code may fill `{local.name}`")
    if (elements := elements_of(table, local)) is not None:
        return Join(table, tuple(elements[wanted.as_slice]))
    if wanted.high is not None and wanted.high < len(leading := leading_elements(table, local)):
        return Join(table, tuple(leading[wanted.as_slice]))
    owner, point = in_own_frame(table, local), graph.after[table.node]
    life = life_in(project, body, name, True)
    if life.writes and is_borrowed(owner, local, life):
        life = life._replace(escaped=ENTRY)
    if (latest := _latest_stores(owner, life, wanted, bounds_of)) is not None:
        return latest
    if life.has_escaped_by(point):
        return unknown(owner.at(name), f"`{local.name}` is shared with code that may fill it")
    is_moved = any(
        each.use in (Use.KEEP, Use.STORE)
        and each.actor.type == "call_expression"
        and syntax.receiver(each.actor)
        and not (each.use is Use.STORE and syntax.callee_name(each.actor).endswith("_back"))
        for each in life.writes.values()
    )
    wanted = ANY_INDEX if is_moved else wanted

    def hit(access: Access) -> Bounds:
        is_known = access.subscript is not None and not is_moved
        return bounds_of(owner.at(access.subscript)) if is_known and access.subscript else ANY_INDEX

    stores = {step: each for step, each in life.writes.items() if each.use is Use.STORE}
    stores = {step: each for step, each in stores.items() if hit(each).meets(wanted)}
    is_single = wanted.low == wanted.high
    final = [step for step, each in stores.items() if is_single and hit(each) == wanted]
    whole = [
        step
        for step in life.steps
        if step not in life.writes or life.writes[step].use is Use.ASSIGN
    ]
    stops = sorted({*final, *whole})
    reaching = graph.nearest([point], Marks(stops))
    reaching += [
        step for step in life.writes if step not in stops and graph.leads(step, [point], stops)
    ]
    branches = []
    for step in reaching:
        access = life.writes.get(step)
        if access is None and (step != ENTRY or life.declaration is None):
            branches.append(Branch(initial_item(owner, local, wanted), Flow(name, stops)))
        elif access is None or (access.use is Use.STORE and step not in stores):
            continue
        elif access.use is Use.KEEP:
            branches.append(Branch(NOTHING))  # it may have grown by empty elements
        else:
            # An earlier store to another element lasts, so nothing ends a route but `stops`.
            branches.append(
                Branch(
                    stored_item(owner, access, local.name, wanted), Flow(access.actor, stops, True)
                )
            )
    return Join(table, tuple(branches))


def _latest_stores(table: Value, life: Life, wanted: Bounds, bounds_of: BoundsOf) -> Join | None:
    """The stores to this very element, if nothing that could touch it has run since."""
    body, graph = table.body, table.body.graph
    hits = {
        step: bounds_of(table.at(each.subscript))
        for step, each in life.writes.items()
        if each.use is Use.STORE and each.subscript is not None
    }
    if wanted.low != wanted.high or wanted not in hits.values():
        return None
    stops = [each for each in life.steps if each not in hits or hits[each].meets(wanted)]
    own, first = set(stops), len(graph.nodes) if life.escaped is None else life.escaped

    def may_touch(step: int) -> bool:
        node = graph.nodes[step]
        if step in own or step in hits or step < first or node is None:
            return step in own
        return runs_project_code(body, node) or bool(written_cells(body, node))

    reaching = graph.nearest(
        [graph.after[table.node]], Marks(sorted({*stops, *graph.acts}), may_touch)
    )
    stores = [life.writes[each] for each in reaching if hits.get(each) == wanted]
    if len(stores) < len(reaching):
        return None
    routes = ((each.value or each.actor, Flow(each.actor, stops, True)) for each in stores)
    return Join(table, tuple(Branch(table.at(value), route) for value, route in routes))


def _of_member(
    project: Index | None, table: Value, cell: Cell, wanted: Bounds, bounds_of: BoundsOf
) -> Term:
    name = member_name(cell)
    if project is None:
        return unknown(table, f"`{name}` is filled elsewhere")
    writers = writers_of(project, table.body.view.symbols, cell, is_table=True)
    branches: list[Branch] = []
    if wanted.high is None or not all(_keeps_positions(each.access) for each in writers.writes):
        wanted = ANY_INDEX
    for write in writers.writes:
        owner, index = Value(write.body, write.access.actor), write.access.subscript
        if index and wanted != ANY_INDEX and not bounds_of(owner.at(index)).meets(wanted):
            continue
        if (lent := writes_through_accessor(project, write)) is not None:
            stores = (
                (Value(body, each.actor), each) for body, each in lent if each.use is not Use.KEEP
            )
            branches += (Branch(stored_item(*each, name, ANY_INDEX), Lasting()) for each in stores)
        elif write.access.use is not Use.KEEP:
            stored = stored_item(owner, write.access, name, wanted)
            is_plain = write.target is not None or write.access.value is not None
            branches.append(Branch(stored if is_plain else written_by(write, name), Store(write)))
    if writers.doubt or not branches:
        text = f"`{name}` {writers.doubt or 'is never filled in the project'}"
        branches.append(Branch(Unknown(cause_of_member(table, cell, text))))
    return Join(table, (*branches, Branch(NOTHING)))  # an element may be missing


def _keeps_positions(access: Access) -> bool:
    """Unlike a write that may move the elements, or make the table start elsewhere."""
    given = access.value
    if access.use is not Use.ASSIGN or given is None or given.type != "initializer_list":
        return access.subscript is not None
    # For anything but an array, braces may hold a table to copy, or its bounds.
    declarator = given.prev_named_sibling if access.actor.type in _DECLARING else None
    return not given.named_children or bool(declarator and syntax.text(declarator).endswith("]"))
