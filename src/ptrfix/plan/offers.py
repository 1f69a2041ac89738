"""Choose the fact that a user is asked to state for a cause."""

from collections.abc import Iterator, Sequence

from ptrfix.cpp.names import scopes
from ptrfix.cpp.uses import calls
from ptrfix.infer import entries
from ptrfix.infer.keys import to_paste
from ptrfix.infer.stated import fact_about, key_of
from ptrfix.infer.terms import Applied, Argument, Cause, Join, Term, Value
from ptrfix.plan.spelling import Speller
from ptrfix.rules.schema import POINTEE_PROPERTIES


def with_fact(speller: Speller, cause: Cause, trail: Sequence[Term]) -> Cause:
    """It is about the nearest pointer on the trail for which a rerun would look one up."""
    facts, project = speller.knowledge.facts, speller.knowledge.project
    for term, pointer in _pointers_on(speller, trail):
        if fact := to_paste(project, key_of(facts, pointer)):
            is_unfit = fact in facts.stated and fact_about(facts, project, term, pointer) is None
            text = cause.text + ", and the stated fact does not fit here" * is_unfit
            return cause._replace(text=text, fact=fact)
    return cause


def _pointers_on(speller: Speller, trail: Sequence[Term]) -> Iterator[tuple[Applied, Value]]:
    """A fact overrides proofs, so none is offered that speaks of other sources as well."""
    has_begun, wrappers = False, set[Value]()
    for term in trail:
        if isinstance(term, Join):
            reached = (speller.solve.or_failure(each.term) is not None for each in term.branches)
            if has_begun and sum(reached) > 1:
                return
            routes = (each.route for each in term.branches)
            wrappers.update(each.frame.call for each in routes if isinstance(each, Argument))
        elif isinstance(term, Applied) and isinstance(value := term.subject, Value):
            has_begun |= term.name in POINTEE_PROPERTIES
            if term.name in POINTEE_PROPERTIES and value not in wrappers and _is_own(value):
                yield term, value


def _is_own(value: Value) -> bool:
    """Unlike a library's result, or a helper's parameter in one of its calls."""
    view, node = value.body.view, value.node
    if node.type == "call_expression":
        return entries.table_read(value) is not None or not calls.is_library_call(view, node)
    return value.frame is None or node.child_count > 0 or scopes.local_named(view, node) is None
