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
_STEPS = frozenset(
    {"return_statement", "declaration", "if_statement", "compound_statement"}
    | {"switch_statement", "case_statement", "break_statement"}
)


def helpers_run(project: Index, body: Body, node: Node, depth: int = 0) -> list[Function] | None:
    """The project's functions that the code runs. None if it has an effect, assertions aside."""
    view = body.view
    if node.type == "expression_statement":
        return [] if all(flow.is_debug_only(view, each) for each in node.named_children) else None
    found: list[Function] = []
    if node.type == "call_expression" and has_own_effect(view, node):
        found = functions_called(project, body, node) if depth < _MAX_CALLS_DEEP else []
        count = len(syntax.arguments(node))
        # A default argument may have effects of its own.
        is_whole = all(len(each.parameters) == count and not each.body.unseen for each in found)
        if not (found and is_whole) or may_convert(view, node):
            return None
    elif _has_effect(body, node):
        return None
    parts = [(each.body, each.node.children[-1], depth + 1) for each in found]
    for part in (*parts, *((body, each, depth) for each in node.named_children)):
        if (more := helpers_run(project, *part)) is None:
            return None
        found = found + more
    return found


def is_droppable(project: Index, body: Body, node: Node) -> bool:
    """Whether the expression has no effect, and no function of the file's own is left unused."""
    helpers = helpers_run(project, body, node)
    return helpers is not None and not any(
        each.body.path == body.path and len(body.view.symbols.includes.mentioning(each.name)) == 1
        for each in helpers
    )


def _has_effect(body: Body, node: Node) -> bool:
    if not syntax.is_statement(node):
        return has_own_effect(body.view, node)
    if node.type == "declaration":
        return b"static" in (node.text or b"").split() or runs_project_code(body, node)
    return node.type not in _STEPS
