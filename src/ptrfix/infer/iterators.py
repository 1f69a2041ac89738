"""How far an iterator has come from the expression that made it."""

import re
from typing import NamedTuple

from ptrfix.cpp.control.changes import is_disturbed, life_of
from ptrfix.cpp.control.graph import Marks
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses.accesses import Access, Use, is_advance
from ptrfix.infer.terms import Applied, Branch, Flow, Join, Route, Same, Value
from ptrfix.infer.variables import in_own_frame, is_alias, reference_in

_COUNT = re.compile(r"0|[1-9]\d*")  # a leading zero would make it octal
_STEPPING = re.compile(rb"\+[+=]|advance")


class Advance(NamedTuple):
    start: Value
    steps: int | None  # None for any number
    route: Route


def advance_of(value: Value) -> Advance | None:
    """For `x + 2`, `&x[2]`, `std::next(x)`, and a local that is only stepped on."""
    node, symbol = value.node, syntax.operator(value.node)
    if node.type == "binary_expression" and symbol == "+":
        return _by_count(value.at(node.children[0]), syntax.text(node.children[-1]))
    if (arguments := syntax.arguments(node)) and syntax.compact(node.children[0]) == "std::next":
        start, *count = arguments
        return _by_count(value.at(start), syntax.text(count[0]) if count else "1")
    element = node.children[-1] if node.type == "pointer_expression" and symbol == "&" else node
    if element != node and element.type == "subscript_expression":
        index = syntax.index_of(element)
        return _by_count(value.at(element.children[0]), syntax.text(index)) if index else None
    if node.type == "update_expression" and symbol == "++":
        return _of_local(value.at(node.named_children[0]), int(node.children[0].type == "++"))
    found = _of_local(value, 0) if node.type == "identifier" else None
    return found if found and found.steps != 0 else None


def of_any_in_range(name: str, address: Value) -> Join | None:
    """For the `&x` of `for (T &x : range)`, a property that speaks of each one in the range."""
    local = reference_in(address)
    ranged = local.value if local else None
    if not (local and ranged and ranged.parent and ranged.parent.type == "for_range_loop"):
        return None
    each = Applied(name, in_own_frame(address, local).at(ranged))
    return Join(address, (Branch(each, Flow(ranged, ())),))


def _by_count(start: Value, count: str) -> Advance:
    return Advance(start, int(count) if _COUNT.fullmatch(count) else None, Same())


def _of_local(read: Value, steps: int) -> Advance | None:
    body, graph = read.body, read.body.graph
    local = scopes.find_local(body.view, syntax.text(read.node), read.node)
    if local is None or local.node is None or not _STEPPING.search(body.view.code):
        return None
    if local.static or is_alias(body, local) or body.unseen or read.node not in graph.after:
        return None
    life = life_of(body, local.node)
    if life.escaped is not None or is_disturbed(body, read.node, Marks(life.steps)):
        return None
    owner, point = in_own_frame(read, local), graph.after[read.node]
    while len(reaching := graph.nearest([point], Marks(life.steps))) == 1 and reaching[0] <= point:
        access = life.writes.get(reaching[0])
        if access is None:
            first = flow.initializer(local)
            return Advance(owner.at(first), steps, Flow(local.node, (), True)) if first else None
        if access.use is Use.ASSIGN and access.value:
            return Advance(owner.at(access.value), steps, Flow(access.actor, (), True))
        if not _COUNT.fullmatch(stride := _stride_of(access)):
            break
        steps, point = steps + int(stride), reaching[0] - 1
    first = flow.initializer(local) if all(map(_stride_of, life.writes.values())) else None
    return Advance(owner.at(first), None, Flow(local.node, (), True)) if first else None


def _stride_of(write: Access) -> str:
    """As it is written in `it += 2` or `std::advance(it, 2)`. Empty for a write that is no step."""
    actor = write.actor
    if actor.type == "call_expression":
        return syntax.text(syntax.arguments(actor)[-1]) if is_advance(actor) else ""
    return {"++": "1", "+=": syntax.text(actor.children[-1])}.get(syntax.operator(actor), "")
