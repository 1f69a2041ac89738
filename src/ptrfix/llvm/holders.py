"""The variables through which a builder, context or CodeGenFunction can be named at a node."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control import ordering
from ptrfix.cpp.control.nullness import is_known_non_null
from ptrfix.cpp.names import flow, methods, scopes
from ptrfix.cpp.names.homes import is_local_name
from ptrfix.cpp.names.inference import behind_arrow, type_of_local, type_of_name
from ptrfix.cpp.names.inheritance import open_lineage
from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.classes import members_in_order
from ptrfix.cpp.parsing.declarations import Declaration, Kind
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.outline import Block
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses.selection import has_rival, selected
from ptrfix.memo import remembered


class Holder(NamedTuple):
    name: str  # `this` for the enclosing object
    held: CppType  # the class, behind any pointer
    indirect: bool  # used with `->`
    local: Declaration | None = None
    is_member: bool = False
    is_borrowed: bool = False  # a pointer or reference to an object that something else owns

    @property
    def is_parameter(self) -> bool:
        return self.local is not None and scopes.is_parameter(self.local)


def holders(view: View, at: Node, spelled: tuple[str, ...]) -> list[Holder]:
    """The visible objects, innermost first, whose type is spelled with one of `spelled`."""
    if view.in_macro:
        return []
    found = list(_locals(view, at, spelled))
    method = methods.method_at(view, at)
    if method.this is not None and method.this.resolved:
        found.append(Holder("this", method.this, indirect=True, is_member=True))
    for name, is_member in _distinct_outer_names(view, method, spelled):
        if not is_local_name(view, name, at):
            found += as_holder(view, name, type_of_name(view, name, at), None, is_member)
    return found


def is_usable(view: View, holder: Holder, at: Node) -> bool:
    """Whether naming the holder at `at` compiles and cannot be null."""
    function = syntax.function_of(at)
    body = function.child_by_field_name("body") if function else None
    in_body = body is not None and syntax.holds(body, at)
    if not in_body and not (holder.is_parameter and in_member_initializer(at)):
        return False
    declared = holder.local.node if holder.local else None
    if declared and not view.is_compiled_with(declared, at):
        return False
    if _may_be_unmade(view, holder, at):
        return False
    if declared or holder.is_member:
        captured = holder.name if declared else "this"
        for function in scopes.lambdas_between(view, declared, at):
            mode = scopes.capture_mode(function, captured)
            if mode is None or (mode == "=" and not holder.indirect):
                return False
    if holder.indirect and holder.name != "this":
        return is_known_non_null(view, holder.name, at)
    return True


def _may_be_unmade(view: View, holder: Holder, at: Node) -> bool:
    """In its own initialiser, or in a method that the initialiser of an earlier member may call."""
    if holder.local and holder.local.node:
        around = takewhile(lambda e: "declarator" in e.type, syntax.ancestors(holder.local.node))
        return any(syntax.holds(each, at) for each in around)
    this, function = methods.method_at(view, at).this, ordering.outermost_function(at)
    result = function.child_by_field_name("type") if function else None
    gives_value = result is not None and result.text != b"void"
    is_new = holder.is_member and holder.name != "this" and not view.words.has(holder.name)
    return bool(is_new and gives_value and this and _follows_data(view.symbols, this, holder.name))


@remembered
def _follows_data(symbols: Symbols, owner: CppType, name: str) -> bool:
    """Whether the class first declares another member than a context, module or builder."""
    defined, (declaring, found) = symbols.definition(owner.name), symbols.member(owner, name)
    if not (defined and declaring and declaring.name == owner.name) or found[0].described:
        return False
    names, usual = members_in_order(*defined), symbols.library.lists["context-bound"]
    earlier = (symbols.member(owner, each)[1] for each in takewhile(name.__ne__, names))
    types = [symbols.type_of(each[0], owner) if each else None for each in earlier]
    return name not in names or not all(
        each and any(symbols.is_a(one, usual) for one in (each, *each.arguments)) for each in types
    )


def is_newly_captured(view: View, holder: Holder, at: Node) -> bool:
    """Whether a lambda would have to capture the holder, which it may outlive."""
    declared = holder.local.node if holder.local else None
    crossed = scopes.lambdas_between(view, declared, at) if declared or holder.is_member else []
    return bool(crossed) and not any(flow.mentions(view, holder.name, *syntax.span(crossed[0])))


def in_member_initializer(at: Node) -> bool:
    return any(each.type == "field_initializer" for each in syntax.ancestors(at))


def as_holder(
    view: View, name: str, declared: CppType | None, local: Declaration | None, is_member: bool
) -> list[Holder]:
    if declared is None or declared.is_builtin:
        return []
    pointed = behind_arrow(view, declared)
    if pointed is None and declared.pointers:
        return []
    indirect = pointed is not None
    is_borrowed = indirect or declared.reference
    return [Holder(name, pointed or declared, indirect, local, is_member, is_borrowed)]


def _locals(view: View, at: Node, spelled: tuple[str, ...]) -> Iterator[Holder]:
    for scope in scopes.enclosing_scopes(view, at):
        for holder in _declared_in(view, scope, spelled):
            if scopes.find_local(view, holder.name, at) == holder.local:
                yield holder
        if scope.type == "function_definition":
            return


@remembered
def _declared_in(view: View, scope: Node, spelled: tuple[str, ...]) -> list[Holder]:
    return [
        holder
        for local in reversed(list(scopes.locals_spelled(view, scope, (*spelled, "auto"))))
        if _is_worth_resolving(local, spelled)
        and _is_spelled(declared := type_of_local(view, local), spelled)
        for holder in as_holder(view, local.name, declared, local, False)
        if _is_spelled(holder.held, spelled)
    ]


def _is_worth_resolving(local: Declaration, spelled: tuple[str, ...]) -> bool:
    if local.kind is not Kind.VARIABLE or local.type is None:
        return False
    if local.type.name == "auto":
        makes_one = local.value and any(part in syntax.text(local.value) for part in spelled)
        return local.type.reference or bool(makes_one)
    return _is_spelled(local.type, spelled)


def _is_spelled(checked: CppType | None, spelled: tuple[str, ...]) -> bool:
    return checked is not None and (
        any(part in checked.name for part in spelled)
        or any(_is_spelled(each, spelled) for each in checked.arguments)
    )


@remembered
def _distinct_outer_names(
    view: View, method: methods.Method, spelled: tuple[str, ...]
) -> list[tuple[str, bool]]:
    found = dict.fromkeys(_outer_names(view, method, spelled))
    return [each for each in found if not (each[1] and _is_ambiguous(view, method.this, each[0]))]


def _is_ambiguous(view: View, this: CppType | None, name: str) -> bool:
    member = selected(view, view.symbols.member(this, name)) if this else None
    return bool(this and member and has_rival(view.symbols, this, member))


def _outer_names(
    view: View, method: methods.Method, spelled: tuple[str, ...]
) -> Iterator[tuple[str, bool]]:
    """The members and globals that may be holders, each with whether it is a member."""
    symbols = view.symbols
    lineage = open_lineage(symbols, method.this, True) if method.this else []
    for owner in lineage:
        for name, declarations in symbols.library.members.get(owner.name, {}).items():
            first = declarations[0]
            if first.kind is Kind.VARIABLE and _is_spelled(first.type, spelled):
                yield name, True
        is_described = owner.name in symbols.library.bases
        if owner.resolved and not is_described and (defined := symbols.definition(owner.name)):
            for name, offset in _variables_spelled(*defined, spelled):
                access = defined[0].outline.access_at(defined[1], offset)
                if owner is lineage[0] or access != "private":
                    yield name, True
    main = symbols.includes.main
    for length in range(len(method.scope.path) + 1):
        for block in main.outline.blocks.get(method.scope.path[:length], ()):
            for name, offset in () if block.is_class else _variables_spelled(main, block, spelled):
                if offset < view.offset:
                    yield name, False


@remembered
def _variables_spelled(
    file: SourceFile, block: Block, spelled: tuple[str, ...]
) -> list[tuple[str, int]]:
    """The unconditional variables of a class or namespace whose type may be spelled so."""
    pattern = _variable_pattern(spelled)
    return [
        (match[1].decode(), match.start())
        for start, end in file.outline.gaps(block)
        for match in pattern.finditer(file.outline.code, start, end)
        if file.branches.at(match.start()) in file.branches.at(block.start).lineage()
    ]


def _variable_pattern(spelled: tuple[str, ...]) -> re.Pattern[bytes]:
    parts = "|".join(map(re.escape, spelled)).encode()
    return re.compile(
        rb"(?:" + parts + rb")\w*+(?:<[^;(){}]*>)?[\s*&>]++(?:const\s+)?(\w++)\s*+"
        rb"(?:[;=]|\Z|\(\*?\w+\);)"
    )
