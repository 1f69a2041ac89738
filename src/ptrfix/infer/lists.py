"""Arrays and sequences whose length, or whose start, is fixed where they are read."""

import re
from itertools import pairwise

from tree_sitter import Node

from ptrfix.cpp.control.changes import Life, life_of
from ptrfix.cpp.control.configurations import includes_inside
from ptrfix.cpp.control.graph import Marks
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.parsing.expansion import COUNT
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Access, Use, is_array
from ptrfix.infer.terms import Branch, Flow, Value
from ptrfix.infer.variables import in_own_frame, is_alias
from ptrfix.memo import remembered

_NO_PLAIN_ITEMS = ("initializer_pair", "initializer_list", "parameter_pack_expansion")


def length_of(table: Value) -> int | None:
    view, node = table.body.view, syntax.unwrap(table.node)
    local = scopes.find_local(view, syntax.text(node), node)
    if local is None:
        listed = _listed(view, node, node)
    elif local.node and local.node.parent and is_array(view, node):
        if size := local.node.parent.child_by_field_name("size"):
            return int(syntax.text(size)) if syntax.text(size).isdigit() else None
        listed = _listed(view, node, local.value)
    else:
        elements = elements_of(table.at(node), local)
        return None if elements is None else len(elements)
    return None if listed is None else len(listed)


def elements_of(table: Value, local: Declaration) -> list[Branch] | None:
    """Those of a local sequence, in order, if every path appends the same ones."""
    body, name, view = table.body, local.node, table.body.view
    life = _life_if_own(table, local)
    if name is None or life is None or life.declaration is None:
        return None
    owner, point = in_own_frame(table, local), body.graph.after[table.node]
    appended: list[Branch] = []
    stops = [life.declaration]
    while (reaching := body.graph.nearest([point], Marks(life.steps))) != stops:
        access = life.writes.get(reaching[0]) if len(reaching) == 1 else None
        if access is None or reaching[0] > point:
            return None
        called = syntax.callee_name(access.actor)
        if access.use is Use.STORE and access.value and _appends_one(access.actor):
            appended.append(Branch(owner.at(access.value), Flow(access.actor, stops, True)))
        elif called == "clear" and access.use is Use.KEEP:
            return appended[::-1]
        elif called != "reserve":
            return None
        point = reaching[0] - 1
    first = _first_elements(view, table.node, local)
    if first is None:
        return None
    return [*(Branch(owner.at(each), Flow(name, stops)) for each in first), *reversed(appended)]


def leading_elements(table: Value, local: Declaration) -> list[Branch]:
    """The first ones of a local sequence that only grows, as far as every path gives the same."""
    life, graph = _life_if_own(table, local), table.body.graph
    first = _first_elements(table.body.view, table.node, local) if life else None
    if life is None or life.declaration is None or local.node is None or first is None:
        return []
    if not all(map(_only_appends, life.writes.values())):
        return []
    owner, stops = in_own_frame(table, local), [life.declaration]
    found = [Branch(owner.at(each), Flow(local.node, stops)) for each in first]
    for previous, step in pairwise(life.steps):
        _, actor, value, _ = life.writes[step]
        is_next = graph.nearest([step - 1], Marks(life.steps)) == [previous]
        is_sure = graph.nearest([graph.after[table.node]], Marks([*stops, step])) == [step]
        if not (is_next and is_sure and (_appends_one(actor) or value is None)):
            break
        found += [Branch(owner.at(value), Flow(actor, stops, True))] if value else []
    return found


def _life_if_own(table: Value, local: Declaration) -> Life | None:
    """That of a local container which no other code can have changed before this read."""
    body, view = table.body, table.body.view
    is_shared = local.static or is_alias(body, local) or body.may_use_unseen(local.name)
    is_own = calls.is_container_object(view, type_of(view, table.node))
    if local.node is None or is_shared or not is_own or table.node not in body.graph.after:
        return None
    life = life_of(body, local.node, True)
    return None if life.has_escaped_by(body.graph.after[table.node]) else life


def _only_appends(write: Access) -> bool:
    called, receiver = syntax.callee_name(write.actor), syntax.receiver(write.actor)
    if write.use is not Use.STORE or write.actor.type != "call_expression" or receiver is None:
        return write.use is Use.KEEP and called == "reserve"
    is_at_end = syntax.compact(syntax.arguments(write.actor)[0]) == f"{syntax.text(receiver)}.end()"
    return called.endswith("_back") or (called == "insert" and is_at_end)


def _appends_one(call: Node) -> bool:
    return syntax.callee_name(call).endswith("_back") and len(syntax.arguments(call)) == 1


def _first_elements(view: View, table: Node, local: Declaration) -> list[Node] | None:
    if scopes.is_parameter(local):
        return None
    is_ranged = local.value and local.value.parent and local.value.parent.type == "for_range_loop"
    return [] if local.value is None else None if is_ranged else _listed(view, table, local.value)


def _listed(view: View, table: Node, braces: Node | None) -> list[Node] | None:
    if braces is None or braces.type != "initializer_list" or may_be_range(view, table, braces):
        return None
    return braces.named_children if has_plain_items(view, braces) else None


def has_plain_items(view: View, listed: Node) -> bool:
    items = listed.named_children
    return not _includes_text(view) and all(is_plain_item(view, each) for each in items)


@remembered
def _includes_text(view: View) -> bool:
    """An `#include` in the declaration may add items to any of its lists."""
    file = view.symbols.includes.main
    return bool(includes_inside(file, file.outline.declaration_at(view.offset)))


def is_plain_item(view: View, item: Node) -> bool:
    """Whether it is one element. A macro that is out of sight may stand for several."""
    is_hidden = calls.is_unseen_macro(view, item) or _may_be_several(view, item)
    return not (item.type in _NO_PLAIN_ITEMS or is_hidden)


def _may_be_several(view: View, item: Node) -> bool:
    """As a macro that differs between builds may."""
    inner = syntax.unwrap(item)
    if inner.type == "compound_statement":
        return any(each.type == "comma_expression" for each in syntax.descendants(inner))
    macros = view.symbols.includes.macros(syntax.text(inner)) if inner.child_count == 0 else ()
    return any("," in each.body for each in macros)


def array_literal(node: Node) -> Node | None:
    """The braces of `(T[]){a, b}`."""
    is_literal = node.type == "compound_literal_expression"
    return node.children[-1] if is_literal and syntax.text(node.children[1]).endswith("]") else None


def may_be_padded(listed: Node) -> bool:
    """Whether the table may have more elements than the braces give it, which are then zero."""
    if listed.parent and array_literal(listed.parent):
        return not syntax.compact(listed.parent.children[1]).endswith("[]")
    declarator = listed.parent.child_by_field_name("declarator") if listed.parent else None
    if declarator is None:
        return syntax.is_field(listed, "right")
    written = syntax.compact(declarator)
    return not written.endswith(("[]", f"[{listed.named_child_count}]"))


def may_be_range(view: View, table: Node, listed: Node) -> bool:
    """Braces may also hand a container two iterators, another container, or a size and a value."""
    types = [type_of(view, each) for each in listed.named_children]
    is_short = not is_array(view, table) and len(types) <= 2
    is_number = listed == table and len(types) == 1 and types[0] and types[0].is_builtin
    return is_short and not is_number and not all(each and each.pointers == 1 for each in types)


def is_range(view: View, listed: Node) -> bool:
    """Whether braces that are no array's surely start with an iterator or another list."""
    if listed.named_child_count not in (1, 2) or listed.type != "initializer_list":
        return False
    first = type_of(view, listed.named_children[0])
    is_argument = syntax.call_taking(listed) is not None
    return is_argument and first is not None and (first.pointers > 1 or bool(first.arguments))


def counted_by(value: Value) -> Value | None:
    """The array of `sizeof(a) / sizeof(a[0])`."""
    match = COUNT.fullmatch(re.sub(rb"[\s()]", b"", value.node.text or b""))
    names = (each for each in syntax.descendants(value.node) if each.type == "identifier")
    name = next(names, None) if match else None
    held = type_of(value.body.view, name) if name and is_array(value.body.view, name) else None
    return value.at(name) if name and held and _has_whole_items(held) else None


def _has_whole_items(array: CppType) -> bool:
    """One item in braces may be several characters, and several may be one row."""
    return array.pointers == (1 if array.is_builtin else 2) and array.name != "char"
