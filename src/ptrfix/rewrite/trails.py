"""For a site that is left to a person: the cause, and the clues that must stay."""

from tree_sitter import Node

from ptrfix.cpp import calls, flow, scopes, syntax
from ptrfix.cpp.lexing import DEFINED_NAME
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.views import View
from ptrfix.infer.causes import cause_at
from ptrfix.infer.fixpoint import TooInvolvedError
from ptrfix.infer.terms import Cause
from ptrfix.memo import remembered
from ptrfix.plan.analyst import Site
from ptrfix.rewrite.filling import Question
from ptrfix.rewrite.findings import Exit
from ptrfix.rewrite.verdicts import Verdict
from ptrfix.rules.templates import Term

_PASSING_ON = frozenset(
    {"argument_list", "field_expression", "conditional_expression", "initializer_list"}
    | {"cast_expression", "initializer_pair", "subscript_expression", "comma_expression"}
    | {"compound_literal_expression"}
)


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
    text = "its type is known only in ways that cannot be written here"
    try:
        causes = (question.analyst.cause(each, _sites(question)) for each in _asked(verdict))
        if cause := next(filter(None, causes), None):
            return cause
    except TooInvolvedError:
        text = "its trail has too many branches to follow"
    site = next(iter(question.originals), None)
    return cause_at(site.value, text) if site else None


def _sites(question: Question) -> list[Site]:
    return question.uses.sites if question.uses else question.originals


def _asked(verdict: Verdict) -> list[Term]:
    question = verdict.question
    return list(dict.fromkeys(filter(question.asks, verdict.rule.holes))) if question else []


def exits_of(view: View, site: Node) -> frozenset[Exit]:
    """The ways by which the site's value, or one made from it, may get to another function."""
    if view.in_macro:
        return frozenset(Exit(name.decode()) for name in DEFINED_NAME.findall(view.source))
    exits: set[Exit] = set()
    pending, seen = [site], {site}
    for node in pending:
        left, following = _next_users(view, node)
        exits.update(left)
        pending += (each for each in following if each not in seen)
        seen.update(following)
    return frozenset(each for each in exits if each.name.isidentifier())


@remembered
def _next_users(view: View, node: Node) -> tuple[list[Exit], list[Node]]:
    """Where a value leaves the function at once, and which expressions or locals get it."""
    if node.child_count == 0 and scopes.local_named(view, node):
        return [], [each for each in flow.uses(view, node) if not flow.assigned_value(each)]
    user = syntax.with_parentheses(node).parent or node
    if user.type in ("init_declarator", "assignment_expression", "field_initializer"):
        name = _name_written(user.children[0])
        local = scopes.local_named(view, name) or scopes.find_local(view, syntax.text(name), name)
        following = [local.node] if local and local.node else []
        if name.type == "field_identifier" or local is None or local.node is None:
            return [Exit(syntax.text(name))], following
        if scopes.is_parameter(local):
            return [_to_callers(view, user)], following
        # A reference, a pointer or an iterator leads to whatever it was made from.
        is_direct = name == user.children[0] and not (local.type and local.type.reference)
        if is_direct or user.type == "init_declarator" or local.value is None:
            return [], following
        named = (e for e in syntax.descendants(local.value) if e.type.endswith("identifier"))
        return [_to_callers(view, user), *(Exit(syntax.text(e)) for e in named)], following
    if user.type == "return_statement":
        return [_to_callers(view, user)], []
    if user.type in ("call_expression", "new_expression"):
        called, receiver = syntax.callee_name(user), syntax.receiver(user)
        if receiver and called in view.symbols.library.habits.stores:
            return [Exit(syntax.text(_name_written(receiver)))], [user]
        return [] if calls.is_library_call(view, user) else [Exit(called, is_callee=True)], [user]
    return [], [user] if user.type in _PASSING_ON else []


def _to_callers(view: View, site: Node) -> Exit:
    return Exit(method_at(view, site).name.rpartition("::")[2])


def _name_written(target: Node) -> Node:
    """For an element, its table."""
    while target.type in ("subscript_expression", "pointer_expression", "call_expression"):
        receiver = syntax.receiver(target) if target.type == "call_expression" else None
        target = syntax.unwrap(receiver or target.named_children[0])
    return syntax.last_name(syntax.declared_name(target))
