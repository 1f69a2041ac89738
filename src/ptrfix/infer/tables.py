"""What an element of an array or container may be."""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from ptrfix.cpp import calls, flow, scopes, syntax
from ptrfix.cpp.accesses import Access, Use, is_array, type_made
from ptrfix.cpp.cells import Cell, Storage, cell_of, table_of
from ptrfix.cpp.changes import Life, life_of, runs_project_code, written_cells
from ptrfix.cpp.declarations import Declaration
from ptrfix.cpp.graph import ENTRY, Marks
from ptrfix.cpp.inference import class_of, type_of
from ptrfix.cpp.lexing import has_word
from ptrfix.cpp.views import View
from ptrfix.index.project import Index
from ptrfix.index.writers import writers_of
from ptrfix.infer.causes import unknown
from ptrfix.infer.lists import NO_PLAIN_ITEMS, elements_of, is_range, may_be_padded, may_be_range
from ptrfix.infer.members import cause_of_member, member_name, written_by
from ptrfix.infer.numbers import Bounds
from ptrfix.infer.terms import (
    NOTHING,
    Applied,
    Branch,
    Flow,
    Join,
    Store,
    Term,
    Unknown,
    Value,
)
from ptrfix.infer.variables import in_own_frame, is_alias, range_read_by

ANY_INDEX = Bounds(0, None)
_LISTS = ("argument_list", "parameter_list")
BoundsOf = Callable[[Term | None], Bounds]


def element_read(value: Value) -> Applied | None:
    """`a[i]`, `a.back()` and `it->second` as an item of their table."""
    view, node = value.body.view, value.node
    if node.type == "subscript_expression":
        table, index = syntax.unwrap(node.children[0]), syntax.index_of(node)
        held = type_of(view, table)
        if held is None or calls.is_project_class(view, held):
            return None
        is_keyed = len(held.arguments) > 1 or "Map" in held.name
        return Applied("item", value.at(table), value.at(index) if index and not is_keyed else None)
    if node.type == "call_expression" and (container := table_of(view, node)):
        return Applied("item", value.at(container))
    if node.type == "field_expression" and syntax.text(node.children[-1]) == "second":
        found = _container_searched(value.at(syntax.unwrap(node.children[0])))
        return Applied("item", found) if found else None
    return None


def _container_searched(iterator: Value) -> Value | None:
    view, node = iterator.body.view, iterator.node
    local = scopes.find_local(view, syntax.text(node), node)
    if local and (ranged := range_read_by(iterator.body, local)):
        return iterator.at(ranged) if _is_map(iterator.at(ranged)) else None
    if local and local.node and not life_of(iterator.body, local.node).writes:
        node = flow.initializer(local) or node
    receiver = syntax.receiver(node) if node.type == "call_expression" else None
    is_found = (
        receiver and syntax.callee_name(node) == "find" and syntax.operator(node.children[0]) == "."
    )
    is_known = receiver and calls.is_container(view, type_of(view, receiver))
    return iterator.at(receiver) if receiver and is_found and is_known else None


def _is_map(table: Value) -> bool:
    view = table.body.view
    held = class_of(view, table.node)
    return bool(held and calls.is_container(view, held) and held.name.lower().endswith("map"))


def item_of(
    project: Index | None, table: Value, index: Term | None, bounds_of: BoundsOf
) -> Iterator[Term]:
    view, node = table.body.view, syntax.unwrap(table.node)
    wanted = bounds_of(index)
    if node.type in ("initializer_list", "argument_list"):
        yield _listed(table.at(node), wanted)
    elif node.type == "pointer_expression" and syntax.operator(node) == "&":
        yield from [table.at(node.children[-1])] if wanted.high == 0 else []
    elif local := scopes.find_local(view, syntax.text(node), node):
        yield _of_local(table.at(node), local, wanted, bounds_of)
    elif (cell := cell_of(view, node)) and cell.storage in (Storage.MEMBER, Storage.GLOBAL):
        is_whole = node.type != "subscript_expression" and node.type != "call_expression"
        yield from [_of_member(project, table.at(node), cell)] if is_whole else []


def _listed(listed: Value, wanted: Bounds) -> Term:
    items = listed.node.named_children
    if any(each.type in NO_PLAIN_ITEMS for each in items):
        return unknown(listed, "the list has designators or nested lists")
    if is_range(listed.body.view, listed.node):
        return unknown(listed, "the braces hold a range of another list")
    branches = [Branch(listed.at(each)) for each in items[wanted.as_slice]]
    if (wanted.high is None or wanted.high >= len(items)) and may_be_padded(listed.node):
        branches.append(Branch(NOTHING))
    return Join(listed, tuple(branches))


def _of_local(table: Value, local: Declaration, wanted: Bounds, bounds_of: BoundsOf) -> Term:
    body, name, graph = table.body, local.node, table.body.graph
    is_shared = local.static or is_alias(body, local) or has_word(body.unseen, local.name)
    if name is None or is_shared or table.node not in graph.after:
        return unknown(table, f"other code may fill `{local.name}`")
    if (elements := elements_of(table, local)) is not None:
        return Join(table, tuple(elements[wanted.as_slice]))
    owner, point = in_own_frame(table, local), graph.after[table.node]
    life = life_of(body, name, True)
    if (latest := _latest_stores(owner, life, wanted, bounds_of)) is not None:
        return latest
    if life.escaped is not None and life.escaped <= point:
        return unknown(owner.at(name), f"`{local.name}` is handed to code that may fill it")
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
            branches.append(Branch(_initial(owner, local, wanted), Flow(name, stops)))
        elif access is None or (access.use is Use.STORE and step not in stores):
            continue
        elif access.use is Use.KEEP:
            branches.append(Branch(NOTHING))  # it may have grown by empty elements
        else:
            # An earlier store to another element lasts, so nothing ends a route but `stops`.
            branches.append(
                Branch(_stored(owner, access, local.name, wanted), Flow(access.actor, stops, True))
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


def _initial(owner: Value, local: Declaration, wanted: Bounds) -> Term:
    view, value, name = owner.body.view, local.value, local.node or owner.node
    is_own = is_array(view, name) or calls.is_container(view, type_of(view, name))
    if scopes.is_parameter(local) or (
        value and value.parent and value.parent.type == "for_range_loop"
    ):
        return unknown(owner.at(name), f"the elements of `{local.name}` come from elsewhere")
    if value is None or value.type == "null":
        return NOTHING
    if value.type == "initializer_list" and is_own and not may_be_range(view, name, value):
        return _listed(owner.at(value), wanted)
    return _replaced(owner.at(value), local.name)


def _replaced(value: Value, name: str) -> Term:
    """A table that is given fresh memory is empty. Any other source may still be written to."""
    node = syntax.unwrap(value.node)
    while node.type == "cast_expression":
        node = syntax.unwrap(node.children[-1])
    allocators = value.body.view.symbols.library.habits.allocators
    called = syntax.callee_name(node) if node.type == "call_expression" else ""
    made = type_of(value.body.view, node)
    is_raw = (
        allocators.match(called) and "realloc" not in called and (not made or made.name == "void")
    )
    is_fresh = node.type == "null" or is_raw
    if is_fresh or syntax.compact(node) in ("{}", "()", "0") or _is_blank(value.body.view, node):
        return NOTHING
    return unknown(value, f"the elements of `{name}` come from `{syntax.brief(node)}`")


def _is_blank(view: View, made: Node) -> bool:
    """Whether a container is constructed with no elements, or with a number of null ones."""
    listed = made.children[-1] if made.type == "call_expression" else made
    if listed.type not in _LISTS or not calls.is_container(
        view, type_made(view, listed.parent or listed)
    ):
        return False
    # The grammar reads `v(n)` as a function's declaration.
    given = [
        e.children[0] if e.type == "parameter_declaration" else e for e in listed.named_children
    ]
    count = type_of(view, given[0]) if given else None
    is_counted = count is not None and count.is_builtin and not count.pointers
    return not given or (
        is_counted and all(syntax.text(e) in ("nullptr", "NULL") for e in given[1:])
    )


def _stored(owner: Value, access: Access, name: str, wanted: Bounds) -> Term:
    value = access.value
    if value is None or access.use not in (Use.STORE, Use.ASSIGN):
        return unknown(
            owner.at(access.actor), f"`{name}` may be changed by `{syntax.brief(access.actor)}`"
        )
    if access.use is Use.ASSIGN:
        return (
            _listed(owner.at(value), wanted)
            if value.type == "initializer_list"
            else _replaced(owner.at(value), name)
        )
    table = syntax.receiver(access.actor)
    is_pair = syntax.callee_name(value) == "make_pair" or (
        value.type == "initializer_list" and table and _is_map(owner.at(table))
    )
    if (
        is_pair
        and syntax.callee_name(access.actor) == "insert"
        and len(syntax.arguments(access.actor)) == 1
    ):
        value = (syntax.arguments(value) or value.named_children or [value])[-1]
    return owner.at(value)


def _of_member(project: Index | None, table: Value, cell: Cell) -> Term:
    name = member_name(cell)
    if project is None:
        return unknown(table, f"`{name}` is filled elsewhere", f"{name}[]")
    writers = writers_of(project, table.body.view.symbols, cell, True)
    branches = []
    for write in writers.writes:
        owner = Value(write.body, write.access.actor)
        if write.access.use is not Use.KEEP:
            stored = _stored(owner, write.access, name, ANY_INDEX)
            is_plain = write.target is not None or write.access.value is not None
            branches.append(Branch(stored if is_plain else written_by(write, name), Store(write)))
    if writers.doubt or not branches:
        text = f"`{name}` {writers.doubt or 'is never filled in the project'}"
        branches.append(
            Branch(Unknown(cause_of_member(table, cell, text)._replace(fact=f"{name}[]")))
        )
    return Join(table, (*branches, Branch(NOTHING)))  # an element may be missing
