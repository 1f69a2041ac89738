"""Write code out for one place, if every name in it means the same there."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp import flow, lexing, scopes, syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.declared import is_member_declared, is_name_declared
from ptrfix.cpp.expansion import visible_definitions
from ptrfix.cpp.homes import home_of, may_be_hidden_enumerator
from ptrfix.cpp.includes import Includes
from ptrfix.cpp.inference import behind_arrow, resolve_at
from ptrfix.cpp.inheritance import open_lineage
from ptrfix.cpp.lexing import Span
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.selection import Selection, has_rival, is_accessible
from ptrfix.cpp.types import CppType
from ptrfix.cpp.views import View
from ptrfix.llvm.reach import Reached as InReach
from ptrfix.memo import remembered
from ptrfix.plan.capturing import is_read_by, may_capture, may_use_this, scope_of, takes_new_local
from ptrfix.plan.code import (
    QUALIFIED_NAME,
    Added,
    Code,
    Dot,
    Leaf,
    Local,
    Named,
    Part,
    Reached,
    Stated,
    This,
)
from ptrfix.plan.languages import can_compile, may_need_keyword
from ptrfix.plan.statements import is_in_block
from ptrfix.rules.qualifiers import in_local_style

_LINE_BREAK = re.compile(rb"(\()?\s*\\?\r?\n\s*")
_MEMBER = re.compile(r"\w+")
_OF_CONTEXT = re.compile(r"\w+::(\w+)\(<context>\)")
_KEYWORDS = frozenset(
    {"const", "unsigned", "signed", "int", "long", "short", "char", "bool", "void", "struct"}
    | {"static_cast", "const_cast", "reinterpret_cast", "dynamic_cast", "sizeof"}
)
Text = list[str | Span]  # a span is one of the place's own file


class Place(NamedTuple):
    body: Body
    node: Node
    reach: Callable[[str], InReach | None]


class _UnfitError(Exception):
    """A name of the code cannot be used at the place."""


def written_at(code: Code, place: Place) -> Text | None:
    try:
        _check(code, place)
        text = list(_whole(code, place))
    except _UnfitError:
        return None
    added = "".join(each if isinstance(each, str) else "_" for each in text)
    return text if can_compile(added, place.body) else None


def as_text(text: Text, body: Body) -> str:
    return "".join(each if isinstance(each, str) else one_line(body, each) for each in text)


def one_line(body: Body, span: Span, *, keeps_comments: bool = False) -> str:
    text = body.unit.file.source[slice(*span)]
    for start, end in () if keeps_comments else reversed(list(lexing.comments(text))):
        text = text[:start] + text[end:]
    joined = _LINE_BREAK.sub(lambda gap: gap[1] or b" ", text)
    return joined.decode(errors="surrogateescape")


def _check(code: Code, place: Place) -> None:
    if not all(_is_usable(each, place) for each in code.leaves):
        raise _UnfitError
    pending = [code]
    for each in pending:
        is_own = each.origin is not None and each.origin.body is place.body
        if each.selection and not is_own and not _may_select(each, each.selection, place):
            raise _UnfitError
        pending += each.children


def _may_select(code: Code, member: Selection, place: Place) -> bool:
    """Whether the member is declared and accessible at the place."""
    body, symbols = place.body, place.body.view.symbols
    own_class = "::".join(method_at(body.view, place.node).scope.path)
    if not member.is_public and own_class != member.owner:
        return False
    first = code.parts[0]
    held = first.base.held if isinstance(first, Dot) else None
    holder = behind_arrow(body.view, held) or held or CppType(member.owner, resolved=True)
    reached = open_lineage(symbols, holder, holder.name == own_class)
    if all(each.name != member.owner for each in reached) or has_rival(symbols, holder, member):
        return False
    return is_member_declared(body, place.node, holder, member.name)


def _is_usable(leaf: Leaf, place: Place) -> bool:
    body, node, _ = place
    view = body.view
    if isinstance(leaf, This):
        is_same = view.symbols.is_a(method_at(view, node).this, [leaf.owner])
        is_captured = scopes.is_captured(view, None, "this", node)
        around = scopes.lambdas_between(view, None, node)
        return bool(is_same) and is_captured and all(may_use_this(view, e) for e in around)
    if isinstance(leaf, Stated):
        meant = home_of(leaf.body.view, leaf.name, leaf.node)
        is_local = scopes.find_local(view, leaf.name, node) is not None
        return not is_local and meant == home_of(view, leaf.name, node)
    if not isinstance(leaf, Local | Added):
        return True
    if leaf.body is not body or (isinstance(leaf, Local) and leaf.frame is not None):
        return False
    cell = leaf.cell if isinstance(leaf, Local) else leaf.beside
    if cell is None:
        return isinstance(leaf, Added) and _has_its_value(leaf, place)
    found = scopes.find_local(view, cell.name, node)
    if found is None or found.node != cell.declared:
        return False
    around = scopes.lambdas_between(view, cell.declared, node)
    crossed = [each for each in around if syntax.holds(each.children[-1], node)]
    if isinstance(leaf, Added):
        return all(
            (default := scopes.capture_mode(each, ""))
            and default == scopes.capture_mode(each, cell.name)
            and (is_read_by(each, cell) or takes_new_local(view, each, scope_of(view, cell)))
            for each in crossed
        )
    return all(may_capture(view, each, cell) for each in crossed)


def _has_its_value(hoisted: Added, place: Place) -> bool:
    statement, node = hoisted.statement, place.node
    if statement is None:
        return False
    block = statement.parent if is_in_block(statement) else statement
    is_moved = hoisted.assigned_in is None
    scope = block if is_moved else syntax.function_of(statement)
    # An assignment within a statement is not ordered before another operand's read.
    is_within = syntax.statement_of(node) == statement and node != statement.children[-1]
    crossed = scopes.lambdas_between(place.body.view, statement, node)
    return (
        scope is not None
        and syntax.holds(scope, node)
        and (is_moved or not is_within)
        and all(takes_new_local(place.body.view, each, scope) for each in crossed)
    )


def _whole(code: Code, place: Place) -> Iterator[str | Span]:
    origin, body = code.origin, place.body
    if not origin and (pointer := code.operand_of("*")) and (undone := pointer.operand_of("&")):
        yield from _whole(undone, place)
        return
    span = body.written(origin.node) if origin and origin.body is body else None
    if span is not None and origin is not None:
        for leaf in code.leaves:
            if isinstance(leaf, Named):
                _named(leaf, place)
        if code.is_once or not (_is_shadowed(origin.node, place) or _is_redefined(span, place)):
            yield span
            return
    if code.has_effects:
        raise _UnfitError
    if shorter := _from_builder(code, place):
        yield shorter
        return
    text = [each for index in range(len(code.parts)) for each in _part(code, index, place)]
    spelled = "".join(as_text(text, body).split())
    macro = _macros_by_body(body.view.symbols.includes).get(spelled) if code.children else None
    is_certain = (
        macro and body.expander and body.expander.meanings(macro, body.offset_of(place.node))[1]
    )
    yield from [macro.decode()] if macro and is_certain else text


def _from_builder(code: Code, place: Place) -> str | None:
    """`B.getInt8Ty()` for `Type::getInt8Ty(B.getContext())`."""
    symbols, getter = place.body.view.symbols, _OF_CONTEXT.fullmatch(code.key)
    if getter is None or code.helpers or getter[1] not in symbols.library.lists["builder-types"]:
        return None
    builder, context = place.reach("builder"), _reached("context", place)
    if builder is None or not context.value.startswith(builder.prefix):
        return None
    is_hidden = symbols.hides_library_member(builder.held, getter[1])
    return None if is_hidden else f"{builder.prefix}{getter[1]}()"


def _is_redefined(span: Span, place: Place) -> bool:
    """Whether a macro in the text means something else at the place."""
    expander, at = place.body.expander, place.body.offset_of(place.node)
    words = _MEMBER.findall(place.body.unit.file.masked[slice(*span)].decode("latin-1"))
    return expander is not None and any(
        expander.meanings(each, span.start) != expander.meanings(each, at)
        for each in map(str.encode, words)
    )


def _is_shadowed(node: Node, place: Place) -> bool:
    view = place.body.view
    names = (each for each in syntax.descendants(node) if each.type == "identifier")
    return any(
        scopes.find_local(view, syntax.text(each), place.node) is not None
        and scopes.find_local(view, syntax.text(each), each) is None
        and scopes.local_named(view, each) is None
        for each in names
    )


def _part(code: Code, index: int, place: Place) -> Iterator[str | Span]:
    part, view = code.parts[index], place.body.view
    before = code.parts[index - 1] if index else "("
    after = code.parts[index + 1] if index + 1 < len(code.parts) else ")"
    match part:
        case str():
            yield in_local_style(view, part, place.node)
        case Code():
            is_enclosed = (
                _is_text(before, "(", "{", "[", ", ")
                and isinstance(after, str)
                and after[0] in ")}],"
            )
            yield from (
                _whole(part, place)
                if part.is_postfix or is_enclosed
                else ("(", *_whole(part, place), ")")
            )
        case Dot():
            member = _MEMBER.match(after) if isinstance(after, str) else None
            yield from _prefix(part, member[0] if member else "", place)
        case Local(_, cell):
            yield cell.name
        case This():
            yield "this"
        case Named():
            yield in_local_style(view, _named(part, place), place.node)
        case Reached(role):
            yield _reached(role, place).value
        case Stated(name=name):
            yield in_local_style(view, name, place.node)
        case Added(name):
            yield name


def _is_text(part: Part, *endings: str) -> bool:
    return isinstance(part, str) and part.endswith(endings)


def _prefix(dot: Dot, member: str, place: Place) -> Iterator[str | Span]:
    base, view = dot.base, place.body.view
    only = base.parts[0] if len(base.parts) == 1 else None
    if dot.is_guess:
        if not isinstance(only, This) or scopes.find_local(view, member, place.node):
            raise _UnfitError
        return
    if isinstance(only, This):
        is_hidden = (
            scopes.find_local(view, member, place.node)
            or method_at(view, place.node).scope.generics
        )
        yield "this->" if is_hidden else ""
        return
    inner = base.operand_of("&") or base.operand_of("*")
    leaf = inner.parts[0] if inner and len(inner.parts) == 1 else only
    if isinstance(leaf, Reached):
        yield _reached(leaf.role, place).prefix
        return
    if isinstance(leaf, This) or (
        inner and base.operand_of("*") and dot.operator == "." and not base.is_indirect
    ):
        yield from _prefix(Dot(inner or base, "->"), member, place)
        return
    operator = dot.operator if base.is_indirect is None else "->" if base.is_indirect else "."
    if inner and base.operand_of("&"):
        base, operator = inner, "."
    yield from _whole(base, place) if base.is_postfix else ("(", *_whole(base, place), ")")
    yield operator


def _reached(role: str, place: Place) -> InReach:
    if (found := place.reach(role)) is None:
        raise _UnfitError
    return found


def _named(leaf: Named, place: Place) -> str:
    """A library's names are qualified. Any other must lead to the same declaration."""
    here, there = leaf.body.view, place.body.view
    text = re.sub(r"\s*(::|[<>])\s*", r"\1", " ".join(syntax.text(leaf.node).split()))

    def portable(match: re.Match[str]) -> str:
        name = match[0]
        head, separator, rest = name.partition("::")
        if scopes.find_local(here, head, leaf.node) != scopes.find_local(there, head, place.node):
            raise _UnfitError
        if not _sees_enumerator(here, head, place):
            raise _UnfitError
        generics = (
            *method_at(here, leaf.node).scope.generics,
            *method_at(there, place.node).scope.generics,
        )
        if head in generics and leaf.body is not place.body:
            raise _UnfitError
        is_conversion = name.rpartition("::")[2] in here.symbols.library.lists["conversions"]
        if is_conversion and leaf.body.path != place.body.path:
            raise _UnfitError  # each overload has a header of its own
        is_plain = (
            head in _KEYWORDS or CppType(head).is_builtin or head in here.symbols.library.namespaces
        )
        if (
            leaf.body is place.body
            or is_plain
            or head.startswith(here.symbols.library.habits.function_prefixes)
        ):
            return name
        if qualified := _library_name(here, head, leaf.node):
            return qualified + separator + rest
        if home_of(here, name, leaf.node) != home_of(there, name, place.node):
            raise _UnfitError
        meant, found = _meaning(here, name, leaf.node), _meaning(there, name, place.node)
        is_same_file = leaf.body.path == place.body.path
        if meant != found or (not is_same_file and (not meant or any(each[1] for each in meant))):
            raise _UnfitError
        if separator and not found and may_be_hidden_enumerator(there, name, place.node):
            raise _UnfitError
        if _may_vary_by_instance(here, name, leaf.node):
            raise _UnfitError
        is_bare = not text[: match.start()].endswith(("struct ", "union ", "enum "))
        if is_bare and may_need_keyword(name, leaf.body, place.body, place.node):
            raise _UnfitError
        is_declared = is_name_declared(place.body, place.node, name)
        if not (is_declared and is_accessible(there, name, place.node)):
            raise _UnfitError
        return name

    return QUALIFIED_NAME.sub(portable, text)


def _may_vary_by_instance(view: View, name: str, at: Node) -> bool:
    """Each instance of a class template has its own members and enumerators."""
    scope = method_at(view, at).scope
    found = view.symbols.lookup(name, scope)
    return bool(scope.generics) and (found.owner is not None or not found.declarations)


def _sees_enumerator(view: View, name: str, place: Place) -> bool:
    """False if the function declares such an enumerator, out of the place's sight."""
    mentions = flow.mentions(view, name) if view.words.has("enum") else ()
    declared = (e for e in mentions if e.parent and e.parent.type == "enumerator")
    return all(
        view is place.body.view
        and each.start_byte < place.node.start_byte
        and all(syntax.holds(scope, place.node) for scope in scopes.enclosing_scopes(view, each))
        for each in declared
    )


def _library_name(view: View, name: str, at: Node) -> str | None:
    library = view.symbols.library
    meant = resolve_at(view, CppType(name), at)
    if meant is not None and meant.resolved and not meant.pointers and library.owns(meant.name):
        return meant.name
    found = view.symbols.lookup(name, method_at(view, at).scope).declarations
    if all(each.described for each in found):
        return next(
            (
                f"{each}::{name}"
                for each in library.namespaces[::-1]
                if name in library.members.get(each, ())
            ),
            None,
        )
    return None


def _meaning(view: View, name: str, at: Node) -> set[tuple[tuple[str, ...], bool, int]]:
    found = view.symbols.lookup(name, method_at(view, at).scope).declarations
    return {(each.scope, each.static, each.offset) for each in found}


@remembered
def _macros_by_body(includes: Includes) -> dict[str, bytes]:
    """The macros that are a name for a member, such as a cached type."""
    found: dict[str, bytes] = {}
    for name, definitions in visible_definitions(includes).items():
        only = definitions[0]
        if len(definitions) == 1 and only.body and only.parameters is None:
            body = "".join(
                only.file.masked[slice(*only.body)].decode("latin-1").replace("\\", "").split()
            )
            plain = body[1:-1] if body.startswith("(") else body
            found |= {plain: name} if re.fullmatch(r"\w+(?:(?:->|\.)\w+)+", plain) else {}
    return found
