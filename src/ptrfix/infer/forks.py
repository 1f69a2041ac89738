"""The conditions that may go the other way once pointers are opaque.

Types and values that differed only in a pointee are then equal, and a cast is its operand. So in
`if (P->getType() != Want) P = cast(P, Want)`, the path no longer tells what `P` points at.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import step_of
from ptrfix.cpp.control.graph import ENTRY
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.enums import enumerations_of
from ptrfix.cpp.names.inference import class_of, type_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import JUMP
from ptrfix.cpp.uses import calls
from ptrfix.infer import retired
from ptrfix.infer.knowledge import Knowledge
from ptrfix.infer.terms import Applied, Flow, Join, Return, Term, Unknown, Value, outline_of
from ptrfix.memo import remembered

_LOGIC = frozenset(
    {"binary_expression", "unary_expression", "conditional_expression", "parenthesized_expression"}
    | {"condition_clause", "declaration", "assignment_expression"}
)


def fork_before(knowledge: Knowledge, definitions: Join) -> Value | None:
    """Such a condition that has a say in which definition of a local is read."""
    body, graph = definitions.end.body, definitions.end.body.graph
    routes = (each.route for each in definitions.branches)
    assigned = [e.start for e in routes if isinstance(e, Flow) and e.start != definitions.variable]
    read = [step_of(body, definitions.end.node) or ENTRY]
    if not assigned or _only_gets_addresses(definitions, assigned):
        return None
    conditions = _conditions(body)
    around = {e for each in assigned for e in (each, *syntax.ancestors(each)) if e in conditions}
    for statement in sorted(around | _jumping(body), key=syntax.span):
        for tested, outcomes in conditions[statement].items():
            leading = list(islice((e for e in outcomes if graph.leads(e, read)), 2))
            if len(leading) == min(len(outcomes), 2) and may_flip(knowledge, Value(body, tested)):
                return Value(body, tested)
    return None


def _only_gets_addresses(definitions: Join, assigned: Sequence[Node]) -> bool:
    """Whichever load or store a path now finds, its pointer comes with that one's type."""
    view, name = definitions.end.body.view, definitions.variable
    local = scopes.local_named(view, name) if name else None
    if local is None or scopes.is_parameter(local) or (local.value and local.value.type != "null"):
        return False
    getters = view.symbols.library.lists["gives-address"]
    given = (each.children[-1] if each.children else each for each in assigned)
    return all(syntax.callee_name(e) in getters and calls.is_library_call(view, e) for e in given)


@remembered
def _conditions(body: Body) -> dict[Node, dict[Node, list[int]]]:
    """By statement, each condition with the steps that follow it."""
    found: dict[Node, dict[Node, list[int]]] = {}
    for step, (tested, _) in body.graph.guards.items():
        found.setdefault(syntax.statement_of(tested), {}).setdefault(tested, []).append(step)
    return found


@remembered
def _jumping(body: Body) -> set[Node]:
    """The statements whose conditions have a say beyond their own end."""
    return {each for each in _conditions(body) if JUMP.search(each.text or b"")}


@remembered
def may_flip(knowledge: Knowledge, condition: Value) -> bool:
    """Whether it is, or is made from, a question that may now get another answer."""
    pending: list[Term] = [condition]
    seen = set()
    for term in pending:
        if (outline := outline_of(term)) in seen:
            continue
        seen.add(outline)
        if isinstance(term, Join):
            pending += (each.term for each in term.branches)
            pending += _choices(term) if len(term.branches) > 1 else ()
        elif isinstance(term, Unknown) and knowledge.project is None:
            return True  # the project may show where a flag comes from
        elif isinstance(term, Unknown) and term.actor:
            pending += (term.actor, *_conditions_around(term.actor))  # as in `Differs |= ...`
        elif isinstance(term, Value) and retired.doubt_about(knowledge.project, term):
            return True
        elif isinstance(term, Value) and term.node.type in _LOGIC:
            if _is_changed(knowledge, term):
                return True
            pending += map(term.at, term.node.named_children)
        elif isinstance(term, Value):
            if any(_is_changed(knowledge, term.at(each)) for each in syntax.descendants(term.node)):
                return True
            pending += knowledge.forms(term) if _may_hold_answer(term) else ()
    return False


def _is_changed(knowledge: Knowledge, question: Value) -> bool:
    view, node = question.body.view, question.node
    if syntax.operator(node) in ("==", "!="):
        return _may_merge(knowledge, [*map(question.at, node.named_children)])
    if node.child_count == 0:
        is_named = view.symbols.library.pattern("names-version").fullmatch(syntax.text(node))
        return is_named is not None and not enumerations_of(view, node)
    is_call = node.type == "call_expression"
    if not (is_call or node.type == "subscript_expression"):
        return False
    called, library = syntax.compact(node.children[0]), view.symbols.library
    if is_call and library.pattern("changes-answer").fullmatch(syntax.callee_name(node)):
        return True
    operands = node.children[-1].named_children
    if is_call and operands and library.pattern("tests-class").fullmatch(syntax.callee_name(node)):
        is_value = view.symbols.is_a(class_of(view, operands[0]), library.habits.erasable)
        names_class = library.pattern("value-class").search(called) is not None
        return names_class if is_value is None else is_value
    # Two keys of a table may have become one.
    is_search = not is_call or syntax.callee_name(node) in library.lists["takes-key"]
    return is_search and any(_may_merge(knowledge, [question.at(each)]) for each in operands)


def _may_hold_answer(value: Value) -> bool:
    """A flag from anywhere, or a local such as the result of a downcast."""
    view, node = value.body.view, value.node
    held = type_of(view, node)
    if held is None or (held.is_builtin and not held.pointers):
        return True
    local = scopes.local_named(view, node) or scopes.find_local(view, syntax.text(node), node)
    return local is not None and not scopes.is_parameter(local)


def _choices(join: Join) -> Iterator[Value]:
    """The conditions under which a flag is set, or a helper returns one."""
    for _, route in join.branches:
        if isinstance(route, Return):
            body = route.frame.function.body
            yield from (Value(body, each.tested) for each in body.graph.guards.values())
        elif isinstance(route, Flow):
            yield from _conditions_around(join.end.at(route.start))


def _conditions_around(act: Value) -> Iterator[Value]:
    around = (each.child_by_field_name("condition") for each in syntax.ancestors(act.node))
    return (act.at(each) for each in around if each)


def _may_merge(knowledge: Knowledge, sides: Sequence[Value]) -> bool:
    answers = list(map(_is_type_or_value, sides))
    return (
        any(answers)
        and False not in answers
        and not any(knowledge.is_known(Applied("scalar_type", each)) for each in sides)
    )


def _is_type_or_value(side: Value) -> bool | None:
    view, node = side.body.view, syntax.unwrap(side.node)
    habits = view.symbols.library.habits
    if node.type in ("null", "number_literal"):
        return False
    if calls.asks_type(view, node):
        return True
    return view.symbols.is_a(class_of(view, node), habits.types | habits.erasable)
