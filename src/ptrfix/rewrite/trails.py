"""For a site that is left to a person: the cause, and the clues that must stay."""

from tree_sitter import Node

from ptrfix.cpp import calls, flow, scopes, syntax
from ptrfix.cpp.views import View
from ptrfix.infer.fixpoint import TooInvolvedError
from ptrfix.infer.terms import Cause
from ptrfix.rewrite.verdicts import Verdict
from ptrfix.rules.templates import Term

_PASSING_ON = ("argument_list", "field_expression", "call_expression", "conditional_expression")


def clues_for(verdict: Verdict) -> frozenset[tuple[str, int]]:
    question = verdict.question
    if question is None:
        return frozenset()
    found = (question.analyst.clues(each, question.originals) for each in _asked(verdict))
    return frozenset[tuple[str, int]]().union(*found)


def cause_for(verdict: Verdict) -> Cause | None:
    question = verdict.question
    if question is None or not verdict.lacks_pointee:
        return None
    try:
        causes = (question.analyst.cause(each, question.originals) for each in _asked(verdict))
        return next(filter(None, causes), None)
    except TooInvolvedError:
        return None


def _asked(verdict: Verdict) -> list[Term]:
    question = verdict.question
    return list(dict.fromkeys(filter(question.asks, verdict.rule.holes))) if question else []


def may_leave_function(view: View, site: Node) -> bool:
    """Whether the site's value, or one made from it, may reach a site in another function."""
    pending, seen = [site], {site}
    for node in pending:
        user = syntax.with_parentheses(node).parent
        if user is None or view.in_macro:
            return True
        found = [user]
        if user.type in ("init_declarator", "assignment_expression"):
            name = syntax.declared_name(user.children[0])
            local = scopes.local_named(view, name) or scopes.find_local(
                view, syntax.text(name), name
            )
            if local is None or local.node is None or (local.type and local.type.reference):
                return True
            found = [each for each in flow.uses(view, local.node) if not flow.assigned_value(each)]
        elif user.type in ("call_expression", "new_expression"):
            if (
                not calls.is_library_call(view, user)
                or syntax.callee_name(user) in view.symbols.library.habits.stores
            ):
                return True
        elif user.type in (
            "expression_statement",
            "binary_expression",
            "unary_expression",
            "condition_clause",
        ):
            continue
        elif user.type not in (*_PASSING_ON, "initializer_list", "cast_expression"):
            return True
        pending += (each for each in found if each not in seen)
        seen.update(found)
    return False
