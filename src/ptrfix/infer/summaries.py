"""What a helper returns, and what a parameter is given."""

from collections.abc import Iterator, Sequence
from math import prod

from tree_sitter import Node

from ptrfix.cpp.control.graph import ENTRY
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import callee, type_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import function_declarator
from ptrfix.cpp.uses import calls
from ptrfix.index.accessors import gives_reference
from ptrfix.index.callees import functions_called
from ptrfix.index.callers import callers_of
from ptrfix.index.constructions import passed_to
from ptrfix.index.functions import Function, is_constructor, qualified_name
from ptrfix.index.project import Index
from ptrfix.infer.cases import is_reached
from ptrfix.infer.causes import unknown
from ptrfix.infer.terms import (
    NOTHING,
    Argument,
    Branch,
    Call,
    Frame,
    Join,
    Lasting,
    Literal,
    Return,
    Term,
    Value,
)

MAX_FRAMES = 5
_MAX_PATHS = 64


def result_of(project: Index | None, call: Value) -> Iterator[Term]:
    view, name = call.body.view, syntax.callee_name(call.node)
    if calls.is_library_call(view, call.node) or calls.constructed_type(view, call.node):
        return
    functions = functions_called(project, call.body, call.node) if project else []
    if not functions:
        text = f"nothing is known about the result of `{_with_class(call)}`"
        yield unknown(call, text)
        return
    if is_far := is_too_far(call, functions):
        start = Value(functions[0].body, functions[0].node)
        yield unknown(start, f"`{name}` is recursive, or lies too many calls away")
        if (held := type_of(view, call.node)) is None or held.is_builtin:
            return
    branches = []
    for function in functions:
        # Without a frame, a helper gives what it gives to any caller, and the trail can close.
        frame = None if is_far else Frame(call, function)
        returned = _returned(function)
        if returned is None:
            text = f"`{name}` cannot be analysed"
            branches.append(Branch(unknown(Value(*function), text)))
        values = (Value(function.body, node, frame) for node in returned or ())
        route = Return(frame) if frame else Lasting()
        branches += (Branch(each, route) for each in values if is_reached(each))
    yield Join(call, tuple(branches))


def is_too_far(call: Value, functions: Sequence[Function]) -> bool:
    """Whether the call gets no frame of its own."""
    frames = list(_frames(call))
    # Each return of each helper on the way is followed apart from the others.
    paths = prod(len(_returned(each.function) or ()) or 1 for each in frames)
    is_recursive = any(each.function in functions for each in frames)
    return is_recursive or len(frames) >= MAX_FRAMES or paths > _MAX_PATHS


def _with_class(call: Value) -> str:
    name, owner = syntax.callee_name(call.node), callee(call.body.view, call.node).owner
    name = name if name.isidentifier() else syntax.brief(call.node.children[0])
    short = owner.name.rpartition("::")[2] if owner else ""
    return f"{short}::{name}" if short.isidentifier() else name


def _frames(value: Value) -> Iterator[Frame]:
    while value.frame is not None:
        yield value.frame
        value = value.frame.call


def _returned(function: Function) -> list[Node] | None:
    graph, node = function.body.graph, function.node
    if graph.tangles or function.body.unseen or node.has_error or gives_reference(function):
        return None
    if not function.is_lambda:
        only_throws = not graph.leads(ENTRY, graph.exits[-1:])
        return graph.returns if graph.returns or only_throws else None
    statements = (each for each in syntax.descendants(node) if each.type == "return_statement")
    own = (each for each in statements if syntax.function_of(each) == node)
    return [value for each in own for value in each.named_children] or None


def parameter_position(name: Value) -> tuple[Function, int] | None:
    """The function and the index of a parameter, given its declared name."""
    holder = next(each for each in syntax.ancestors(name.node) if "declarator" not in each.type)
    owner = syntax.function_of(holder)
    declarator = function_declarator(owner) if owner else None
    if owner is None or holder.parent is None or holder.parent.parent != declarator:
        return None
    function = Function(name.body, owner)
    is_single = holder in function.parameters and "..." not in syntax.text(holder)
    return (function, function.parameters.index(holder)) if is_single else None


def given_to(project: Index | None, name: Value) -> Term:
    position = parameter_position(name)
    if position is None:
        return unknown(name, f"`{syntax.text(name.node)}` is not an ordinary parameter")
    function, index = position
    if name.frame is not None and name.frame.function.node == function.node:
        passed = _passed(name.frame.call, index, name)
        return Join(name, (Branch(passed, Argument(name.frame)),))
    spelled, called = syntax.text(name.node), qualified_name(function)
    if project is None or name.body.view.in_macro:
        return unknown(name, f"`{spelled}` is a parameter of `{called}`")
    if is_constructor(function):
        arguments, are_all = passed_to(project, function, index)
        why = "whose objects may be made where ptrfix does not see it"
        unseen = unknown(name, f"`{spelled}` is a parameter of `{called}`, {why}")
        rest = Branch(NOTHING if are_all else unseen)  # a default may be null
        return Join(name, (rest, *(Branch(Value(*each), Lasting()) for each in arguments)))
    callers = callers_of(project, function)
    sites = [Value(*each) for each in callers.calls]
    branches = [Branch(_passed(each, index, name), Call(each)) for each in sites]
    if callers.doubt:
        text = f"`{spelled}` is a parameter of `{called}`, which {callers.doubt}"
        branches.append(Branch(unknown(name, text)))
    return Join(name, tuple(branches), callers=callers)


def _passed(call: Value, index: int, parameter: Value) -> Term:
    arguments = syntax.arguments(call.node)
    if any(each.type == "parameter_pack_expansion" for each in arguments[: index + 1]):
        return unknown(call, "the arguments come from a parameter pack")
    if index < len(arguments):
        return call.at(arguments[index])
    default = calls.default_argument(call.body.view, call.node, index)
    if default in ("nullptr", "NULL"):
        return NOTHING
    local = scopes.local_named(parameter.body.view, parameter.node)
    if default and local and local.type and local.type.is_builtin and not local.type.pointers:
        return Literal(default)
    return unknown(call, f"`{syntax.brief(call.node)}` leaves the argument to its default")
