"""For a site that is left to a person: the cause, and the clues that must stay."""

import re

from tree_sitter import Node

from ptrfix.cpp import calls, flow, scopes, syntax
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.views import View
from ptrfix.infer.fixpoint import TooInvolvedError
from ptrfix.infer.terms import Cause
from ptrfix.plan.analyst import Site
from ptrfix.rewrite.filling import Question
from ptrfix.rewrite.findings import Exit
from ptrfix.rewrite.verdicts import Verdict
from ptrfix.rules.templates import Term

_PASSING_ON = frozenset(
    {"argument_list", "field_expression", "conditional_expression", "initializer_list"}
    | {"cast_expression", "initializer_pair", "subscript_expression", "comma_expression"}
)
_MACRO_NAME = re.compile(rb"#\s*define\s+(\w+)")


def clues_for(verdict: Verdict) -> frozenset[tuple[str, int]]:
    question = verdict.question
    if question is None:
        return frozenset()
    found = (question.analyst.clues(each, _sites(question)) for each in _asked(verdict))
    return frozenset[tuple[str, int]]().union(*found)


def cause_for(verdict: Verdict) -> Cause | None:
    question = verdict.question
    if question is None or not verdict.lacks_pointee:
        return None
    try:
        causes = (question.analyst.cause(each, _sites(question)) for each in _asked(verdict))
        return next(filter(None, causes), None)
    except TooInvolvedError:
        return None


def _sites(question: Question) -> list[Site]:
    return question.uses.sites if question.uses else question.originals


def _asked(verdict: Verdict) -> list[Term]:
    question = verdict.question
    return list(dict.fromkeys(filter(question.asks, verdict.rule.holes))) if question else []


def exits_of(view: View, site: Node) -> frozenset[Exit]:
    """The ways by which the site's value, or one made from it, may get to another function."""
    if view.in_macro:
        return frozenset(Exit(name.decode()) for name in _MACRO_NAME.findall(view.source))
    exits = set()
    pending, seen = [site], {site}
    for node in pending:
        user = syntax.with_parentheses(node).parent or node
        found = [user]
        if user.type in ("init_declarator", "assignment_expression", "field_initializer"):
            name = _name_written(user.children[0])
            local = scopes.local_named(view, name) or scopes.find_local(
                view, syntax.text(name), name
            )
            if name.type == "field_identifier" or local is None or local.node is None:
                exits.add(Exit(syntax.text(name)))
            elif scopes.is_parameter(local):
                exits.add(_to_callers(view, site))
            uses = flow.uses(view, local.node) if local and local.node else ()
            found = [each for each in uses if not flow.assigned_value(each)]
        elif user.type == "return_statement":
            exits.add(_to_callers(view, site))
            continue
        elif user.type in ("call_expression", "new_expression"):
            called, receiver = syntax.callee_name(user), syntax.receiver(user)
            if receiver and called in view.symbols.library.habits.stores:
                exits.add(Exit(syntax.text(_name_written(receiver))))
            elif not calls.is_library_call(view, user):
                exits.add(Exit(called, is_callee=True))
        elif user.type not in _PASSING_ON:
            continue
        pending += (each for each in found if each not in seen)
        seen.update(found)
    return frozenset(each for each in exits if each.name.isidentifier())


def _to_callers(view: View, site: Node) -> Exit:
    return Exit(method_at(view, site).name.rpartition("::")[2])


def _name_written(target: Node) -> Node:
    while target.type in ("subscript_expression", "pointer_expression"):
        target = syntax.unwrap(target.named_children[0])
    return syntax.last_name(syntax.declared_name(target))
