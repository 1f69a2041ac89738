"""Which of the project's functions only compute a value."""

from tree_sitter import Node

from ptrfix.cpp import flow, syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.changes import runs_project_code
from ptrfix.cpp.effects import has_own_effect
from ptrfix.cpp.hidden_code import may_convert
from ptrfix.index.callees import functions_called
from ptrfix.index.functions import Function
from ptrfix.index.project import Index

_MAX_CALLS_DEEP = 3
_STEPS = ("return_statement", "declaration", "if_statement", "compound_statement")


def is_droppable(project: Index, body: Body, node: Node, depth: int = 0) -> bool:
    """Whether nothing is lost if the expression or statement is not run. An assertion may be."""
    view = body.view
    if node.type == "expression_statement":
        return all(flow.is_debug_only(view, each) for each in node.named_children)
    if node.type == "call_expression" and has_own_effect(view, node):
        functions = functions_called(project, body, node) if depth < _MAX_CALLS_DEEP else []
        if (
            not functions
            or may_convert(view, node)
            or any(_is_missed(each, node, body.path * (depth == 0)) for each in functions)
        ):
            return False
        if not all(
            not each.body.unseen
            and is_droppable(project, each.body, each.node.children[-1], depth + 1)
            for each in functions
        ):
            return False
    elif syntax.is_statement(node):
        is_static = b"static" in (node.text or b"").split() and node.type == "declaration"
        if node.type not in _STEPS or is_static:
            return False
        if node.type == "declaration" and runs_project_code(body, node):
            return False
    elif has_own_effect(view, node):
        return False
    return all(is_droppable(project, body, each, depth) for each in node.named_children)


def _is_missed(function: Function, call: Node, edited: str) -> bool:
    """Whether a default argument would not run, or the file's own function be left unused."""
    headers = function.body.view.symbols.includes.mentioning(function.name)
    is_own = function.body.path == edited and len(headers) == 1
    return is_own or len(syntax.arguments(call)) < len(function.parameters)
