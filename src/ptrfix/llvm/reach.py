"""Choose the builder, context or CodeGenFunction that a rewrite should name."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from ptrfix.cpp.names import flow, methods, scopes
from ptrfix.cpp.names.completeness import is_defined
from ptrfix.cpp.names.inference import called_class, callee
from ptrfix.cpp.names.inheritance import hides_library_member, open_lineage
from ptrfix.cpp.names.symbols import path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import function_declarator
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses.effects import is_pure
from ptrfix.llvm.api import Api, Role
from ptrfix.llvm.contexts import names_behind, sharing_context
from ptrfix.llvm.holders import Holder, holders, is_newly_captured, is_usable
from ptrfix.llvm.lifetimes import is_alive
from ptrfix.memo import remembered

_MAX_DEFINITIONS = 12
Spell: TypeAlias = Callable[[Node], str]


class Reached(NamedTuple):
    value: str  # the object, as an argument
    prefix: str  # what precedes a member's name
    held: CppType | None = None  # its class, if that may be one of the project's


class Ambiguous(NamedTuple):
    candidates: tuple[str, ...]


def reach(
    view: View, api: Api, role: Role, site: Node, spell: Spell = syntax.text
) -> Reached | Ambiguous | None:
    """`spell` gives the text of a node, which a view with expanded macros does not have."""
    if not role.interchangeable:
        return _the_emitting_one(view, role, site)
    if consumer := _consumer(view, role, site, spell):
        return consumer
    everything = holders(view, site, _spellings(api))
    routed = [
        (holder, route)
        for holder in sharing_context(view, everything, site)
        if (route := _route(view, role, holder.held, is_this=holder.name == "this")) is not None
    ]
    for holder, route in sorted(routed, key=lambda each: each[1].count("(")):
        if _can_rely_on(view, holder, site):
            return _through(view, holder, route, site)
    return None


def _can_rely_on(view: View, holder: Holder, site: Node) -> bool:
    if not is_usable(view, holder, site) or is_newly_captured(view, holder, site):
        return False
    # A context is only passed on, and lives as long as the types in it. Its pointer may not.
    if view.symbols.is_a(holder.held, view.symbols.library.lists["context"]):
        return not holder.indirect or is_alive(view, holder, site)
    is_accessed = _is_accessed(view, holder.name)
    has_members = (
        is_accessed or not holder.is_borrowed or is_defined(view.symbols, holder.held.name)
    )
    return has_members and is_alive(view, holder, site)


@remembered
def _is_accessed(view: View, name: str) -> bool:
    uses = (each.parent for each in flow.mentions(view, name))
    return any(each and each.type == "field_expression" for each in uses)


def _spellings(api: Api) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part for role in api.roles.values() for part in role.spelled))


def _route(view: View, role: Role, held: CppType | None, *, is_this: bool = False) -> str | None:
    """The member that leads from `held` to the role's class, or "" if it is one."""
    if held is None:
        return None
    routes = role.via_const if held.const else {role.class_name: "", **role.via, **role.via_const}
    lineage = open_lineage(view.symbols, held, is_this)
    route = next((routes[each.name] for each in lineage if each.name in routes), None)
    user = path_of(held.name) if is_this else None
    is_hidden = route and hides_library_member(view.symbols, held, route.removesuffix("()"), user)
    return None if is_hidden else route


def _through(view: View, holder: Holder, route: str, site: Node) -> Reached:
    if holder.name == "this":
        prefix = "this->" if _is_hidden_by_local(view, holder, route, site) else ""
    else:
        prefix = holder.name + ("->" if holder.indirect else ".")
    if route:
        return Reached(prefix + route, f"{prefix}{route}.")
    return Reached("*" * holder.indirect + holder.name, prefix, holder.held)


def _is_hidden_by_local(view: View, this: Holder, route: str, site: Node) -> bool:
    """Without a route, any described member may be the one that the rewrite names."""
    described = view.symbols.library.members
    members = (
        name for each in view.symbols.lineage(this.held) for name in described.get(each.name, ())
    )
    names = [route.removesuffix("()")] if route else filter(view.words.has, members)
    return any(scopes.find_local(view, name, site) for name in names)


def _consumer(view: View, role: Role, site: Node, spell: Spell) -> Reached | None:
    """The receiver of a call that takes the site's result: it is alive, and of its context."""
    call = syntax.call_taking(site)
    found = through_receiver(view, role, call, spell) if call else None
    return found if found and found.held else None  # only the receiver itself has a class


def through_receiver(view: View, role: Role, call: Node, spell: Spell) -> Reached | None:
    """The object whose method is called, or what that leads to."""
    receiver = syntax.receiver(call) if call.type == "call_expression" else None
    if receiver is None or view.in_macro:
        return None
    held = called_class(view, call)
    route, spelling = _route(view, role, held), " ".join(spell(receiver).split())
    if route is None or re.search('["#]', spelling) or not is_pure(view, receiver):
        return None
    arrow = syntax.operator(call.children[0]) == "->"
    prefix = spelling + ("->" if arrow else ".")
    if route:
        return Reached(prefix + route, f"{prefix}{route}.")
    return Reached("*" * arrow + spelling, prefix, held)


def _the_emitting_one(view: View, role: Role, site: Node) -> Reached | Ambiguous | None:
    visible = [
        holder
        for holder in holders(view, site, role.spelled)
        if view.symbols.is_a(holder.held, [role.class_name])
    ]
    distinct = [each for each in visible if not _is_alias(each, visible)]
    function = syntax.function_of(site)
    if function is not None and function.type == "lambda_expression":
        inside = syntax.span(function)
        own = [
            h
            for h in distinct
            if h.local and h.local.node and inside.holds(h.local.node.start_byte)
        ]
        distinct = own if any(each.is_parameter for each in own) else distinct
    if len(distinct) > 1 or (distinct and _has_unnamed_one(function, role)):
        shown = _shown_by_consumer(view, distinct, site) | _shown_by_producer(view, distinct, site)
        if len(shown) != 1:
            names = ["*" * each.indirect + each.name for each in distinct]
            return Ambiguous(tuple(names if len(names) > 1 else [*names, "the unnamed parameter"]))
        distinct = [each for each in distinct if each.name in shown]
    for holder in distinct:
        if not holder.held.const and is_usable(view, holder, site):
            return _through(view, holder, "", site)
    return None


def _has_unnamed_one(function: Node | None, role: Role) -> bool:
    declarator = function_declarator(function) if function else None
    unnamed = role.class_name.rpartition("::")[2] + "&[,)]"
    return declarator is not None and re.search(unnamed, syntax.compact(declarator)) is not None


def _is_alias(holder: Holder, visible: list[Holder]) -> bool:
    local = holder.local
    if local is None or local.value is None or local.type is None or not local.type.reference:
        return False
    return syntax.compact(local.value).lstrip("*") in {each.name for each in visible}


def _shown_by_consumer(view: View, candidates: list[Holder], site: Node) -> set[str]:
    """The candidates named by the nearest call that takes the site's result."""
    results = [site]
    for result in results:
        for outer in syntax.ancestors(result):
            if outer.type == "call_expression" and (shown := _shown_by(view, candidates, outer)):
                return shown
            if outer.type == "init_declarator" and len(results) < _MAX_DEFINITIONS:
                names = (n for n in syntax.descendants(outer) if n.type == "identifier")
                results += flow.uses(view, next(names))
            if outer.type.endswith(("statement", "declaration")):
                break
    return set()


def _shown_by_producer(view: View, candidates: list[Holder], site: Node) -> set[str]:
    """The candidates named by the call that made the site's receiver."""
    node = syntax.receiver(site) or next(iter(syntax.arguments(site)), None)
    for _ in range(_MAX_DEFINITIONS):
        if node is None:
            break
        node = syntax.unwrap(node)
        if node.type != "call_expression":
            local = scopes.find_local(view, syntax.text(node), node)
            node = local.value if local and not _is_reassigned(view, local.node) else None
        elif shown := _shown_by(view, candidates, node):
            return shown
        else:
            node = syntax.receiver(node)
    return set()


def _is_reassigned(view: View, name: Node | None) -> bool:
    return name is None or any(map(flow.assigned_value, flow.uses(view, name)))


def _shown_by(view: View, candidates: list[Holder], call: Node) -> set[str]:
    names = {each.name for each in candidates}
    shown = names & {syntax.compact(each).lstrip("*") for each in syntax.arguments(call)}
    root = syntax.receiver(call)
    while root is not None and root.type == "field_expression":
        root = root.children[0]
    if root is None:
        owner = callee(view, call).owner
    elif root.type not in ("identifier", "this"):
        return shown
    elif (name := syntax.text(root)) in names:
        return shown | {name}
    elif local := scopes.find_local(view, name, root):
        is_alias = local.type is not None and local.type.reference and local.value is not None
        return shown | (names & set(names_behind(view, root)) if is_alias else set())
    else:
        # Of the members, only the builder says where code goes.
        found = view.symbols.lookup(name, methods.method_at(view, call).scope)
        is_builder = view.symbols.is_a(
            called_class(view, call), view.symbols.library.lists["builder"]
        )
        owner = found.owner if is_builder else None
    return shown or (names & {"this"} if owner else set())
