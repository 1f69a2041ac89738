"""Where a function changes a value by hand, so that asking it no longer gives the pointee."""

from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import step_of
from ptrfix.cpp.names.inference import class_of, type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses.cells import Storage, cell_of
from ptrfix.infer.causes import unknown
from ptrfix.infer.terms import Built, Receiver, Term, Value
from ptrfix.memo import remembered


def unless_retyped(form: Term) -> Term:
    """The form, or else why the value that it asks may be halfway through a change."""
    parts = form.parts if isinstance(form, Built) else ()
    for part in (each for each in parts if isinstance(each, Value | Receiver)):
        # A receiver is an instruction that speaks for its operand.
        value = part.call if isinstance(part, Receiver) else part
        change = _change_before(value, isinstance(part, Receiver))
        if change and _may_be_value(value.body.view, part.node):
            return _doubt(change)
    return form


def doubt_about(read: Value) -> Term | None:
    """A variable's pointer may have got another type under any other name."""
    body, retypers = read.body, read.body.view.symbols.library.habits.retypers
    if read.node.type == "call_expression" or not any(map(body.view.words.has, retypers)):
        return None
    changes = _own_changes_before(read, False)
    return next((_doubt(e) for e in changes if syntax.callee_name(e.node) in retypers), None)


def _doubt(change: Value) -> Term:
    text = f"`{syntax.brief(change.node)}` may change the type of a pointer by hand"
    return unknown(change, text)._replace(actor=change)


def _may_be_value(view: View, asked: Node | None) -> bool:
    held = class_of(view, asked) if asked else None
    return view.symbols.is_a(held, view.symbols.library.habits.erasable) is not False


def _change_before(value: Value, is_user: bool) -> Value | None:
    """In its own function, or in a caller on the way there."""
    own = next(_own_changes_before(value, is_user), None)
    return own or (_change_before(value.frame.call, is_user) if value.frame else None)


def _own_changes_before(value: Value, is_user: bool) -> Iterator[Value]:
    graph, step = value.body.graph, step_of(value.body, value.node)
    for at, change in _changes(value.body, is_user).items():
        # A lambda may run at any time once it is made.
        made = (graph.before[e] for e in syntax.ancestors(change) if e.type == "lambda_expression")
        if step is None or graph.leads(min(made, default=at), [step]):
            yield value.at(change)


@remembered
def _changes(body: Body, of_operands: bool) -> dict[int, Node]:
    view, lists = body.view, body.view.symbols.library.lists
    names = {*lists["retypes"], *(lists["retargets"] if of_operands else ())}
    if not (of_operands or any(map(view.words.has, names))):
        return {}

    def is_change(node: Node) -> bool:
        if node.type != "assignment_expression":
            return syntax.callee_name(node) in names
        target = syntax.unwrap(node.children[0])
        held, cell = type_of(view, target), cell_of(view, target)
        is_slot = view.symbols.is_a(held, lists["operand-slot"])
        may_be_slot = held is None and cell is not None and cell.storage is Storage.MEMORY
        return of_operands and bool(is_slot or may_be_slot or target.type == "call_expression")

    acts = ((step, body.graph.nodes[step]) for step in body.graph.acts)
    return {step: node for step, node in acts if node and is_change(node)}
