"""The elements that one initialiser, assignment or store gives a table."""

from tree_sitter import Node

from ptrfix.cpp.control.changes import Life
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import class_of, type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Access, Use, is_array
from ptrfix.cpp.uses.sharing import type_made
from ptrfix.infer import tuples
from ptrfix.infer.causes import unknown
from ptrfix.infer.lists import has_plain_items, is_range, may_be_padded, may_be_range
from ptrfix.infer.numbers import ANY_INDEX, Bounds
from ptrfix.infer.terms import (
    NOTHING,
    Applied,
    Branch,
    Join,
    Literal,
    Term,
    Value,
)

_LISTS = ("argument_list", "parameter_list")


def is_map(table: Value) -> bool:
    return calls.is_map(table.body.view, class_of(table.body.view, table.node))


def owns_elements(value: Value) -> bool:
    return calls.is_owning_container(value.body.view, type_of(value.body.view, value.node))


def listed_item(listed: Value, wanted: Bounds) -> Term:
    items = listed.node.named_children
    if not has_plain_items(listed.body.view, listed.node):
        return unknown(listed, "the list has designators, nested lists or an unseen macro")
    if is_range(listed.body.view, listed.node):
        return unknown(listed, "the braces hold a range of another list")
    branches = [Branch(listed.at(each)) for each in items[wanted.as_slice]]
    if (wanted.high is None or wanted.high >= len(items)) and may_be_padded(listed.node):
        branches.append(Branch(NOTHING))
    return Join(listed, tuple(branches))


def initial_item(owner: Value, local: Declaration, wanted: Bounds) -> Term:
    view, value, name = owner.body.view, local.value, local.node or owner.node
    is_own = is_array(view, name) or calls.is_container(view, type_of(view, name))
    if scopes.is_parameter(local) or (
        value and value.parent and value.parent.type == "for_range_loop"
    ):
        return unknown(owner.at(name), f"the elements of `{local.name}` come from elsewhere")
    if value is None or value.type == "null":
        return NOTHING
    if value.type == "initializer_list" and is_own and not may_be_range(view, name, value):
        return listed_item(owner.at(value), wanted)
    if is_own and not _is_blank(view, value) and (filling := _filling(view, value)):
        return owner.at(filling)
    copies = is_own and owns_elements(owner.at(name))
    return (
        copied_item(owner.at(value), local.name, wanted)
        if copies
        else _replaced(owner.at(value), local.name)
    )


def is_borrowed(owner: Value, local: Declaration, life: Life) -> bool:
    """Whether the local may point at elements that have other names too."""
    name = owner.at(local.node or owner.node)
    if is_array(owner.body.view, name.node) or owns_elements(name):
        return False
    given = (each.value for each in life.writes.values() if each.use is Use.ASSIGN)
    sources = (_replaced(owner.at(each), local.name) for each in given if each)
    return any(each is not NOTHING for each in (initial_item(owner, local, ANY_INDEX), *sources))


def copied_item(source: Term, name: str, wanted: Bounds) -> Term:
    """The element of a container that is made from the source."""
    if not isinstance(source, Value):
        return source
    view, node = source.body.view, source.node
    if owns_elements(source) and not calls.constructed_type(view, node):
        return Applied(
            "item", source, Literal(str(wanted.low)) if wanted.low == wanted.high else None
        )
    is_listed = node.type == "initializer_list" and node.named_children
    if is_listed and not may_be_range(view, node.parent or node, node):
        return listed_item(source, wanted)
    return _replaced(source, name)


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
    given = _counted(view, made)
    return given is not None and all(syntax.text(each) in ("nullptr", "NULL") for each in given)


def _filling(view: View, made: Node) -> Node | None:
    """The `x` of `v(n, x)`."""
    given = _counted(view, made)
    return given[0] if given and len(given) == 1 else None


def _counted(view: View, made: Node) -> list[Node] | None:
    """What follows the size, if a container is constructed with one or with nothing."""
    listed = made.children[-1] if made.type == "call_expression" else made
    held = type_made(view, listed.parent or listed) if listed.type in _LISTS else None
    if not calls.is_container(view, held):
        return None
    given = syntax.constructor_arguments(listed)
    count = type_of(view, given[0]) if given else None
    is_counted = count is not None and count.is_builtin and not count.pointers
    if not is_counted:
        return None if given else []
    return [] if calls.is_map(view, held) else given[1:]  # a map's number is that of its buckets


def stored_item(owner: Value, access: Access, name: str, wanted: Bounds) -> Term:
    value = access.value
    if value is None or access.use not in (Use.STORE, Use.ASSIGN):
        return unknown(
            owner.at(access.actor), f"`{name}` may be changed by `{syntax.brief(access.actor)}`"
        )
    if access.use is Use.ASSIGN and owns_elements(owner.at(access.actor)):
        return copied_item(owner.at(value), name, wanted)
    if access.use is Use.ASSIGN:
        return (
            listed_item(owner.at(value), wanted)
            if value.type == "initializer_list"
            else _replaced(owner.at(value), name)
        )
    if _inserts_range(owner.body.view, access.actor):
        return _any_in_range(owner.at(access.actor), name)
    return _added(owner.at(access.actor), owner.at(value))


def _inserts_range(view: View, store: Node) -> bool:
    given = syntax.arguments(store) if syntax.callee_name(store) == "insert" else []
    count = type_of(view, given[1]) if len(given) == 3 else None
    return len(given) == 3 and not (count and count.is_builtin and not count.pointers)


def _any_in_range(store: Value, name: str) -> Term:
    """Of `insert(at, list.begin(), list.end())`."""
    first = syntax.arguments(store.node)[1]
    source = syntax.receiver(first) if syntax.callee_name(first) == "begin" else None
    if source is None or not owns_elements(store.at(source)) or is_map(store.at(source)):
        return unknown(store, f"`{name}` may be changed by `{syntax.brief(store.node)}`")
    return Applied("item", store.at(source))


def _added(store: Value, last: Value) -> Term:
    """The element that a store gives, which is as a rule its last operand."""
    view, given = store.body.view, syntax.arguments(store.node)
    table = syntax.receiver(store.node) if given else None
    held = class_of(view, table) if table else None
    if held is None:
        return last
    is_keyed, called = calls.is_map(view, held), syntax.callee_name(store.node)
    if is_keyed and len(given) == 1:
        return tuples.part(last, 1)
    element = held.arguments[is_keyed and len(held.arguments) > 1] if held.arguments else None
    if not calls.is_tuple(element) or len(given) == 1 + is_keyed:
        return last
    if called == "emplace_back":
        return store.at(store.node.children[-1])
    return unknown(store, f"`{syntax.brief(store.node)}` makes the element from its parts")
