"""Match a pattern at one offset: the query first, then the arguments, then the types."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor, QueryError

from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import called_class, callee, class_of, resolve_at, type_of
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.symbols import Member
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search, syntax
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.text.types import CppType, parse_type
from ptrfix.cpp.uses.calls import is_project_class
from ptrfix.errors import PtrfixError
from ptrfix.memo import remembered
from ptrfix.rules.schema import Pattern
from ptrfix.rules.signs import sign_holds
from ptrfix.rules.snippets import ABSENT, Piece, Snippet, of_node


class Fit(IntEnum):
    """From best to worst."""

    PROVED = auto()
    UNPROVED = auto()  # a type that decides it is unknown
    OTHER_FORM = auto()  # the right function, in a form that the pattern is not about
    LOOKALIKE = auto()  # the name belongs to something else


class Match(NamedTuple):
    site: Node
    name: Node
    captures: Mapping[str, Snippet]
    fit: Fit
    reason: str = ""
    listed: Node | None = None  # the arguments, even if a rule calls one of them `arguments`

    @property
    def takes_pack_for_one(self) -> bool:
        nodes = (each.node for each in self.captures.values() if each.node)
        return any(each.type == "parameter_pack_expansion" for each in nodes)


@cache
def compile_query(source: str) -> Query:
    if "@site" not in source or "@name" not in source:
        raise PtrfixError("a query must capture @site and @name")
    try:
        return Query(syntax.language(), source)
    except QueryError as error:
        raise PtrfixError(str(error)) from None


def match_at(view: View, pattern: Pattern, offset: int) -> Match | None:
    """The match whose `@name` holds `offset`."""
    for nodes in _query_at(view, pattern.query, offset):
        site, name = nodes["site"], nodes["name"]
        spelled = syntax.text(name)
        if pattern.names and spelled not in pattern.names:
            continue
        listed = nodes.get("arguments")
        arguments = _arguments(listed)
        bound = _bind(pattern.arguments, arguments)
        if bound is None:
            return Match(site, name, {}, Fit.OTHER_FORM)
        captures = {key: of_node(node) for key, node in nodes.items()}
        captures["counterpart"] = Snippet((pattern.names.get(spelled, ""),))
        captures |= bound
        if not all(
            sign_holds(view, s, captures.get(s.capture, ABSENT).node) for s in pattern.signs
        ):
            return Match(site, name, {}, Fit.OTHER_FORM)
        if site.type == "call_expression" and "@receiver" in pattern.query:
            captures["receiver"] = _receiver(view, site)
            captures["object"] = _object(view, site)
        fit = _fit(view, pattern, site, captures, arguments)
        return Match(site, name, captures | bound, *fit, listed)
    return None


def class_held(view: View, snippet: Snippet) -> CppType | None:
    return snippet.held or (class_of(view, snippet.node) if snippet.node else None)


@cache
def _cursor_for(query: str) -> QueryCursor:
    return QueryCursor(compile_query(query))


@remembered
def _query_at(view: View, query: str, offset: int) -> list[dict[str, Node]]:
    cursor = _cursor_for(query)
    cursor.set_byte_range(offset, offset + 1)
    statement = syntax.statement_of(view.node_at(offset, offset + 1))
    return [
        {capture: nodes[0] for capture, nodes in captures.items()}
        for _, captures in cursor.matches(statement if statement.named_child_count else view.root)
        if "site" in captures
        and any(each.start_byte <= offset < each.end_byte for each in captures.get("name", ()))
    ]


def _arguments(listed: Node | None) -> list[Node]:
    # In `T x(a, b);` the grammar takes the arguments for parameters.
    return [
        each.children[0] if each.type == "parameter_declaration" and each.child_count == 1 else each
        for each in (listed.named_children if listed else ())
    ]


def _bind(names: Sequence[str] | None, arguments: list[Node]) -> dict[str, Snippet] | None:
    bound: dict[str, Snippet] = {}
    if names is None:
        return bound
    for index, name in enumerate(names):
        rest = arguments[index:]
        if name.endswith("..."):
            whole = Snippet((Span(rest[0].start_byte, rest[-1].end_byte),)) if rest else ABSENT
            return bound | {name.rstrip("."): whole}
        if not rest and not name.endswith("?"):
            return None
        bound[name.rstrip("?")] = of_node(rest[0]) if rest else ABSENT
    return bound if len(arguments) <= len(names) else None


@remembered
def _receiver(view: View, call: Node) -> Snippet:
    """As a value a receiver is a pointer, whichever way the call reaches it."""
    held, node = called_class(view, call), syntax.receiver(call)
    if node is None:
        return Snippet(("this",), None, (), held)
    operator = syntax.operator(call.children[0])
    pointer = _as_pointer(view, node) if operator == "->" else ("&", node)
    return Snippet(pointer, node, (node, operator), held)


def _object(view: View, call: Node) -> Snippet:
    """The receiver as a reference."""
    node = syntax.receiver(call)
    if node is None:
        return Snippet(("*this",), prefix=())
    operator = syntax.operator(call.children[0])
    pieces = ("*", *_as_pointer(view, node)) if operator == "->" else (node,)
    return Snippet(pieces, prefix=(node, operator))


def _as_pointer(view: View, node: Node) -> tuple[Piece, ...]:
    """A proxy need offer nothing but its arrow."""
    return (node, ".operator->()") if is_project_class(view, type_of(view, node)) else (node,)


def _fit(
    view: View, pattern: Pattern, site: Node, captures: Mapping[str, Snippet], arguments: list[Node]
) -> tuple[Fit, str]:
    """The first of the worst verdicts."""
    worst = Fit.PROVED, ""
    for verdict in _type_verdicts(view, pattern, site, captures, arguments):
        if verdict[0] is Fit.LOOKALIKE:
            return verdict
        worst = verdict if verdict[0] > worst[0] else worst
    return worst


def _type_verdicts(
    view: View, pattern: Pattern, site: Node, captures: Mapping[str, Snippet], arguments: list[Node]
) -> Iterator[tuple[Fit, str]]:
    is_a = view.symbols.is_a
    for name, classes in pattern.unless.items():
        is_implicit = name == "receiver" and site.type == "identifier"
        held = (
            _variable(view, site).owner
            if is_implicit
            else class_held(view, captures.get(name, ABSENT))
        )
        if is_a(held, classes):
            yield Fit.OTHER_FORM, ""
            return
    for name, classes in pattern.types.items():
        snippet = captures.get(name, ABSENT)
        if name == "receiver" and site.type == "call_expression":
            fit, reason = _receiver_verdict(view, site, snippet, classes)
            if (
                fit is Fit.UNPROVED
                and pattern.by_pointer
                and syntax.operator(site.children[0]) == "."
            ):
                fit, reason = Fit.LOOKALIKE, f"{reason}, and it is not held by pointer"
            yield fit, reason
        elif name == "receiver" and site.type == "identifier":
            yield _variable_verdict(view, site, classes)
        elif name == "name" and snippet.node is not None:
            named = resolve_at(view, parse_type(syntax.text(snippet.node)), site)
            if not is_a(named, classes):
                yield Fit.OTHER_FORM, ""
                return
        elif snippet.node is not None:
            fits = is_a(class_held(view, snippet), classes)
            if fits is False:
                yield Fit.OTHER_FORM, ""
                return
            if fits is None and pattern.current_arity is None:
                yield Fit.UNPROVED, f"the type of `{syntax.brief(snippet.node)}` is unknown"
            elif fits is None and (
                _operands(view, arguments) >= (pattern.current_arity or 0)
                or _is_parameter(snippet.node)
            ):
                yield Fit.OTHER_FORM, ""
    is_free_call = site.type == "call_expression" and "receiver" not in pattern.types
    if is_free_call and pattern.names:
        yield _shim_verdict(view, site)


def _variable(view: View, name: Node) -> Member:
    """What a name without a written receiver means."""
    text = syntax.text(name)
    if local := scopes.local_named(view, name) or scopes.find_local(view, text, name):
        return Member(None, [local])
    whole = syntax.compact(syntax.with_qualifiers(name))
    return view.symbols.lookup(whole, method_at(view, name).scope)


def _variable_verdict(view: View, name: Node, classes: list[str]) -> tuple[Fit, str]:
    owner, declarations = _variable(view, name)
    if not declarations:
        return Fit.UNPROVED, f"no declaration of this `{syntax.text(name)}` was found"
    homes = {"::".join(each.scope) for each in declarations}
    is_meant = view.symbols.is_a(owner, classes) if owner else homes <= set(classes)
    return (Fit.PROVED if is_meant else Fit.OTHER_FORM), ""


def _operands(view: View, arguments: list[Node]) -> int:
    """A flag in second place shows that no type precedes the pointer, whatever follows."""
    second = type_of(view, arguments[1]) if len(arguments) > 1 else None
    if second and second.name == "bool" and not second.pointers:
        return 1
    text = view.symbols.library.lists["text"]
    return sum(
        each.type not in syntax.STRINGS
        and not ((held := type_of(view, each)) and held.name in text)
        for each in arguments
    )


def _is_parameter(argument: Node) -> bool:
    """The grammar cannot tell `T x(a, b);` from the declaration of a function."""
    return "parameter" in (argument.parent or argument).type


def _receiver_verdict(
    view: View, call: Node, receiver: Snippet, classes: list[str]
) -> tuple[Fit, str]:
    name, library = syntax.callee_name(call), view.symbols.library
    fits = view.symbols.is_a(receiver.held, classes)
    found = callee(view, call)
    owner = found.owner.name if found.owner else None
    if found.declarations and owner is None:
        if all("::".join(each.scope) in classes for each in found.declarations):
            return Fit.PROVED, ""
        scope = "::".join(found.declarations[0].scope)
        return Fit.LOOKALIKE, f"this `{name}` is a free function" + f" in `{scope}`" * bool(scope)
    if fits and any(each.joins_base for each in found.declarations):
        return _overload_verdict(view, call, found)
    if owner and (not fits or not (owner in classes or owner in library.bases)):
        return Fit.LOOKALIKE, f"this `{name}` belongs to {_class_name(owner)}"
    if fits is False and receiver.held:
        return Fit.LOOKALIKE, f"this `{name}` belongs to {_class_name(receiver.held.name)}"
    if fits:
        return Fit.PROVED, ""
    # A class that cannot be found still has a name, which is all that a common method needs.
    named = receiver.held.name.rpartition("::")[2] if receiver.held else None
    is_other = name not in library.distinctive or _names_other_class(view, named, classes)
    if named and is_other and not any(each.endswith(f"::{named}") for each in classes):
        return Fit.LOOKALIKE, f"this `{name}` belongs to {_class_name(named)}"
    if receiver.node is None:
        return Fit.UNPROVED, f"no declaration of this `{name}` was found"
    return Fit.UNPROVED, f"the class of `{syntax.brief(receiver.node)}` is unknown"


def _names_other_class(view: View, named: str | None, classes: list[str]) -> bool:
    """A file may rely on its includer's `using namespace`, and `Type` is then no builder."""
    library = view.symbols.library
    meant = [each for scope in library.namespaces if (each := f"{scope}::{named}") in library.bases]
    return bool(meant) and not any(
        view.symbols.is_a(CppType(each, resolved=True), classes) for each in meant
    )


def _overload_verdict(view: View, call: Node, found: Member) -> tuple[Fit, str]:
    """For a class that has overloads of its own, and the library's by `using`."""
    name, passed = syntax.callee_name(call), [type_of(view, a) for a in syntax.arguments(call)]
    has_rival = any(
        not own.joins_base
        and own.signature.accepts(len(passed))
        and all(
            _may_take(view, view.symbols.resolve_in(parameter, own, found.owner), argument)
            for parameter, argument in zip(own.signature.parameters, passed, strict=False)
        )
        for own in found.declarations
    )
    if not has_rival:
        return Fit.PROVED, ""
    owner = _class_name(found.owner.name if found.owner else "")
    if all(passed):
        return Fit.LOOKALIKE, f"this `{name}` belongs to {owner}"
    return Fit.UNPROVED, f"this `{name}` may be the one that {owner} adds"


def _may_take(view: View, parameter: CppType | None, argument: CppType | None) -> bool:
    """Whether the parameter may fit as well as one of the argument's own class would."""
    if parameter is None or argument is None or not parameter.resolved:
        return True
    if argument.is_builtin:
        return True
    is_related = view.symbols.is_a(argument, [parameter.name]) is not False
    return is_related and parameter.pointers == argument.pointers


def _shim_verdict(view: View, call: Node) -> tuple[Fit, str]:
    """Whether the project has its own function or macro with a library function's name."""
    name, symbols = syntax.callee_name(call), view.symbols
    scopes = ("", *symbols.library.namespaces)
    if not any(name in symbols.library.members.get(scope, ()) for scope in scopes):
        return Fit.PROVED, ""
    own = Fit.LOOKALIKE, f"this `{name}` is the project's own"
    if syntax.receiver(call) or not all(d.described for d in callee(view, call).declarations):
        return own
    shims = [each.branch for each in symbols.includes.definitions(name)] + [
        file.branches.at(declared.offset)
        for file in symbols.includes.mentioning(name)
        for declared in search.declarations(file, name)
        if not symbols.library.owns("::".join(declared.scope))
    ]
    builds = view.builds_of(view.branch_at(call.start_byte))
    shimmed = builds & frozenset().union(*map(view.builds_of, shims))
    if not shimmed:
        return Fit.PROVED, ""
    if max(builds) in shimmed:
        return own
    return Fit.UNPROVED, f"the project has its own `{name}` on some releases only"


def _class_name(qualified: str) -> str:
    return qualified.partition("<")[0].rstrip(":") or "an unnamed class"
