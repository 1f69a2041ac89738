"""Whether a replacement needs parentheses at its site."""

from tree_sitter import Node

from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses import calls, positions
from ptrfix.rules.snippets import Snippet, spelling

_WITHOUT_PARENTHESES = ("template_argument_list", "initializer_list")


def would_come_apart(view: View, site: Node, operand: Node) -> bool:
    """Without the parentheses of the call around it. A bare `=` in a condition draws a warning."""
    if stands_apart(view, site):
        is_tested = site.parent is not None and syntax.is_field(site.parent, "condition")
        return is_tested and operand.type == "assignment_expression"
    # Only parentheses keep a comma within one argument of a macro.
    lists = (each for each in syntax.descendants(operand) if each.type in _WITHOUT_PARENTHESES)
    has_comma = any(each.named_child_count > 1 for each in lists)
    return not syntax.is_postfix(operand) or (has_comma and positions.binds_loosely(site))


def needs_parentheses(view: View, site: Node, replacement: Snippet) -> bool:
    """Whether a call gives way to an operation, where the code around could take a part of it."""
    if stands_apart(view, site) or not syntax.is_postfix(site):
        return False
    made = syntax.parse_expression(spelling(view, replacement))
    return made is not None and made.type in syntax.OPERATIONS


def stands_apart(view: View, site: Node) -> bool:
    """A macro may paste its argument beside an operator."""
    call = syntax.call_taking(site)
    is_pasted = call is not None and (
        view.symbols.includes.macros(syntax.callee_name(call)) or calls.is_unseen_macro(view, call)
    )
    return positions.binds_loosely(site) and not is_pasted
