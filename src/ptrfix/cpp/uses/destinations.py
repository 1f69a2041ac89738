"""The variable, parameter or result that is given a value, and what its type makes of that."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import called_class, callee, resolve_at, type_of
from ptrfix.cpp.names.symbols import path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.classes import constructors, has_constructor, members_in_order
from ptrfix.cpp.parsing.declarations import (
    Declaration,
    function_declarator,
    parameter_type,
    trailing_type,
)
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.outline import Block
from ptrfix.cpp.text.types import CppType, agreed, parse_type
from ptrfix.cpp.uses import calls

_FORWARDED = CppType("auto", reference=True)
_TAKERS = ("call_expression", "new_expression", "compound_literal_expression", "init_declarator")
_UNION = re.compile("variant|Union")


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
        return agreed(parameters_for(view, node))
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


def parameters_for(view: View, argument: Node) -> list[CppType | None]:
    """In each of the project's overloads. A pack is taken to forward its arguments."""
    argument = syntax.with_parentheses(argument)
    listed = argument.parent if argument.parent and argument.parent.type in syntax.LISTS else None
    if listed is None or (call := listed.parent) is None or call.type not in _TAKERS:
        return []
    index = listed.named_children.index(argument)
    if (function := _lambda_called(view, call)) is not None:
        declared = function.child_by_field_name("parameters")
        taking = map(parameter_type, declared.named_children[index : index + 1] if declared else [])
        return [resolve_at(view, each, call) or each for each in taking]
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
    """The declarator of one that stands there, or of a local's."""
    made = syntax.unwrap(call.children[0]) if call.type == "call_expression" else None
    if made and made.type == "identifier":
        local = scopes.find_local(view, syntax.text(made), call)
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
