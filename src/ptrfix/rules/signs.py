"""Look for a rule's signs: text around a site that tells what the code means to do."""

from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses import positions
from ptrfix.rules.schema import Sign


def sign_holds(view: View, sign: Sign, node: Node | None) -> bool:
    """An argument that was left out counts as empty text."""
    texts = _TEXTS[sign.relation](view, node) if node else [""]
    return any(map(sign.regex.search, texts)) != (sign.relation == "not-beside")


def _spellings(view: View, node: Node) -> Iterator[str]:
    """The expression, and for a local its declared type and its initializer."""
    yield syntax.compact(node)
    if local := scopes.find_local(view, syntax.text(node), node):
        yield local.type.name if local.type else ""
        yield syntax.compact(local.value) if local.value else ""


def _statements_using(view: View, node: Node) -> Iterator[str]:
    """Those that hold the expression or its local. Of an `if` or a loop, only the condition."""
    local = scopes.find_local(view, syntax.text(node), node)
    uses = (
        flow.uses(view, local.node) if local and local.node else positions.occurrences(view, node)
    )
    for statement in dict.fromkeys(map(syntax.statement_of, uses)):
        yield syntax.compact(statement.child_by_field_name("condition") or statement)


def _function(view: View, node: Node) -> Iterator[str]:
    functions = (each for each in syntax.ancestors(node) if each.type == "function_definition")
    yield syntax.compact(next(functions, view.root))


_TEXTS = {
    "written": _spellings,
    "used-in": _statements_using,
    "beside": _function,
    "not-beside": _function,
}
