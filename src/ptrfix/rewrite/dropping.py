"""Whether a fix may leave out an operand of its site."""

from collections.abc import Collection, Iterable

from tree_sitter import Node

from ptrfix.cpp.names import flow
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.uses.effects import can_go
from ptrfix.rewrite.filling import Question
from ptrfix.rewrite.refusals import Refusal


def is_droppable(question: Question, operand: Node) -> bool:
    """In a macro, the names must stay in use, since no clean-up reaches the functions."""
    view, uses = question.view, question.uses if question.is_asking else None
    if uses is None or not question.analyst.is_pure_in(uses):
        return question.analyst.is_droppable(view, operand)
    names = {syntax.text(each) for each in syntax.descendants(operand) if each.type == "identifier"}
    return all(any(_is_passed_on(view, use) for use in flow.mentions(view, each)) for each in names)


def _is_passed_on(view: View, use: Node) -> bool:
    """To one of the library's calls, in every build."""
    call = syntax.call_taking(syntax.with_parentheses(use))
    if call is None or any(flow.may_be_left_out(view, each) for each in syntax.ancestors(use)):
        return False
    makes_value = view.symbols.library.pattern("makes-value").fullmatch(syntax.callee_name(call))
    return call.type == "new_expression" or makes_value is not None


def refuse_to_drop(
    view: View, operands: Iterable[Node], kept: Collection[Span] = ()
) -> Refusal | None:
    for node in operands:
        if syntax.is_in_pattern(node) and not _is_kept_whole(node, kept):
            return Refusal(f"`{syntax.brief(node)}` may hold the pack that is expanded here")
        if not can_go(view, node, ignoring=kept):
            return Refusal(f"`{syntax.brief(node)}` may have side effects, so it cannot be dropped")
    return None


def _is_kept_whole(operand: Node, kept: Collection[Span]) -> bool:
    names = (each for each in syntax.descendants(operand) if each.type.endswith("identifier"))
    return all(any(span.covers(syntax.span(name)) for span in kept) for name in names)
