"""Where a local is mentioned, and what it is assigned."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.names.scopes import enclosing_scopes, find_local, is_parameter
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax, uncertain
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.text.macros import Macro
from ptrfix.memo import remembered

_LABEL = re.compile(rb"[;{}]\s*+(?!default\b)\w++\s*+:(?!:)")


def mentions(view: View, name: str, start: int = 0, end: int | None = None) -> Iterator[Node]:
    """Each token that spells `name`, other than as a member of something else."""
    for offset in view.words.offsets(name, start, end):
        node = view.node_at(offset, offset + len(name))
        if node.type != "field_identifier":
            yield node


@remembered
def uses(view: View, declared_name: Node) -> list[Node]:
    """Each mention of a local after its declaration."""
    name = syntax.text(declared_name)
    scopes = enclosing_scopes(view, declared_name)
    end = scopes[0].end_byte if scopes else None
    return [
        node
        for node in mentions(view, name, declared_name.end_byte, end)
        if syntax.with_qualifiers(node) == node
        and ((local := find_local(view, name, node)) is None or local.node == declared_name)
    ]


def assigned_value(node: Node) -> Node | None:
    """The `v` of `node = v`."""
    parent = node.parent
    if parent and parent.type == "assignment_expression" and syntax.is_field(node, "left"):
        return parent.child_by_field_name("right") if syntax.operator(parent) == "=" else None
    return None


def is_debug_only(view: View, node: Node) -> bool:
    return syntax.callee_name(node) in view.symbols.library.debug_macros


def may_be_left_out(view: View, node: Node) -> bool:
    """Whether it is a macro that drops an argument in some build, or one body of such a macro."""
    if node.type == "expression_statement":
        return uncertain.use_around(view.code, node) is not None
    name, debug_macros = syntax.callee_name(node), view.symbols.library.debug_macros
    macros = view.symbols.includes.macros(name) if name else ()
    return name in debug_macros or any(_drops_argument(each, debug_macros) for each in macros)


def _drops_argument(macro: Macro, debug_macros: frozenset[str]) -> bool:
    words = set(re.findall(r"\w+", macro.body))
    is_unused = not words.issuperset(macro.parameters or ["__VA_ARGS__"])
    return macro.parameters is not None and (is_unused or not words.isdisjoint(debug_macros))


def has_labels(view: View) -> bool:
    """Whether a `goto`, perhaps in a macro, may jump past a new declaration."""
    return view.words.has("goto") or _LABEL.search(view.code) is not None


def initializer(local: Declaration) -> Node | None:
    """The expression that a plain local is copied from."""
    value = local.value
    if value is None or local.node is None or is_parameter(local):
        return None
    if value.parent is not None and value.parent.type == "for_range_loop":
        return None
    if local.node.parent is not None and local.node.parent.type == "structured_binding_declarator":
        return None
    if value.type in syntax.LISTS:
        held = local.type
        is_scalar = held is not None and (held.pointers or held.is_builtin or held.name == "auto")
        return value.named_children[0] if is_scalar and value.named_child_count == 1 else None
    return None if value.type == "parameter_list" else value
