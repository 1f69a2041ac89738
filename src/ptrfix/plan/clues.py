"""The calls that tell a person what a pointer points at, and so must stay while a site is open."""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import islice

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import class_of, type_of, type_of_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use, access_of
from ptrfix.cpp.uses.cells import Storage, cell_of
from ptrfix.index.functions import Function
from ptrfix.infer.completions import completions_of
from ptrfix.infer.consumers import next_argument
from ptrfix.infer.knowledge import Knowledge
from ptrfix.infer.summaries import given_to
from ptrfix.infer.terms import (
    Applied,
    Branch,
    Built,
    Guarded,
    Join,
    Lasting,
    Term,
    Unknown,
    Value,
    outline_of,
)
from ptrfix.infer.tuples import part
from ptrfix.infer.variables import in_own_frame, is_alias
from ptrfix.memo import remembered

_MAX_LOCALS_BACK = 2
_MAX_FAR_STEPS = 1000  # a recursive emitter leads to the whole project
_Place = tuple[str, int]
_CHANGES = ("assignment_expression", "declaration")  # as in `Guard g(member, value);`
_ENTRY = re.compile(r"(?:\w+->|\(\*\w+\)\.)second")


def clues_of(knowledge: Knowledge, term: Term) -> set[_Place]:
    """The path and offset of each called name that tells something about the term."""
    seen: set[object] = set()
    near = list(_reached([_step_at(knowledge, term)], seen, goes_far=False))
    beyond = [each for step in near for each in step.far]
    far = islice(_reached(beyond, seen, goes_far=True), _MAX_FAR_STEPS)
    # The types out there tell nothing about one site. But without one of the casts, a later run
    # would take the operand's pointee for the result's.
    return set[_Place]().union(*(e.places for e in near), *(e.places_of_values for e in far))


def _reached(pending: list["_Step"], seen: set[object], *, goes_far: bool) -> Iterator["_Step"]:
    for step in pending:
        if step.outline not in seen:
            seen.add(step.outline)
            yield step
            pending += step.near + step.far if goes_far else step.near


class _Step:
    """One term of a trail. The trails of a file's sites share most of theirs."""

    def __init__(self, knowledge: Knowledge, term: Term) -> None:
        self._knowledge, self._term = knowledge, term
        self.outline = _token_for(knowledge, outline_of(term))

    @cached_property
    def places(self) -> set[_Place]:
        return {_place_of(each) for each in self._calls}

    @cached_property
    def places_of_values(self) -> set[_Place]:
        return {_place_of(each) for each in self._calls if not _gives_type(each)}

    @cached_property
    def _calls(self) -> list[Value]:
        term = self._term
        while isinstance(term, Applied) and isinstance(term.subject, Applied):
            term = term.subject
        if isinstance(term, Applied) and isinstance(value := term.subject, Value):
            return list(map(value.at, _calls_behind(self._knowledge, value, term)))
        if isinstance(term, Join) and len(term.branches) > 1:
            return _questions_of_mode(term.end.body)
        return list(_calls_past(term)) if isinstance(term, Unknown) else []

    @cached_property
    def near(self) -> list["_Step"]:
        return [_step_at(self._knowledge, each) for each in _next(self._knowledge, self._term)]

    @cached_property
    def far(self) -> list["_Step"]:
        return [_step_at(self._knowledge, each) for each in _beyond(self._knowledge, self._term)]


@remembered
def _step_at(knowledge: Knowledge, term: Term) -> _Step:
    return _Step(knowledge, term)


@remembered
def _token_for(knowledge: Knowledge, outline: Hashable) -> object:
    """It stands for the outline, and is quicker to hash."""
    return object()


def _next(knowledge: Knowledge, term: Term) -> Iterable[Term]:
    if isinstance(term, Applied):
        return [*knowledge.forms(term), *_passed_by_reference(knowledge, term)]
    if isinstance(term, Join):
        return (each.term for each in term.branches if not _is_frameless(term, each))
    if isinstance(term, Guarded) and not term.is_last_resort:
        return [term.term]
    return term.parts if isinstance(term, Built) else ()


def _beyond(knowledge: Knowledge, term: Term) -> Iterator[Term]:
    """What is off the trail, and may be on that of a later run."""
    if isinstance(term, Join) and term.end.node.type == "call_expression":
        # A helper is gone through only once, which leads back to the arguments of only one call.
        yield from _pointees_given(term.end)
        yield from (each.term for each in term.branches if _is_frameless(term, each))
    elif isinstance(term, Applied) and isinstance(value := term.subject, Value):
        # A load may be given the type of an operand that its result is used with.
        is_asking = syntax.callee_name(value.node) in knowledge.facts.asking_names
        used = next_argument(value) if is_asking else None
        if used and (user := syntax.call_taking(used.node)):
            yield from _pointees_given(used.at(user))
        # A stated fact may give it the type of any parameter.
        function = syntax.function_of(value.node) if is_asking else None
        names = Function(value.body, function).parameters if function else ()
        declarators = filter(None, (each.child_by_field_name("declarator") for each in names))
        yield from _pointees_of(value.at(syntax.declared_name(each)) for each in declarators)


def _passed_by_reference(knowledge: Knowledge, asked: Applied) -> Iterator[Term]:
    """The trail ends at a reference parameter. It would go on if a person made that a copy."""
    if not isinstance(value := asked.subject, Value) or value.node.child_count:
        return
    local = scopes.find_local(value.body.view, syntax.text(value.node), value.node)
    if local and local.node and scopes.is_parameter(local) and is_alias(value.body, local):
        given = given_to(knowledge.project, in_own_frame(value, local).at(local.node))
        yield Applied(asked.name, given, asked.position)


def _pointees_given(call: Value) -> Iterator[Term]:
    return _pointees_of(map(call.at, syntax.arguments(call.node)))


def _pointees_of(values: Iterable[Value]) -> Iterator[Term]:
    for given in values:
        view = given.body.view
        habits = view.symbols.library.habits
        held = class_of(view, given.node)
        if calls.is_container(view, held):
            yield Applied("pointee", Applied("item", given))
        elif held and calls.is_tuple(held):
            yield from (Applied("pointee", part(given, at)) for at in range(len(held.arguments)))
        elif view.symbols.is_a(held, habits.types):
            yield Applied("pointee_type", given)
        elif view.symbols.is_a(held, habits.erasable) is not False:
            yield Applied("pointee", given)


def _is_frameless(join: Join, branch: Branch) -> bool:
    return join.end.node.type == "call_expression" and isinstance(branch.route, Lasting)


def _place_of(call: Value) -> _Place:
    file, offset = call.body.origin(syntax.last_name(call.node.children[0]))
    return file.path, offset


def _gives_type(call: Value) -> bool:
    symbols = call.body.view.symbols
    return bool(symbols.is_a(type_of(call.body.view, call.node), symbols.library.habits.types))


def _calls_behind(knowledge: Knowledge, value: Value, asked: Applied) -> Iterator[Node]:
    """Where the analysis stops, a person goes on through whatever the expression is made from."""
    view, node = value.body.view, value.node
    is_part = node.type == "field_expression" and syntax.operator(node) == "."
    is_end = not any(isinstance(each, Join | Applied) for each in knowledge.forms(asked))
    is_doubted = [type(each) for each in knowledge.forms(asked)] == [Unknown]
    if (
        is_part
        or is_doubted
        or _is_lost(knowledge, value)
        or (is_end and not knowledge.forms(value))
    ):
        yield from _calls_feeding(view, node, _MAX_LOCALS_BACK)
    elif node.type == "call_expression":
        yield node
    elif local := scopes.find_local(view, syntax.text(node), node):
        yield from _calls_completing(view, local)


@remembered
def _questions_of_mode(body: Body) -> list[Value]:
    """Once such a test is `false`, nothing shows that the old program took the other path."""
    view, names = body.view, body.view.symbols.library.lists["asks-mode"]
    is_named = any(map(view.words.has, names))
    nodes = syntax.descendants(view.root) if is_named else ()
    found = (each for each in nodes if each.type == "call_expression")
    return [Value(body, each) for each in found if syntax.callee_name(each) in names]


def _calls_past(end: Unknown) -> Iterator[Value]:
    lost = end.actor
    if lost and (lost.node.type in _CHANGES or not lost.node.child_count):
        yield from map(lost.at, _calls_feeding(lost.body.view, lost.node, _MAX_LOCALS_BACK))
    if end.body:
        # The trail may end at an alias. That would go with `alias = cast(alias)`, and so the doubt.
        yield from (Value(end.body, each) for each in _calls_stored_through_aliases(end.body))


@remembered
def _calls_stored_through_aliases(body: Body) -> set[Node]:
    view, acts = body.view, filter(None, (body.graph.nodes[each] for each in body.graph.acts))
    stores = (each for each in acts if each.type == "assignment_expression")
    return {
        call
        for store in stores
        if (cell := cell_of(view, store.children[0])) is None or cell.storage is Storage.MEMORY
        for call in _calls_feeding(view, store.children[-1], _MAX_LOCALS_BACK)
    }


def _is_lost(knowledge: Knowledge, term: Term) -> bool:
    """Whether the trail ends at this read of a variable or an element."""
    if isinstance(term, Value | Applied):
        steps = (each for each in knowledge.forms(term) if not isinstance(each, Value))
        return any(_is_lost(knowledge, each) for each in steps)
    if isinstance(term, Join):
        return any(isinstance(each.term, Unknown) for each in term.branches)
    return isinstance(term, Unknown)


def _calls_feeding(view: View, expression: Node, reach: int) -> Iterator[Node]:
    for node in syntax.descendants(expression):
        if node.type == "call_expression":
            yield node
        elif reach and node.type == "identifier":
            local = scopes.find_local(view, syntax.text(node), node)
            yield from _calls_feeding_local(view, local, reach - 1) if local else ()


@remembered
def _calls_feeding_local(view: View, local: Declaration, reach: int) -> set[Node]:
    return {call for each in _sources(view, local) for call in _calls_feeding(view, each, reach)}


@remembered
def _calls_completing(view: View, local: Declaration) -> set[Node]:
    return {call for each in _completions(view, local) for call in _calls_feeding(view, each, 1)}


def _sources(view: View, local: Declaration) -> Iterator[Node]:
    """The expressions that give the local, or an element of it, a value."""
    held = type_of_local(view, local)
    if local.node is None or calls.is_steady(view, held) or (held and held.is_builtin):
        return
    accesses = (access_of(view, _with_entry(each)) for each in flow.uses(view, local.node))
    yield from filter(None, [local.value])
    yield from (each.value or each.actor for each in accesses if each.use is not Use.READ)
    yield from _completions(view, local)


def _with_entry(use: Node) -> Node:
    """The `it->second` or `(*it).second` around an iterator."""
    around = (each for each in islice(syntax.ancestors(use), 3) if each.type == "field_expression")
    return next((each for each in around if _ENTRY.fullmatch(syntax.compact(each))), use)


def _completions(view: View, local: Declaration) -> Iterator[Node]:
    """Calls such as `setBody`, which fill in an object after it is made."""
    return (
        (each.children[-1] for each in completions_of(view, local.node)) if local.node else iter(())
    )
