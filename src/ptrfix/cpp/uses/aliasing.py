"""Whether a variable would be bound to a reference, where a temporary copy of it was."""

from tree_sitter import Node

from ptrfix.cpp.names.inference import called_class, callee, class_of, type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.cells import Storage, cell_of
from ptrfix.cpp.uses.destinations import parameters_for

_FORWARDERS = ("make_pair", "make_tuple")


def may_alias(view: View, node: Node, replacement: Node) -> bool:
    """Whether a reference that `node` is bound to would see the replacement change."""
    node, storage = _as_lvalue(node), _storage_of(view, replacement)
    if storage is None or (parent := node.parent) is None:
        return False
    if declarator := _declarator_given(node):
        written = (declarator.parent or declarator).child_by_field_name("type")
        if "&" in syntax.text(declarator.children[0]) or _is_decltype_auto(written):
            return True
    if parent.type == "return_statement":
        return _is_decltype_auto((syntax.function_of(parent) or parent).child_by_field_name("type"))
    if is_assigned_to_view(view, node):
        return True
    user = parent.parent if parent.type.endswith("argument_list") else None
    if user and _is_element(replacement, storage) and _may_rearrange(view, user):
        return True
    if user and syntax.callee_name(user) in _FORWARDERS and syntax.template_arguments(user):
        return True  # it then asks for a temporary
    views = view.symbols.library.habits.views
    bound = [e for e in parameters_for(view, node) if e and (e.reference or e.name in views)]
    if user and storage is not Storage.LOCAL and _passes_reference_on(view, user):
        return True
    # Only a mutable reference can change a local. One that took a temporary is written `&&`.
    is_mutable = len(bound) > 1 or any(each.reference and not each.const for each in bound)
    return bool(bound) and (storage is not Storage.LOCAL or is_mutable)


def _as_lvalue(node: Node) -> Node:
    """A choice between two lvalues is one too."""
    node = syntax.with_parentheses(node)
    is_arm = node.parent is not None and node.parent.type == "conditional_expression"
    if node.parent and is_arm and not syntax.is_field(node, "condition"):
        return _as_lvalue(node.parent)
    return node


def _storage_of(view: View, value: Node) -> Storage | None:
    if cell := cell_of(view, value):
        return cell.storage
    held = type_of(view, value)
    return Storage.MEMORY if held and held.reference else None


def _declarator_given(node: Node) -> Node | None:
    """As in `x = node`, `x(node)` and `x{node}`."""
    parent = node.parent
    if parent and parent.type in syntax.LISTS and parent.named_child_count == 1:
        parent = parent.parent
    return parent if parent and parent.type == "init_declarator" else None


def _is_decltype_auto(written: Node | None) -> bool:
    return written is not None and syntax.compact(written) == "decltype(auto)"


def is_assigned_to_view(view: View, node: Node) -> bool:
    """As in `Args = V`, where an `ArrayRef` keeps the address of the variable."""
    parent = syntax.with_parentheses(node).parent
    is_given = parent is not None and parent.type == "assignment_expression"
    return bool(parent and is_given and _is_view(view, type_of(view, parent.children[0])))


def _is_view(view: View, held: CppType | None) -> bool:
    return bool(held and not held.pointers and held.name in view.symbols.library.habits.views)


def _is_element(value: Node, storage: Storage) -> bool:
    """An iterator or a reference may lead into any table, and a table may have other names."""
    kinds = ("subscript_expression", "call_expression")
    return storage is Storage.MEMORY or any(e.type in kinds for e in syntax.descendants(value))


def _may_rearrange(view: View, user: Node) -> bool:
    """Whether it is a table's own operation, or an algorithm on one. `push_back` allows for it."""
    if user.type == "subscript_expression":
        return calls.is_container(view, class_of(view, user.children[0]))
    if user.type != "call_expression" or syntax.callee_name(user) == "push_back":
        return False
    if syntax.receiver(user):
        return calls.is_container(view, called_class(view, user))
    if not all(each.described for each in callee(view, user).declarations):
        return False
    first = syntax.arguments(user)[0]
    held = class_of(view, first)
    is_range = calls.is_container(view, held) or bool(held and held.name.endswith("iterator"))
    return is_range or syntax.callee_name(first).endswith("begin")


def _passes_reference_on(view: View, user: Node) -> bool:
    """To the constructor of an object that it makes, or in the view that it gives."""
    is_maker = syntax.callee_name(user) in view.symbols.library.lists["constructs"]
    return is_maker or (user.type == "call_expression" and _is_view(view, type_of(view, user)))
