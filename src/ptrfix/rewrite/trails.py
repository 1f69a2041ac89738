"""For a site that is left to a person: the cause, and the clues that must stay."""

from tree_sitter import Node

from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import type_of_local
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.text.lexing import DEFINED_NAME
from ptrfix.cpp.uses import calls
from ptrfix.infer.causes import cause_at
from ptrfix.infer.fixpoint import TooInvolvedError
from ptrfix.infer.terms import Cause
from ptrfix.memo import remembered
from ptrfix.plan.analyst import Site
from ptrfix.rewrite.filling import Question
from ptrfix.rewrite.findings import Exit
from ptrfix.rewrite.verdicts import Verdict
from ptrfix.rules.templates import Term

_GIVING = ("init_declarator", "declaration", "assignment_expression", "field_initializer")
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
        causes = (_cause_of(each, question) for each in _asked(verdict))
        if cause := next(filter(None, causes), None):
            return cause
    except TooInvolvedError:
        text = "its trail has too many branches to follow"
    site = next(iter(question.originals), None)
    return cause_at(site.value, text) if site else None


def _cause_of(term: Term, question: Question) -> Cause | None:
    if question.uses:
        return question.analyst.cause_in_macro(term, question.uses)
    return question.analyst.cause(term, question.originals)


def _sites(question: Question) -> list[Site]:
    return question.uses.sites if question.uses else question.originals


def _asked(verdict: Verdict) -> list[Term]:
    question = verdict.question
    return list(dict.fromkeys(filter(question.asks, verdict.rule.holes))) if question else []


def exits_of(view: View, site: Node) -> frozenset[Exit]:
    """The usual ways by which the site's value, or one made from it, gets to another function."""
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
    if user.type in _GIVING:
        target = user.child_by_field_name("declarator") or user.children[0]
        name = _name_written(target)
        local = scopes.local_named(view, name) or scopes.find_local(view, syntax.text(name), name)
        following = [local.node] if local and local.node else []
        following += [user] * (user.type == "assignment_expression")
        if name.type == "field_identifier" or local is None or local.node is None:
            return [Exit(syntax.text(name))], following
        return _exits_by(view, local, target), following
    if user.type == "return_statement":
        return [_to_callers(view, user)], []
    if user.type in ("call_expression", "new_expression"):
        called, receiver = syntax.callee_name(user), syntax.receiver(user)
        if receiver and called in view.symbols.library.habits.stores:
            return [Exit(syntax.text(_name_written(receiver)))], [user]
        return [] if calls.is_library_call(view, user) else [Exit(called, is_callee=True)], [user]
    return [], [user] if user.type in _PASSING_ON else []


def _exits_by(view: View, local: Declaration, target: Node) -> list[Exit]:
    """Where a value is gone to once a local, or what that leads to, is given it."""
    written = local.type
    if scopes.is_parameter(local):
        return [_to_callers(view, target)]
    if local.node and syntax.holds(target, local.node):
        made = type_of_local(view, local)
        is_constructed = made is not None and calls.is_project_class(view, made)
        return [Exit(made.name.rpartition("::")[2])] if made and is_constructed else []
    if local.value is None or (target.child_count == 0 and not (written and written.reference)):
        return []
    # A reference, a pointer or an iterator leads to whatever it was made from.
    named = (each for each in syntax.descendants(local.value) if each.type.endswith("identifier"))
    return [_to_callers(view, target), *(Exit(syntax.text(each)) for each in named)]


def _to_callers(view: View, site: Node) -> Exit:
    return Exit(method_at(view, site).name.rpartition("::")[2])


def _name_written(target: Node) -> Node:
    """For an element, its table."""
    while target.type in ("subscript_expression", "pointer_expression", "call_expression"):
        receiver = syntax.receiver(target) if target.type == "call_expression" else None
        target = syntax.unwrap(receiver or target.named_children[0])
    return syntax.last_name(syntax.declared_name(target))
