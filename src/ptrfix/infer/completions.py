"""The calls, such as `setBody`, that fill in an object after it is made."""

from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import life_of, step_of
from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.names import flow
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.index.project import Index
from ptrfix.index.reaching import steps_naming
from ptrfix.infer.assignments import any_change, own_assignments, spelling_of, test_for
from ptrfix.infer.terms import Ahead, Branch, Flow, Join, Store, Value
from ptrfix.memo import remembered


def completion_after(project: Index | None, target: Value) -> Join | None:
    """The call that is sure to fill in what a member is being assigned."""
    body = target.body
    graph, assignment = body.graph, syntax.with_parentheses(target.node).parent or target.node
    own = _completions(body).get(spelling_of(body, target.node), [])
    assigned = own_assignments(body, target.node) if len(own) == 1 else {}
    if body.unseen or assignment not in assigned.values():
        return None
    start, end = graph.after[assignment], graph.after[own[0]]
    is_own = all(syntax.function_of(each) == body.function for each in (assignment, *own))
    if not is_own or end <= start or graph.leads(start, graph.exits, [end]):
        return None
    if graph.passes(start, end, any_change(body, target.node, test_for(project)), [start]):
        return None
    return Join(target.at(assignment), (Branch(target.at(own[0]), Ahead(own[0])),))


def at_completion(project: Index | None, stored: Branch) -> Branch | None:
    """The same write, as made by the call that fills it in. Other members may be set by then."""
    term, route = stored
    if not (isinstance(term, Value) and isinstance(route, Store) and route.write.target):
        return None
    later = completion_after(project, term)
    call, write = later.branches[0].term if later else None, route.write
    if project is None or not isinstance(call, Value) or _is_read_before(project, term, call):
        return None
    return Branch(call, Store(write._replace(access=write.access._replace(actor=call.node))))


def _is_read_before(project: Index, target: Value, completion: Value) -> bool:
    """By another function, while the members that its body will name may still be unset."""
    body, graph, name = target.body, target.body.graph, syntax.text(syntax.last_name(target.node))
    start, end = step_of(body, target.node) or ENTRY, graph.after[completion.node]
    return graph.passes(start, end, steps_naming(project, body, name), [start])


@remembered
def _completions(body: Body) -> dict[str, list[Node]]:
    """By the spelling of what they fill in."""
    completers, found = body.view.symbols.library.habits.completers, dict[str, list[Node]]()
    for call in filter(None, (body.graph.nodes[each] for each in body.graph.acts)):
        if syntax.callee_name(call) in completers and (filled := _filled_by(call)):
            found.setdefault(spelling_of(body, filled), []).append(call)
    return found


def completion_before(definitions: Join) -> Branch | None:
    """The one call that has filled in the local's object on every path."""
    read, name = definitions.end, definitions.variable
    body, graph = read.body, read.body.graph
    if name is None or read.node not in graph.after or body.unseen:
        return None
    steps = {step_of(body, each) or ENTRY: each for each in completions_of(body.view, name)}
    if not steps or (life := life_of(body, name)).escaped is not None:
        return None
    step, *others = graph.nearest(
        [graph.after[read.node]], Marks(sorted({*steps, *life.steps}))
    ) or [ENTRY]
    if others or step not in steps or step == ENTRY:
        return None
    return Branch(read.at(steps[step]), Flow(steps[step], life.steps))


def completions_of(view: View, name: Node) -> Iterator[Node]:
    """The calls that have the local for their receiver or first argument, and fill it in."""
    for use in flow.uses(view, name):
        call = use.parent.parent if use.parent else None
        if call is not None and syntax.callee_name(call) in view.symbols.library.habits.completers:
            yield from [call] * (use == _filled_by(call))


def _filled_by(completion: Node) -> Node | None:
    return next(filter(None, (syntax.receiver(completion), *syntax.arguments(completion))), None)
