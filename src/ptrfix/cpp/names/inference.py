"""The static type of an expression. None means unknown, never a guess."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.overloads import Passed, best_overloads
from ptrfix.cpp.names.scopes import find_local, find_local_type
from ptrfix.cpp.names.symbols import NOT_FOUND, Member, Scope
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search, syntax
from ptrfix.cpp.parsing.declarations import Declaration, Kind, function_declarator, trailing_type
from ptrfix.cpp.text.types import CppType, agreed, parse_type, parse_types
from ptrfix.memo import remembered

NAMED_CASTS = frozenset({"static_cast", "const_cast", "reinterpret_cast", "dynamic_cast"})
_FLOATING = re.compile(rb"-?[\d']*[.eE]")
_LITERALS = {
    "number_literal": "int",
    "char_literal": "char",
    "true": "bool",
    "false": "bool",
    "null": "nullptr_t",
    "sizeof_expression": "size_t",
    **dict.fromkeys(syntax.STRINGS, "const char *"),
}
_BOOLEAN_OPERATORS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"})
_MAX_PROXIES = 4


@remembered
def type_of(view: View, node: Node) -> CppType | None:
    node = syntax.unwrap(node)
    if node.type == "number_literal" and _FLOATING.match(node.text or b""):
        return parse_type("double")
    if node.type in _LITERALS:
        return parse_type(_LITERALS[node.type])
    match node.type:
        case "this":
            this = method_at(view, node).this
            return this._replace(pointers=1) if this else None
        case "identifier" | "qualified_identifier" | "type_identifier":
            return type_of_name(view, syntax.compact(node), node)
        case "field_expression":
            holder = accessed_class(view, node)
            found = member_of(view, holder, syntax.text(syntax.last_name(node)))
            return _variable_type(view, found, holder)
        case "call_expression":
            return _result_type(view, node)
        case "pointer_expression":
            operand = type_of(view, node.children[-1])
            if syntax.operator(node) == "*":
                return _apply(view, operand, "operator*")
            return operand._replace(pointers=operand.pointers + 1) if operand else None
        case "subscript_expression":
            return _apply(view, type_of(view, node.children[0]), "operator[]")
        case "cast_expression" | "compound_literal_expression" | "new_expression":
            written = node.child_by_field_name("type")
            star = "*" if node.type == "new_expression" else ""
            return (
                resolve_at(view, parse_type(syntax.text(written) + star), node) if written else None
            )
        case "conditional_expression":
            return _common_type(view, node.named_children[1:])
        case "assignment_expression" | "update_expression":
            return type_of(view, node.named_children[0])
        case "binary_expression" | "unary_expression":
            return _operator_type(view, node)
    return None


def resolve_at(view: View, written: CppType | None, at: Node) -> CppType | None:
    """Resolve a type that is written at `at`, where local aliases count too."""
    if written is None or written.resolved:
        return written
    local = find_local_type(view, written.name, at)
    if local is not None and local.node is not None:
        if local.type is not None and local.type.name == written.name:
            return None
        aliased = resolve_at(view, local.type, local.node)
        return aliased.decorated_like(written) if aliased else None
    if written.arguments:
        arguments = tuple(resolve_at(view, each, at) for each in written.arguments)
        written = written._replace(arguments=arguments)
    return view.symbols.resolve(written, method_at(view, at).scope)


def type_of_name(view: View, name: str, at: Node) -> CppType | None:
    if local := find_local(view, name, at):
        is_deduced = local.type is not None and local.type.name == "auto"
        is_unfinished = is_deduced and local.value is not None and syntax.holds(local.value, at)
        return None if is_unfinished else type_of_local(view, local)
    if view.in_macro and "::" not in name:
        return None  # the name means whatever it means where the macro is used
    method = method_at(view, at)
    return _variable_type(view, view.symbols.lookup(name, method.scope), method.this)


def type_of_local(view: View, local: Declaration) -> CppType | None:
    written, name = local.type, local.node
    if written is None or name is None or local.kind is not Kind.VARIABLE:
        return None
    if written.name != "auto":
        return resolve_at(view, written, name)
    value = local.value
    if value is not None and value.type in syntax.LISTS:
        value = value.named_children[0] if value.named_child_count == 1 else None
    deduced = type_of(view, value) if value else None
    if value is not None and value.parent is not None and value.parent.type == "for_range_loop":
        deduced = _element_type(view, deduced)
    if name.parent is not None and name.parent.type == "structured_binding_declarator":
        deduced = _bound_part(view, deduced, name.parent.named_children.index(name))
    if deduced is None:
        return None
    keeps_const = deduced.const and (written.reference or deduced.pointers > 0)
    # In `const auto x`, only the pointer is constant.
    gains_const = written.const and (written.pointers > 0 or not deduced.pointers)
    return deduced._replace(reference=written.reference, const=keeps_const or gains_const)


def behind_arrow(view: View, holder: CppType | None) -> CppType | None:
    """The class that `->` reaches, through smart pointers and proxies."""
    for _ in range(_MAX_PROXIES):
        if holder is None or holder.pointers:
            break
        holder = _call_member(view, holder, "operator->")
    return holder.pointed_at() if holder and holder.pointers == 1 else None


@remembered
def class_of(view: View, node: Node) -> CppType | None:
    """The class of the object that `node` is, or points at."""
    declared = type_of(view, node)
    if declared is not None and declared.pointers > 1:
        return parse_type("void *")  # an array of pointers is of no class
    return behind_arrow(view, declared) or declared


def accessed_class(view: View, access: Node) -> CppType | None:
    """The class whose member a field expression names."""
    holder = type_of(view, access.children[0])
    if syntax.operator(access) == "->":
        return behind_arrow(view, holder)
    return holder if holder and not holder.pointers else None


def member_of(view: View, holder: CppType | None, name: str) -> Member:
    return view.symbols.member(holder, name) if holder and holder.resolved else NOT_FOUND


@remembered
def called_class(view: View, call: Node) -> CppType | None:
    """The class on which `call` is made: its receiver, its qualifier, or `*this`."""
    function, name = call.children[0], syntax.callee_name(call)
    if function.type == "field_expression":
        return accessed_class(view, function) or _class_by_method_name(view, name)
    if function.type == "qualified_identifier":
        qualifier = syntax.compact(function).rpartition("::" + name)[0]
        return resolve_at(view, parse_type(qualifier), call) or _class_by_method_name(view, name)
    if find_local(view, name, call):
        return None
    method = method_at(view, call)
    owner = view.symbols.lookup(name, method.scope).owner
    return method.this if owner and view.symbols.is_a(method.this, [owner.name]) else owner


@remembered
def callee(view: View, call: Node) -> Member:
    """The overloads that the call's name refers to."""
    function, name = call.children[0], syntax.callee_name(call)
    if function.type == "field_expression":
        return member_of(view, called_class(view, call), name)
    spelling = syntax.compact(function).rpartition(name)[0] + name if name else ""
    if not spelling or find_local(view, spelling, call):
        return NOT_FOUND
    found = member_of(view, called_class(view, call), name)
    if not found.declarations:
        found = view.symbols.lookup(spelling, method_at(view, call).scope)
    # C++ also finds a library's function through its arguments, or by a `using` out of sight.
    for namespace in view.symbols.library.namespaces:
        if not found.declarations and spelling == name:
            found = Member(None, view.symbols.library.members.get(namespace, {}).get(name, ()))
    return found


def _class_by_method_name(view: View, name: str) -> CppType | None:
    """A name that only one library class declares tells the class, if the project has no rival."""
    symbols = view.symbols
    owner = symbols.library.distinctive.get(name)
    if owner is None or not symbols.includes.mention(owner.partition("::")[0]):
        return None
    for file in symbols.includes.mentioning(name):
        for path, blocks in file.outline.blocks.items():
            is_rival = blocks[0].is_class and "::".join(path) not in symbols.library.bases
            if is_rival and search.members(file, blocks[0], name):
                return None
    return CppType(owner, resolved=True)


def _variable_type(view: View, found: Member, holder: CppType | None) -> CppType | None:
    # `T x(y);` at file scope reads as a function, which no plain name would refer to.
    variables = [
        each
        for each in found.declarations
        if each.kind is Kind.VARIABLE or (each.kind is Kind.FUNCTION and found.owner is None)
    ]
    result = agreed(_declared_type(view, each, found.owner) for each in variables)
    if result and holder and found.owner and not (result.pointers or result.reference):
        return result._replace(const=result.const or holder.const)
    return result


def _declared_type(view: View, declared: Declaration, owner: CppType | None) -> CppType | None:
    value = declared.value
    if declared.type and declared.type.name == "auto" and value and value.type == "new_expression":
        written = value.child_by_field_name("type")
        made = parse_type(syntax.text(written) + "*") if written else None
        return view.symbols.resolve(made, Scope(declared.scope))
    return view.symbols.type_of(declared, owner)


def _result_type(view: View, call: Node) -> CppType | None:
    function, name = call.children[0], syntax.callee_name(call)
    listed = syntax.template_arguments(call)
    generics = [
        resolve_at(view, each, call)
        for each in (parse_types(syntax.text(listed)[1:-1]) if listed else ())
    ]
    if name in NAMED_CASTS:
        return generics[0] if generics else None
    if function.type == "identifier" and (local := find_local(view, name, call)):
        return _local_call_result(view, local, call)
    found = callee(view, call)
    if any(each.kind in (Kind.CLASS, Kind.ALIAS) for each in found.declarations):
        return resolve_at(view, parse_type(syntax.text(function)), call)
    if any(each.kind is Kind.VARIABLE for each in found.declarations):
        return _call_member(view, type_of(view, function), "operator()")
    arguments = syntax.arguments(call)
    overloads = viable_overloads(view, found, arguments)
    if len({each.type for each in overloads}) > 1 and not overloads[0].described:
        overloads = chosen_overloads(view, call)
    results = []
    for overload in overloads:
        if overload.described and overload.type and overload.type.name == "$argument":
            results.append(type_of(view, arguments[0]) if arguments else None)
        else:
            results.append(view.symbols.type_of(overload, found.owner, generics))
    is_cast = name in view.symbols.library.lists["keeps-object"] and len(arguments) == 1
    is_cast &= all(each.described for each in overloads)
    result = agreed(results)
    return _cast_type(view, name, result, arguments[0]) if result and is_cast else result


def _cast_type(view: View, name: str, pointer: CppType, operand: Node) -> CppType:
    """A checked cast keeps its operand's `const`, and some give a reference for a reference."""
    given, library = type_of(view, operand), view.symbols.library
    if given is None or not (given.pointers or is_value_or_type(view, given)):
        return pointer
    pointer = pointer._replace(const=pointer.const or given.const)
    is_reference = not given.pointers and name in library.lists["casts-reference"]
    return pointer._replace(pointers=0, reference=True) if is_reference else pointer


def is_value_or_type(view: View, held: CppType | None) -> bool:
    """The object itself, which a reference gives. No call makes it another one."""
    habits = view.symbols.library.habits
    is_object = held is not None and not held.pointers
    return is_object and bool(view.symbols.is_a(held, habits.erasable | habits.types))


@remembered
def chosen_overloads(view: View, call: Node) -> list[Declaration]:
    """The project's declarations between which the types of the arguments cannot decide."""
    found, arguments = callee(view, call), syntax.arguments(call)
    overloads = [each for each in found.declarations if each.signature.accepts(len(arguments))]
    if len(overloads) < 2:
        return overloads
    holder = called_class(view, call)
    owner = found.owner and found.owner._replace(const=holder is None or holder.const)
    passed = [Passed(type_of(view, each), _is_typed_exactly(view, each)) for each in arguments]
    return best_overloads(view, overloads, owner, passed)


def _is_typed_exactly(view: View, node: Node) -> bool:
    """A described getter stands for several overloads, and a dereference may lose a `const`."""
    node = syntax.unwrap(node)
    if node.type == "call_expression":
        is_described = any(each.described for each in callee(view, node).declarations)
        return not (is_described and syntax.callee_name(node) in view.symbols.library.pure)
    local = find_local(view, syntax.text(node), node) if node.type == "identifier" else None
    if local and local.type and local.type.name == "auto":
        value = local.value
        is_plain = value and value.parent and value.parent.type == "init_declarator"
        return bool(is_plain and value and type_of(view, node) and _is_typed_exactly(view, value))
    return node.type in (*syntax.NAMES, "field_expression", "cast_expression", "new_expression")


def viable_overloads(view: View, found: Member, arguments: Sequence[Node]) -> list[Declaration]:
    overloads = [each for each in found.declarations if each.signature.accepts(len(arguments))]
    if len(overloads) < 2 or not overloads[0].described:
        return overloads
    # A described overload lists parameters only to say which arguments select it.
    viable = []
    for overload in sorted(overloads, key=lambda each: not each.signature.parameters):
        fits = [
            _selects(view, type_of(view, argument), parameter)
            for parameter, argument in zip(overload.signature.parameters, arguments, strict=False)
            if parameter is not None
        ]
        if fits and all(fits):
            return [overload]
        if False not in fits:
            viable.append(overload)
    return viable


def _selects(view: View, argument: CppType | None, parameter: CppType) -> bool | None:
    is_list = argument is not None and argument.pointers > 1
    return not is_list and view.symbols.is_a(argument, [parameter.name])


def _local_call_result(view: View, local: Declaration, call: Node) -> CppType | None:
    if local.kind is not Kind.VARIABLE:
        return resolve_at(view, CppType(local.name), call)
    function = local.value
    if function is None or function.type != "lambda_expression":
        return None
    if written := trailing_type(function_declarator(function)):
        return resolve_at(view, written, function.children[-1])
    returned = []
    for node in syntax.descendants(function):
        if node.type == "return_statement" and syntax.function_of(node) == function:
            returned += node.named_children
    return agreed(type_of(view, each) for each in returned)


def _call_member(view: View, holder: CppType | None, name: str) -> CppType | None:
    found = member_of(view, holder, name)
    return agreed(view.symbols.type_of(each, found.owner) for each in found.declarations)


def _apply(view: View, operand: CppType | None, operator: str) -> CppType | None:
    if operand is not None and operand.pointers:
        return operand.pointed_at()
    return _call_member(view, operand, operator)


def _element_type(view: View, container: CppType | None) -> CppType | None:
    if container is not None and container.pointers:
        return container.pointed_at()
    return _apply(view, _call_member(view, container, "begin"), "operator*")


def _bound_part(view: View, whole: CppType | None, index: int) -> CppType | None:
    if whole is not None and _is_tuple(view, whole):
        return whole.arguments[index] if index < len(whole.arguments) else None
    return None


def _is_tuple(view: View, whole: CppType) -> bool:
    is_pair = "second" in view.symbols.library.members.get(whole.name, ())
    return is_pair or whole.name == "std::tuple"


def _common_type(view: View, branches: Sequence[Node]) -> CppType | None:
    types = [type_of(view, each) for each in branches if each.type != "null"]
    for candidate in types:
        if candidate and all(view.symbols.is_a(each, [candidate.name]) for each in types):
            return candidate._replace(const=any(each and each.const for each in types))
    return None


def _operator_type(view: View, node: Node) -> CppType | None:
    if syntax.operator(node) in _BOOLEAN_OPERATORS:
        return parse_type("bool")
    left = type_of(view, node.named_children[0])
    right = type_of(view, node.named_children[-1])
    if not (left and right and right.is_builtin):
        return None
    if left.pointers and not right.pointers and node.type == "binary_expression":
        return left._replace(reference=False)  # a pointer that is stepped
    is_widened = not right.pointers and syntax.operator(node) not in ("<<", ">>")
    widest = max(left, right, key=_rank) if is_widened else left
    return widest if left.is_builtin else None


def _rank(number: CppType) -> int:
    """In the usual conversions, roughly: the widths of most integers depend on the platform."""
    return 0 if number.is_narrow else {"int": 1, "float": 3, "double": 4}.get(number.name, 2)
