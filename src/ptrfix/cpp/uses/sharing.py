"""Whether what is given a value copies it, or keeps a way to change the original."""

from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.names.inference import called_class, resolve_at, type_of, type_of_local
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.scopes import find_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.classes import constructors, members_in_order
from ptrfix.cpp.parsing.declarations import Kind, declared_by, specifiers
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.outline import Block
from ptrfix.cpp.text.types import CppType, agreed, parse_type
from ptrfix.cpp.uses import calls

_FILLING_ARGUMENT = {"memset": 1, "std::memset": 1, "std::fill": 2, "std::fill_n": 2}


def type_made(view: View, made: Node) -> CppType | None:
    if made.type == "assignment_expression":
        return type_of(view, made.children[0])
    if made.type == "return_statement":
        function = syntax.function_of(made)
        declared = next(declared_by(function), None) if function else None
        return resolve_at(view, declared.type, made) if declared else None
    if made.type == "field_initializer":
        named = syntax.text(made.children[0])
        found = view.symbols.lookup(named, method_at(view, made).scope)
        if any(each.kind is Kind.CLASS for each in found.declarations):
            return resolve_at(view, parse_type(named), made)
        return agreed(view.symbols.type_of(each, found.owner) for each in found.declarations)
    if made.type.endswith("declarator"):
        name, statement = syntax.declared_name(made), syntax.statement_of(made)
        if local := find_local(view, syntax.text(name), statement.children[-1]):
            return type_of_local(view, local)
        written = (each.type for each in declared_by(statement) if each.node == name)
        return resolve_at(view, next(written, None), made)
    return calls.constructed_type(view, made)


def is_copied_whole(view: View, table: Node, user: Node) -> bool:
    """Whether a container is assigned or returned to one that has elements of its own."""
    if user.type not in ("assignment_expression", "init_declarator", "return_statement"):
        return False
    types = type_of(view, table), type_made(view, user)
    return all(calls.is_owning_container(view, each) for each in types)


def is_passed_whole(view: View, table: Node) -> bool:
    """Whether a container goes to a function whose parameter shows if it may be written."""
    call = syntax.call_taking(table)
    if (
        call is None
        or call.type != "call_expression"
        or not _is_plain_list(view, type_of(view, table))
    ):
        return False
    if calls.is_library_call(view, call):
        return syntax.callee_name(call) in view.symbols.library.lists["fills-reference"]
    index, overloads = syntax.arguments(call).index(table), calls.overloads_of(view, call)
    # Any other class may be made from a reference to the container.
    return bool(overloads) and all(
        each.kind is Kind.FUNCTION
        and index < len(each.signature.parameters)
        and _is_plain_list(
            view, view.symbols.resolve_in(each.signature.parameters[index], each, None)
        )
        for each in overloads
    )


def _is_plain_list(view: View, held: CppType | None) -> bool:
    is_writable = held is not None and held.name in view.symbols.library.habits.writable_views
    return calls.is_container_object(view, held) and not is_writable


def holds_no_reference(view: View, target: CppType | None) -> bool:
    if target is None or target.reference or calls.is_view(view, target):
        return False
    if target.pointers or target.is_builtin:
        return True
    if calls.is_described(view, target):
        own = (each for each in target.arguments if calls.is_project_class(view, each))
        return not calls.binds(view, target) and all(holds_no_reference(view, e) for e in own)
    first, *bases = view.symbols.lineage(target)
    others = (each for each in bases if calls.may_be_project_class(view, each))
    return all(_adds_no_reference(view, each) for each in (first, *others))


def _adds_no_reference(view: View, made: CppType) -> bool:
    defined = view.symbols.definition(made.name) if made.resolved else None
    if defined is None or b"&" in defined[0].outline.surface(defined[1]):
        return False
    return not any(calls.binds(view, each) for each in _types_taken(view, made, *defined))


def _types_taken(
    view: View, made: CppType, file: SourceFile, block: Block
) -> Iterator[CppType | None]:
    """By the members and constructors of a class. An alias or a wrapper may hide a reference."""
    symbols = view.symbols
    for name in filter(None, members_in_order(file, block)):
        yield from (symbols.type_of(each, made) for each in symbols.member(made, name).declarations)
    for each in constructors(file, block):
        yield from (symbols.resolve_in(taken, each, made) for taken in each.signature.parameters)


def is_forwarded_by_reference(view: View, call: Node, index: int) -> bool:
    """Whether a library makes an object from the argument, and that may keep a reference to it."""
    name, library = syntax.callee_name(call), view.symbols.library
    if calls.is_cast_like(view, call):
        return calls.converts_by_reference(view, type_of(view, call))
    is_made = name in library.lists["constructs"]
    if not (is_made or name in library.habits.stores):
        return False
    holder = type_of(view, call) if is_made else called_class(view, call)
    made = filter(None, holder.arguments if holder else ())
    listed, positions = call.children[-1], range(index, index + 1)
    if (braces := listed.named_children[index]).type == "initializer_list":
        listed, positions = braces, range(braces.named_child_count)
    elif not (is_made or "emplace" in name):
        return any(calls.converts_by_reference(view, each) for each in made)
    return any(
        calls.may_construct_from_reference(view, each, listed, position, False)
        for each in made
        if not holds_no_reference(view, each)
        for position in positions
    )


def declares_reference(view: View, declaration: Node) -> bool:
    """Whether it binds a reference through which the original can be changed."""
    if declaration.type == "lambda_capture_initializer":
        return declaration.children[0].type == "&"
    declarator = declaration.child_by_field_name("declarator")
    if declarator is None:
        return True
    holder = declaration if declaration.type != "init_declarator" else declaration.parent
    specifier = holder.child_by_field_name("type") if holder else None
    if holder is None or specifier is None or "decltype" in syntax.text(specifier):
        return True
    if "&" in syntax.text(declarator):
        if b"const" not in specifiers(holder) or "*" in syntax.text(declarator):
            return True
    elif declarator.type != "identifier":
        return False
    declared = resolve_at(view, parse_type(syntax.text(specifier)), specifier)
    return calls.binds(view, declared) or calls.is_view(view, declared)


def returns_reference(view: View, statement: Node) -> bool:
    function = syntax.function_of(statement)
    declarator = function.child_by_field_name("declarator") if function else None
    if function is None or declarator is None:
        return False
    text, leading = syntax.text(declarator), function.child_by_field_name("type")
    result = text.partition("->")[2] or (syntax.text(leading) if leading else "")
    if "&" in text.partition("(")[0] + result.rpartition(">")[2] or "decltype" in result:
        return True
    return calls.binds(view, resolve_at(view, parse_type(result), statement))


def keeps_address(view: View, call: Node, address: Node) -> bool:
    """A pair, a writable view or a container does. A range that is copied is not given by `&`."""
    habits = view.symbols.library.habits
    if made := calls.constructed_type(view, call):
        is_holder = bool(made.arguments) and not calls.is_container(view, made)
        return made.name in habits.writable_views or (is_holder and made.name not in habits.views)
    held = called_class(view, call) if call.type == "call_expression" else None
    if not calls.is_container(view, held):
        return False
    may_take_iterator = not (
        _lists_pointers(view, held) or syntax.callee_name(call) in habits.keeps
    )
    return may_take_iterator or syntax.operator(address) == "&"


def _lists_pointers(view: View, held: CppType | None) -> bool:
    element = held.arguments[0] if held and calls.is_container(view, held) else None
    return element is not None and element.pointers == 1 and not calls.is_map(view, held)


def takes_raw_memory(view: View, call: Node, argument: Node) -> bool:
    """A helper such as `emit_alloc` only sounds like an allocator."""
    index = next((at for at, e in enumerate(syntax.arguments(call)) if e == argument), None)
    own = [each.signature for each in calls.overloads_of(view, call) if not each.described]
    if index is None or not own:
        return index == 0
    taking = (next(iter(each.parameters[index:]), None) for each in own)
    return all(each is not None and each.name == "void" for each in taking)


def bounds_insertion(view: View, iterator: Node) -> bool:
    """Whether it is the place or an end of the range in `insert(at, first, last)`."""
    call = syntax.call_taking(iterator)
    if call is None or syntax.callee_name(call) != "insert":
        return False
    is_bound = len(syntax.arguments(call)) > 1 and syntax.callee_name(iterator) in ("begin", "end")
    return is_bound and _lists_pointers(view, called_class(view, call))


def clears(call: Node) -> bool:
    """Whether it only writes null pointers. A bare `fill` may be the project's own."""
    at, given = _FILLING_ARGUMENT.get(syntax.compact(call.children[0])), syntax.arguments(call)
    if at is None or len(given) != 3:
        return False
    return syntax.compact(given[at]) in ("0", "NULL", "nullptr")
