"""Whether an expression can be dropped, repeated or moved."""

import re
from collections.abc import Collection

from tree_sitter import Node

from ptrfix.cpp import flow, syntax
from ptrfix.cpp.declarations import Kind
from ptrfix.cpp.hidden_code import may_be_macro_with_effects, may_call_operator, may_convert
from ptrfix.cpp.inference import NAMED_CASTS, callee, member_of, type_of
from ptrfix.cpp.lexing import Span
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.scopes import find_local, is_captured
from ptrfix.cpp.views import View

_EFFECTFUL = frozenset(
    {"assignment_expression", "update_expression", "new_expression", "delete_expression"}
    | {"lambda_expression", "co_await_expression", "compound_statement", "ERROR"}
    | {"throw_statement", "gnu_asm_expression", "user_defined_literal"}
)


def is_pure(view: View, node: Node, ignoring: Collection[Span] = ()) -> bool:
    """Whether evaluating `node` changes nothing, the parts in `ignoring` aside."""
    pending = [node]
    while pending:
        current = pending.pop()
        if any(each.covers(syntax.span(current)) for each in ignoring):
            continue
        if _has_own_effect(view, current):
            return False
        pending += current.named_children
    return True


def is_repeatable(view: View, node: Node) -> bool:
    """Whether evaluating `node` twice in a row does no more than evaluating it once."""
    while node.type == "field_expression":
        node = node.children[0]
    if node.type == "subscript_expression":
        indexing = member_of(view, type_of(view, node.children[0]), "operator[]").declarations
        if any(each.described for each in indexing):  # a map inserts only the first time
            return is_repeatable(view, node.children[0]) and is_pure(view, node.children[-1])
    return is_pure(view, node)


def _has_own_effect(view: View, node: Node) -> bool:
    if node.type == "call_expression":
        return not _is_pure_call(view, node) or may_convert(view, node)
    if node.type == "subscript_expression":
        # Indexing a map inserts, so only arrays and sequences count.
        container = type_of(view, node.children[0])
        members = (
            member_of(view, container, each).declarations for each in ("front", "operator[]")
        )
        is_sequence = all(found and all(each.described for each in found) for found in members)
        return not (container and (container.pointers or is_sequence)) or may_convert(view, node)
    if node.type == "identifier":
        return may_be_macro_with_effects(view, node) or may_convert(view, node)
    if node.type == "binary_expression" and syntax.operator(node) in ("<<", ">>"):
        return type_of(view, node) is None
    return node.type in _EFFECTFUL or may_call_operator(view, node) or may_convert(view, node)


def _is_pure_call(view: View, call: Node) -> bool:
    name, library = syntax.callee_name(call), view.symbols.library
    if name in NAMED_CASTS:
        return True
    if name not in library.pure or view.symbols.includes.macros(name):
        return False
    found = callee(view, call)
    return bool(found.declarations) and all(
        each.described or library.owns("::".join(each.scope)) for each in found.declarations
    )


def means_the_same_at(view: View, expression: Node, at: Node) -> bool:
    """Whether a copy of the earlier, pure `expression` has the same value at `at`."""
    if not view.is_compiled_with(expression, at):
        return False
    for node in syntax.descendants(expression):
        if node.type == "this" and not is_captured(view, None, "this", at):
            return False
        if node.type == "field_identifier" and not _field_is_stable(view, node, expression, at):
            return False
        is_variable = node.type == "identifier" and not syntax.is_field(node, "name")
        if is_variable and not _name_is_stable(view, node, expression, at):
            return False
    return True


def _name_is_stable(view: View, node: Node, expression: Node, at: Node) -> bool:
    name = syntax.text(node)
    local = find_local(view, name, node)
    if local != find_local(view, name, at):
        return False
    if local is not None and local.node is not None:
        if not is_captured(view, local.node, name, at):
            return False
        changes = flow.writes(view, local.node)
    else:
        found = view.symbols.lookup(name, method_at(view, node).scope)
        if found.owner and not is_captured(view, None, "this", at):
            return False
        if any(each.kind is not Kind.VARIABLE or each.described for each in found.declarations):
            return not any(map(flow.assigned_value, flow.mentions(view, name)))
        if _may_change_elsewhere(view, name, expression, at):
            return False
        changes = [each for each in flow.mentions(view, name) if flow.may_write(view, each)]
    changes = [each for each in changes if not _keeps_getters_stable(node, each)]
    return not any(flow.may_run_between(view, each, expression, at) for each in changes)


def _keeps_getters_stable(original: Node, change: Node) -> bool:
    """`B.CreateAdd(…)` changes `B`, but not what a library getter such as `B.getInt8Ty()` gives."""
    access, other = original.parent, change.parent
    if access is None or other is None or not syntax.is_field(access, "function"):
        return False
    is_getter = syntax.text(syntax.last_name(access)).startswith("get")
    return is_getter and syntax.text(syntax.last_name(other)).startswith(("Create", "Set", "get"))


def _field_is_stable(view: View, field: Node, expression: Node, at: Node) -> bool:
    if field.parent is None or syntax.is_field(field.parent, "function"):
        return True
    name = syntax.text(field)
    assignment = re.compile(rb"\b" + name.encode("latin-1") + rb"\s*=(?!=)")
    assigned_here = any(
        flow.may_run_between(view, view.node_at(*match.span()), expression, at)
        for match in assignment.finditer(view.code)
    )
    return not assigned_here and not _may_change_elsewhere(view, name, expression, at)


def _may_change_elsewhere(view: View, name: str, start: Node, end: Node) -> bool:
    """Whether a call between the nodes may reach code that assigns the member or global."""
    function = next(
        (a for a in syntax.ancestors(end) if a.type == "function_definition"), view.root
    )
    for node in syntax.descendants(function):
        if node.type == "call_expression" and flow.may_run_between(view, node, start, end):
            found = callee(view, node).declarations
            if not found or not all(each.described for each in found):
                break
    else:
        return False
    # A name that the project assigns in one place is a cache, filled before it is read.
    assignment = re.compile(rb"\b" + name.encode("latin-1") + rb"\s*=(?!=|\s*(?:nullptr|NULL))")
    files = view.symbols.includes.mentioning(name)
    return sum(len(assignment.findall(file.masked)) for file in files) > 1
