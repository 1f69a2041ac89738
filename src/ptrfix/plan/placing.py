"""Write code out for one place, if every name in it means the same there."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import step_of
from ptrfix.cpp.control.declared import is_member_declared, is_name_declared
from ptrfix.cpp.control.graph import ENTRY
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.completeness import is_defined, is_only_declared
from ptrfix.cpp.names.homes import home_of, is_local_name
from ptrfix.cpp.names.inference import behind_arrow
from ptrfix.cpp.names.inheritance import hides_library_member, open_lineage
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.expansion import visible_definitions
from ptrfix.cpp.text import lexing
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses.getters import getter_of
from ptrfix.cpp.uses.selection import Selection, has_rival, is_accessible, is_same_member
from ptrfix.llvm.reach import Reached as InReach
from ptrfix.memo import remembered
from ptrfix.plan.capturing import is_read_by, may_capture, may_use_this, scope_of, takes_new_local
from ptrfix.plan.code import (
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
from ptrfix.plan.languages import can_compile
from ptrfix.plan.porting import ported
from ptrfix.plan.statements import is_in_block
from ptrfix.rules.qualifiers import in_local_style

_LINE_BREAK = re.compile(rb"(\()?\s*\\?\r?\n\s*")
_COMPARISONS = (" == ", " != ", " < ", " <= ", " > ", " >= ")
_MEMBER = re.compile(r"\w+")
_OF_CONTEXT = re.compile(r"(?:[:\w]*::)?(\w+::(\w+))\((.*)getContext\(\)(?:,(\d+))?\)")
Text = list[str | Span]  # a span is one of the place's own file


class Place(NamedTuple):
    body: Body
    node: Node
    reach: Callable[[str], InReach | None]


class _UnfitError(Exception):
    """A name of the code cannot be used at the place."""


def written_at(code: Code, place: Place) -> Text | None:
    code = _with_getters(code, place)
    try:
        _check(code, place)
        text = list(_whole(code, place))
    except _UnfitError:
        return None
    added = "".join(each if isinstance(each, str) else "_" for each in text)
    return text if can_compile(added, place.body) else None


def as_text(text: Text, body: Body) -> str:
    return "".join(
        each if isinstance(each, str) else one_line(body.unit.file, each) for each in text
    )


def one_line(file: SourceFile, span: Span, *, keeps_comments: bool = False) -> str:
    """It keeps its lines if a directive, a literal or a `//` comment needs them."""
    text = file.source[slice(*span)]
    for start, end in () if keeps_comments else reversed(list(lexing.comments(text))):
        text = text[:start] + text[end:]
    if not lexing.needs_its_lines(text):
        text = _LINE_BREAK.sub(lambda gap: gap[1] or b" ", text)
    return text.decode(errors="surrogateescape")


def _with_getters(code: Code, place: Place) -> Code:
    """In place of the members that are private there."""
    if not code.has_private_part or (code.origin and code.origin.body is place.body):
        return code
    code = code.mapped(lambda each: _with_getters(each, place)) or code
    member, first = code.selection, code.parts[0]
    if member is None or code.parts[1:] != (member.name,) or _may_select(code, member, place):
        return code
    view = place.body.view
    getter = getter_of(view.symbols, member)
    holder, owner = _holder_in(code, view), CppType(member.owner, resolved=True)
    if not (getter and holder and is_same_member(view, owner, view, holder, getter.name)):
        return code
    return replace(code, parts=(first, f"{getter.name}()"), selection=getter)


def _check(code: Code, place: Place) -> None:
    if not all(_is_usable(each, place) for each in code.leaves):
        raise _UnfitError
    pending = [code]
    for each in pending:
        is_own = each.origin is not None and each.origin.body is place.body
        if each.selection and not is_own and not _may_select(each, each.selection, place):
            raise _UnfitError
        if not is_own and not all(_is_complete(e, place) for e in each.parts if isinstance(e, Dot)):
            raise _UnfitError
        if not is_own and (_compares_with_itself(each) or _lacks_build(each, place)):
            raise _UnfitError
        if not is_own and _may_not_link(each, place):
            raise _UnfitError
        pending += each.children


def _may_not_link(code: Code, place: Place) -> bool:
    called = (each for each in code.helpers if lexing.has_word(code.key.encode(), each.name))
    return any(each.has_no_symbol and each.body.path != place.body.path for each in called)


def _lacks_build(code: Code, place: Place) -> bool:
    return code.builds is not None and not code.builds >= place.body.builds_at(place.node)


def _compares_with_itself(code: Code) -> bool:
    """As it may once a parameter has given way to its argument. A compiler warns of that."""
    is_comparison = len(code.parts) == 3 and code.parts[1] in _COMPARISONS
    return is_comparison and len({each.key for each in code.children}) == 1


def _is_complete(dot: Dot, place: Place) -> bool:
    """A file may have only the name of a library's class."""
    symbols, held = place.body.view.symbols, behind_arrow(place.body.view, dot.base.held)
    if held is None:
        return True
    if not symbols.is_a(held, symbols.library.lists["context-bound"]):
        return not is_only_declared(symbols, held.name)
    return symbols.library.header_of(held.name) is None or is_defined(symbols, held.name)


def _holder_in(code: Code, view: View) -> CppType | None:
    """The class of the object whose member the code selects."""
    first = code.parts[0]
    held = first.base.held if isinstance(first, Dot) else None
    return behind_arrow(view, held) or held


def _may_select(code: Code, member: Selection, place: Place) -> bool:
    """Whether the member is declared and accessible at the place."""
    body, symbols = place.body, place.body.view.symbols
    own_class = "::".join(method_at(body.view, place.node).scope.path)
    if not member.is_public and own_class != member.owner:
        return False
    holder = _holder_in(code, body.view) or CppType(member.owner, resolved=True)
    reached = open_lineage(symbols, holder, holder.name == own_class)
    if all(each.name != member.owner for each in reached) or has_rival(symbols, holder, member):
        return False
    return is_member_declared(body, place.node, holder, member.name)


def _is_usable(leaf: Leaf, place: Place) -> bool:
    body, node, _ = place
    view = body.view
    if view.in_macro and isinstance(leaf, Named | Stated):
        # Only the macro's uses show whether a local or a parameter hides a name from elsewhere.
        return isinstance(leaf, Named) and leaf.body is body
    if isinstance(leaf, This):
        is_same = view.symbols.is_a(method_at(view, node).this, [leaf.owner])
        is_captured = scopes.is_captured(view, None, "this", node)
        around = scopes.lambdas_between(view, None, node)
        return bool(is_same) and is_captured and all(may_use_this(view, e) for e in around)
    if isinstance(leaf, Stated):
        meant = home_of(leaf.body.view, leaf.name, leaf.node)
        if is_local_name(view, leaf.name, node) or meant != home_of(view, leaf.name, node):
            return False
        return not meant or (
            is_name_declared(body, node, leaf.name) and is_accessible(view, leaf.name, node)
        )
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
    is_listed = is_in_block(statement) or (statement.parent or statement).type == "case_statement"
    block = statement.parent if is_listed else statement
    is_moved = hoisted.assigned_in is None
    scope = block if is_moved else syntax.function_of(statement)
    # An assignment within a statement is not ordered before another operand's read.
    is_end = node == statement.children[-1] and (node.type == ";" or syntax.is_statement(node))
    is_within = syntax.statement_of(node) == statement and not is_end
    crossed = scopes.lambdas_between(place.body.view, statement, node)
    return (
        scope is not None
        and syntax.holds(scope, node)
        and (_follows(place, statement) if is_moved else not is_within)
        and all(takes_new_local(place.body.view, each, scope) for each in crossed)
    )


def _follows(place: Place, statement: Node) -> bool:
    """Whether the statement stands before the place, and no jump gets there without it."""
    body, graph = place.body, place.body.graph
    if place.node.start_byte < statement.start_byte:
        return False
    if not flow.has_labels(body.view) or syntax.holds(statement, place.node):
        return True
    start, end = graph.before.get(statement), step_of(body, place.node)
    return bool(start and end and not graph.leads(ENTRY, [end], [start]))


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
    text = [each for index in range(len(code.parts)) for each in _part(code, index, place)]
    spelled = "".join(as_text(text, body).split())
    if not code.helpers and (shorter := _from_builder(spelled, place)):
        yield shorter
        return
    macro = _macros_by_body(body.view.symbols.includes).get(spelled) if code.children else None
    is_certain = (
        macro and body.expander and body.expander.meanings(macro, body.offset_of(place.node))[1]
    )
    yield from [macro.decode()] if macro and is_certain else text


def _from_builder(spelled: str, place: Place) -> str | None:
    """`B.getInt8Ty()` for `Type::getInt8Ty(B.getContext())`, or for the integer of 8 bits."""
    if (found := _OF_CONTEXT.fullmatch(spelled)) is None:
        return None
    maker, getter, prefix, bits = found.groups()
    lists = place.body.view.symbols.library.lists
    getter = f"getInt{bits}Ty" if bits and maker in lists["makes-integer"] else getter
    builder = place.reach("builder") if getter in lists["builder-types"] else None
    if builder is None or "".join(builder.prefix.split()) != prefix:
        return None
    return None if _is_hidden(builder.held, getter, place) else f"{builder.prefix}{getter}()"


def _is_hidden(holder: CppType | None, member: str, place: Place) -> bool:
    view = place.body.view
    return hides_library_member(
        view.symbols, holder, member, method_at(view, place.node).scope.path
    )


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
            named = after.parts[0] if isinstance(after, Code) else after  # a hole may hold it
            member = _MEMBER.match(named) if isinstance(named, str) else None
            # A project's own member has a selection, so this one is meant to be the library's.
            if member and not code.selection and _is_hidden(part.base.held, member[0], place):
                raise _UnfitError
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
    elif dot.operator == "." and _has_own_member(view, base.held, member):
        operator = "."
    yield from _whole(base, place) if base.is_postfix else ("(", *_whole(base, place), ")")
    yield operator


def _has_own_member(view: View, held: CppType | None, member: str) -> bool:
    """As an object may, beside those behind its `operator->`."""
    return bool(held and not held.pointers and view.symbols.member(held, member).declarations)


def _reached(role: str, place: Place) -> InReach:
    if (found := place.reach(role)) is None:
        raise _UnfitError
    return found


def _named(leaf: Named, place: Place) -> str:
    if (text := ported(leaf, place.body, place.node)) is None:
        raise _UnfitError
    return text


@remembered
def _macros_by_body(includes: Includes) -> dict[str, bytes]:
    """The macros that are a name for a member, such as a cached type."""
    found: dict[str, bytes] = {}
    for name, definitions in visible_definitions(includes).items():
        only = definitions[0]
        if len(definitions) == 1 and only.body and only.parameters is None:
            body = "".join(only.macro.body.split())
            plain = body[1:-1] if body.startswith("(") else body
            found |= {plain: name} if re.fullmatch(r"\w+(?:(?:->|\.)\w+)+", plain) else {}
    return found
