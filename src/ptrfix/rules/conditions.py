"""The conditions that are about one expression of the source."""

from collections.abc import Callable

from tree_sitter import Node

from ptrfix.cpp.names import methods, scopes
from ptrfix.cpp.names.enums import is_enum
from ptrfix.cpp.names.inference import accessed_class, class_of, member_of, type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses import calls, positions
from ptrfix.cpp.uses.cells import is_unseen_constant
from ptrfix.cpp.uses.effects import is_pure
from ptrfix.llvm import idioms, kinds


def _is_declared_pointer(view: View, node: Node) -> bool:
    """Whether the expression is a raw pointer, even one to an unknown class."""
    if syntax.takes_address(node):
        return True
    local = scopes.find_local(view, syntax.text(node), node)
    declared = type_of(view, node) or (local.type if local else None)
    return declared is not None and declared.pointers > 0


def _is_described(view: View, node: Node) -> bool:
    """Whether the expression names a member that the API facts list."""
    name = syntax.text(syntax.last_name(node))
    if node.type == "field_expression":
        found = member_of(view, accessed_class(view, node), name)
    elif view.in_macro or scopes.find_local(view, name, node):
        return False
    else:
        found = view.symbols.lookup(name, methods.method_at(view, node).scope)
    return any(each.described for each in found.declarations)


def is_stored(view: View, node: Node) -> bool:
    """Whether the value comes from a member, a global or a call of the project's own function."""
    node = syntax.unwrap(node)
    if node.type == "call_expression":
        return not syntax.arguments(node) and not calls.is_library_call(view, node)
    is_name = node.type in (*syntax.NAMES, "field_expression")
    return is_name and not scopes.find_local(view, syntax.text(node), node)


def _is_integer(view: View, node: Node) -> bool:
    """That includes an enumerator, and a constant or macro whose definition is out of sight."""
    if (held := type_of(view, node)) is not None and held.resolved:
        return held.is_integer or is_enum(view.symbols.includes, held.name.rpartition("::")[2])
    node = syntax.unwrap(node)
    if node.type in ("binary_expression", "unary_expression"):
        return all(_is_integer(view, each) for each in node.named_children)
    is_enumerated = held is not None and is_enum(view.symbols.includes, held.name)
    return is_enumerated or is_unseen_constant(view, node) or calls.is_unseen_macro(view, node)


def _may_be_type(view: View, node: Node) -> bool:
    symbols = view.symbols
    return symbols.is_a(class_of(view, node), symbols.library.habits.types) is not False


NODE_CONDITIONS: dict[str, Callable[[View, Node], bool]] = {
    "asserted": lambda view, node: positions.assertion_of(view, node) is not None,
    "braced": lambda _, node: node.type == "initializer_list",
    "compared": idioms.is_compared,
    "const": lambda view, node: bool((held := type_of(view, node)) and held.const),
    "converted": positions.is_converted,
    "described": _is_described,
    "folds_constants": idioms.folds_only_constants,
    "harmless": idioms.is_harmless,
    "inspected": idioms.is_inspected,
    "integer": _is_integer,
    "label": idioms.is_label,
    "may_be_type": _may_be_type,
    "pointer": _is_declared_pointer,
    "pure": is_pure,
    "reads_pointee": idioms.reads_pointee,
    "retypes_address": idioms.retypes_address,
    "stored": is_stored,
    "tested_as_sequence": kinds.is_tested_as_sequence,
}
