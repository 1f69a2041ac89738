"""Give each call of a function the argument for its new type parameter."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.graph import ENTRY
from ptrfix.cpp.control.running import runs_project_code
from ptrfix.cpp.names import flow
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import Span, directives_in
from ptrfix.index.functions import Function, qualified_name
from ptrfix.infer.causes import cause_at
from ptrfix.infer.summaries import parameter_position
from ptrfix.infer.terms import Branch, Call, Cause, Join, Value
from ptrfix.plan import statements
from ptrfix.plan.additions import Adder
from ptrfix.plan.macro_texts import Copy, argument_in_body
from ptrfix.plan.macro_uses import copies_of_token, trimmed, uses_behind
from ptrfix.plan.needs import Insertion, Need
from ptrfix.plan.placing import Text, as_text
from ptrfix.plan.steadiness import is_steady_at

_NO_CODE = "no code for that is both safe and in reach here"
_BY_MACRO = "macros put it together"


class _Passing(NamedTuple):
    """One call, and the pointer that it is given."""

    call: Value
    pointer: Node
    branch: Branch

    @property
    def name(self) -> Node:
        return syntax.last_name(self.call.node.children[0])

    @property
    def separator(self) -> Node:
        return self.pointer.prev_sibling or self.pointer


class _Threading(NamedTuple):
    """The new parameter that goes beside a function's pointer."""

    adder: Adder
    function: Function
    pointer: str
    is_needed: bool  # the function cannot run without it

    def refusal(self, call: Value, why: str) -> Cause:
        _, function, pointer, _ = self
        lack = f"this call of `{qualified_name(function)}` cannot pass a type beside `{pointer}`"
        return cause_at(call, f"{lack}, since {why}")

    def inserting(self, path: str, at: int, text: str) -> Need:
        return Need(path, at, self.adder.slot, (Insertion(at, at, f"{text}, "),))


def arguments_for(adder: Adder, join: Join) -> list[Need] | Cause:
    """The cause is the first call that cannot supply one."""
    if join.callers is None or (position := parameter_position(join.end)) is None:
        return cause_at(join.end, f"`{syntax.text(join.end.node)}` is no parameter")
    function, index = position
    is_needed = all(_uses_at_once(adder, each, index) for each in join.callers.declarations)
    threading = _Threading(adder, function, syntax.text(join.end.node), is_needed)
    in_macros: dict[tuple[SourceFile, int], list[_Passing]] = {}
    needs: list[Need] = []
    for branch in join.branches:
        call = branch.route.call if isinstance(branch.route, Call) else None
        if call is None or index >= len(arguments := syntax.arguments(call.node)):
            if call and adder.codes_of(branch.term) is None:
                continue
            return threading.refusal(call or join.end, "it leaves that argument out")
        passing = _Passing(call, arguments[index], branch)
        if uses_behind(call.body, passing.separator):
            in_macros.setdefault(call.body.origin(passing.separator), []).append(passing)
        elif isinstance(made := _in_function(threading, passing), Cause):
            return made
        else:
            needs += made
    for copies in in_macros.values():
        if isinstance(made := _in_macro(threading, copies), Cause):
            return made
        needs += made
    return needs


def _in_function(threading: _Threading, passing: _Passing) -> list[Need] | Cause:
    body = passing.call.body
    span = body.written(passing.pointer)
    listed = statements.own_text(body, passing.call.node.children[-1])
    if span is None or listed is None or not listed.covers(span):
        return threading.refusal(passing.call, _BY_MACRO)
    if directives_in(body.unit.file.directives, Span(listed.start, span.end)):
        return threading.refusal(passing.call, "a directive stands among its arguments")
    for text, needs in _texts(threading, passing):
        at = _before_comments(body, span.start)
        return [*needs, threading.inserting(body.path, at, as_text(text, body))]
    return threading.refusal(passing.call, _NO_CODE)


def _in_macro(threading: _Threading, passings: Sequence[_Passing]) -> list[Need] | Cause:
    """For the copies of one call in a macro's body, if every use of the macro makes such a call."""
    first, project = passings[0], threading.adder.project
    body = first.call.body
    use, *_ = uses_behind(body, first.separator)
    if project is None or use.macro.is_variadic or uses_behind(body, first.name)[:1] != [use]:
        return threading.refusal(first.call, _BY_MACRO)
    every = copies_of_token(project, use.macro, body.origin(first.name)[1])
    known = {(each.call.body.view, each.name) for each in passings}
    if every is None or known != {(inner.view, name) for inner, name in every}:
        return threading.refusal(first.call, "its macro has other uses")
    copies = [
        Copy(each.call.at(each.separator), list(_texts(threading, each, in_macro=True)))
        for each in passings
    ]
    if not all(each.texts for each in copies):
        return threading.refusal(first.call, _NO_CODE)
    if isinstance(found := argument_in_body(project, use.macro, copies), Cause):
        return found
    file, after = body.origin(first.separator)
    rest = trimmed(file.source, after + 1, use.macro.body.end if use.macro.body else after + 1)
    return [*found.needs, threading.inserting(file.path, rest.start, found.text)]


def _texts(
    threading: _Threading, passing: _Passing, *, in_macro: bool = False
) -> Iterator[tuple[Text, list[Need]]]:
    call, pointer, branch = passing
    # The two arguments may be evaluated in either order.
    is_steady = partial(is_steady_at, threading.adder.project, value=call.at(pointer))
    return threading.adder.values_of(
        branch,
        call.body,
        pointer,
        lambda code: is_steady(code) and not (in_macro and code.has_old_form),
        pointer if threading.is_needed else None,
    )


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
