"""Give a function a type parameter, and each of its calls an argument."""

import re
from collections.abc import Iterator
from functools import partial

from ptrfix.cpp import flow, syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.declared import is_class_declared
from ptrfix.cpp.graph import ENTRY
from ptrfix.cpp.lexing import Span, has_word
from ptrfix.cpp.running import runs_project_code
from ptrfix.index.functions import Function
from ptrfix.infer.summaries import parameter_position
from ptrfix.infer.terms import Branch, Call, Join, Value, chain_of
from ptrfix.plan import statements
from ptrfix.plan.additions import Adder, companion_name, declaring
from ptrfix.plan.code import Code
from ptrfix.plan.needs import Insertion, Need
from ptrfix.plan.routes import is_steady_at
from ptrfix.rules.qualifiers import in_local_style

_FIRST_LINE = re.compile(rb"\r?\n[ \t]*")


def parameter(adder: Adder, join: Join) -> Code | None:
    """A parameter before the pointer's, and an argument for it in every call."""
    callers, position = join.callers, parameter_position(join.end)
    if callers is None or position is None or callers.doubt or callers.obstacle:
        return None
    function, index = position
    code = adder.beside(join.end)
    needs: list[Need] = []
    for declared in callers.declarations:
        if (made := _in_signature(adder, declared, index, function, code)) is None:
            return None
        needs += made
    for _, made in arguments_for(adder, join):
        if made is None:
            return None
        needs += made
    # Another site may ask for a local of this name, which the parameter then stands for.
    if block := function.body.written(function.node.children[-1]):
        needs.append(Need(function.body.path, block.start, code.key, ()))
    return code.needing(needs)


def arguments_for(adder: Adder, join: Join) -> Iterator[tuple[Value, list[Need] | None]]:
    """Each call with its new argument, or with None if it cannot supply one."""
    if join.callers is None or (position := parameter_position(join.end)) is None:
        return
    index = position[1]
    is_needed = all(_uses_at_once(adder, each, index) for each in join.callers.declarations)
    for branch in join.branches:
        if isinstance(route := branch.route, Call):
            yield route.call, _in_call(adder, route.call, index, branch, is_needed)
        else:
            yield join.end, None


def _slot(adder: Adder) -> str:
    return f"type {chain_of(adder.term)}"


def _in_signature(
    adder: Adder, declared: Function, index: int, function: Function, code: Code
) -> list[Need] | None:
    body, parameter = declared.body, declared.parameters[index]
    span = statements.own_text(body, parameter)
    if span is None or (
        body.expansion
        and body.expansion.invocation_at(parameter.parent.start_byte if parameter.parent else 0)
    ):
        return None
    if not is_class_declared(body, parameter, adder.type_name.rstrip("* ")):
        return None
    is_own = (body.path, body.offset_of(declared.node)) == (
        function.body.path,
        function.body.offset_of(function.node),
    )
    declarator = parameter.child_by_field_name("declarator")
    named = syntax.declared_name(declarator) if declarator else None
    name = code.key if is_own else ""
    is_prototype = declared.node.type == "function_declarator"
    # Before C23, a definition must name each parameter, though it has no use for it.
    must_name = not (is_own or is_prototype) and adder.may_be_c(body)
    if (is_prototype or must_name) and named and named.type == "identifier":
        defined = function.parameters[index].text or b""
        is_alike = is_prototype and has_word(defined, syntax.text(named))
        name = code.key if is_alike else companion_name(adder.term, Value(body, named))
    text = declaring(_type_name_in(adder, declared, function, index), name)
    text += f" = {adder.null_in(body)}" if parameter.child_by_field_name("default_value") else ""
    edits = [Insertion(span.start, span.start, f"{text}, ")]
    if must_name:
        if (block := statements.own_text(body, declared.node.children[-1])) is None:
            return None
        edits.append(_marked_unused(body, block, name))
    return [Need(body.path, span.start, _slot(adder), tuple(edits), not is_own)]


def _type_name_in(adder: Adder, declared: Function, function: Function, index: int) -> str:
    """A header does not show all that hides the bare name, but the definition's file does."""
    own, defined = (
        in_local_style(each.body.view, adder.type_name, each.parameters[index])
        for each in (declared, function)
    )
    # No lookup finds the parameters of a prototype.
    earlier = (each.child_by_field_name("declarator") for each in declared.parameters[:index])
    is_hidden = any(each and has_word(each.text or b"", own.rstrip("* ")) for each in earlier)
    return own if own == defined and not is_hidden else adder.type_name


def _marked_unused(body: Body, block: Span, name: str) -> Insertion:
    """On a line of its own, if the block's first statement has one."""
    start = block.start + 1
    gap = _FIRST_LINE.match(body.unit.file.source, start)
    return Insertion(start, start, f"{gap[0].decode() if gap else ' '}(void){name};")


def _uses_at_once(adder: Adder, declared: Function, index: int) -> bool:
    """Whether a null argument would crash the function before it can do anything else."""
    body, graph = declared.body, declared.body.graph
    if declared.node.type == "function_declarator":
        return True  # its definition tells
    declarator = declared.parameters[index].child_by_field_name("declarator")
    uses = flow.uses(body.view, syntax.declared_name(declarator)) if declarator else []
    if not uses or body.unseen or declared.is_lambda:
        return False
    first, call = uses[0], syntax.call_taking(uses[0])
    is_asked = call is not None and syntax.callee_name(call) in adder.asking_names
    step = graph.after.get(call or first)
    if step is None or not (is_asked or syntax.operator(first.parent or first) == "->"):
        return False
    earlier = filter(None, (graph.nodes[each] for each in graph.acts if each <= step))
    return graph.is_straight(ENTRY, step) and not any(runs_project_code(body, e) for e in earlier)


def _in_call(
    adder: Adder, call: Value, index: int, branch: Branch, is_needed: bool
) -> list[Need] | None:
    body, arguments = call.body, syntax.arguments(call.node)
    if index >= len(arguments):
        return [] if adder.codes_of(branch.term) is None else None
    span, listed = (
        body.written(arguments[index]),
        statements.own_text(body, call.node.children[-1]),
    )
    pointer = arguments[index]
    # The two arguments may be evaluated in either order.
    is_steady = partial(is_steady_at, adder.project, value=call.at(pointer))
    value = adder.value_of(branch, body, pointer, is_steady, pointer if is_needed else None)
    if span is None or listed is None or value is None or not listed.covers(span):
        return None
    text, needs = value
    at = _before_comments(body, span.start)
    return [*needs, Need(body.path, at, _slot(adder), (Insertion(at, at, f"{text}, "),))]


def _before_comments(body: Body, offset: int) -> int:
    """A comment such as `/*Ptr=*/` stays with its argument."""
    file = body.unit.file
    start = len(file.masked[:offset].rstrip())
    gap = file.source[start:offset]
    return (
        start + gap.index(b"/*")
        if b"/*" in gap and b"\n" not in gap[gap.index(b"/*") :]
        else offset
    )
