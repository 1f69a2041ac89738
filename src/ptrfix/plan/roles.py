"""Find a builder or context for code that comes from another function."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TypeVar

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.declared import is_member_declared
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import accessed_class, type_of, type_of_local
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import declared_by
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses.effects import is_pure
from ptrfix.cpp.uses.selection import is_accessible
from ptrfix.index.functions import Function
from ptrfix.llvm.api import Api, Role
from ptrfix.llvm.reach import Reached, reach, through_receiver
from ptrfix.plan.placing import one_line

_T = TypeVar("_T")


def role_at(api: Api, name: str, body: Body, node: Node) -> Reached | None:
    role = api.roles.get(name)
    if role is None:
        return None
    return _handle_at(role, body, node) if role.is_handle else _object_at(api, role, body, node)


def _object_at(api: Api, role: Role, body: Body, node: Node) -> Reached | None:
    spell = partial(_as_written, body)
    found = reach(body.view, api, role, node, spell)
    if isinstance(found, Reached):
        return found
    call = _call_at(node) if role.interchangeable else None
    if call is None:
        return None
    if found := through_receiver(body.view, role, call, spell):
        return found
    # A member that is used with a dot is no pointer, and so is never null.
    methods = (each.parent for each in _siblings(body, node))
    called = (e.parent for e in methods if e and e.parent and syntax.operator(e) == ".")
    return _only(through_receiver(body.view, role, each, spell) for each in called)


def _handle_at(role: Role, body: Body, node: Node) -> Reached | None:
    name = _only(_beside_operands(role, body, node)) or _only(_parameters(role, body, node))
    return Reached(name, "") if name else None


def _only(options: Iterable[_T | None]) -> _T | None:
    distinct = set(filter(None, options))
    return distinct.pop() if len(distinct) == 1 else None


def _siblings(body: Body, pointer: Node) -> Iterator[Node]:
    """For `G.Top`, the members of the parameter `G` that the function uses."""
    view = body.view
    name = pointer.children[0] if pointer.type == "field_expression" else None
    local = scopes.find_local(view, syntax.text(name), name) if name else None
    if local is None or local.node is None or not scopes.is_parameter(local):
        return
    held = type_of_local(view, local)
    # A wrapper such as an optional may pass its `const` on.
    if held and bool(held.pointers) == (syntax.operator(pointer) == "->"):
        uses = (each.parent for each in flow.uses(view, local.node))
        accesses = (each for each in uses if each and each.type == "field_expression")
        yield from (e for e in accesses if body.written(e) and view.is_compiled_with(e, pointer))


def _as_written(body: Body, node: Node) -> str:
    span = body.written(node)
    return one_line(body.unit.file, span) if span else syntax.text(node)


def _call_at(node: Node) -> Node | None:
    """The one that takes the pointer, or that makes it in the statement which the node ends."""
    if node.type != ";":
        return syntax.call_taking(node)
    made = node.prev_named_sibling
    is_set = made is not None and made.type in ("assignment_expression", "init_declarator")
    return made.children[-1] if made and is_set else None


def _beside_operands(role: Role, body: Body, node: Node) -> Iterator[str]:
    """`c->context`, where the statement uses `c->builder`."""
    view = body.view
    call = syntax.call_taking(node)
    operands = syntax.arguments(call) if call else syntax.descendants(syntax.statement_of(node))
    for access in (each for each in operands if each.type == "field_expression"):
        holder, held = accessed_class(view, access), access.children[0]
        is_partner = view.symbols.is_a(type_of(view, access), role.via)
        if holder and is_partner and body.written(held) and is_pure(view, access):
            for member in _members_for(role, body, node, holder):
                yield _as_written(body, held) + syntax.operator(access) + member


def _members_for(role: Role, body: Body, node: Node, holder: CppType) -> Iterator[str]:
    """Those of the class that fill the role, if each can be named at the node."""
    view, defined = body.view, body.view.symbols.definition(holder.name)
    declared = rb"\b(?:%s)\s+(\w+)\s*;" % "|".join(role.spelled).encode()
    found = re.findall(declared, defined[0].outline.surface(defined[1])) if defined else []
    names = [each.decode() for each in found]
    is_usable = all(
        is_member_declared(body, node, holder, each)
        and is_accessible(view, f"{holder.name}::{each}", node)
        for each in names
    )
    yield from names if is_usable else ()


def _parameters(role: Role, body: Body, node: Node) -> Iterator[str]:
    view, function = body.view, syntax.function_of(node)
    for parameter in Function(body, function).parameters if function else ():
        for declared in declared_by(parameter, local=True):
            local = scopes.find_local(view, declared.name, node) if declared.name else None
            held = type_of_local(view, local) if local and local.node == declared.node else None
            if held and held.pointers == 1 and held.name == role.class_name:
                yield declared.name
