"""Which calls may run a definition, and whether its signature can change."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.declared import is_compiled_with
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.enums import is_enumerator
from ptrfix.cpp.names.inference import accessed_class, called_class, member_of
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.symbols import class_type
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax, uncertain
from ptrfix.cpp.parsing.declarations import (
    Declaration,
    Kind,
)
from ptrfix.cpp.text.files import SOURCE_FILE
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.index.callees import may_skip_unnamed, signatures_called
from ptrfix.index.functions import (
    Function,
    Signature,
    declared_function,
    is_constructor,
    is_hook,
    is_linked,
    is_only_called,
    is_static,
    may_stand_in,
    signature_of,
    static_namesakes,
    whole_name,
)
from ptrfix.index.obstacles import InMacro, obstacle_among, obstacle_in_uses
from ptrfix.index.project import Index, Mention, Place, at_most, mentions_in, places_using
from ptrfix.index.publicity import exposure_of
from ptrfix.index.visibility import files_compiled_with
from ptrfix.memo import remembered

MAX_CALLING_PLACES = 2000
_NO_FUNCTIONS = (Kind.VARIABLE, Kind.CLASS, Kind.ALIAS)
_STANDARD_CLASS = re.compile(r"std::\w+(?<!_t)")  # a name in `_t` may stand for any class
_OPENS_ARGUMENTS = re.compile(rb"\s*<[^;{}]*>\s*\(")
# As in `f PARAMS((int))`, where the macro is out of sight or uncertain.
_LIST_IN_MACRO = re.compile(rb"\s+\w+\s*\(\s*\(|\s*" + re.escape(uncertain.OPENS_USE))


class Callers(NamedTuple):
    calls: Sequence[Mention]  # each node is a call
    declarations: Sequence[Function] = ()  # with those of its overriders
    doubt: str | None = None  # why there may be other callers
    obstacle: str | None = None  # why its signature cannot change


@remembered
def callers_of(project: Index, function: Function) -> Callers:
    if function.has_inner_pack:
        return Callers((), doubt="has a parameter after a pack")
    if function.is_lambda:
        return _lambda_callers(function)
    name, signature = function.name, signature_of(function)
    if not name.isidentifier() or is_constructor(function):
        return Callers((), doubt="is a constructor or an operator, whose calls are not followed")
    seeing = (e for e in places_using(project, name) if _sees(project, e.file.path, function))
    places = at_most(seeing, MAX_CALLING_PLACES)
    mentions = None if places is None else mentions_in(project, places, name)
    if mentions is None:
        return Callers((), doubt="is named in code that cannot be analysed")
    found: list[Mention] = []
    declarations: list[Function] = []
    overloads: list[Function] = []
    doubt = obstacle = None
    is_template = any(e.type == "template_declaration" for e in syntax.ancestors(function.node))
    for body, node in mentions:
        whole = whole_name(node)
        parent = whole.parent or whole
        if _LIST_IN_MACRO.match(body.view.code, node.end_byte):
            doubt = "is named with a macro in place of its parentheses"
        elif parent.type == "call_expression" and syntax.is_field(whole, "function"):
            is_sure = _calls(body, parent, function, signature)
            found += [] if is_sure is False else [Mention(body, parent)]
            obstacle = "may be mistaken for another function" if is_sure is None else obstacle
        elif parent.type == "function_declarator" and not scopes.local_named(body.view, node):
            declared = declared_function(body, parent)
            other = signature_of(declared)
            if signature.may_be(other) and _is_same_entity(declared, function):
                declarations.append(declared)
            elif signature.may_be(other) and _may_be_compiled_with(function, body):
                obstacle = "may be declared in a source file that is compiled with its own"
            elif other.owner == signature.owner:
                overloads.append(declared)
            elif may_stand_in(declared, signature):
                doubt = "may be overridden through a template or a second base"
        elif _may_name(body.view, whole, signature):
            doubt = "has its address taken"
        elif is_template and _OPENS_ARGUMENTS.match(body.view.code, node.end_byte):
            doubt = "has a call that reads as a comparison"
    if any(_is_called_ahead(project, each, name) for each in places or ()):
        doubt = "is called in code for a release after the target"
    macros = list(_macros_calling(project, function))
    doubt = _doubt_about(project, [function, *declarations], overloads, macros) or doubt
    doubt = doubt or (None if found else "has no callers in the project")
    obstacle = "shares its name with a macro" if name.encode() in project.macros.names else obstacle
    obstacle = obstacle_in_uses(mentions, declarations, macros) or obstacle
    obstacle = obstacle_among(function, declarations, overloads) or obstacle
    return Callers(found, declarations, doubt, obstacle)


def _is_called_ahead(project: Index, place: Place, name: str) -> bool:
    """No body shows such code, and a later run would take it as migrated."""
    file, is_ahead = place.file, project.unit(place.file).is_ahead
    found = _call_of(name).finditer(file.masked, *place.span)
    return any(is_ahead(file.branches.at(each.start())) for each in found)


def _call_of(name: str) -> re.Pattern[bytes]:
    return re.compile(rb"\b%s\s*\(" % name.encode())


def _doubt_about(
    project: Index,
    own: Sequence[Function],
    overloads: Sequence[Function],
    macros: Sequence[InMacro],
) -> str | None:
    """Why a function, which comes first among its `own` declarations, may have unseen callers."""
    function, signature = own[0], signature_of(own[0])
    homes = {each.body.path for each in own}
    if exposure := exposure_of(project, signature.owner or signature.scope, function.name, homes):
        return exposure
    for macro, _ in macros:
        if exposure := project.exposure(macro.name, macro.file.path):
            return f"is called by `{macro.name}`, which {exposure}"
    if signature.owner and any(map(is_hook, own)):
        return "may be called by its base class"
    if _has_alias(project, function.name):
        return "may be called by an alias"
    if _has_loose_prototype(own, overloads):
        return "is also declared with other parameter types, which C's linkage ignores"
    return "overrides the methods of several bases" if _overrides_several(function) else None


def _macros_calling(project: Index, function: Function) -> Iterator[InMacro]:
    """By the function's name, whatever that means there."""
    call = _call_of(function.name)
    for file in (e for e in project.mentioning(function.name) if _sees(project, e.path, function)):
        for at in (each.start() for each in call.finditer(file.masked)):
            macro = file.macro_at(at)
            if macro and function.name.encode() not in (macro.parameters or ()):
                yield InMacro(macro, at)


def _has_alias(project: Index, name: str) -> bool:
    names_it = re.compile(rb'(?:alias|weakref|ifunc|asm)_*\s*\(\s*"%s"' % name.encode())
    return any(
        e.mentions(f'"{name}"') and names_it.search(e.source) for e in project.mentioning(name)
    )


def _has_loose_prototype(own: Sequence[Function], overloads: Sequence[Function]) -> bool:
    """An overload that nothing defines may be the same function, if that has C's linkage."""
    if not any(map(_may_link_as_c, own)):
        return False
    defined = {signature_of(each) for each in overloads if each.node.type == "function_definition"}
    declared = {signature_of(each) for each in overloads if not is_static(each)} - defined
    return any(not any(map(each.may_be, defined)) for each in declared)


def _may_link_as_c(function: Function) -> bool:
    file = function.body.unit.file
    is_free = signature_of(function).owner is None and not is_static(function)
    return is_free and (file.is_c or file.mentions('extern "C"') or file.mentions("EXTERN_C"))


def _overrides_several(function: Function) -> bool:
    view = function.body.view
    path = method_at(view, function.declarator or function.node).scope.path
    bases = view.symbols.bases(class_type(path)) if path and view.symbols.is_class(path) else []
    return sum(bool(view.symbols.member(each, function.name).declarations) for each in bases) > 1


def _sees(project: Index, path: str, function: Function) -> bool:
    home = function.body.path
    if path == home or not (is_static(function) and SOURCE_FILE.search(path)):
        return True
    return path in files_compiled_with(project, home)


def _may_be_compiled_with(function: Function, mentioning: Body) -> bool:
    """`_sees` has ruled out all other source files."""
    return is_static(function) and SOURCE_FILE.search(mentioning.path) is not None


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
    if count > len(signature.parameters) and not is_variadic:
        return False
    if syntax.receiver(call) and signature.owner is None:
        return False
    meant = signatures_called(view, call)
    if meant is None:
        holder = called_class(view, call)
        return False if holder and _is_unrelated(view, holder, signature.owner) else None
    if is_bare and not meant and not SOURCE_FILE.search(body.path):
        return None  # it reads as a library's, but the includer may have declared the function
    if may_skip_unnamed(view, call):
        return None
    if not is_linked(function, body) or _has_own(body, call, function, signature):
        return None if _may_be_compiled_with(function, body) else False
    fits = [signature.may_be(each) for each in meant]
    if not any(fits):
        return None if any(_may_be_misread(view, signature, each) for each in meant) else False
    return all(fits) or None


def _is_unrelated(view: View, holder: CppType, owner: str | None) -> bool:
    """A base counts too, since a macro may declare the method in it."""
    if _STANDARD_CLASS.fullmatch(holder.name):
        return True
    if owner is None or view.symbols.is_a(holder, [owner]) is not False:
        return False
    return not view.symbols.is_a(CppType(owner, resolved=True), [holder.name])


def _may_be_misread(view: View, signature: Signature, meant: Signature) -> bool:
    """C links by name alone, and a macro may open the namespace that one of the two lacks."""
    inner, outer = sorted((signature.scope, meant.scope), key=len, reverse=True)
    is_nested = inner.startswith(outer) and signature.may_take_the_same(meant)
    return signature.owner is None and meant.owner is None and (calls.is_c(view) or is_nested)


def _is_prototype(local: Declaration) -> bool:
    listed = local.value.named_children if local.value else []
    return any(each.type == "parameter_declaration" and each.child_count > 1 for each in listed)


def _has_own(body: Body, call: Node, function: Function, signature: Signature) -> bool:
    """Whether the caller's file has a static function in its place."""
    if body.path == function.body.path or signature.owner is not None:
        return False
    return any(
        is_compiled_with(body, call, body.unit.file, each.offset)
        and (calls.is_c(body.view) or signature.may_take_the_same(Signature(None, "", taken)))
        for each, taken in static_namesakes(body, function.name, signature.scope)
    )


def _may_name(view: View, name: Node, signature: Signature) -> bool:
    """Whether a mention that is neither a call nor a declaration may mean the function."""
    if name.type == "field_expression":  # a static method may be named through an object
        found = member_of(view, accessed_class(view, name), syntax.text(syntax.last_name(name)))
        if any(each.static and each.kind is Kind.FUNCTION for each in found.declarations):
            return True
    if name.type in ("field_expression", "field_identifier", "statement_identifier"):
        return syntax.is_field(syntax.with_parentheses(name), "function")
    if scopes.find_local(view, syntax.text(name), name) or scopes.local_named(view, name):
        return False
    if name.type == "namespace_identifier" or is_enumerator(view, name):
        return False
    if name.parent is not None and (
        name.parent.type in ("using_declaration", "reference_declarator")
        or syntax.is_declarator(name)
    ):
        return False
    found = view.symbols.lookup(syntax.compact(name), method_at(view, name).scope)
    if found.declarations and all(each.kind in _NO_FUNCTIONS for each in found.declarations):
        return False
    is_function = signature.owner is None or any(
        e.kind is Kind.FUNCTION for e in found.declarations
    )
    return is_function or name.type == "qualified_identifier" or view.root.has_error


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
    obstacle = None if is_deduced else "has a declared type"
    file, offset = body.unit.file, body.offset_of(function.node)
    if not all(is_compiled_with(body, each.node, file, offset) for each in found):
        obstacle = "may be another lambda in other builds"
    return Callers(found, [function], doubt, obstacle)


def _calls_of_local(view: View, name: Node) -> Iterator[Node]:
    return (
        use.parent
        for use in flow.uses(view, name)
        if use.parent and syntax.is_field(use, "function")
    )
