"""Whether one step of a function may run code of the project's, named or not."""

from tree_sitter import Node

from ptrfix.cpp import calls, syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.declarations import declared_by
from ptrfix.cpp.effects import has_own_effect
from ptrfix.cpp.inference import called_class, class_of, type_of, type_of_local
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.types import CppType
from ptrfix.cpp.views import View
from ptrfix.memo import remembered


@remembered
def runs_project_code(body: Body, node: Node) -> bool:
    """Whether an act may run code that is not in a closed library."""
    view = body.view
    match node.type:
        case "call_expression" | "new_expression" | "compound_literal_expression":
            if calls.is_library_call(view, node):
                return _constructs_element(view, node)
            return node.type != "call_expression" or has_own_effect(view, node)
        case "declaration":
            return _declares_object(body, node)
        case "compound_statement":
            declarations = (each for each in node.named_children if each.type == "declaration")
            return any(_declares_object(body, each) for each in declarations)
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
        case "assignment_expression" | "update_expression" | "binary_expression":
            operands = () if calls.is_c(view) else node.named_children
            return any(calls.is_project_class(view, type_of(view, each)) for each in operands)
        case "subscript_expression" | "pointer_expression":
            is_overloadable = not calls.is_c(view) and syntax.operator(node) != "&"
            return is_overloadable and calls.is_project_class(
                view, type_of(view, node.named_children[0])
            )
    return True


def _constructs_element(view: View, call: Node) -> bool:
    table = called_class(view, call) if "emplace" in syntax.callee_name(call) else None
    return table is not None and any(calls.is_project_class(view, e) for e in table.arguments)


def _declares_object(body: Body, declaration: Node) -> bool:
    """Whether a constructor or destructor that is not the library's may run for it."""
    view = body.view
    for local in () if calls.is_c(view) else declared_by(declaration, local=True):
        written = local.type
        if written is not None and (written.pointers or written.reference or written.is_builtin):
            continue
        if local.value is not None and local.value.type == "lambda_expression":
            continue
        if not _is_plain(view, type_of_local(view, local)):
            return True
    return False


def _is_plain(view: View, held: CppType | None) -> bool:
    if held is None:
        return False
    return bool(held.pointers or held.reference or held.is_builtin) or calls.is_described(
        view, held
    )
