"""What kind of object a braced list makes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import called_class, callee, class_of, resolve_at, type_of
from ptrfix.cpp.names.symbols import path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Kind, declared_by
from ptrfix.cpp.text.types import CppType, parse_type
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.sharing import type_made


def outermost_lists(body: Body) -> Iterator[Node]:
    view = body.view
    for match in re.finditer(rb"\{", view.code):
        listed = view.node_at(*match.span()).parent
        if listed is None or listed.type != "initializer_list" or listed.parent is None:
            continue
        is_nested = listed.parent.type in ("initializer_list", "initializer_pair")
        if not is_nested and syntax.compact(listed) not in ("{}", "{0}"):
            yield listed


def made_by(body: Body, listed: Node, owner: str, carriers: list[str]) -> list[Node] | None:
    """The lists, among this one and those inside it, that make such an object."""
    if parts := _parts_of_entry(body, listed):
        braced = ((item, held) for item, held in parts if item.type == "initializer_list")
        found = [_made_as(body, item, (held, 0), owner, carriers) for item, held in braced]
        return None if None in found else [one for each in found for one in each or ()]
    made, depth = target_of(body, listed)
    if made is None:
        is_other = (
            _is_range_of_values(listed)
            or _is_passed_elsewhere(body, listed, carriers)
            or _fills_plain_struct(body, listed)
        )
        return [] if is_other else None
    return _made_as(body, listed, (made, depth), owner, carriers)


def _is_range_of_values(listed: Node) -> bool:
    """`for (x : {a, b})` takes its type from the items, so it fills no struct."""
    is_range = listed.parent is not None and listed.parent.type == "for_range_loop"
    return is_range and all(each.type != "initializer_list" for each in listed.named_children)


def _fills_plain_struct(body: Body, listed: Node) -> bool:
    """Whether its variable's class is defined on the spot, and holds only pointers and numbers."""
    is_initial = listed.parent is not None and listed.parent.type == "init_declarator"
    written = syntax.statement_of(listed).child_by_field_name("type") if is_initial else None
    members = written.child_by_field_name("body") if written else None
    if written is None or members is None or b":" in (written.text or b"").partition(b"{")[0]:
        return False
    for node in members.named_children:
        # An array of objects reads as a pointer.
        rank = syntax.text(node).count("[")
        types = [resolve_at(body.view, each.type, listed) for each in declared_by(node)]
        if not (
            types and all(each and (each.is_builtin or each.pointers > rank) for each in types)
        ):
            return False
    return True


def _parts_of_entry(body: Body, listed: Node) -> list[tuple[Node, CppType]]:
    """The key and the value of `map.insert({k, v})`, each with its type."""
    call, items = syntax.call_taking(listed), listed.named_children
    is_entry = call and syntax.callee_name(call) == "insert" and syntax.arguments(call) == [listed]
    held = called_class(body.view, call) if call and is_entry else None
    types = list(filter(None, held.arguments)) if held and calls.is_map(body.view, held) else []
    is_plain = len(items) == len(types) == 2 and items[0].type != "initializer_list"
    return list(zip(items, types, strict=True)) if is_plain else []


def _made_as(
    body: Body, listed: Node, target: tuple[CppType, int], owner: str, carriers: list[str]
) -> list[Node] | None:
    view, (made, depth) = body.view, target
    if made.name == owner and not made.pointers:
        lists = [listed]
    elif made.pointers:
        return [] if _holds_pointers(body, listed, made, owner, carriers) else None
    elif _is_list_of(view, made, owner):
        lists, depth = [listed], depth + 1
    else:
        return None if _may_hold(body, made, owner, carriers) else []
    for _ in range(depth):
        inner = [item for each in lists for item in each.named_children]
        lists = [each for each in inner if each.type == "initializer_list"]
        bare = (type_of(view, each) for each in inner if each.type != "initializer_list")
        if not all(view.symbols.is_a(each, [owner]) for each in bare):
            return None
    is_copy = len(items := listed.named_children) == 1 and view.symbols.is_a(
        type_of(view, items[0]), [owner]
    )
    return [] if is_copy else lists


def _is_list_of(view: View, made: CppType, owner: str) -> bool:
    """A map's entries have braces of their own, and an array may have a second pair."""
    element = made.arguments[0] if made.arguments else None
    is_nested = calls.is_map(view, made) or made.name.endswith("::array")
    is_flat = calls.is_container(view, made) and not is_nested
    return is_flat and element is not None and element.name == owner


def _holds_pointers(
    body: Body, listed: Node, made: CppType, owner: str, carriers: list[str]
) -> bool:
    """An array's type reads as a pointer, so its items show whether they are objects."""
    if not _may_hold(body, made._replace(pointers=0), owner, carriers):
        return True
    return all(
        _holds_pointers(body, each, made, owner, carriers)
        if each.type == "initializer_list"
        else each.type == "null" or ((held := type_of(body.view, each)) and held.name == made.name)
        for each in listed.named_children
    )


def _may_hold(body: Body, made: CppType | None, owner: str, carriers: list[str]) -> bool:
    if made is None:
        return True
    if made.pointers or made.is_builtin:
        return False
    is_carrier = made.name.rpartition("::")[2] in carriers or body.view.symbols.is_a(made, [owner])
    is_local = "<" in made.name  # no name leads to such a class, so it is never a carrier
    return bool(is_carrier or is_local) or any(
        _may_hold(body, each, owner, carriers) for each in made.arguments
    )


def target_of(body: Body, listed: Node) -> tuple[CppType | None, int]:
    """The type that the list makes, and how many array dimensions lie around that."""
    view, parent = body.view, listed.parent or listed
    if parent.type in ("init_declarator", "field_declaration"):
        declarator = listed.prev_named_sibling or parent
        depth, name = syntax.text(declarator).count("["), syntax.declared_name(declarator)
        declaration = parent if parent.type == "field_declaration" else parent.parent or parent
        declared = (each for each in declared_by(declaration) if each.node == name)
        written = next((each.type for each in declared), None)
        written = written and written._replace(pointers=written.pointers - depth)
        return resolve_at(view, written, parent), depth
    if parent.type == "compound_literal_expression":
        element, *sizes = syntax.text(parent.named_children[0]).split("[")
        return resolve_at(view, parse_type(element), parent), len(sizes)
    if parent.type == "new_expression":
        dimensions = parent.child_by_field_name("declarator")
        depth = syntax.text(dimensions).count("[") if dimensions else 0
        return calls.constructed_type(view, parent), depth
    if parent.type in ("field_initializer", "assignment_expression"):
        return type_made(view, parent), 0
    if parent.type == "return_statement":
        function = syntax.function_of(parent)
        result = function.child_by_field_name("type") if function else None
        return resolve_at(view, parse_type(syntax.text(result)), parent) if result else None, 0
    call = syntax.call_taking(listed)
    receiver = syntax.receiver(call) if call and call.type == "call_expression" else None
    held = class_of(view, receiver) if receiver else None
    if call and held and calls.is_container(view, held) and len(held.arguments) < 3:
        is_element = syntax.callee_name(call).startswith("push")
        return held.arguments[0] if is_element else held._replace(
            arguments=held.arguments[::-1], name="?"
        ), 0
    return None, 0


def _is_passed_elsewhere(body: Body, listed: Node, carriers: list[str]) -> bool:
    """Whether the list goes to a function that takes no such object."""
    call = syntax.call_taking(listed)
    if call is None or call.type != "call_expression":
        return False
    name = syntax.callee_name(call)
    # A template's argument may name the class, as in `vector<Slot>(4, {p})`.
    given = syntax.template_arguments(call)
    named = re.findall(r"\w+", syntax.text(given)) if given else []
    if not {name, *named}.isdisjoint(carriers) or scopes.find_local(body.view, name, call):
        return False
    view = body.view
    owner, declarations = callee(view, call)
    holder = called_class(view, call) or owner
    lineage = view.symbols.lineage(holder) if holder and not calls.is_steady(view, holder) else ()
    if any(_may_hold(body, each, "", carriers) for one in lineage for each in one.arguments):
        return False
    is_plain = all(each.kind is not Kind.VARIABLE and not each.generics for each in declarations)
    is_closed = bool(declarations) and is_plain and not _may_be_given(body, owner, carriers)
    return calls.is_library_call(view, call) or is_closed


def _may_be_given(body: Body, owner: CppType | None, carriers: list[str]) -> bool:
    """Whether it is, or lies in, a template whose parameters may lead to a carrier."""
    if owner is None:
        return False
    path = path_of(owner.name)
    around = (body.view.symbols.definition("::".join(path[:end])) for end in range(1, len(path)))
    if any(each and each[1].generics for each in around):
        return True
    defined = body.view.symbols.definition(owner.name)
    if defined is None or not defined[1].generics:
        return False
    given = (each and each._replace(pointers=0) for each in owner.arguments)
    is_whole = len(owner.arguments) >= len(defined[1].generics)
    return not is_whole or any(_may_hold(body, each, "", carriers) for each in given)
