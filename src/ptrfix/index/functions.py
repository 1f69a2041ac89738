"""Which definitions a call may run, and which calls may run a definition."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp import calls, flow, scopes, search, syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.declarations import (
    Declaration,
    Kind,
    declared_by,
    function_declarator,
    function_name,
    specifiers,
)
from ptrfix.cpp.inference import called_class, callee, resolve_at, type_of
from ptrfix.cpp.lexing import has_word, word_offsets
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.symbols import Symbols, class_type, path_of
from ptrfix.cpp.types import CppType
from ptrfix.cpp.views import View
from ptrfix.index.project import Index, Mention, Place, at_most, mentions_in, places_using
from ptrfix.memo import remembered

MAX_CALLING_PLACES = 2000
_NUMBERS_PARAMETERS = re.compile(rb"(?:__attribute__|\[\[gnu::)[^{;]*\w\s*\([^()]*\b\d")
_SOURCE = re.compile(r"\.(c|cc|cpp|cxx|cu|mm?)$", re.IGNORECASE)


class Function(NamedTuple):
    """A function or lambda in one configuration. A prototype has its declarator for a node."""

    body: Body
    node: Node

    @property
    def is_lambda(self) -> bool:
        return self.node.type == "lambda_expression"

    @property
    def declarator(self) -> Node | None:
        is_prototype = self.node.type == "function_declarator"
        return self.node if is_prototype else function_declarator(self.node)

    @property
    def parameters(self) -> list[Node]:
        listed = self.declarator.child_by_field_name("parameters") if self.declarator else None
        return [each for each in (listed.named_children if listed else []) if each.text != b"void"]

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
        if self[:2] != other[:2] or len(self.parameters) != len(other.parameters):
            return False
        return not any(
            one and two and one.resolved and two.resolved and one[:3] != two[:3]
            for one, two in zip(self.parameters, other.parameters, strict=True)
        )


class Callers(NamedTuple):
    calls: Sequence[Mention]  # each node is a call
    declarations: Sequence[Function] = ()  # with those of its overriders
    doubt: str | None = None  # why there may be other callers
    obstacle: str | None = None  # why its signature cannot change


def functions_called(project: Index, body: Body, call: Node) -> list[Function]:
    """Every definition that the call may run. Empty if one of them is not known."""
    view, name = body.view, syntax.callee_name(call)
    if call.children[0].type == "identifier" and (local := scopes.find_local(view, name, call)):
        made = flow.initializer(local)
        is_lambda = made is not None and made.type == "lambda_expression"
        is_fixed = local.node is not None and _is_only_called(view, local.node)
        return [Function(body, made)] if made and is_lambda and is_fixed else []
    wanted = _signatures_called(view, call)
    if not wanted:
        return []
    holder = called_class(view, call)
    found: list[Function] = []
    for signature in wanted:
        candidates = _definitions(project, name, signature.owner is not None)
        fitting = [each for each in candidates or () if signature.may_be(signature_of(each))]
        own = [each for each in fitting if each.body.path == body.path]
        if signature.owner is None and own:
            fitting = own
        fitting = [each for each in fitting if _is_linked(each, body) and _may_run(each, holder)]
        is_open = signature.owner and any(_is_open_override(project, each) for each in fitting)
        if not fitting or is_open:
            return []
        found += fitting
    return list(dict.fromkeys(found))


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
    doubt = obstacle = None
    for body, node in mentions:
        whole = _whole_name(node)
        parent = whole.parent or whole
        if parent.type == "call_expression" and syntax.is_field(whole, "function"):
            is_sure = _calls(body, parent, function, signature)
            found += [] if is_sure is False else [Mention(body, parent)]
            obstacle = "may be mistaken for another function" if is_sure is None else obstacle
        elif parent.type == "function_declarator" and not scopes.local_named(body.view, node):
            declared = _declared_function(body, parent)
            other = signature_of(declared)
            if signature.may_be(other) and _is_same_entity(declared, function):
                declarations.append(declared)
            elif other[:2] == signature[:2] and _accepts(declared, len(signature.parameters) + 1):
                obstacle = "has an overload that a new parameter could be confused with"
        elif _may_name(body.view, whole, signature):
            doubt = "has its address taken"
    if any(project.is_public(qualified, each.body.path) for each in (function, *declarations)):
        doubt = "is public"
    elif signature.owner and _may_be_called_by_base(function, declarations):
        doubt = "may be called by its base class"
    elif _is_static(function) and _is_shared_by_inclusion(project, function):
        doubt = "may be called from a source file that is included with its own"
    elif _overrides_several(function):
        doubt = "overrides the methods of several bases"
    elif not found:
        doubt = doubt or "has no callers in the project"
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
    declared = (next(declared_by(each), None) for each in function.parameters)
    parameters = tuple(resolve_at(view, each.type if each else None, inside) for each in declared)
    if path and view.symbols.is_class(path):
        return Signature(
            _first_owner(view.symbols, class_type(path), function.name), "", parameters
        )
    return Signature(None, "::".join(path), parameters)


def _first_owner(symbols: Symbols, owner: CppType, name: str) -> str:
    for each in reversed(symbols.lineage(owner)):
        is_own = each.resolved and not symbols.library.owns(each.name)
        defined = symbols.definition(each.name) if is_own else None
        if defined and search.members(*defined, name):
            return each.name
    return owner.name


def _signatures_called(view: View, call: Node) -> list[Signature] | None:
    """Those of the overloads that may be meant. None if the callee is not known."""
    found, name = callee(view, call), syntax.callee_name(call)
    passed = [type_of(view, each) for each in syntax.arguments(call)]
    if not found.declarations:
        # A C function is known by its name alone, even if its header was not found.
        is_plain = calls.is_c(view) and call.children[0].type == "identifier"
        return [Signature(None, "", (None,) * len(passed))] if is_plain else None
    if any(each.kind is not Kind.FUNCTION or each.joins_base for each in found.declarations):
        return None
    if any(each.described for each in found.declarations):
        return []
    owner = _first_owner(view.symbols, found.owner, name) if found.owner else None
    signatures = [
        Signature(
            owner, "" if owner else "::".join(each.scope), _parameters(view, each, found.owner)
        )
        for each in found.declarations
        if each.signature.accepts(len(passed))
    ]
    distinct = list(dict.fromkeys(signatures))
    viable = [each for each in distinct if _may_take(view, each.parameters, passed)]
    return viable if len(distinct) > 1 and viable else distinct


def _parameters(
    view: View, declared: Declaration, owner: CppType | None
) -> tuple[CppType | None, ...]:
    return tuple(
        view.symbols.resolve_in(each, declared, owner) for each in declared.signature.parameters
    )


def _may_take(
    view: View, parameters: Sequence[CppType | None], passed: Sequence[CppType | None]
) -> bool:
    """Only a pointer parameter rules an argument out: a class may convert from anything."""
    for parameter, argument in zip(parameters, passed, strict=False):
        if not (parameter and argument and parameter.resolved and argument.pointers):
            continue
        if parameter.pointers and parameter.name != "void":
            if view.symbols.is_a(argument, [parameter.name]) is False:
                return False
        elif parameter.is_builtin and parameter.name not in ("bool", "void"):
            return False
    return True


@remembered
def _definitions(project: Index, name: str, is_method: bool) -> list[Function] | None:
    opens = re.compile(rb"\s*\(")

    def may_define(code: bytes, start: int, end: int) -> bool:
        before = code[max(0, start - 80) : start].rstrip()
        is_operand = before.endswith((b".", b"->", b"=", b"(", b",", b"!", b"return"))
        return opens.match(code, end) is not None and not is_operand

    places = places_using(project, name, may_define)
    defining = (each for each in places if _may_hold_definition(each, name, is_method))
    mentions = mentions_in(project, defining, name)
    if mentions is None:
        return None
    declarators = ((body, _whole_name(node).parent) for body, node in mentions)
    functions = (
        _declared_function(body, each)
        for body, each in declarators
        if each is not None and each.type == "function_declarator"
    )
    return [each for each in functions if each.node.type == "function_definition"]


def _may_hold_definition(place: Place, name: str, is_method: bool) -> bool:
    """A test of the text, which spares parsing the functions that only call it."""
    code = place.file.outline.code[slice(*place.span)]
    head, brace, rest = code.partition(b"{")
    has_class = is_method and re.search(rb"\b(class|struct)\b[^;()]*\{", rest)
    return not brace or bool(has_class) or any(True for _ in word_offsets(head, name.encode()))


def _whole_name(name: Node) -> Node:
    wrappers = ("qualified_identifier", "field_expression", "template_function", "template_method")
    while name.parent is not None and name.parent.type in wrappers:
        if syntax.last_name(name.parent) != syntax.last_name(name):
            break
        name = name.parent
    return name


def _declared_function(body: Body, declarator: Node) -> Function:
    outer = next(each for each in syntax.ancestors(declarator) if "declarator" not in each.type)
    return Function(body, outer if outer.type == "function_definition" else declarator)


def _is_static(function: Function) -> bool:
    """Whether only the function's own file can name it."""
    if not _SOURCE.search(function.body.path):
        return False
    statement = function.node if function.node.type == "function_definition" else None
    statement = statement or syntax.statement_of(function.node)
    return b"static" in specifiers(statement) and signature_of(function).owner is None


def _is_shared_by_inclusion(project: Index, function: Function) -> bool:
    file = function.body.unit.file
    name = PurePath(file.path).name
    if all(each.path == file.path for each in project.mentioning(function.name)):
        return False
    includers = project.mentioning(PurePath(name).stem)
    return any(map(_SOURCE.search, file.includes)) or any(
        spelling.endswith(name) for each in includers for spelling in each.includes
    )


def _sees(path: str, function: Function) -> bool:
    return path == function.body.path or not (_is_static(function) and _SOURCE.search(path))


def _is_linked(function: Function, caller: Body) -> bool:
    """Two files may each have their own function or class of one name."""
    if function.body.path == caller.path:
        return True
    owner = signature_of(function).owner
    if owner is None:
        return not _is_static(function)
    homes = (each.view.symbols.definition(owner) for each in (function.body, caller))
    return len({each[0].path for each in homes if each}) == 1


def _is_same_entity(one: Function, other: Function) -> bool:
    return _is_linked(one, other.body) and _is_linked(other, one.body)


def _may_run(function: Function, holder: CppType | None) -> bool:
    """A sibling class's overrider does not run."""
    view = function.body.view
    own = class_type(method_at(view, function.declarator or function.node).scope.path)
    if holder is None or signature_of(function).owner in (None, own.name):
        return True
    is_derived = view.symbols.is_a(own, [holder.name])
    return is_derived is not False or view.symbols.is_a(holder, [own.name]) is not False


def _is_open_override(project: Index, function: Function) -> bool:
    """Whether code out of sight may override the method."""
    owner = signature_of(function).owner or ""
    defined = function.body.view.symbols.definition(owner)
    if defined is None or not project.is_public(f"{owner}::{function.name}", defined[0].path):
        return False
    virtual = rb"\bvirtual\b[^;{}]*\b%s\s*\(" % re.escape(function.name.encode())
    return re.search(virtual, defined[0].outline.surface(defined[1])) is not None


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
    meant = _signatures_called(view, call)
    if meant is None:
        holder = called_class(view, call)
        is_other = (
            holder and signature.owner and view.symbols.is_a(holder, [signature.owner]) is False
        )
        return False if is_other else None
    fits = [signature.may_be(each) for each in meant]
    if not any(fits) or not _is_linked(function, body) or _has_own(body, function, signature):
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


def _accepts(function: Function, count: int) -> bool:
    required = sum(each.type == "parameter_declaration" for each in function.parameters)
    return required <= count <= len(function.parameters)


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
    if holder.type != "init_declarator" or body.unseen or not _is_only_called(body.view, name):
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


def _is_only_called(view: View, name: Node) -> bool:
    return scopes.local_named(view, name) is not None and all(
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
