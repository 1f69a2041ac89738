"""What a call stores in a variable that it is lent as an out-parameter."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control import versioned
from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import type_of_local
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses.accesses import Use, access_of
from ptrfix.index.callees import functions_called
from ptrfix.index.functions import Function
from ptrfix.index.lending import is_lent_for_reading
from ptrfix.index.project import Index
from ptrfix.infer.cases import may_run
from ptrfix.infer.causes import unknown
from ptrfix.infer.summaries import is_too_far
from ptrfix.infer.terms import Branch, Frame, Join, Return, Value
from ptrfix.memo import remembered

_MAX_DEPTH = 4
_TESTS = ("condition_clause", "unary_expression")


class Output(NamedTuple):
    """A parameter through which its function only reads and assigns one pointer."""

    function: Function
    stores: dict[int, "Node | Loan"]  # by step: the value, or the call that it is lent to in turn


class Loan(NamedTuple):
    call: Node
    outputs: list[Output]  # one for each function that the call may run


@remembered
def loans_of(project: Index, body: Body, name: Node) -> dict[int, Loan] | None:
    """By step. None unless they are the only ways in which other code gets at the local."""
    view, found = body.view, dict[int, Loan]()
    for use in flow.uses(view, name):
        access = access_of(view, use)
        if access.use is Use.READ or is_lent_for_reading(project, body, use, access):
            continue
        if scopes.lambdas_between(view, name, use):
            return None
        if access.use is Use.ESCAPE:
            loan = loan_at(project, body, use)
            if loan is None or found.setdefault(body.graph.after[loan.call], loan) is not loan:
                return None
    return found


def loan_at(project: Index, body: Body, use: Node) -> Loan | None:
    """If the variable, or its address, is an argument."""
    is_address = use.parent is not None and syntax.takes_address(use.parent)
    argument = use.parent if use.parent and is_address else use
    return _loan(project, body, argument, is_address, _MAX_DEPTH)


def _loan(project: Index, body: Body, argument: Node, is_address: bool, depth: int) -> Loan | None:
    call = syntax.call_taking(argument)
    arguments = syntax.arguments(call) if call and call.type == "call_expression" else []
    if call not in body.graph.after or argument not in arguments or not (call and depth):
        return None
    if _may_have_handler(body, call) or any("pack" in each.type for each in arguments):
        return None
    outputs = []
    for function in functions_called(project, body, call):
        output = _output(project, function, arguments.index(argument), is_address, depth - 1)
        if output is None:
            return None
        outputs.append(output)
    return Loan(call, outputs) if outputs else None


def _may_have_handler(body: Body, call: Node) -> bool:
    """A handler may see any store of a callee that throws."""
    tries = (each for each in syntax.ancestors(call) if each.type == "try_statement")
    return body.view.words.has("catch") and (body.view.root.has_error or any(tries))


@remembered
def _output(
    project: Index, function: Function, index: int, is_address: bool, depth: int
) -> Output | None:
    body, view = function.body, function.body.view
    if function.is_lambda or body.unseen or body.graph.tangles or function.node.has_error:
        return None
    local = function.local_at(index)
    held = type_of_local(view, local) if local else None
    if not (local and local.node and held) or versioned.may_change_in(body, local.name):
        return None
    if (held.pointers, held.reference) != (1 + is_address, not is_address):
        return None
    stores: dict[int, Node | Loan] = {}
    for use in flow.uses(view, local.node):
        user = use.parent or use
        is_followed = syntax.is_dereference(user)
        access = access_of(view, user if is_address and is_followed else use)
        store: Node | Loan | None
        if is_address and not is_followed:
            if user.type in _TESTS or syntax.operator(user) in ("==", "!=", "&&", "||"):
                continue
            store = _loan(project, body, use, True, depth)
        elif access.use is Use.READ:
            continue
        elif access.use is Use.ASSIGN:
            store = access.value
        else:
            store = None if is_address else _loan(project, body, use, False, depth)
        step = body.graph.after.get(store.call if isinstance(store, Loan) else access.actor)
        is_own = syntax.function_of(use) == function.node
        if store is None or step is None or step in stores or not is_own:
            return None
        stores[step] = store
    return Output(function, stores)


def stored_by(caller: Value, loan: Loan, *, is_shared: bool = False) -> Join:
    """What the call may store. It has no branch for a path that stores nothing.

    Other code may read a variable that `is_shared` before the call ends, so each store counts.
    """
    call = caller.at(loan.call)
    return Join(call, tuple(e for one in loan.outputs for e in _stores(call, one, is_shared)))


def may_skip(loan: Loan) -> bool:
    """Whether the call may leave the local as it was."""
    return any(ENTRY in _last_steps(each) for each in loan.outputs)


def _stores(call: Value, output: Output, is_shared: bool) -> Iterator[Branch]:
    function = output.function
    if is_too_far(call, [function]):
        text = f"`{function.name}` is recursive, or lies too many calls away"
        yield Branch(unknown(Value(function.body, function.node), text))
        return
    frame = Frame(call, function)
    for step in output.stores if is_shared else _last_steps(output):
        if step != ENTRY and may_run(frame, step):
            store = output.stores[step]
            inside = Value(function.body, function.node, frame)
            if isinstance(store, Loan):
                yield Branch(stored_by(inside, store, is_shared=is_shared), Return(frame))
            else:
                yield Branch(inside.at(store), Return(frame))


def _last_steps(output: Output) -> list[int]:
    """The stores that may be the last before the function ends."""
    graph, stores = output.function.body.graph, output.stores
    sure = [
        step for step, each in stores.items() if not (isinstance(each, Loan) and may_skip(each))
    ]
    last = graph.nearest(graph.exits, Marks(sorted(sure)))
    return last + [e for e in stores if e not in sure and graph.leads(e, graph.exits, sorted(sure))]
