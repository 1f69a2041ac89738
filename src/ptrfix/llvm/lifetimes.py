"""Whether the object behind a pointer or reference may be gone by the time of a site."""

from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.control import ordering
from ptrfix.cpp.control.ordering import Events
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import accessed_class, behind_arrow, callee, type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import CppType
from ptrfix.llvm.holders import Holder
from ptrfix.memo import remembered

_MAX_NAMES = 24


def is_alive(view: View, holder: Holder, at: Node) -> bool:
    """Whether nothing that could end the object may run between its last sign of life and `at`."""
    function = ordering.outermost_function(at)
    if function is None or not holder.is_borrowed:
        return True
    if not (_threats(view, function, holder) or _is_assigned(view, holder)):
        return True
    signs, threats = _events(view, function, holder)
    graph = signs.graph

    def is_open(sign: Node) -> bool:
        """What a closed block owned is gone."""
        return syntax.holds(next(iter(scopes.enclosing_scopes(view, sign)), function), at)

    return graph.is_fresh(
        ordering.point_before(graph, at), signs.marks(is_open), threats.threats(at)
    )


@remembered
def _threats(view: View, function: Node, holder: Holder) -> list[Node]:
    owners = dict(_owners(view, holder))
    calls = (each for each in _calls(view, function) if _may_reach(view, each, owners))
    return [*_releases(view, function), *(calls if owners else ())]


@remembered
def _is_assigned(view: View, holder: Holder) -> bool:
    name = holder.local.node if holder.local else None
    return name is not None and any(map(flow.assigned_value, flow.uses(view, name)))


@remembered
def _events(view: View, function: Node, holder: Holder) -> tuple[Events, Events]:
    """The signs of life, and the threats. A holder that keeps its object is alive at first."""
    local = holder.local
    signs = [
        use
        for use in flow.mentions(view, holder.name, function.start_byte, function.end_byte)
        if use.parent is not None
        and (use.parent.type == "field_expression" or syntax.is_dereference(use.parent))
        and scopes.find_local(view, holder.name, use) == local
    ]
    if not _is_assigned(view, holder):
        made = local.value if local and not holder.is_parameter else None
        signs.append(made or function.children[0])
    threats = _threats(view, function, holder)
    return ordering.events(view, function, signs), ordering.events(view, function, threats)


@remembered
def _releases(view: View, function: Node) -> list[Node]:
    """What may destroy any object: no one can tell which names share it."""
    names = view.symbols.library.lists["releases"]
    return [
        node
        for node in _candidates(view, function)
        if node.type == "delete_expression"
        or (
            node.type == "call_expression"
            and syntax.callee_name(node) in names
            and _is_on_owner(view, node)
        )
        or (node.type == "destructor_name" and node.start_byte > function.children[-1].start_byte)
        or (node.type == "assignment_expression" and _replaces_owner(view, node))
    ]


def _is_on_owner(view: View, call: Node) -> bool:
    receiver = syntax.receiver(call)
    if receiver is not None:
        return _may_own(view, accessed_class(view, call.children[0]))
    return any(_may_own(view, type_of(view, each)) for each in syntax.arguments(call))


def _may_own(view: View, checked: CppType | None) -> bool:
    library = view.symbols.library
    if checked is None or view.symbols.is_a(checked, library.lists["context-bound"]):
        return True
    if checked.pointers or checked.is_builtin:
        return False
    return checked.name not in library.bases or any(
        _may_own(view, each) for each in checked.arguments
    )


def _replaces_owner(view: View, assignment: Node) -> bool:
    target = type_of(view, assignment.children[0])
    held = behind_arrow(view, target) if target and not target.pointers else None
    return bool(view.symbols.is_a(held, view.symbols.library.lists["context-bound"]))


@remembered
def _candidates(_: View, function: Node) -> list[Node]:
    kinds = ("delete_expression", "call_expression", "destructor_name", "assignment_expression")
    return [each for each in syntax.descendants(function) if each.type in kinds]


def _calls(view: View, function: Node) -> Iterator[Node]:
    return (each for each in _candidates(view, function) if each.type == "call_expression")


def _owners(view: View, holder: Holder) -> Iterator[tuple[str, bool]]:
    """The pointers that the holder is or was taken from, each with whether it is a local."""
    if holder.indirect:
        yield holder.name, holder.local is not None
    pending = [holder.local.value] if holder.local and holder.local.value else []
    for value in pending:
        for node in syntax.descendants(value):
            if node.type not in ("identifier", "field_expression"):
                continue
            local = scopes.find_local(view, syntax.text(node), node)
            held = behind_arrow(view, type_of(view, node))
            if view.symbols.is_a(held, view.symbols.library.lists["context-bound"]):
                yield syntax.text(node), local is not None
            if local and local.value and len(pending) < _MAX_NAMES:
                pending.append(local.value)


def _may_reach(view: View, call: Node, owners: dict[str, bool]) -> bool:
    """Whether the call may run code of the project that can get at one of the pointers."""
    found, library = callee(view, call), view.symbols.library
    if found.declarations and all(each.described for each in found.declarations):
        return False
    receiver = syntax.receiver(call)
    called = type_of(view, receiver) if receiver else None
    called = behind_arrow(view, called) or called
    if (called and called.name in library.bases) or flow.is_debug_only(view, call):
        return False
    is_lambda = scopes.find_local(view, syntax.text(call.children[0]), call) is not None
    passed = {syntax.compact(each).lstrip("&") for each in syntax.arguments(call)}
    return is_lambda or not all(owners.values()) or not passed.isdisjoint(owners)
