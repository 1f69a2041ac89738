"""The cases of a helper's `switch` that one call cannot take, since it passes another's label."""

from tree_sitter import Node

from ptrfix.cpp import flow, scopes, syntax
from ptrfix.cpp.accesses import Use, access_of
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.graph import ENTRY
from ptrfix.cpp.inference import NAMED_CASTS
from ptrfix.infer.terms import Frame
from ptrfix.memo import remembered


def may_run(frame: Frame, step: int) -> bool:
    body = frame.function.body
    closed = _closed_cases(body, frame)
    return not closed or body.graph.leads(ENTRY, [step], closed)


@remembered
def _closed_cases(body: Body, frame: Frame) -> list[int]:
    labels: dict[Node, dict[int, str]] = {}
    for step, (subject, label) in body.graph.guards.items():
        if not isinstance(label, bool):
            labels.setdefault(subject, {})[step] = syntax.compact(label)
    closed = []
    for subject, cases in labels.items():
        # The labels of one `switch` differ, so a value that equals one equals no other.
        if (passed := _constant_passed(frame, subject)) in cases.values():
            closed += [step for step, label in cases.items() if label != passed]
    return sorted(closed)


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
    pairs = zip(function.parameters, syntax.arguments(call), strict=False)
    argument = next((each for own, each in pairs if syntax.holds(own, local.node)), None)
    if argument is None or scopes.find_local(caller.view, syntax.text(argument), argument):
        return None
    return syntax.compact(argument)
