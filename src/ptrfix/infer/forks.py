"""The conditions that may go the other way once pointers are opaque.

Types and values that differed only in a pointee are then equal. So in `if (P->getType() != Want)
P = cast(P, Want)`, the path no longer tells what `P` points at.
"""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ptrfix.cpp import syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.changes import step_of
from ptrfix.cpp.graph import ENTRY
from ptrfix.cpp.inference import class_of, type_of
from ptrfix.infer.knowledge import Knowledge
from ptrfix.infer.terms import Applied, Flow, Join, Return, Term, Value, outline_of
from ptrfix.memo import remembered

_JUMP = re.compile(rb"\b(?:goto|break|continue)\b")
_LOGIC = ("binary_expression", "unary_expression", "conditional_expression", "condition_clause")


def fork_before(knowledge: Knowledge, definitions: Join) -> Value | None:
    """Such a condition that has a say in which definition of a local is read."""
    body, graph = definitions.end.body, definitions.end.body.graph
    routes = (each.route for each in definitions.branches)
    assigned = [e.start for e in routes if isinstance(e, Flow) and e.start != definitions.variable]
    read = [step_of(body, definitions.end.node) or ENTRY]
    for tested, outcomes in _forks(knowledge, body).items() if assigned else ():
        statement = syntax.statement_of(tested)
        has_say = _JUMP.search(statement.text or b"") or any(
            syntax.holds(statement, each) for each in assigned
        )
        if has_say and all(graph.leads(each, read) for each in outcomes):
            return Value(body, tested)
    return None


@remembered
def _forks(knowledge: Knowledge, body: Body) -> dict[Node, list[int]]:
    """Each with the steps that follow it."""
    found: dict[Node, list[int]] = {}
    for step, guard in body.graph.guards.items():
        found.setdefault(guard.tested, []).append(step)
    return {node: steps for node, steps in found.items() if may_flip(knowledge, Value(body, node))}


def may_flip(knowledge: Knowledge, condition: Value) -> bool:
    """Whether it is, or is made from, a comparison of two types or values of the IR."""
    pending: list[Term] = [condition]
    seen = set()
    for term in pending:
        if (outline := outline_of(term)) in seen:
            continue
        seen.add(outline)
        if isinstance(term, Join):
            pending += (each.term for each in term.branches)
            pending += _choices(term) if len(term.branches) > 1 else ()
        elif isinstance(term, Value):
            operands = [term.at(each) for each in term.node.named_children]
            if syntax.operator(term.node) in ("==", "!=") and _may_merge(knowledge, operands):
                return True
            held = type_of(term.body.view, term.node)
            if term.node.type in _LOGIC:
                pending += operands
            elif held is None or (held.is_builtin and not held.pointers):
                pending += knowledge.forms(term)
    return False


def _choices(join: Join) -> Iterator[Value]:
    """The conditions under which a flag is set, or a helper returns one."""
    for _, route in join.branches:
        if isinstance(route, Return):
            body = route.frame.function.body
            yield from (Value(body, each.tested) for each in body.graph.guards.values())
        elif isinstance(route, Flow):
            around = (e.child_by_field_name("condition") for e in syntax.ancestors(route.start))
            yield from (join.end.at(each) for each in around if each)


def _may_merge(knowledge: Knowledge, sides: Iterable[Value]) -> bool:
    answers = []
    for side in sides:
        symbols, node = side.body.view.symbols, syntax.unwrap(side.node)
        habits = symbols.library.habits
        is_constant = node.type in ("null", "number_literal")
        if is_constant or knowledge.is_known(Applied("scalar_type", side)):
            return False
        is_ours = symbols.is_a(class_of(side.body.view, node), habits.types | habits.erasable)
        asked = (re.escape(each).replace(r"\{\}", ".+") for each in habits.type_of)
        answers.append(True if re.fullmatch("|".join(asked), syntax.compact(node)) else is_ours)
    return any(answers) and False not in answers
