"""The variable, parameter or result that is given a value, and what its type makes of that."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ptrfix.cpp import calls, scopes, syntax
from ptrfix.cpp.cells import Cell, Storage, cell_of
from ptrfix.cpp.classes import constructors, has_constructor, members_in_order
from ptrfix.cpp.declarations import Declaration, function_declarator, parameter_type, trailing_type
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.inference import called_class, callee, class_of, resolve_at, type_of
from ptrfix.cpp.outline import Block
from ptrfix.cpp.symbols import path_of
from ptrfix.cpp.types import CppType, agreed, parse_type
from ptrfix.cpp.views import View

_FORWARDERS = ("make_pair", "make_tuple")
_FORWARDED = CppType("auto", reference=True)
_UNION = re.compile("variant|Union")


def may_alias(view: View, node: Node, replacement: Node) -> bool:
    """Whether a reference that `node` is bound to would see the replacement change."""
    cell, parent = cell_of(view, replacement), syntax.with_parentheses(node).parent
    if cell is None or parent is None:
        return False
    if parent.type == "init_declarator":
        return "&" in syntax.text(parent.children[0])
    if parent.type == "return_statement":
        result = (syntax.function_of(parent) or parent).child_by_field_name("type")
        return result is not None and syntax.compact(result) == "decltype(auto)"
    if is_assigned_to_view(view, node):
        return True
    user = parent.parent if parent.type.endswith("argument_list") else None
    if user and _may_move(view, user, replacement, cell):
        return True
    if user and syntax.callee_name(user) in _FORWARDERS and syntax.template_arguments(user):
        return True  # it then asks for a temporary
    views = view.symbols.library.habits.views
    bound = [e for e in _parameters_for(view, node) if e and (e.reference or e.name in views)]
    # Only a mutable reference can change a local. One that took a temporary is written `&&`.
    is_mutable = len(bound) > 1 or any(each.reference and not each.const for each in bound)
    return bool(bound) and (cell.storage is not Storage.LOCAL or is_mutable)


def is_assigned_to_view(view: View, node: Node) -> bool:
    """As in `Args = V`, where an `ArrayRef` keeps the address of the variable."""
    parent = syntax.with_parentheses(node).parent
    is_given = parent is not None and parent.type == "assignment_expression"
    target = type_of(view, parent.children[0]) if parent and is_given else None
    return bool(target and not target.pointers and target.name in view.symbols.library.habits.views)


def _may_move(view: View, user: Node, lvalue: Node, cell: Cell) -> bool:
    """Whether it may lie in a table that the call or subscript which takes it may rearrange."""
    if user.type == "subscript_expression":
        tables = [user.children[0]]
    elif user.type == "call_expression" and syntax.callee_name(user) != "push_back":
        # `push_back` allows for that. An algorithm is given the table as in `table.begin()`.
        given = (each for each in syntax.arguments(user) if each.type == "call_expression")
        tables = list(filter(None, map(syntax.receiver, (user, *given))))
    else:
        return False
    names = {
        view.spelled(each) for each in tables if calls.is_container(view, class_of(view, each))
    }
    if names and cell.storage is Storage.MEMORY:
        return True  # an iterator or a reference may lead into any table
    starts = (each for each in syntax.descendants(lvalue) if each.start_byte == lvalue.start_byte)
    return any(view.spelled(each) in names for each in starts)


def chooses_by_pointer(view: View, node: Node) -> bool:
    """Whether the value goes to an object that may depend on the pointer's static type."""
    made = _destination(view, node)
    return made is not None and _may_choose(view, made)


def _may_choose(view: View, made: CppType) -> bool:
    """A class that is out of sight may, as `std::any` does."""
    if made.pointers or made.is_builtin:
        return False
    is_of_llvm = view.symbols.library.has_headers_for(path_of(made.name)[0])
    if calls.is_project_class(view, made):
        defined = (view.symbols.definition(each.name) for each in view.symbols.lineage(made))
        if any(_takes_several_pointers(*each) for each in defined if each):
            return True
        if any(_may_choose(view, each) for each in _objects_in_aggregate(view, made)):
            return True
    elif not (is_of_llvm or calls.is_described(view, made)):
        return True
    return _UNION.search(made.name) is not None or any(
        _may_choose(view, each) for each in made.arguments if each
    )


def _objects_in_aggregate(view: View, made: CppType) -> list[CppType]:
    """Braces hand their items on to these. A reference or a container may lead back to it."""
    defined = view.symbols.definition(made.name)
    names = members_in_order(*defined) if defined and not has_constructor(*defined) else ()
    found = (view.symbols.member(made, each) for each in names if each)
    types = (view.symbols.type_of(each, one.owner) for one in found for each in one.declarations)
    return [each for each in types if each and not (each.reference or each.arguments)]


def _takes_several_pointers(file: SourceFile, block: Block) -> bool:
    """By a constructor or an assignment, for the same argument or through a template."""
    surface = file.outline.surface(block)
    name = rb"(?:\b%s|operator\s*=)\s*\(" % re.escape(block.path[-1].encode())
    if re.search(rb"template\s*<[^;(){}]*%s" % name, surface):
        return True
    lists = (each.split(b",") for each in re.findall(name + rb"([^()]*)", surface))
    taken = {
        (at, b"".join(each.partition(b"*")[0].split()))
        for listed in lists
        for at, each in enumerate(listed)
        if b"*" in each
    }
    return len(taken) > len({at for at, _ in taken})


def _destination(view: View, node: Node) -> CppType | None:
    parent = node.parent or node
    if parent.type == "assignment_expression":
        return type_of(view, parent.children[0])
    if parent.type == "argument_list" and syntax.is_field(parent, "arguments"):
        call = parent.parent or parent
        table = called_class(view, call) if syntax.receiver(call) else None
        if table and calls.is_container(view, table):
            return table._replace(pointers=0)
        return agreed(_parameters_for(view, node))
    holder = syntax.function_of(node) if parent.type == "return_statement" else None
    if holder and (result := trailing_type(function_declarator(holder))):
        return resolve_at(view, result, node) or result
    # As in `T x = a` and `T x(a)`.
    given = parent.parent or parent if parent.type == "argument_list" else parent
    holder = given.parent if given.type == "init_declarator" else holder
    written = holder.child_by_field_name("type") if holder else None
    declarator = holder.child_by_field_name("declarator") if holder else None
    if written is None or declarator is None or syntax.text(declarator).startswith("*"):
        return None
    spelled = parse_type(syntax.text(written))
    if spelled is None or spelled.name == "auto":
        return None
    return resolve_at(view, spelled, node) or spelled


def _parameters_for(view: View, argument: Node) -> list[CppType | None]:
    """In each of the project's overloads. A pack is taken to forward its arguments."""
    call = syntax.call_taking(argument)
    if call is None:
        return []
    argument = syntax.with_parentheses(argument)
    index = (argument.parent or call).named_children.index(argument)
    if (function := _lambda_called(view, call)) is not None:
        listed = function.child_by_field_name("parameters")
        taking = listed.named_children[index : index + 1] if listed else []
        return [resolve_at(view, parameter_type(each), call) for each in taking]
    owner, overloads = _functions_taking(view, call)
    found: list[CppType | None] = []
    for overload in (each for each in overloads if not each.described):
        parameters = overload.signature.parameters
        if overload.generics and overload.signature.variadic and index >= len(parameters) - 1:
            found.append(_FORWARDED)
        else:
            written = parameters[index : index + 1]
            found += (view.symbols.resolve_in(each, overload, owner) or each for each in written)
    return found


def _lambda_called(view: View, call: Node) -> Node | None:
    """The declarator of a local's lambda."""
    is_named = call.type == "call_expression" and call.children[0].type == "identifier"
    local = scopes.find_local(view, syntax.callee_name(call), call) if is_named else None
    made = local.value if local else None
    return function_declarator(made) if made and made.type == "lambda_expression" else None


def _functions_taking(view: View, call: Node) -> tuple[CppType | None, Sequence[Declaration]]:
    """The class and the overloads of a call, or of a construction."""
    if call.type == "init_declarator":
        made = type_of(view, syntax.declared_name(call))
    elif (made := calls.constructed_type(view, call)) is None and call.type == "call_expression":
        return callee(view, call).owner, calls.overloads_of(view, call)
    defined = made and calls.is_project_class(view, made) and view.symbols.definition(made.name)
    return made, constructors(*defined) if defined else []
