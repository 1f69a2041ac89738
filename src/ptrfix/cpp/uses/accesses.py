"""What one mention of a variable or member does to it. Whatever is not understood escapes."""

from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names import flow
from ptrfix.cpp.names.enums import enumerations_of
from ptrfix.cpp.names.inference import resolve_at, type_of
from ptrfix.cpp.names.scopes import find_local, is_parameter, lambdas_between
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import repair, syntax, uncertain
from ptrfix.cpp.text.lexing import has_word
from ptrfix.cpp.text.types import CppType, parse_type
from ptrfix.cpp.uses import calls, sharing
from ptrfix.memo import remembered


class Use(Enum):
    READ = auto()
    ASSIGN = auto()
    STORE = auto()  # gives an element of the array or container a value
    KEEP = auto()  # moves or removes elements, and adds no value
    CHANGE = auto()
    ESCAPE = auto()  # other code may change it from here on


class Access(NamedTuple):
    use: Use
    actor: Node  # the assignment or call at which it happens
    value: Node | None = None
    subscript: Node | None = None


_MENTIONS = frozenset(
    {"identifier", "type_identifier", "qualified_identifier", "field_expression", "this"}
    | {"subscript_expression", "pointer_expression", "call_expression"}
)
_TIES = ("tie", "std::tie")
_READING = frozenset(
    {"expression_statement", "condition_clause", "sizeof_expression"}
    | {"decltype", "case_statement", "for_statement", "if_statement"}
    | {"array_declarator", "new_declarator", "do_statement", "while_statement", "throw_statement"}
    | {"switch_statement", "lambda_capture_specifier", "template_argument_list", "call_expression"}
    | {"type_descriptor", "offsetof_expression", "subscript_designator", "compound_statement"}
)


@remembered
def access_of(view: View, node: Node, is_table: bool = False) -> Access:
    """With `is_table`, the elements behind a pointer count as part of it."""
    if node.type not in _MENTIONS or (view.root.has_error and repair.is_damaged(node)):
        return Access(Use.ESCAPE, node)
    return _of_value(view, node, is_table or is_array(view, node))


def access_as_element(view: View, node: Node) -> Access:
    """What an expression that gives an element by reference does to its table."""
    return Access(Use.ESCAPE, node) if repair.is_damaged(node) else _of_element(view, node, None)


@remembered
def is_only_read(view: View, declared_name: Node) -> bool:
    return all(access_of(view, use).use is Use.READ for use in flow.uses(view, declared_name))


def is_array(view: View, node: Node) -> bool:
    local = find_local(view, syntax.text(node), node) if node.child_count == 0 else None
    declarator = local.node.parent if local and local.node else None
    is_declared_so = declarator is not None and declarator.type == "array_declarator"
    return is_declared_so and local is not None and not is_parameter(local)


def _of_value(view: View, node: Node, decays: bool) -> Access:
    """`decays` says that using the value hands out the address of its elements."""
    node = syntax.with_parentheses(node)
    parent = node.parent or node
    read = Access(Use.READ, parent)
    is_shared = decays and not sharing.is_copied_whole(view, node, parent)
    copied = Access(Use.ESCAPE, parent) if is_shared else read
    operator = syntax.operator(parent)
    match parent.type:
        case "assignment_expression" if syntax.is_field(node, "left"):
            further = _of_value(view, parent, decays).use  # its result is the target itself
            if further is not Use.READ:
                return Access(Use.ESCAPE, parent)
            if operator != "=":
                return Access(Use.CHANGE, parent)
            return Access(Use.ASSIGN, parent, parent.child_by_field_name("right"))
        case "update_expression" if parent.children[0] != node and not calls.is_c(view):
            is_kept = _of_value(view, parent, decays=False).use is not Use.READ
            return Access(Use.ESCAPE if is_kept else Use.CHANGE, parent)  # `++x` is `x` itself
        case "update_expression" | "delete_expression":
            return Access(Use.CHANGE, parent)
        case "unary_expression":
            user = next(each for each in syntax.ancestors(node) if each.type != parent.type)
            return Access(Use.CHANGE, user) if user.type == "update_expression" else read
        case "pointer_expression" if operator == "&":
            return _of_address(view, parent)
        case "pointer_expression":
            if decays:
                return _of_element(view, parent, None)
            is_inside = _holds_scalar(type_of(view, node))
            return _vague(_of_value(view, parent, decays=False)) if is_inside else read
        case "subscript_expression":
            return _of_subscript(view, node, parent, decays)
        case "field_expression":
            return _of_member(view, node, parent, decays)
        case "conditional_expression" if not syntax.is_field(node, "condition"):
            return _vague(_of_value(view, parent, decays))
        case "comma_expression":
            return _of_value(view, parent, decays) if syntax.is_field(node, "right") else read
        case "cast_expression":
            written = syntax.text(parent.children[1])
            if "&" in written or calls.binds(view, resolve_at(view, parse_type(written), parent)):
                return Access(Use.ESCAPE, parent)
            return _of_address(view, parent) if decays else read
        case "binary_expression":
            return _of_operand(view, node, parent, decays)
        case "argument_list" if _is_unevaluated(view, parent.parent or parent):
            return read
        case "argument_list" | "parameter_declaration" | "initializer_list" | "initializer_pair":
            is_address = decays and not sharing.is_passed_whole(view, node)
            return _of_address(view, node) if is_address else _of_argument(view, node)
        case "init_declarator" | "declaration" | "lambda_capture_initializer":
            return (
                Access(Use.ESCAPE, parent) if sharing.declares_reference(view, parent) else copied
            )
        case "optional_parameter_declaration" if not sharing.declares_reference(view, parent):
            return copied
        case "for_range_loop":
            return _of_range(view, node, parent, decays)
        case "return_statement":
            return Access(Use.ESCAPE, parent) if sharing.returns_reference(view, parent) else copied
        case "type_descriptor" if parent.parent and parent.parent.type == "template_argument_list":
            held = type_of(view, node)  # only a reference can take a pointer that may change
            return Access(Use.ESCAPE, parent) if held and held.pointers else read
        case "expression_statement" if whole := uncertain.use_around(view.code, parent):
            return _vague(_of_value(view, whole, decays))
        case "expression_statement" if syntax.gives_value(parent):
            return copied
        case "subscript_argument_list":
            return copied  # `0[a]` is `a[0]`
        case "assignment_expression" if calls.converts_by_reference(view, type_of(view, parent)):
            return Access(Use.ESCAPE, parent)
        case "assignment_expression" | "conditional_expression":
            return read if syntax.is_field(node, "condition") else copied
    return read if parent.type in _READING else Access(Use.ESCAPE, parent)


def _is_unevaluated(view: View, call: Node) -> bool:
    return syntax.text(call.children[0]) in view.symbols.library.lists["unevaluated"]


def _of_range(view: View, ranged: Node, loop: Node, decays: bool) -> Access:
    held = type_of(view, ranged)
    is_proxy = view.symbols.is_a(held, view.symbols.library.lists["gives-proxies"])
    if not (is_proxy or sharing.declares_reference(view, loop)) or only_reads_elements(view, loop):
        return Access(Use.READ, loop)
    store = _store_by_reference(view, loop, calls.is_map(view, held)) if decays else None
    return store or Access(Use.ESCAPE, ranged)


def only_reads_elements(view: View, loop: Node) -> bool:
    """Whether a range-for changes no element, by its variable or by the range's own name."""
    declarator, ranged = loop.child_by_field_name("declarator"), loop.child_by_field_name("right")
    if declarator is None or ranged is None:
        return False
    if has_word(loop.children[-1].text or b"", syntax.text(syntax.last_name(ranged))):
        return False
    names = [each for each in syntax.descendants(declarator) if each.type == "identifier"]
    return bool(names) and all(is_only_read(view, each) for each in names)


def _vague(access: Access) -> Access:
    is_write = access.use in (Use.ASSIGN, Use.STORE, Use.KEEP)
    return Access(Use.CHANGE, access.actor) if is_write else access


def _of_subscript(view: View, node: Node, subscript: Node, decays: bool) -> Access:
    held = type_of(view, node)
    if held is not None and held.pointers and not decays:
        return Access(Use.READ, subscript)
    if calls.is_project_class(view, held):
        return Access(Use.CHANGE, subscript)
    return _of_element(view, subscript, syntax.index_of(subscript))


def _of_element(view: View, element: Node, index: Node | None) -> Access:
    access = _of_value(view, element, decays=False)
    if access.use is Use.ASSIGN:
        return access._replace(use=Use.STORE, subscript=index)
    is_bound = access.use is Use.ESCAPE and access.actor.type == "init_declarator"
    is_whole = is_bound and access.actor.children[-1] == element
    return (is_whole and _store_by_reference(view, access.actor, False)) or _vague(access)


def _store_by_reference(view: View, binding: Node, is_entry: bool) -> Access | None:
    """The assignment, if that is all that may change the pointer which a reference is bound to."""
    declarator = binding.child_by_field_name("declarator")
    name = syntax.declared_name(declarator) if declarator else None
    if not (declarator and name) or "[" in syntax.text(declarator):
        return None
    writes = []
    for use in flow.uses(view, name):
        is_part = is_entry and use.parent and _selects(use.parent, "second")
        target = use.parent if is_part and use.parent else use
        if (access := access_of(view, target)).use is Use.READ:
            continue
        held = type_of(view, target)
        if not (held and held.pointers == 1) or lambdas_between(view, name, use):
            return None
        writes.append(access)
    is_plain = len(writes) == 1 and writes[0].use is Use.ASSIGN
    return writes[0]._replace(use=Use.STORE) if is_plain else None


def _of_member(view: View, node: Node, member: Node, decays: bool) -> Access:
    """Members have cells of their own, so only what cannot be looked into changes with them."""
    held = type_of(view, node)
    if syntax.text(member.children[-1]) in view.symbols.library.habits.retypers and member.parent:
        return Access(Use.CHANGE, member.parent)
    has_parts = calls.is_container(view, held) or (held and calls.is_tuple(held.pointed_at()))
    if syntax.operator(member) == "->" and not (decays and has_parts):
        return Access(Use.READ, member)
    call = member.parent if syntax.is_field(member, "function") else None
    if calls.is_steady(view, held) or calls.is_project_class(view, held) or calls.is_c(view):
        return Access(Use.READ, member)
    if call is None:
        return _vague(_of_value(view, member, decays=False))
    name, library = syntax.callee_name(call), view.symbols.library
    if name in library.lists["entry-getters"]:
        return _vague(_of_value(view, call, decays=False))
    if calls.is_container(view, held):
        return _of_container_method(view, call)
    if decays:
        return _of_contents(view, call)
    if name in library.pure and _holds_scalar(held) and (result := type_of(view, call)):
        if result.pointers > 1:
            return _of_address(view, call)
        return _vague(_of_value(view, call, False)) if result.reference else Access(Use.READ, call)
    is_getter = name.startswith(("get", "is")) and view.symbols.is_a(held, library.habits.immutable)
    is_reading = name in library.pure or is_getter or (held is not None and held.const)
    return Access(Use.READ if is_reading else Use.CHANGE, call)


def _holds_scalar(held: CppType | None) -> bool:
    """As an optional pointer or number does, which `*` and `value()` give by reference."""
    is_holder = held is not None and not held.pointers and not held.name.endswith("::iterator")
    inner = held.arguments[0] if held and is_holder and held.arguments else None
    return inner is not None and bool(inner.pointers or inner.is_builtin)


def _of_container_method(view: View, call: Node) -> Access:
    name, arguments = syntax.callee_name(call), syntax.arguments(call)
    habits = view.symbols.library.habits
    if name in habits.stores and not _is_only_tested(view, call):
        return Access(Use.ESCAPE, call)
    is_filled = (name == "fill" and len(arguments) == 1) or (name == "resize" and arguments[1:])
    if is_filled or (name in habits.stores and arguments):
        return Access(Use.STORE, call, arguments[-1])
    is_blanked = name == "assign" and len(arguments) == 2 and arguments[1].type == "null"
    if not is_blanked and name not in (*habits.keeps, *habits.stores, "resize"):
        return _of_contents(view, call)
    is_tested = (call.parent or call).type in ("condition_clause", "unary_expression")
    is_followed = name == "erase" and not (is_tested or syntax.is_discarded(call))
    is_written = is_followed and _of_handle(view, call).use is not Use.READ
    return Access(Use.ESCAPE if is_written else Use.KEEP, call)


def _of_contents(view: View, call: Node) -> Access:
    """Any other method of a table, whose class need not be known, may give a way to write it."""
    name, library = syntax.callee_name(call), view.symbols.library
    if name in library.lists["counts"]:
        return Access(Use.READ, call)
    if name in library.habits.loads:
        return _of_element(view, call, None)
    if name in library.pure or name in library.lists["gives-iterator"]:
        return _of_handle(view, call)
    return Access(Use.CHANGE if syntax.is_discarded(call) else Use.ESCAPE, call)


def _is_only_tested(view: View, result: Node) -> bool:
    """A store may give an iterator or a reference. Of a map's pair, the flag is harmless."""
    user = syntax.with_parentheses(result).parent or result
    if user.type == "init_declarator" and (copy := user.children[0]).type == "identifier":
        is_pair = calls.is_tuple(type_of(view, result))
        return is_pair and all(_is_only_tested(view, each) for each in flow.uses(view, copy))
    return user.type == "expression_statement" or (
        _selects(user, "second") and _of_value(view, user, decays=False).use is Use.READ
    )


def _selects(node: Node, *members: str) -> bool:
    is_dotted = node.type == "field_expression" and syntax.operator(node) == "."
    return is_dotted and syntax.text(node.children[-1]) in members


def _of_handle(view: View, handle: Node) -> Access:
    """An iterator or `data()` lets elements be written, unless its uses show otherwise."""
    handle = syntax.with_parentheses(handle)
    parent = handle.parent or handle
    if syntax.operator(parent) in ("==", "!=") or sharing.bounds_insertion(view, handle):
        return Access(Use.READ, parent)
    if syntax.is_dereference(parent):
        entry = syntax.with_parentheses(parent)
        if entry.parent and _selects(entry.parent, "first", "second"):
            return _of_element(view, entry.parent, None)
        if (held := type_of(view, entry)) and held.pointers:
            return _vague(_of_element(view, entry, None))
    if parent.type == "field_expression":
        call = parent.parent if syntax.is_field(parent, "function") else None
        name = syntax.callee_name(call) if call else ""
        if call and name.startswith("set"):
            return Access(Use.CHANGE, call)
        is_entry = name in view.symbols.library.lists["entry-getters"]
        if call and not is_entry and syntax.operator(parent) == ".":
            return _of_handle(view, call)  # as `base()` gives another
        return _of_element(view, call if call and is_entry else parent, None)
    is_moved = parent.type == "update_expression" or flow.assigned_value(handle)
    if is_moved and handle.type == "identifier":
        return Access(Use.READ, parent) if syntax.is_discarded(parent) else _of_handle(view, parent)
    if keeper := _local_keeping(view, handle):
        is_read = all(_of_handle(view, each).use is Use.READ for each in flow.uses(view, keeper))
        return Access(Use.READ if is_read else Use.ESCAPE, parent)
    return _of_address(view, handle)


def _local_keeping(view: View, handle: Node) -> Node | None:
    """The declared name of the local that is given a copy."""
    user = handle.parent or handle
    target = user.children[0]
    if user.type == "init_declarator":
        return target if target.type == "identifier" else None
    # Two locals that are assigned to each other would be a cycle.
    is_assigned = handle.type == "call_expression" and flow.assigned_value(target) == handle
    local = find_local(view, syntax.text(target), target) if is_assigned else None
    return local.node if local and local.type and not local.type.reference else None


def _of_address(view: View, address: Node) -> Access:
    """A library keeps no address that it is given, and writes through few."""
    while address.parent and address.parent.type in ("parenthesized_expression", "cast_expression"):
        address = address.parent
    call = syntax.call_taking(address)
    if call is None or call.type not in ("call_expression", "new_expression"):
        return Access(Use.ESCAPE, address)
    if call.type == "new_expression" and address.parent == call.child_by_field_name("placement"):
        return Access(Use.CHANGE if syntax.is_discarded(call) else Use.ESCAPE, call)
    made = calls.constructed_type(view, call) if call.type == "call_expression" else None
    is_cast = made is not None and made.pointers
    return _of_address(view, call) if is_cast else _of_address_given(view, address, call)


def _of_address_given(view: View, address: Node, call: Node) -> Access:
    habits = view.symbols.library.habits
    name = syntax.callee_name(call)
    is_allocator = habits.allocators.match(name) and sharing.takes_raw_memory(view, call, address)
    is_writer = name in habits.overwriters or habits.fillers.match(name)
    if is_writer and not (syntax.is_discarded(call) or name.startswith(habits.function_prefixes)):
        return Access(Use.ESCAPE, call)  # its result may lead to the same memory
    if is_allocator or sharing.clears(call):
        return Access(Use.KEEP, call)
    if syntax.compact(call.children[0]) in ("std::begin", "std::end"):
        return _of_handle(view, call)
    if not calls.is_library_call(view, call):
        is_standard = name in habits.overwriters and not calls.overloads_of(view, call)
        return Access(Use.CHANGE if is_standard else Use.ESCAPE, call)
    lists = view.symbols.library.lists
    if name.endswith("_cast") or name in lists["conversions"]:
        return _of_address(view, call)
    if _gives_part(call):
        return _vague(_of_value(view, call, decays=False))
    if name in lists["compares"] and not syntax.receiver(call):
        result = type_of(view, call)
        if not (result and result.is_builtin):
            return _of_handle(view, call)
    if (
        name in habits.stores
        or name.startswith("make_")
        or sharing.keeps_address(view, call, address)
    ):
        return Access(Use.ESCAPE, call)
    is_filled = habits.fillers.match(name) or name in lists["fills-reference"]
    return Access(Use.CHANGE if is_filled else Use.READ, call)


def _of_operand(view: View, node: Node, operation: Node, decays: bool) -> Access:
    operator = syntax.operator(operation)
    if decays and operator in ("+", "-", "|"):  # the last makes a view of a range
        return _of_address(view, operation)
    if operator == "&" and syntax.is_field(node, "right") and _may_be_cast(view, node, operation):
        return _of_address(view, operation)
    if calls.is_c(view) or operator in ("&&", "||", "and", "or", "==", "!="):
        return Access(Use.READ, operation)
    types = [type_of(view, each) for each in operation.named_children]
    is_overloaded = any(calls.is_project_class(view, each) for each in types)
    is_extraction = operator == ">>" and not (types[0] and types[0].is_builtin)
    is_target = is_extraction and syntax.is_field(node, "right")
    return Access(Use.ESCAPE if is_overloaded or is_target else Use.READ, operation)


def _may_be_cast(view: View, operand: Node, operation: Node) -> bool:
    """The grammar reads `(T)&x` and `OUT &x` as a bitwise and."""
    if (held := type_of(view, operand)) and held.pointers:
        return True
    left = operation.children[0]
    while left.type not in ("parenthesized_expression", "call_expression") and left.child_count:
        left = left.children[-1]
    name = left.named_children[0] if left.type == "parenthesized_expression" else left
    is_named = name != left and name.type in syntax.TYPES_READ_AS_NAMES
    return is_named and type_of(view, name) is None and not enumerations_of(view, name)


def _of_argument(view: View, argument: Node) -> Access:
    is_braced = False
    listed = argument.parent
    if listed and (listed.parent or listed).type == "for_range_loop":
        return Access(Use.READ, listed)  # the loop goes through copies
    while listed and listed.type in (
        "initializer_pair",
        "parameter_declaration",
        "initializer_list",
    ):
        if listed.parent and listed.parent.type in ("init_declarator", "field_initializer"):
            break
        is_braced |= listed.type == "initializer_list"
        argument, listed = listed, listed.parent
    taker = listed.parent if listed else None
    if listed is None or taker is None or calls.is_c(view):
        is_macro = taker and taker.type == "call_expression"
        if not (taker and is_macro and calls.may_bind_reference(view, taker, 0)):
            return Access(Use.READ, taker or argument)
        return Access(Use.ESCAPE, taker)
    if listed.type == "argument_list" and taker.type in ("call_expression", "new_expression"):
        if syntax.callee_name(taker) in ("move", "forward"):
            return Access(Use.CHANGE, taker)
        if is_advance(taker):
            return Access(Use.READ if listed.named_children.index(argument) else Use.CHANGE, taker)
        if "&" in syntax.text(syntax.template_arguments(taker) or listed.children[0]):
            return Access(Use.ESCAPE, taker)
        if _gives_part(taker):
            return _vague(_of_value(view, taker, decays=False))
        if syntax.compact(taker.children[0]) in _TIES and _is_assigned_once(taker):
            return Access(Use.CHANGE, taker.parent or taker)
        index = listed.named_children.index(argument)
        is_bound = calls.may_bind_reference(view, taker, index, is_braced=is_braced)
        is_bound = is_bound or sharing.is_forwarded_by_reference(view, taker, index)
        return Access(Use.ESCAPE if is_bound else Use.READ, taker)
    is_made_here = listed.type in ("argument_list", "parameter_list", "initializer_list")
    made = taker if is_made_here else listed
    actor = syntax.statement_of(made) if made.type.endswith("declarator") else made
    target = sharing.type_made(view, made)
    is_copied = sharing.holds_no_reference(view, target)
    if not is_copied and is_made_here and target and not target.reference:
        index = listed.named_children.index(argument)
        is_copied = not calls.may_construct_from_reference(view, target, listed, index, is_braced)
    return Access(Use.READ if is_copied else Use.ESCAPE, actor)


def is_advance(call: Node) -> bool:
    return syntax.compact(call.children[0]) == "std::advance"


def _gives_part(call: Node) -> bool:
    """As `get<1>(x)` does, by reference."""
    is_free = call.type == "call_expression" and syntax.receiver(call) is None
    return is_free and syntax.callee_name(call) == "get" and bool(syntax.template_arguments(call))


def _is_assigned_once(target: Node) -> bool:
    """Whether it is assigned by a statement, which keeps no reference to it."""
    statement = target.parent.parent if target.parent and flow.assigned_value(target) else None
    return statement is not None and statement.type == "expression_statement"
