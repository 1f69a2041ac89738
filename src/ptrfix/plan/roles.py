"""Find a builder or context for code that comes from another function."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp import calls, flow, scopes, syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.declarations import declared_by
from ptrfix.cpp.effects import is_pure
from ptrfix.cpp.inference import accessed_class, type_of, type_of_local
from ptrfix.cpp.views import View
from ptrfix.index.functions import Function
from ptrfix.infer.variables import is_never_written, kept_value
from ptrfix.llvm.api import Api, Role
from ptrfix.llvm.reach import Reached, reach, through_receiver
from ptrfix.plan.placing import one_line


def role_at(api: Api, name: str, body: Body, node: Node) -> Reached | None:
    role = api.roles.get(name)
    if role is None:
        return None
    if not role.is_handle:
        found = reach(body.view, api, role, node)
        if isinstance(found, Reached):
            return found
        call = _call_at(node) if role.interchangeable else None
        return through_receiver(body.view, role, call) if call else None
    for options in (set(_beside_operands(role, body, node)), set(_parameters(role, body, node))):
        if len(options) == 1:
            return Reached(options.pop(), "")
    return None


def _call_at(node: Node) -> Node | None:
    """The one that takes the pointer, or that makes it in the statement which the node ends."""
    if node.type != ";":
        return syntax.call_taking(node)
    made = node.prev_named_sibling
    is_set = made is not None and made.type in ("assignment_expression", "init_declarator")
    return made.children[-1] if made and is_set else None


def _beside_operands(role: Role, body: Body, node: Node) -> Iterator[str]:
    """`c->context`, where the statement uses `c->builder` or a copy of it."""
    view = body.view
    call = syntax.call_taking(node)
    operands = syntax.arguments(call) if call else syntax.descendants(syntax.statement_of(node))
    accesses = (_member_copied(body, each) or each for each in operands)
    for access in (each for each in accesses if each.type == "field_expression"):
        holder, span = accessed_class(view, access), body.written(access.children[0])
        defined = view.symbols.definition(holder.name) if holder else None
        is_partner = view.symbols.is_a(type_of(view, access), role.via)
        if defined and span and is_partner and is_pure(view, access):
            declared = rb"\b(?:%s)\s+(\w+)\s*;" % "|".join(role.spelled).encode()
            for member in re.findall(declared, defined[0].outline.surface(defined[1])):
                yield one_line(body.unit.file, span) + syntax.operator(access) + member.decode()


def _member_copied(body: Body, name: Node) -> Node | None:
    """The `c->builder` that a local was given, if `c` still means the same object at the name."""
    view, access = body.view, kept_value(body, name)
    if access is None or access.type != "field_expression":
        return None
    base = syntax.text(access.children[0])
    holder = scopes.find_local(view, base, access)
    if not (holder and holder.node) or holder != scopes.find_local(view, base, name):
        return None
    is_ended = any(_ends_context(view, each) for each in flow.uses(view, holder.node))
    return access if is_never_written(body, holder.node) and not is_ended else None


def _ends_context(view: View, holder: Node) -> bool:
    """Whether this use frees the object, or gives it another context, module or builder."""
    habits, access = view.symbols.library.habits, holder.parent or holder
    if call := syntax.call_taking(holder):
        return habits.freers.match(syntax.callee_name(call)) is not None
    is_set = access.type == "field_expression" and flow.assigned_value(access) is not None
    is_deleted = access.type == "delete_expression"
    return is_deleted or (is_set and calls.is_steady(view, type_of(view, access)))


def _parameters(role: Role, body: Body, node: Node) -> Iterator[str]:
    view, function = body.view, syntax.function_of(node)
    for parameter in Function(body, function).parameters if function else ():
        for declared in declared_by(parameter, local=True):
            local = scopes.find_local(view, declared.name, node) if declared.name else None
            held = type_of_local(view, local) if local and local.node == declared.node else None
            if held and held.pointers == 1 and held.name == role.class_name:
                yield declared.name
