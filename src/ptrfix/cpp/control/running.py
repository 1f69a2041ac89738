"""Whether one step of a function may run code of the project's, named or not."""

from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names.inference import called_class, class_of, type_of, type_of_local
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import declared_by
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.effects import has_own_effect
from ptrfix.cpp.uses.hidden_code import may_convert
from ptrfix.memo import remembered

_PASSING = frozenset(
    {"argument_list", "initializer_list", "init_declarator"}
    | {"parenthesized_expression", "cast_expression", "conditional_expression"}
)
_EXISTING = (*syntax.NAMES, "field_expression", "subscript_expression", "pointer_expression")


@remembered
def runs_project_code(body: Body, node: Node) -> bool:
    """Whether an act may run code that is not in a closed library."""
    view = body.view
    if any(may_convert(view, each) for each in _converted_by(node)):
        return True
    match node.type:
        case "call_expression" | "new_expression" | "compound_literal_expression":
            if calls.is_library_call(view, node):
                return _makes_or_ends_element(view, node)
            return node.type != "call_expression" or has_own_effect(view, node)
        case "declaration":
            return _declares_object(body, node)
        case "compound_statement":
            return any(_declares_object(body, each) for each in _declarations_in(node))
        case "for_range_loop":
            ranged = node.child_by_field_name("right")
            return ranged is None or calls.is_project_class(view, type_of(view, ranged))
        case "field_initializer":
            name, scope = syntax.text(node.children[0]), method_at(view, node).scope
            found = view.symbols.lookup(name, scope).declarations
            types = [view.symbols.type_of(each, None) for each in found]
            return not types or not all(_is_plain(view, each) for each in types)
        case "delete_expression":
            return not calls.is_described(view, class_of(view, node.named_children[-1]))
        case "identifier" | "field_expression":  # a condition
            return False
        case (
            "assignment_expression" | "update_expression" | "binary_expression" | "unary_expression"
        ):
            operands = () if calls.is_c(view) else node.named_children
            return any(calls.is_project_class(view, type_of(view, each)) for each in operands)
        case "subscript_expression" | "pointer_expression":
            is_overloadable = not calls.is_c(view) and syntax.operator(node) != "&"
            return is_overloadable and calls.is_project_class(
                view, type_of(view, node.named_children[0])
            )
    return True


def _converted_by(act: Node) -> Iterator[Node]:
    """The act's own value, and those that reach it with no other act in between."""
    yield act
    pending = [] if act.type == "compound_statement" else list(act.named_children)
    for node in pending:
        if node.type in _PASSING:
            pending += node.named_children
        elif not syntax.is_field(node, "function"):
            yield node


def _declarations_in(block: Node) -> Iterator[Node]:
    for each in block.named_children:
        if each.type == "declaration":
            yield each
        elif each.type in ("case_statement", "labeled_statement"):
            yield from _declarations_in(each)


def _makes_or_ends_element(view: View, call: Node) -> bool:
    table = called_class(view, call)
    if table is None or not _holds_object(view, table):
        return False
    is_ending = calls.has_special_members(view, table) and has_own_effect(view, call)
    return is_ending or "emplace" in syntax.callee_name(call)


def _declares_object(body: Body, declaration: Node) -> bool:
    """Whether a constructor or destructor that is not the library's may run for it."""
    view = body.view
    for local in () if calls.is_c(view) else declared_by(declaration, local=True):
        written, value = local.type, local.value
        if written is not None and (written.pointers or written.is_builtin):
            continue
        if value is not None and value.type == "lambda_expression":
            continue
        if written is not None and written.reference and not _may_be_temporary(view, value):
            continue
        held = type_of_local(view, local)
        if not _is_plain(view, held._replace(reference=False) if held else None):
            return True
    return False


def _may_be_temporary(view: View, value: Node | None) -> bool:
    """A reference keeps one alive to the end of its block."""
    if value is None or syntax.unwrap(value).type in _EXISTING:
        return False
    held = type_of(view, value)
    return held is None or not held.reference


def _is_plain(view: View, held: CppType | None) -> bool:
    if held is None:
        return False
    is_library = calls.is_described(view, held) and not _holds_object(view, held)
    return bool(held.pointers or held.reference or held.is_builtin) or is_library


def _holds_object(view: View, holder: CppType) -> bool:
    """Whether a template, such as an optional or a vector, has objects of the project's in it."""
    held = (each for each in holder.arguments if each and not each.pointers)
    return any(calls.is_project_class(view, each) or _holds_object(view, each) for each in held)
