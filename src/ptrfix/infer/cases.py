"""The branches of a helper that one call cannot take, since it passes a constant."""

from tree_sitter import Node

from ptrfix.cpp.control import versioned
from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.graph import ENTRY
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import NAMED_CASTS, type_of
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use, access_of
from ptrfix.cpp.uses.cells import cell_of
from ptrfix.infer.terms import Frame, Value
from ptrfix.memo import remembered

_TRUTH = {"true": True, "1": True, "false": False, "0": False, "nullptr": False, "NULL": False}


def is_reached(value: Value) -> bool:
    frame, step = value.frame, value.body.graph.after.get(value.node, ENTRY)
    return frame is None or frame.function.body is not value.body or may_run(frame, step)


def may_run(frame: Frame, step: int) -> bool:
    body = frame.function.body
    closed = _closed_cases(body, frame)
    return not closed or body.graph.leads(ENTRY, [step], closed)


@remembered
def _closed_cases(body: Body, frame: Frame) -> list[int]:
    labels: dict[Node, dict[int, str]] = {}
    closed = []
    for step, (subject, label) in body.graph.guards.items():
        if not isinstance(label, bool):
            labels.setdefault(subject, {})[step] = body.view.spelled(label)
        elif _truth_passed(frame, subject) is (not label):
            closed.append(step)
    for subject, cases in labels.items():
        # The labels of one `switch` differ, so a value that equals one equals no other.
        passed = _constant_passed(frame, subject)
        if passed in cases.values() and _means_the_same(frame, subject, passed or ""):
            closed += [step for step, label in cases.items() if label != passed]
    return sorted(closed)


def _means_the_same(frame: Frame, subject: Node, constant: str) -> bool:
    """An integer also takes another namespace's enumerator of the same name."""
    caller, view = frame.call, frame.function.body.view
    held = type_of(view, subject)
    is_named = constant.partition("::")[0].isidentifier() and not calls.is_c(view)
    here, there = method_at(caller.body.view, caller.node), method_at(view, subject)
    return not (is_named and held and held.is_builtin) or here.scope.path == there.scope.path


def _truth_passed(frame: Frame, subject: Node) -> bool | None:
    """An object that is made from the constant may test otherwise, so only scalars count."""
    held = type_of(frame.function.body.view, subject) if subject.type == "identifier" else None
    is_scalar = held is not None and (held.is_builtin or held.pointers)
    return _TRUTH.get(_constant_passed(frame, subject) or "") if is_scalar else None


def _constant_passed(frame: Frame, subject: Node) -> str | None:
    """How the call spells the argument, if the subject is a parameter that keeps its value."""
    (caller, call, _), function = frame
    view = function.body.view
    if syntax.callee_name(subject) in NAMED_CASTS:
        subject = syntax.arguments(subject)[0]
    local = scopes.find_local(view, syntax.text(subject), subject)
    if local is None or local.node is None or function.is_lambda or function.body.unseen:
        return None
    if any(access_of(view, each).use is not Use.READ for each in flow.uses(view, local.node)):
        return None
    if versioned.may_change_in(function.body, local.name):
        return None
    arguments = syntax.arguments(call)
    holders = (n for n, each in enumerate(function.parameters) if syntax.holds(each, local.node))
    index = next(holders, None)
    has_pack = any(b"..." in (each.text or b"") for each in (*function.parameters, *arguments))
    if index is None or has_pack:
        return None
    if index >= len(arguments):
        return calls.default_argument(caller.view, call, index)
    spelled = caller.view.spelled(arguments[index])
    return None if _is_variable(caller.view, arguments[index]) else spelled


def _is_variable(view: View, node: Node) -> bool:
    """A local or a member may hide an enumerator."""
    cell = cell_of(view, node)
    is_member = cell is not None and cell.owner is not None
    return is_member or scopes.find_local(view, view.spelled(node), node) is not None
