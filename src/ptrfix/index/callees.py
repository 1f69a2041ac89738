"""Which definitions a call may run."""

import re

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import called_class, callee, chosen_overloads, type_of
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.overloads import parameters_of
from ptrfix.cpp.names.symbols import class_type, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search, syntax
from ptrfix.cpp.parsing.classes import declares_virtual
from ptrfix.cpp.parsing.declarations import Kind
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.headings import heading_of
from ptrfix.cpp.text.lexing import has_word
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.index.functions import (
    Function,
    Signature,
    first_owner,
    functions_declared,
    is_linked,
    is_only_called,
    is_static,
    may_stand_in,
    signature_of,
)
from ptrfix.index.project import Index, Place, may_be_made_by_macro, mentions_in, places_using
from ptrfix.index.publicity import exposure_of
from ptrfix.memo import remembered

_WEAK = re.compile(rb"(?i)(?<![a-z])weak(?![a-z])")  # the attribute, or a macro for it


def functions_called(project: Index, body: Body, call: Node) -> list[Function]:
    """Every definition that the call may run. Empty if one of them is not known."""
    view, name = body.view, syntax.callee_name(call)
    if (called := syntax.unwrap(call.children[0])).type == "lambda_expression":
        return [Function(body, called)]
    if call.children[0].type == "identifier" and (local := scopes.find_local(view, name, call)):
        made = flow.initializer(local)
        is_lambda = made is not None and made.type == "lambda_expression"
        is_fixed = local.node is not None and is_only_called(view, local.node)
        return [Function(body, made)] if made and is_lambda and is_fixed else []
    wanted = signatures_called(view, call)
    if not wanted:
        return []
    holder = called_class(view, call)
    found: list[Function] = []
    for signature in wanted:
        candidates = _definitions(project, name, signature.owner is not None)
        fitting = [each for each in candidates or () if signature.may_be(signature_of(each))]
        own = [each for each in fitting if each.body.path == body.path]
        if own and all(_hides_namesakes(each, signature, body, call) for each in own):
            fitting = own
        fitting = [each for each in fitting if is_linked(each, body) and _may_run(each, holder)]
        is_open = signature.owner and any(_is_open_override(project, each) for each in fitting)
        if not fitting or is_open or any(may_stand_in(e, signature) for e in candidates or ()):
            return []
        found += fitting
    return [] if any(each.has_inner_pack for each in found) else list(dict.fromkeys(found))


def _hides_namesakes(own: Function, meant: Signature, caller: Body, call: Node) -> bool:
    """Another file may hold an overload, or the definition for the builds that lack this one."""
    is_exact = calls.is_c(caller.view) or signature_of(own) == meant
    if meant.owner is not None or not is_exact or may_skip_unnamed(caller.view, call):
        return False
    file = caller.unit.file
    if _WEAK.search(heading_of(file, own.body.span)):
        return False
    around = {file.include_guard, *file.branches.at(caller.span.start).lineage()}
    guards = file.branches.at(own.body.span.start).lineage()
    return is_static(own) or around.issuperset(guards)


def may_skip_unnamed(view: View, call: Node) -> bool:
    """A qualified name prefers the namespace's own member to one of an unnamed namespace in it."""
    is_qualified = call.children[0].type == "qualified_identifier"
    found = callee(view, call) if is_qualified else None
    return bool(found and not found.owner and len({e.static for e in found.declarations}) > 1)


def signatures_called(view: View, call: Node) -> list[Signature] | None:
    """Those of the overloads that may be meant. None if the callee is not known."""
    found, name = callee(view, call), syntax.callee_name(call)
    is_unlisted = all(
        e.kind is Kind.FUNCTION and not e.signature.parameters for e in found.declarations
    )
    if not found.declarations or (is_unlisted and calls.is_c(view) and syntax.arguments(call)):
        # A C function is known by its name alone, even if no prototype lists its parameters.
        is_plain = calls.is_c(view) and call.children[0].type == "identifier"
        return [Signature(None, "", (None,) * len(syntax.arguments(call)))] if is_plain else None
    if any(each.kind is not Kind.FUNCTION or each.joins_base for each in found.declarations):
        return None
    if any(each.described for each in found.declarations):
        # The project may add an overload to a library's function.
        files = view.symbols.includes.mentioning(name) if found.owner is None else []
        return None if any(search.declarations(each, name) for each in files) else []
    if found.owner is None and _has_rival_by_argument(view, call):
        return None
    owner = first_owner(view.symbols, found.owner, name) if found.owner else None
    signatures = (
        Signature(
            owner,
            "" if owner else "::".join(each.scope),
            parameters_of(view.symbols, each, found.owner),
        )
        for each in chosen_overloads(view, call)
    )
    # If none takes that many arguments, a declaration with a default was missed.
    return list(dict.fromkeys(signatures)) or None


def _has_rival_by_argument(view: View, call: Node) -> bool:
    """Whether the namespace of an argument's class has a namesake that plain lookup misses."""
    if call.children[0].type != "identifier" or calls.is_c(view):
        return False
    name, seen = syntax.callee_name(call), {each.scope for each in callee(view, call).declarations}
    classes = filter(None, (type_of(view, each) for each in syntax.arguments(call)))
    homes = {
        path_of(e.name)[:-1] for held in classes for e in view.symbols.lineage(held) if e.resolved
    }
    files = view.symbols.includes.mentioning(name) if homes - seen else []
    return any(
        each.kind is Kind.FUNCTION and each.scope in homes - seen - {()}
        for file in files
        for each in search.declarations(file, name)
    )


@remembered
def _definitions(project: Index, name: str, is_method: bool) -> list[Function] | None:
    opens = re.compile(rb"\s*(?:<[^;{}()]*>\s*)?\(")

    def may_define(file: SourceFile, start: int, end: int) -> bool:
        before = file.masked[max(0, start - 80) : start].rstrip()
        is_operand = before.endswith((b".", b"->", b"=", b"(", b",", b"!", b"return"))
        return opens.match(file.masked, end) is not None and not is_operand

    places = places_using(project, name, may_define)
    defining = (each for each in places if _may_hold_definition(project, each, name, is_method))
    mentions = mentions_in(project, defining, name)
    if mentions is None:
        return None
    return [
        each for each in functions_declared(mentions) if each.node.type == "function_definition"
    ]


def _may_hold_definition(project: Index, place: Place, name: str, is_method: bool) -> bool:
    """A test of the text, which spares parsing the functions that only call it."""
    code = place.file.outline.code[slice(*place.span)]
    head, brace, rest = code.partition(b"{")
    if may_be_made_by_macro(project, place, name):
        return has_word(project.expanded(place) or code, name)
    has_class = is_method and re.search(rb"\b(class|struct)\b[^;()]*\{", rest)
    return not brace or bool(has_class) or has_word(head, name)


def _may_run(function: Function, holder: CppType | None) -> bool:
    """A sibling class's overrider does not run, unless the two share a virtual base."""
    view = function.body.view
    own = class_type(method_at(view, function.declarator or function.node).scope.path)
    if holder is None or signature_of(function).owner in (None, own.name):
        return True
    defined = filter(None, (view.symbols.definition(e.name) for e in view.symbols.lineage(own)))
    if any(has_word(block.bases.encode(), "virtual") for _, block in defined):
        return True
    is_derived = view.symbols.is_a(own, [holder.name])
    return is_derived is not False or view.symbols.is_a(holder, [own.name]) is not False


def _is_open_override(project: Index, function: Function) -> bool:
    """Whether code out of sight may override the method."""
    owner = signature_of(function).owner or ""
    defined = function.body.view.symbols.definition(owner)
    if defined is None or not exposure_of(project, owner, function.name, [defined[0].path]):
        return False
    return declares_virtual(*defined, function.name)
