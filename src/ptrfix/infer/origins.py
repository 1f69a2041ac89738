"""Where the value of an expression comes from."""

from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.control.nullness import is_null
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import is_value_or_type, type_of
from ptrfix.cpp.names.symbols import path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import is_array
from ptrfix.cpp.uses.cells import Cell, Storage, cell_of, is_unseen_constant
from ptrfix.index.project import Index
from ptrfix.infer import entries, members, summaries, tuples, variables
from ptrfix.infer.cases import is_reached
from ptrfix.infer.causes import unknown
from ptrfix.infer.terms import NOTHING, Branch, Join, Term, Value


def origins_of(project: Index | None, value: Value) -> Iterator[Term]:
    view, node = value.body.view, value.node
    if variables.is_definition(value):
        local = scopes.local_named(view, node)
        is_given = local is not None and scopes.is_parameter(local)
        yield from (
            [summaries.given_to(project, value)] if is_given else variables.definition_of(value)
        )
    elif node.type == "identifier" and value.body.may_change_unseen(syntax.text(node)):
        yield unknown(
            value, f"`{syntax.text(node)}` may be set by a macro, or under too many `#if`s"
        )
    elif element := entries.element_read(value) or tuples.part_read(value):
        yield element
    elif is_null(view, node):
        yield NOTHING
    elif node.type == "parenthesized_expression" and node.named_child_count == 1:
        yield value.at(node.named_children[0])
    elif node.type == "comma_expression":
        yield value.at(node.named_children[-1])
    elif node.type == "assignment_expression" and flow.assigned_value(node.children[0]):
        yield value.at(syntax.unwrap(node.children[0]))
    elif node.type == "conditional_expression" and node.named_child_count == 3:
        condition, *arms = map(value.at, node.named_children)
        taken = tuple(Branch(each) for each in arms if is_reached(each))
        yield Join(value, taken, condition=condition)
    elif node.type == "call_expression":
        yield from summaries.result_of(project, value)
    elif (
        local := scopes.find_local(view, syntax.text(node), node) if node.child_count == 0 else None
    ):
        yield from [] if is_array(view, node) else [variables.read_of_local(project, value, local)]
        if (cell := cell_of(view, node)) and _is_pointer_in_memory(cell):
            yield members.read_of_member(project, value, cell)
    elif node.type == "identifier" and value.body.lacks_head:
        yield unknown(value, f"`{syntax.text(node)}` may be a parameter that cannot be parsed")
    elif referred := variables.address_of_referent(value):
        yield referred
    elif not (
        view.in_macro or is_unseen_constant(view, node) or calls.is_unseen_macro(view, node)
    ) and (cell := cell_of(view, node)):
        is_element = node.type in ("subscript_expression", "pointer_expression")
        is_named = cell.storage in (Storage.MEMBER, Storage.GLOBAL) and not is_element
        if is_named or (node.type == "pointer_expression" and _is_pointer_in_memory(cell)):
            yield members.read_of_member(project, value, cell)


def _is_pointer_in_memory(cell: Cell) -> bool:
    return cell.storage is Storage.MEMORY and cell.held is not None and cell.held.pointers == 1


def under_cast(value: Value) -> Value | None:
    """The same object under another static type."""
    view, node = value.body.view, value.node
    operand = None
    if node.type == "cast_expression":
        operand = node.children[-1]
    elif node.type == "call_expression" and calls.is_cast_like(view, node):
        arguments = syntax.arguments(node)
        is_listed = syntax.callee_name(node) in view.symbols.library.lists["keeps-object"]
        operand = arguments[0] if is_listed and len(arguments) == 1 else None
    elif node.type == "pointer_expression":
        operand = _same_object(view, node)
    held = type_of(view, node) if operand else None
    return value.at(operand) if operand and not (held and held.is_builtin) else None


def _same_object(view: View, operation: Node) -> Node | None:
    """The `x` of `&*x`, and of `&x` or `*x` between a value or a type and a pointer to it."""
    inner = syntax.unwrap(operation.children[-1])
    given, made = type_of(view, inner), type_of(view, operation)
    if syntax.operator(operation) == "*":
        return inner if given and given.pointers and is_value_or_type(view, made) else None
    if syntax.is_dereference(inner):
        return inner.children[-1]
    return inner if is_value_or_type(view, given) else None


def unconverted(target: Value, source: Term) -> Term:
    """An object that is made from a pointer need not give that pointer back."""
    if isinstance(source, Value) and source.frame and source.frame.call == target:
        user = syntax.with_parentheses(source.node).parent
        if user is not None and user.type == "assignment_expression":
            return source  # it is left in an out-parameter, whatever the call returns
    made = _type_stored_in(target)
    if isinstance(source, Value) and calls.is_project_class(target.body.view, made):
        given = type_of(source.body.view, source.node)
        if made and given and given.pointers:
            return unknown(source, f"`{syntax.brief(source.node)}` is converted to `{made.name}`")
    # A container of `void *` would lead on to all the data of the project.
    if isinstance(source, Value) and made and made.name == "void" and _is_own_object(source):
        return unknown(source, f"`{syntax.brief(source.node)}` is no value or type of LLVM's")
    return source


def is_handle(target: Value) -> bool:
    """Or a table of them. What it gives has the type, but not the class, of what it was given."""
    view, node = target.body.view, target.node
    table = type_of(view, node.children[0]) if node.type == "subscript_expression" else None
    names = (path_of(each.name)[-1] for each in (_type_stored_in(target), table) if each)
    return any(map(view.symbols.library.pattern("value-handle").fullmatch, names))


def _is_own_object(pointer: Value) -> bool:
    view = pointer.body.view
    habits, held = view.symbols.library.habits, type_of(view, pointer.node)
    if held is None or not calls.is_project_class(view, held := held._replace(pointers=0)):
        return False
    return view.symbols.is_a(held, [*habits.erasable, *habits.types]) is False


def _type_stored_in(target: Value) -> CppType | None:
    """Of a table, that of its elements."""
    view = target.body.view
    held = type_of(view, target.node)
    if held is not None and calls.is_container_object(view, held):
        return held.arguments[: 1 + calls.is_map(view, held)][-1]
    return held.pointed_at() if held and is_array(view, target.node) else held
