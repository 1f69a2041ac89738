"""Whether a lambda may capture something that it does not read yet."""

import re

from tree_sitter import Node

from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import type_of_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import specifiers
from ptrfix.cpp.text import lexing
from ptrfix.cpp.uses.cells import Cell
from ptrfix.cpp.uses.selection import uses_this
from ptrfix.index.functions import is_only_called


def may_capture(view: View, function: Node, local: Cell) -> bool:
    mode = scopes.capture_mode(function, local.name)
    if mode is None or is_read_by(function, local):
        return mode is not None
    declarator = local.declared.parent if local.declared else None
    if declarator is not None and declarator.type == "structured_binding_declarator":
        return False
    if mode == "=":
        return local.held is not None and bool(local.held.pointers or local.held.is_builtin)
    return _ends_within(view, function, scope_of(view, local))


def may_use_this(view: View, function: Node) -> bool:
    """A lambda that does not yet may outlive the object, and C++20 frowns on `[=]` taking it."""
    if any(uses_this(view, each) for each in syntax.descendants(function)):
        return True
    return scopes.capture_mode(function, "") == "&" and _ends_within(view, function, view.root)


def takes_new_local(view: View, function: Node, scope: Node) -> bool:
    mode = scopes.capture_mode(function, "")
    return mode == "=" or (mode == "&" and _ends_within(view, function, scope))


def is_read_by(function: Node, local: Cell) -> bool:
    return lexing.has_word(function.children[-1].text or b"", local.name)


def scope_of(view: View, local: Cell) -> Node:
    around = scopes.enclosing_scopes(view, local.declared) if local.declared else ()
    return around[0] if around else view.root


def _ends_within(view: View, function: Node, scope: Node) -> bool:
    """Whether the lambda is never run once the scope is left."""
    user = syntax.with_parentheses(function).parent or function
    if user.type == "call_expression":
        return True
    if user.type == "init_declarator" and _is_only_called_here(view, syntax.declared_name(user)):
        return True
    copies = re.search(r"[\[,](?!this\b)\w", syntax.compact(function.children[0]))
    if copies or user.type in ("return_statement", "assignment_expression"):
        return False
    names = (each for each in syntax.descendants(function) if each.type == "identifier")
    return any(_dies_within(view, each, function, scope) for each in names)


def _is_only_called_here(view: View, name: Node) -> bool:
    """And not by another lambda, which may run later."""
    is_captured = any(scopes.lambdas_between(view, name, each) for each in flow.uses(view, name))
    return is_only_called(view, name) and not is_captured


def _dies_within(view: View, name: Node, function: Node, scope: Node) -> bool:
    """Whether it is a captured variable that ends with the scope, or sooner."""
    local = scopes.find_local(view, syntax.text(name), name)
    if local is None or local.node is None or syntax.holds(function, local.node):
        return False
    if b"static" in specifiers(syntax.statement_of(local.node)):
        return False
    held = type_of_local(view, local)
    is_reference = any(each and each.reference for each in (local.type, held))
    # A function's parameters end with its outermost block.
    owner = scope.parent if scope.parent and scope.parent.type in syntax.FUNCTIONS else scope
    return not is_reference and syntax.holds(owner, local.node)
