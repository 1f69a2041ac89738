"""Which calls may run a definition, and whether its signature can change."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp import flow, scopes, search, syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.declarations import (
    Declaration,
    Kind,
)
from ptrfix.cpp.files import SOURCE_FILE
from ptrfix.cpp.inference import called_class
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.symbols import class_type, path_of
from ptrfix.cpp.types import CppType
from ptrfix.cpp.views import View
from ptrfix.index.callees import signatures_called
from ptrfix.index.functions import (
    Function,
    Signature,
    declared_function,
    is_linked,
    is_only_called,
    is_static,
    may_stand_in,
    signature_of,
    whole_name,
)
from ptrfix.index.project import Index, Mention, at_most, is_included, mentions_in, places_using
from ptrfix.memo import remembered

MAX_CALLING_PLACES = 2000
_NUMBERS_PARAMETERS = re.compile(rb"(?:__attribute__|\[\[gnu::)[^{;]*\w\s*\([^()]*\b\d")


class Callers(NamedTuple):
    calls: Sequence[Mention]  # each node is a call
    declarations: Sequence[Function] = ()  # with those of its overriders
    doubt: str | None = None  # why there may be other callers
    obstacle: str | None = None  # why its signature cannot change


@remembered
def callers_of(project: Index, function: Function) -> Callers:
    if function.is_lambda:
        return _lambda_callers(function)
    name, signature = function.name, signature_of(function)
    qualified = "::".join(filter(None, (signature.owner or signature.scope, name)))
    if not name.isidentifier() or name == (signature.owner or "").rpartition("::")[2]:
        return Callers((), doubt="is a constructor or an operator, whose calls are not followed")
    seeing = (each for each in places_using(project, name) if _sees(each.file.path, function))
    places = at_most(seeing, MAX_CALLING_PLACES)
    mentions = None if places is None else mentions_in(project, places, name)
    if mentions is None:
        return Callers((), doubt="is named in code that cannot be analysed")
    found: list[Mention] = []
    declarations: list[Function] = []
    overloads: list[Function] = []
    doubt = obstacle = None
    for body, node in mentions:
        whole = whole_name(node)
        parent = whole.parent or whole
        if parent.type == "call_expression" and syntax.is_field(whole, "function"):
            is_sure = _calls(body, parent, function, signature)
            found += [] if is_sure is False else [Mention(body, parent)]
            obstacle = "may be mistaken for another function" if is_sure is None else obstacle
        elif parent.type == "function_declarator" and not scopes.local_named(body.view, node):
            declared = declared_function(body, parent)
            other = signature_of(declared)
            if signature.may_be(other) and _is_same_entity(declared, function):
                declarations.append(declared)
            elif other[:2] == signature[:2]:
                overloads.append(declared)
            elif may_stand_in(declared, signature):
                doubt = "may be overridden through a template or a second base"
        elif _may_name(body.view, whole, signature):
            doubt = "has its address taken"
    homes = {each.body.path for each in (function, *declarations)}
    if exposure := project.first_exposure(qualified, homes):
        doubt = exposure
    elif signature.owner and _may_be_called_by_base(function, declarations):
        doubt = "may be called by its base class"
    elif is_static(function) and _is_shared_by_inclusion(project, function):
        doubt = "may be called from a source file that is included with its own"
    elif _overrides_several(function):
        doubt = "overrides the methods of several bases"
    elif not found:
        doubt = doubt or "has no callers in the project"
    counts = {count + 1 for each in (function, *declarations) for count in _counts_taken(each)}
    if any(not counts.isdisjoint(_counts_taken(each)) for each in overloads):
        obstacle = "has an overload that a new parameter could be confused with"
    if any(_NUMBERS_PARAMETERS.search(_head_of(each)) for each in declarations):
        obstacle = "has an attribute that counts its parameters"
    return Callers(found, declarations, doubt, obstacle)


def _head_of(function: Function) -> bytes:
    is_definition = function.node.type == "function_definition"
    whole = function.node if is_definition else syntax.statement_of(function.node)
    return (whole.text or b"").partition(b"{")[0]


def _overrides_several(function: Function) -> bool:
    view = function.body.view
    path = method_at(view, function.declarator or function.node).scope.path
    bases = view.symbols.bases(class_type(path)) if path and view.symbols.is_class(path) else []
    return sum(bool(view.symbols.member(each, function.name).declarations) for each in bases) > 1


def _is_shared_by_inclusion(project: Index, function: Function) -> bool:
    file = function.body.unit.file
    if all(each.path == file.path for each in project.mentioning(function.name)):
        return False
    return any(map(SOURCE_FILE.search, file.includes)) or is_included(project, file)


def _sees(path: str, function: Function) -> bool:
    return path == function.body.path or not (is_static(function) and SOURCE_FILE.search(path))


def _is_same_entity(one: Function, other: Function) -> bool:
    return is_linked(one, other.body) and is_linked(other, one.body)


def _calls(body: Body, call: Node, function: Function, signature: Signature) -> bool | None:
    """Whether the call is one of `function`. None if it may be."""
    view, count = body.view, len(syntax.arguments(call))
    is_bare = call.children[0].type == "identifier"
    if is_bare and (local := scopes.find_local(view, function.name, call)):
        declared = syntax.text(syntax.statement_of(local.node or call))
        return None if declared.startswith(("using", "extern")) or _is_prototype(local) else False
    is_variadic = b"..." in (function.declarator.text or b"") if function.declarator else False
    if any(each.type == "parameter_pack_expansion" for each in syntax.arguments(call)):
        return None
    if count > len(signature.parameters):
        return None if is_variadic else False
    if syntax.receiver(call) and signature.owner is None:
        return False
    meant = signatures_called(view, call)
    if meant is None:
        holder = called_class(view, call)
        is_other = (
            holder and signature.owner and view.symbols.is_a(holder, [signature.owner]) is False
        )
        return False if is_other else None
    fits = [signature.may_be(each) for each in meant]
    if not any(fits) or not is_linked(function, body) or _has_own(body, function, signature):
        return False
    return all(fits) or None


def _is_prototype(local: Declaration) -> bool:
    listed = local.value.named_children if local.value else []
    return any(each.type == "parameter_declaration" and each.child_count > 1 for each in listed)


def _has_own(body: Body, function: Function, signature: Signature) -> bool:
    """Whether the caller's file has a static function of that name."""
    if body.path == function.body.path or signature.owner is not None:
        return False
    return any(each.static for each in search.declarations(body.unit.file, function.name))


def _may_name(view: View, name: Node, signature: Signature) -> bool:
    """Whether a mention that is neither a call nor a declaration may mean the function."""
    if name.type in ("field_expression", "field_identifier", "statement_identifier"):
        return False
    if scopes.find_local(view, syntax.text(name), name) or scopes.local_named(view, name):
        return False
    if name.parent is not None and (
        name.parent.type == "using_declaration" or syntax.is_field(name, "declarator")
    ):
        return False
    found = view.symbols.lookup(syntax.compact(name), method_at(view, name).scope)
    if found.declarations and all(each.kind is Kind.VARIABLE for each in found.declarations):
        return False
    is_static = signature.owner is None or any(each.static for each in found.declarations)
    return is_static or name.type == "qualified_identifier" or view.root.has_error


def _counts_taken(function: Function) -> range:
    required = sum(each.type == "parameter_declaration" for each in function.parameters)
    return range(required, len(function.parameters) + 1)


def _may_be_called_by_base(function: Function, declarations: Sequence[Function]) -> bool:
    """Whether it may override, or be found by, a class whose code is not the project's."""
    symbols, owner = function.body.view.symbols, signature_of(function).owner or ""
    bases = symbols.lineage(CppType(owner, resolved=True))[1:]
    is_unseen = any(
        not each.resolved or any(argument and argument.name == owner for argument in each.arguments)
        for each in bases
    )
    if is_unseen and symbols.library.habits.hooks.match(function.name):
        return True
    return any(
        re.search(rb"\b(override|final%s)\b" % (b"|virtual" * is_unseen), _head_of(each))
        for each in declarations
        if each.declarator and each.body.view.block.path == path_of(owner)
    )


def _lambda_callers(function: Function) -> Callers:
    body, holder = function.body, function.node.parent or function.node
    name = syntax.declared_name(holder)
    if holder.type != "init_declarator" or body.unseen or not is_only_called(body.view, name):
        return Callers((), doubt="is a lambda that is handed on")
    found = [Mention(body, each) for each in _calls_of_local(body.view, name)]
    is_deduced = "auto" in syntax.text(syntax.statement_of(holder).children[0]) + syntax.text(
        syntax.statement_of(holder).child_by_field_name("type") or holder
    )
    doubt = None if found else "is never called"
    return Callers(found, [function], doubt, None if is_deduced else "has a declared type")


def _calls_of_local(view: View, name: Node) -> Iterator[Node]:
    return (
        use.parent
        for use in flow.uses(view, name)
        if use.parent and syntax.is_field(use, "function")
    )
