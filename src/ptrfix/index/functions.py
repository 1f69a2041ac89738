"""A function of the project, and what tells it from its namesakes."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import resolve_at
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.overloads import parameters_of
from ptrfix.cpp.names.symbols import Symbols, class_type
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search, syntax
from ptrfix.cpp.parsing.declarations import (
    Declaration,
    function_declarator,
    function_name,
    parameter_type,
    specifiers,
)
from ptrfix.cpp.text.files import SOURCE_FILE
from ptrfix.cpp.text.lexing import has_word
from ptrfix.cpp.text.types import CppType, may_be_same
from ptrfix.memo import remembered


class Function(NamedTuple):
    """A function or lambda in one configuration. A prototype has its declarator for a node."""

    body: Body
    node: Node

    @property
    def is_lambda(self) -> bool:
        return self.node.type == "lambda_expression"

    @property
    def has_no_symbol(self) -> bool:
        """Whether a source defines it inline or as a template, so that others cannot link to it."""
        is_template = self.node.parent is not None and self.node.parent.type.startswith("template")
        is_inline = not {b"inline", b"constexpr"}.isdisjoint(specifiers(self.node))
        return (is_template or is_inline) and SOURCE_FILE.search(self.body.path) is not None

    @property
    def declarator(self) -> Node | None:
        is_prototype = self.node.type == "function_declarator"
        return self.node if is_prototype else function_declarator(self.node)

    @property
    def parameters(self) -> list[Node]:
        listed = self.declarator.child_by_field_name("parameters") if self.declarator else None
        return [each for each in (listed.named_children if listed else []) if each.text != b"void"]

    @property
    def parameter_names(self) -> list[Node]:
        """One that has no name is stood for by a node of its type."""
        declarators = (each.child_by_field_name("declarator") or each for each in self.parameters)
        return [syntax.declared_name(each) for each in declarators]

    @property
    def has_inner_pack(self) -> bool:
        """Then an argument's position does not tell its parameter."""
        return any(each.type == "variadic_parameter_declaration" for each in self.parameters[:-1])

    def local_at(self, index: int) -> Declaration | None:
        """The parameter as a variable, if there is one and it has a name."""
        taking = self.parameters[index : index + 1]
        declarator = taking[0].child_by_field_name("declarator") if taking else None
        name = syntax.declared_name(declarator) if declarator else None
        return scopes.local_named(self.body.view, name) if name else None

    @property
    def name(self) -> str:
        if self.is_lambda:
            holder = self.node.parent or self.node
            return (
                syntax.text(syntax.declared_name(holder))
                if holder.type == "init_declarator"
                else ""
            )
        named = self.declarator.child_by_field_name("declarator") if self.declarator else None
        return syntax.text(syntax.last_name(named)) if named else ""


class Signature(NamedTuple):
    """What tells one function from its namesakes. Overriders count as the same function."""

    owner: str | None  # the first class to declare it; None for a free function
    scope: str  # the namespace of a free function
    parameters: tuple[CppType | None, ...]

    def may_be(self, other: "Signature") -> bool:
        return self[:2] == other[:2] and self.may_take_the_same(other)

    def may_take_the_same(self, other: "Signature") -> bool:
        ours, theirs = self.parameters, other.parameters
        return len(ours) == len(theirs) and all(map(may_be_same, ours, theirs))


def signature_of(function: Function) -> Signature:
    return _signature_of(function.body, function.node)


@remembered
def _signature_of(body: Body, node: Node) -> Signature:
    view, function = body.view, Function(body, node)
    inside = function.declarator or node
    path = method_at(view, inside).scope.path
    if has_word(view.code[: inside.start_byte], "friend"):
        named = inside.child_by_field_name("declarator")
        while path and view.symbols.is_class(path) and named and named.type == "identifier":
            path = path[:-1]
    parameters = tuple(resolve_at(view, parameter_type(e), inside) for e in function.parameters)
    if path and view.symbols.is_class(path):
        return Signature(first_owner(view.symbols, class_type(path), function.name), "", parameters)
    return Signature(None, "::".join(path), parameters)


def first_owner(symbols: Symbols, owner: CppType, name: str) -> str:
    for each in reversed(symbols.lineage(owner)):
        is_own = each.resolved and not symbols.is_from_library(each.name)
        defined = symbols.definition(each.name) if is_own else None
        if defined and search.members(*defined, name):
            return each.name
    return owner.name


def may_stand_in(function: Function, signature: Signature) -> bool:
    """Whether a method with another first owner may still run in place of that one.

    Its class has several bases, or one that a template or macro hides, or is a specialisation.
    """
    own, view = signature_of(function), function.body.view
    if signature.owner in (None, own.owner):
        return False
    if _overrides_unseen(function) and own.may_take_the_same(signature):
        return True
    if own.owner is None or own.owner.partition("<")[0] == signature.owner:
        return own.owner is not None
    lineage = view.symbols.lineage(class_of_method(function))
    bases = {one.name for each in lineage for one in (each, *each.arguments) if one}
    return own.may_take_the_same(signature) and not bases.isdisjoint((signature.owner, "?"))


def is_hook(function: Function) -> bool:
    """Whether it may override, or be found by, a class whose code is not the project's."""
    symbols, owner = function.body.view.symbols, signature_of(function).owner or ""
    is_unseen = any(
        not each.resolved or any(argument and argument.name == owner for argument in each.arguments)
        for each in symbols.lineage(CppType(owner, resolved=True))[1:]
    )
    if is_unseen and symbols.library.habits.hooks.match(function.name):
        return True
    return _is_marked(function, owner, b"override|final" + b"|virtual" * is_unseen)


def _overrides_unseen(function: Function) -> bool:
    """It says that it overrides, and no base in sight declares it."""
    owner = signature_of(function).owner
    is_first = owner is None or owner == class_of_method(function).name
    return is_first and _is_marked(function, owner or "", b"override|final")


def _is_marked(function: Function, owner: str, words: bytes) -> bool:
    """Whether a declaration of its name in the class has one of the words."""
    heads = [head_of(function)] if owner in ("", class_of_method(function).name) else []
    if defined := owner and function.body.view.symbols.definition(owner):
        outline, block = defined[0].outline, defined[1]
        heads += (e for gap in outline.gaps(block) for e in outline.code[slice(*gap)].split(b";"))
    called = re.compile(rb"\b%s\s*\(" % re.escape(function.name.encode()))
    return any(re.search(rb"\b(?:%s)\b" % words, each) for each in filter(called.search, heads))


def class_of_method(function: Function) -> CppType:
    return class_type(
        method_at(function.body.view, function.declarator or function.node).scope.path
    )


def head_of(function: Function) -> bytes:
    is_definition = function.node.type == "function_definition"
    whole = function.node if is_definition else syntax.statement_of(function.node)
    return (whole.text or b"").partition(b"{")[0]


def whole_name(name: Node) -> Node:
    wrappers = ("qualified_identifier", "field_expression", "template_function", "template_method")
    while name.parent is not None and name.parent.type in wrappers:
        if syntax.last_name(name.parent) != syntax.last_name(name):
            break
        name = name.parent
    return name


def declared_function(body: Body, declarator: Node) -> Function:
    outer = next(each for each in syntax.ancestors(declarator) if "declarator" not in each.type)
    return Function(body, outer if outer.type == "function_definition" else declarator)


def functions_declared(mentions: Iterable[tuple[Body, Node]]) -> Iterator[Function]:
    for body, name in mentions:
        declarator = whole_name(name).parent
        if declarator is not None and declarator.type == "function_declarator":
            yield declared_function(body, declarator)


def is_static(function: Function) -> bool:
    """Whether only the function's own file can name it."""
    if not SOURCE_FILE.search(function.body.path) or signature_of(function).owner is not None:
        return False
    statement = function.node if function.node.type == "function_definition" else None
    statement = statement or syntax.statement_of(function.node)
    return b"static" in specifiers(statement) or _has_static_prototype(*function)


@remembered
def _has_static_prototype(body: Body, node: Node) -> bool:
    function = Function(body, node)
    _, scope, taken = signature_of(function)
    own = static_namesakes(body, function.name, scope)
    return any(body.unit.file.is_c or parameters == taken for _, parameters in own)


def static_namesakes(
    body: Body, name: str, scope: str
) -> Iterator[tuple[Declaration, tuple[CppType | None, ...]]]:
    """Those that the body's file keeps to itself, each with its parameters."""
    for each in search.declarations(body.unit.file, name):
        if each.static and "::".join(each.scope) == scope:
            yield each, parameters_of(body.view.symbols, each, None)


def is_linked(function: Function, caller: Body) -> bool:
    """Two files may each have their own function or class of one name."""
    if function.body.path == caller.path:
        return True
    owner = signature_of(function).owner
    if owner is None:
        pairs = ((function.body, caller), (caller, function.body))
        return not is_static(function) or any(_has_in_sight(*each) for each in pairs)
    homes = (each.view.symbols.definition(owner) for each in (function.body, caller))
    return len({each[0].path for each in homes if each}) == 1


def _has_in_sight(body: Body, other: Body) -> bool:
    return any(each.path == other.path for each in body.view.symbols.includes.project)


def is_only_called(view: View, name: Node) -> bool:
    local = scopes.local_named(view, name)
    # A static lambda keeps what it captured in the first call.
    if local is None or (local.static and not syntax.compact(local.value or name).startswith("[]")):
        return False
    return all(
        syntax.is_field(use, "function")
        or (use.parent and use.parent.type == "lambda_capture_specifier")
        for use in flow.uses(view, name)
    )


def qualified_name(function: Function) -> str:
    if function.is_lambda:
        return function.name or "the lambda"
    owner = signature_of(function).owner
    return (
        f"{owner.rpartition('::')[2]}::{function.name}" if owner else function_name(function.node)
    )


def is_constructor(function: Function) -> bool:
    owner = None if function.is_lambda else signature_of(function).owner
    return owner is not None and owner.rpartition("::")[2] == function.name
