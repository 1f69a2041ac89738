"""Whether a member is given a value only once for each object, or a global once in a run."""

from collections.abc import Sequence

from ptrfix.cpp import syntax
from ptrfix.cpp.accesses import Use
from ptrfix.cpp.cells import Cell, Storage
from ptrfix.cpp.methods import method_at
from ptrfix.index.callers import callers_of
from ptrfix.index.functions import Function
from ptrfix.index.project import Index, Mention
from ptrfix.index.writers import Write

_MAX_CALLS_UP = 3
_BLANKS = ("nullptr", "NULL", "0", "")


def is_set_once(project: Index, cell: Cell, writes: Sequence[Write]) -> bool:
    """By a constructor or by `main`, or by a helper that only those call. `writes` are all."""
    is_member = cell.storage is Storage.MEMBER
    if not all(_is_plain(each, cell) for each in writes):
        return False
    acts = [Mention(each.body, each.access.actor) for each in writes if each.target]
    for _ in range(_MAX_CALLS_UP):
        if any(_may_repeat(each, acts) for each in acts):
            return False
        roots = [each for each in acts if _starts(each, cell)]
        helpers = {(e.body.path, e.body.span): e for e in acts if e not in roots}
        if len(helpers) != 1:
            return not helpers
        ((body, act),) = helpers.values()
        callers = callers_of(project, Function(body, body.function or act))
        if callers.doubt or (is_member and not all(map(_is_on_own_object, callers.calls))):
            return False
        acts = [*roots, *callers.calls]
    return False


def _is_plain(write: Write, cell: Cell) -> bool:
    """An assignment, which in a method goes to its own object, or a start as null."""
    if write.target is None:
        start = syntax.compact(write.access.value or write.access.actor).strip("(){}")
        return start in _BLANKS and cell.held is not None and cell.held.pointers > 0
    is_own = syntax.compact(write.target).removeprefix("this->") == cell.name
    return write.access.use is Use.ASSIGN and (is_own or cell.storage is Storage.GLOBAL)


def _is_on_own_object(call: Mention) -> bool:
    receiver = syntax.receiver(call.node)
    return receiver is None or receiver.type == "this"


def _may_repeat(act: Mention, acts: Sequence[Mention]) -> bool:
    """Whether one run of its function may get to the act, and then to one of them again."""
    body, node = act
    graph = body.graph
    if body.unseen or node not in graph.after or syntax.function_of(node) != body.function:
        return True
    # An act ends after its operands, so the point just before it lies behind those.
    again = [graph.after.get(each.node, 1) - 1 for each in acts if each.body is body]
    return graph.leads(graph.after[node], again)


def _starts(act: Mention, cell: Cell) -> bool:
    """Whether it lies in `main`, or in a constructor of the member's class that calls no other."""
    method = method_at(act.body.view, act.node)
    if cell.storage is Storage.GLOBAL:
        return method.name == "main" and not method.scope.path
    name = method.name.rpartition("::")[2]
    listed = (e for e in act.body.graph.nodes if e and e.type == "field_initializer")
    is_own = method.this is not None and method.this.name == cell.owner
    return (
        is_own
        and name == (cell.owner or "").rpartition("::")[2]
        and all(syntax.text(syntax.last_name(each.children[0])) != name for each in listed)
    )
