"""What a call may do to its arguments, and whether it can reach the project's own code."""

import re

from tree_sitter import Node

from ptrfix.cpp.names.homes import is_declared_by_library
from ptrfix.cpp.names.inference import (
    called_class,
    callee,
    chosen_overloads,
    resolve_at,
    type_of,
    viable_overloads,
)
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.scopes import find_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import repair, search, syntax
from ptrfix.cpp.parsing.classes import constructors
from ptrfix.cpp.parsing.declarations import Declaration, Kind, parameter_type
from ptrfix.cpp.text.types import CppType, parse_type
from ptrfix.cpp.uses.callbacks import takes_copy
from ptrfix.memo import remembered

_PLAIN_LITERAL = re.compile(r"true|false|nullptr|NULL|0|[1-9]\d?")
_ENDS_IN_CAPITALS = re.compile(r"_[A-Z]{3,}$")
_SMART_POINTERS = ("std::unique_ptr", "std::shared_ptr", "std::weak_ptr")
_TUPLES = ("std::pair", "std::tuple")


def is_c(view: View) -> bool:
    return view.symbols.includes.main.is_c


def is_described(view: View, checked: CppType | None) -> bool:
    return checked is not None and checked.name in view.symbols.library.bases


def is_steady(view: View, checked: CppType | None) -> bool:
    """Whether only the identity of such an object matters, as with a builder or a context."""
    return bool(view.symbols.is_a(checked, view.symbols.library.habits.steady))


def has_no_const_getters(view: View, checked: CppType | None) -> bool:
    return bool(view.symbols.is_a(checked, view.symbols.library.lists["no-const-getters"]))


def is_project_class(view: View, checked: CppType | None) -> bool:
    """Whether this is an object, not a pointer, of a class whose definition the project has."""
    if checked is None or not (checked.resolved and may_be_project_class(view, checked)):
        return False
    return view.symbols.definition(checked.name) is not None


def may_be_project_class(view: View, checked: CppType | None) -> bool:
    """Also if its definition is out of sight, as that in a generated header is."""
    if checked is None or checked.pointers or checked.is_builtin or is_described(view, checked):
        return False
    return not view.symbols.is_from_library(checked.name)


def is_object(view: View, checked: CppType | None) -> bool:
    """Whether it is no pointer, and its members have cells of their own or do not matter."""
    is_class = is_steady(view, checked) or is_project_class(view, checked)
    return is_class and checked is not None and not checked.pointers


def has_special_members(view: View, checked: CppType) -> bool:
    """Whether copying or ending the object, or those that it holds, may run the project's code."""
    if not is_project_class(view, checked):
        held = () if checked.pointers else filter(None, checked.arguments)
        return any(has_special_members(view, each) for each in held)
    defined = (view.symbols.definition(each.name) for each in view.symbols.lineage(checked))
    return any(
        re.search(
            rb"~|\b(\w+)\s*\(\s*(?:const\s+)?\1\s*(?:const\s*)?&", file.outline.surface(block)
        )
        for file, block in filter(None, defined)
    )


def is_container(view: View, checked: CppType | None) -> bool:
    members = view.symbols.library.members.get(checked.name, {}) if checked else {}
    return bool(checked and checked.arguments) and "begin" in members


def is_container_object(view: View, checked: CppType | None) -> bool:
    """As opposed to a pointer to one."""
    return checked is not None and not checked.pointers and is_container(view, checked)


def is_owning_container(view: View, checked: CppType | None) -> bool:
    return is_container_object(view, checked) and not is_view(view, checked)


def asks_type(view: View, node: Node) -> bool:
    """Whether it asks a library's value for its type."""
    forms = (re.escape(each).replace(r"\{\}", ".+") for each in view.symbols.library.habits.type_of)
    return re.fullmatch("|".join(forms), syntax.compact(node)) is not None


def is_map(view: View, checked: CppType | None) -> bool:
    return bool(checked and is_container(view, checked) and "map" in checked.name.lower())


def is_tuple(checked: CppType | None) -> bool:
    return checked is not None and not checked.pointers and checked.name in _TUPLES


def is_smart_pointer(checked: CppType | None) -> bool:
    return checked is not None and not checked.pointers and checked.name in _SMART_POINTERS


def is_view(view: View, checked: CppType | None) -> bool:
    return checked is not None and checked.name in view.symbols.library.habits.views


@remembered
def constructed_type(view: View, node: Node) -> CppType | None:
    """The type that `T(a)`, `T{a}` or `new T(a)` makes."""
    if node.type != "call_expression":
        written = node.child_by_field_name("type")
        return resolve_at(view, parse_type(syntax.text(written)), node) if written else None
    function = node.children[0]
    names_type = syntax.is_builtin_name(function) or any(
        each.kind in (Kind.CLASS, Kind.ALIAS) for each in callee(view, node).declarations
    )
    return resolve_at(view, parse_type(syntax.text(function)), node) if names_type else None


@remembered
def is_library_call(view: View, call: Node) -> bool:
    """Whether the call or construction surely runs none of the project's code."""
    library = view.symbols.library
    habits = library.habits
    if any(each.type == "lambda_expression" for each in syntax.arguments(call)):
        return False
    if (made := constructed_type(view, call)) or call.type != "call_expression":
        return made is not None and (made.is_builtin or is_described(view, made))
    name = syntax.callee_name(call)
    if name in library.debug_macros or is_cast_like(view, call):
        return True
    if name in library.lists["constructs"]:
        owner = type_of(view, call)
        return bool(owner and owner.arguments and is_described(view, owner.arguments[0]))
    found = callee(view, call)
    holder = found.owner or called_class(view, call)
    if holder is not None and not library.is_namespace(holder.name):
        # An undescribed method of the library's class is the library's too.
        owners = [holder] if found.owner else view.symbols.lineage(holder)
        is_closed = (each.name.partition("::")[0] in habits.closed for each in owners)
        is_inherited = found.owner is None and all(each.resolved for each in owners)
        is_library = is_described(view, holder) or (is_inherited and is_steady(view, holder))
        return is_library and (any(is_closed) or is_builder_like(view, holder))
    if name in library.lists["compares"] and not _compares_plainly(view, call):
        return False
    if found.declarations:
        is_described_only = all(each.described for each in found.declarations)
        return is_described_only and has_only_library_overloads(view, call)
    return name.startswith(habits.function_prefixes) and not (holder or syntax.receiver(call))


def is_cast_like(view: View, call: Node) -> bool:
    """Whether it is named like a cast and is not the project's, whose own may emit code."""
    if "cast" not in syntax.callee_name(call).split("_") or not syntax.template_arguments(call):
        return False
    return not syntax.receiver(call) and has_only_library_overloads(view, call)


def has_only_library_overloads(view: View, call: Node) -> bool:
    """A `cast<T>` or `isa<T>` that is added right beside the library's counts as one of those."""
    extended = view.symbols.library.namespaces if syntax.template_arguments(call) else ()
    return all(
        "::".join(each.scope) in extended or is_declared_by_library(view.symbols, each)
        for each in callee(view, call).declarations
    )


def _compares_plainly(view: View, call: Node) -> bool:
    """Whether no operand can be a comparator, or bring an operator of the project's."""
    types = (type_of(view, each) for each in syntax.arguments(call))
    return all(
        each is not None and (each.pointers or each.is_builtin or is_described(view, each))
        for each in types
    )


def is_builder_like(view: View, holder: CppType) -> bool:
    """Whether a described class extends one of a closed library, as clang's builder does."""
    closed = view.symbols.library.habits.closed
    return any(each.name.partition("::")[0] in closed for each in view.symbols.lineage(holder))


@remembered
def overloads_of(view: View, call: Node) -> list[Declaration]:
    return viable_overloads(view, callee(view, call), syntax.arguments(call))


def default_argument(view: View, call: Node, index: int) -> str | None:
    """The literal that the call passes by leaving the argument out."""
    overloads = chosen_overloads(view, call)
    defaults = {"".join(each.signature.defaults[index : index + 1]) for each in overloads}
    only = defaults.pop() if len(defaults) == 1 else ""
    return only if _PLAIN_LITERAL.fullmatch(only) else None


def runs_default(view: View, call: Node) -> bool:
    """Whether an argument that the call leaves out is made by a call of its own."""
    given = len(syntax.arguments(call))
    defaults = (e for each in chosen_overloads(view, call) for e in each.signature.defaults[given:])
    return any(
        not is_described(view, resolve_at(view, CppType(name), call))
        for each in defaults
        for name in re.findall(r"([\w:]+)\(", each)
    )


def may_bind_reference(view: View, call: Node, index: int, *, is_braced: bool = False) -> bool:
    """Whether the argument at `index`, or an element of it, may become a mutable reference."""
    name = syntax.callee_name(call) if call.type == "call_expression" else ""
    library = view.symbols.library
    if name in library.habits.overwriters and not syntax.receiver(call):
        return not is_c(view) or name == "swap"  # which is a macro there
    if name in library.lists["writes-argument"]:
        return True
    if is_library_call(view, call):
        made = constructed_type(view, call)
        is_writable = made is not None and made.name in library.habits.writable_views
        if is_writable or name not in library.lists["fills-reference"]:
            return is_writable
        filled = type_of(view, syntax.arguments(call)[index])
        return not (filled and filled.pointers)  # they fill objects and numbers
    if is_unseen_macro(view, call):
        return not library.habits.checks.match(name)
    if is_c(view):
        return False
    if (made := constructed_type(view, call)) or call.type != "call_expression":
        return may_construct_from_reference(view, made, call.children[-1], index, is_braced)
    if call.children[0].type == "identifier" and (local := find_local(view, name, call)):
        if not is_braced and takes_copy(view, local, call, index):
            return False
        declarator = local.value.child_by_field_name("declarator") if local.value else None
        listed = declarator.child_by_field_name("parameters") if declarator else None
        taking = listed.named_children[index : index + 1] if listed else []
        if is_braced or not taking or "&" in syntax.text(taking[0]):
            return True
        return binds(view, resolve_at(view, parameter_type(taking[0]), call))
    overloads = overloads_of(view, call) or _namesakes(view, call)
    if not overloads:
        return not (syntax.receiver(call) and _is_builder_method(view, name))
    overloads = [e for e in overloads if is_braced or not takes_copy(view, e, call, index)]
    return any(_takes_reference(view, each, index, is_braced) for each in overloads)


def is_unseen_macro(view: View, node: Node) -> bool:
    """Whether the name or call seems to be a macro from a header that was not found."""
    if node.type == "identifier":
        name, scope = syntax.text(node), method_at(view, node).scope
        is_seen = find_local(view, name, node) or view.symbols.lookup(name, scope).declarations
        return "_" in name and name.isupper() and not is_seen
    name = syntax.callee_name(node) if node.type == "call_expression" else ""
    is_named_so = name.isupper() or _ENDS_IN_CAPITALS.search(name)
    is_macro = is_named_so or (name and repair.lacks_semicolon(view.code, node))
    return bool(is_macro) and not callee(view, node).declarations


def may_construct_from_reference(
    view: View, made: CppType | None, listed: Node, index: int, is_braced: bool
) -> bool:
    """The same for the arguments of a constructor."""
    defined = view.symbols.definition(made.name) if made and is_project_class(view, made) else None
    declared = constructors(*defined) if defined and not defined[1].generics else []
    overloads = [each for each in declared if each.signature.accepts(listed.named_child_count)]
    return not overloads or any(_takes_reference(view, e, index, is_braced) for e in overloads)


def binds(view: View, target: CppType | None) -> bool:
    """Whether what is converted to this type can be changed through the result."""
    return target is not None and (target.reference or converts_by_reference(view, target))


@remembered
def converts_by_reference(view: View, target: CppType | None) -> bool:
    """As a writable view, an optional reference or a class with `Ref(Value *&)` does."""
    if target is None or target.pointers:
        return False
    if target.name in view.symbols.library.habits.writable_views:
        return True
    if is_described(view, target):
        return any(binds(view, each) for each in target.arguments)
    lineage = view.symbols.lineage(target) if is_project_class(view, target) else ()
    classes = filter(None, (view.symbols.definition(each.name) for each in lineage))
    return any(_keeps_operand(view, each) for one in classes for each in constructors(*one))


def _keeps_operand(view: View, constructor: Declaration) -> bool:
    """Whether it converts a pointer or a number that it takes by reference."""
    signature = constructor.signature
    first = next(iter(signature.parameters), None) if signature.accepts(1) else None
    meant = first and (view.symbols.resolve_in(first, constructor, None) or first)
    if meant is None or not meant.reference:
        return False
    return bool(meant.pointers) or not (meant.const or (meant.resolved and not meant.is_builtin))


def _is_builder_method(view: View, name: str) -> bool:
    """Whether only the library's builder is known to have a method of this name."""
    library = view.symbols.library
    has_it = any(name in library.members.get(each, ()) for each in library.lists["builder"])
    return has_it and name.startswith("Create")


def _namesakes(view: View, call: Node) -> list[Declaration]:
    """For a receiver of unknown class: the methods of that name in the project's headers."""
    name = syntax.callee_name(call)
    files = view.symbols.includes.mentioning(name) if syntax.receiver(call) else []
    return [
        member
        for file in files
        for blocks in file.outline.blocks.values()
        if blocks[0].is_class
        for member in search.members(file, blocks[0], name)
    ]


def _takes_reference(view: View, overload: Declaration, index: int, is_braced: bool) -> bool:
    if overload.described:
        return False
    if overload.kind is not Kind.FUNCTION:
        return True
    parameters = overload.signature.parameters
    if not parameters:
        return not overload.signature.variadic or overload.node is None
    if (parameter := parameters[min(index, len(parameters) - 1)]) is None:
        return True
    meant = view.symbols.resolve_in(parameter, overload, None)
    if converts_by_reference(view, meant or parameter):
        return True
    if is_braced:
        return not is_described(view, meant)
    parameter = meant if meant and meant.reference else parameter
    return parameter.reference and bool(parameter.pointers or not parameter.const)
