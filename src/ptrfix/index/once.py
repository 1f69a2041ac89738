"""Whether a member is given a value only once for each object, or a global once in a run."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.names.inference import resolve_at
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.symbols import Symbols, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import has_word
from ptrfix.cpp.text.types import parse_type
from ptrfix.cpp.uses.accesses import Use
from ptrfix.cpp.uses.cells import Cell, Storage
from ptrfix.cpp.uses.overwriting import objects_overwritten
from ptrfix.index.callers import callers_of
from ptrfix.index.functions import Function
from ptrfix.index.project import Index, Mention
from ptrfix.index.reaching import OWN_OBJECT, may_name
from ptrfix.index.writers import Write, writers_of
from ptrfix.memo import remembered

_MAX_CALLS_UP = 3
_ASSIGNMENT = re.compile(rb"\s*=(?!=)")
_BLANKS = ("nullptr", "NULL", "0", "")


@remembered
def is_set_once(project: Index, symbols: Symbols, cell: Cell, before: str | None) -> bool:
    """By a constructor or by `main`, or by a helper that only those call.

    No code that has the word `before` in it may run first.
    """
    is_member, writes = cell.storage is Storage.MEMBER, writers_of(project, symbols, cell).writes
    if not all(_is_plain(each, cell) for each in writes):
        return False
    acts = [Mention(each.body, each.access.actor) for each in writes if each.target]
    for _ in range(_MAX_CALLS_UP):
        if any(_may_repeat(each, acts) for each in acts):
            return False
        if before and any(_may_follow(project, each, before) for each in acts):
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
    if _replaces_own_object(body.view):
        return True
    # An act ends after its operands, so the point just before it lies behind those.
    again = [graph.after.get(each.node, 1) - 1 for each in acts if each.body is body]
    return graph.leads(graph.after[node], again)


def _replaces_own_object(view: View) -> bool:
    for use in OWN_OBJECT.finditer(view.code):
        call = syntax.call_taking(view.node_at(*use.span()))
        if _ASSIGNMENT.match(view.code, use.end()) or (call and objects_overwritten(view, call)):
            return True
    return False


def _may_follow(project: Index, act: Mention, word: str) -> bool:
    body, graph = act.body, act.body.graph

    def has_word_in_it(step: int) -> bool:
        node = graph.nodes[step]
        if node is None or node.type == "field_initializer":
            return False
        is_own = node.type == "assignment_expression" and has_word(node.text or b"", word)
        return is_own or may_name(project, body, node, word)

    point = graph.after[act.node] - 1
    return graph.nearest([point], Marks(graph.acts, has_word_in_it)) != [ENTRY]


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
        and not any(_names_class(act.body.view, each.children[0], name) for each in listed)
    )


def _names_class(view: View, written: Node, name: str) -> bool:
    meant = resolve_at(view, parse_type(syntax.text(written)), written)
    return name in (syntax.text(syntax.last_name(written)), meant and path_of(meant.name)[-1])
