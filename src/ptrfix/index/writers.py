"""Who writes a member or a global, and which calls may get there."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp import calls, scopes, syntax
from ptrfix.cpp.accesses import Access, Use, access_of
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.cells import Cell, Storage, cell_of
from ptrfix.cpp.changes import objects_overwritten
from ptrfix.cpp.declarations import Kind
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.inference import called_class, callee, type_of
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.outline import Block
from ptrfix.cpp.symbols import Symbols, class_type, path_of
from ptrfix.cpp.types import CppType
from ptrfix.cpp.views import View
from ptrfix.index.aggregates import carriers_of, initialisers_of
from ptrfix.index.project import (
    Index,
    Mention,
    Place,
    at_most,
    may_mention,
    mentions_in,
    places_matching,
    places_using,
)
from ptrfix.memo import remembered

MAX_WRITING_PLACES = 300
_MAX_REACHING_NAMES = 400
_REPLACES = re.compile(
    rb"[;{})]\s*\*?[\w.>\[\]-]+\s*=(?!=)|(?:mem(?:cpy|move|set)|free\w*|swap)\s*\(|\bdelete\b|&\s*\["
)
_AFTER_NO_WRITE = re.compile(rb"\s*(?:->|::|[!=]=|\?)|\s+[A-Za-z]\w*\s*[;=,()]")
_BINDING = re.compile(rb"auto\s*&+\s*\[")
_FUNCTION_NAME = re.compile(rb"(~?\w+)\s*\(")


class Write(NamedTuple):
    body: Body
    target: Node | None  # the member as it is written; None where an object is being made
    access: Access
    is_certain: bool = True  # False if it may be another class's member of that name


class Writers(NamedTuple):
    writes: Sequence[Write]
    doubt: str | None = None  # why there may be others


def writers_of(project: Index, symbols: Symbols, cell: Cell, is_table: bool = False) -> Writers:
    if cell.storage is Storage.MEMBER:
        defined = symbols.definition(cell.owner) if cell.owner else None
        if defined is None:
            return Writers((), "belongs to a class whose definition was not found")
        return _writers(project, cell._replace(held=None), defined[0].path, is_table)
    return _writers(project, cell._replace(held=None), None, is_table)


@remembered
def _writers(project: Index, cell: Cell, home: str | None, is_table: bool) -> Writers:
    using = places_using(project, cell.name, None if is_table else _may_write)
    places = at_most(using, MAX_WRITING_PLACES)
    mentions = None if places is None else mentions_in(project, places, cell.name)
    if mentions is None:
        return Writers((), "is used in too many places, or in code that cannot be analysed")
    writes = [each for mention in mentions for each in _writes_at(mention, cell, home, is_table)]
    homes = {home} if home else {each.body.path for each in mentions if _is_declared(each)}
    qualified = "::".join(filter(None, (cell.owner, cell.name)))
    if any(project.is_public(qualified, each) for each in homes):
        return Writers(writes, "is public")
    if home is None:
        return Writers(writes, None if homes else "is declared out of sight")
    if _is_taken_apart(project, cell.owner or "", home):
        return Writers(writes, "may be written through a structured binding")
    made = initialisers_of(project, cell.owner or "", home, cell.name)
    if made is None:
        return Writers(writes, "may be set in a way that is not followed, such as by nested braces")
    return Writers(
        writes + [Write(body, None, Access(Use.ASSIGN, node, node)) for body, node in made]
    )


def _is_taken_apart(project: Index, owner: str, home: str) -> bool:
    file = next((each for each in project.files if each.path == home), None)
    blocks = file.outline.blocks.get(path_of(owner)) if file else None
    places = _binding_places(project)
    if file is None or not blocks or not places:
        return False
    carriers = carriers_of(project, file, blocks[0])
    return any(
        _holds(view, held, carriers)
        for place in places
        if may_mention(project, place, carriers)
        for view, held in _objects_taken_apart(project, place)
    )


@remembered
def _binding_places(project: Index) -> list[Place]:
    return list(dict.fromkeys(places_matching(project, _BINDING)))


@remembered
def _objects_taken_apart(project: Index, place: Place) -> list[tuple[View, CppType | None]]:
    views = (body.view for body in project.bodies(place, _BINDING.search) or ())
    return [
        (view, held)
        for view in views
        for match in _BINDING.finditer(view.code)
        for held in _objects_replaced(view, view.node_at(match.end() - 1, match.end()))
    ]


def _may_write(code: bytes, start: int, end: int) -> bool:
    """A test of the text. A word before `->` is only read, and one before a name is a type."""
    return _AFTER_NO_WRITE.match(code, end) is None


def _is_declared(mention: Mention) -> bool:
    node = syntax.with_qualifiers(mention.node)
    is_declarator = syntax.is_field(node, "declarator") or (
        node.parent is not None and node.parent.type == "reference_declarator"
    )
    return is_declarator and not scopes.enclosing_scopes(mention.body.view, node)


def _writes_at(mention: Mention, cell: Cell, home: str | None, is_table: bool) -> Iterator[Write]:
    body, name = mention
    view, parent = body.view, name.parent or name
    if _is_declared(mention) or parent.type == "field_initializer":
        yield from _initial_writes(mention, cell, home)
        return
    pair = parent.parent if parent.type == "field_designator" else None
    if pair is not None and pair.named_child_count > 2 and pair.named_children[-2] == parent:
        yield Write(body, None, Access(Use.ASSIGN, pair.children[-1], pair.children[-1]), False)
    if pair is not None or scopes.local_named(view, name):
        return
    is_member = parent.type == "field_expression" and syntax.is_field(name, "field")
    node = parent if is_member else syntax.with_qualifiers(name)
    if syntax.is_field(node, "declarator") or node.type == "statement_identifier":
        return
    named = cell_of(view, node)
    if named is not None and not _may_be(view.symbols, named, cell, home):
        return
    if named is None and node.type == "field_identifier" and not view.root.has_error:
        return
    if syntax.is_field(node, "function") and node.parent:
        found = callee(view, node.parent).declarations
        if all(each.kind is not Kind.VARIABLE for each in found):
            return
    access = access_of(view, node, is_table)
    # An object's members have writers of their own.
    is_object = named is not None and calls.is_project_class(view, named.held)
    if access.use is not Use.READ and not (is_object and access.use is Use.ESCAPE):
        yield Write(body, node, access, named is not None and named.owner == cell.owner)


def _may_be(symbols: Symbols, named: Cell, cell: Cell, home: str | None) -> bool:
    if named.storage is Storage.MEMBER and named.owner is None:
        return True
    if (named.storage, named.owner) != (cell.storage, cell.owner):
        return False
    defined = symbols.definition(cell.owner) if cell.owner else None
    return defined is None or defined[0].path == home


def _initial_writes(mention: Mention, cell: Cell, home: str | None) -> Iterator[Write]:
    body, name = mention
    view = body.view
    path = method_at(view, name).scope.path
    owner = class_type(path).name if path and view.symbols.is_class(path) else None
    if cell.owner is not None and not _may_be(
        view.symbols, cell._replace(owner=owner or ""), cell, home
    ):
        return
    holder = syntax.with_qualifiers(name).parent or name
    while holder.type.endswith("declarator") and holder.type != "init_declarator":
        if holder.type == "reference_declarator":
            yield Write(body, None, Access(Use.ESCAPE, holder))
        holder = holder.parent or name
    value = holder.child_by_field_name("value") or holder.child_by_field_name("default_value")
    if holder.type == "field_initializer":
        value = holder.children[-1]
    elif holder.type == "field_declaration" and value is not None:
        # Each of `T *a = x, *b = y;` has its own value.
        following = (each for each in holder.children if each.start_byte >= name.end_byte)
        value = next((each for each in following if each.is_named or each.type == ","), None)
        value = value if value is not None and value.is_named else None
    if value is not None:
        yield Write(body, None, Access(Use.ASSIGN, holder, value))


def may_write(project: Index, body: Body, node: Node, cell: Cell) -> bool:
    """Whether the project's code that the node runs may write the member or global."""
    writers = writers_of(project, body.view.symbols, cell)
    changes = tuple(each for each in writers.writes if each.target is not None)
    if writers.doubt or any(each.access.use is Use.ESCAPE for each in writers.writes):
        return True
    writing = frozenset(_place(each.body) for each in changes)
    defined = body.view.symbols.definition(cell.owner) if cell.owner else None
    # Finding where whole objects are overwritten is costly, so it comes last.
    return _may_run(project, body, node, writing) or (
        defined is not None
        and _may_run(project, body, node, writing | _overwriting(project, *defined))
    )


def _may_run(project: Index, body: Body, node: Node, writing: frozenset[tuple[str, int]]) -> bool:
    if not writing:
        return False
    names = _names_reaching(project, writing)
    if names is None or node.type == "lambda_expression":
        return True
    if node.type != "call_expression":
        return False  # no constructor, destructor or operator is among the names
    # A method of a base that is out of sight may call any override, as a visitor's does.
    is_inherited = called_class(body.view, node) or method_at(body.view, node).this
    is_unseen = is_inherited is not None and not callee(body.view, node).declarations
    return is_unseen or syntax.callee_name(node) in names


@remembered
def _overwriting(project: Index, file: SourceFile, block: Block) -> frozenset[tuple[str, int]]:
    """Where a whole object of the class is replaced, freed or taken apart."""
    carriers = carriers_of(project, file, block)
    places = {place: None for word in carriers for place in places_using(project, word)}
    found = set()
    for place in places:
        if _REPLACES.search(place.file.masked, *place.span) is None:
            continue
        bodies = project.bodies(place, _REPLACES.search)
        found |= {(place.file.path, place.span.start)} if bodies is None else set()
        for body in bodies or ():
            for match in _REPLACES.finditer(body.view.code):
                token = body.view.node_at(match.end() - 1, match.end())
                held = list(_objects_replaced(body.view, token))
                if any(_holds(body.view, each, carriers) for each in held):
                    found.add(_place(body))
    return frozenset(found)


def _objects_replaced(view: View, token: Node) -> Iterator[CppType | None]:
    """By the assignment, call, `delete` or structured binding that the token belongs to."""
    node = token.parent or token
    if node.type == "structured_binding_declarator":
        holder = next(
            each for each in syntax.ancestors(node) if each.type != "reference_declarator"
        )
        value = holder.child_by_field_name("value") or holder.child_by_field_name("right")
        yield type_of(view, value) if value else None
    elif node.type == "assignment_expression":
        named = cell_of(view, node.children[0])
        yield named.held if named and named.storage is not Storage.LOCAL else None
    else:
        yield from objects_overwritten(view, node.parent or node if token.type == "(" else node)


def _holds(view: View, held: CppType | None, carriers: list[str]) -> bool:
    if held is None or held.pointers:
        return False
    names = (each.name.rpartition("::")[2] for each in view.symbols.lineage(held))
    return any(each in carriers for each in names) or any(
        _holds(view, each, carriers) for each in held.arguments
    )


def _place(body: Body) -> tuple[str, int]:
    return body.path, body.span.start


@remembered
def _names_reaching(project: Index, writing: frozenset[tuple[str, int]]) -> frozenset[str] | None:
    """The names of the functions that may run one of these. None if any code may."""
    by_path = {each.path: each for each in project.files}
    if not all(path in by_path for path, _ in writing):
        return None
    pending = [
        Place(by_path[path], by_path[path].outline.declaration_at(start))
        for path, start in sorted(writing)
    ]
    words: set[str] = set()
    seen = set(pending)
    for place in pending:
        name = _plain_function_name(place)
        if name is None or len(words) > _MAX_REACHING_NAMES:
            return None
        if name in words:
            continue
        words.add(name)
        if _has_address_taken(project, name):
            return None
        found = [each for each in places_using(project, name) if each not in seen]
        seen.update(found)
        pending += [each for each in found if b"{" in each.file.masked[slice(*each.span)]]
    return frozenset(words)


def _is_not_called(code: bytes, start: int, end: int) -> bool:
    return not code[end : end + 40].lstrip().startswith((b"(", b"<"))


def _has_address_taken(project: Index, name: str) -> bool:
    mentions = mentions_in(project, places_using(project, name, _is_not_called), name)
    return mentions is None or any(
        node.type == "identifier"
        and _is_not_called(body.view.code, node.start_byte, node.end_byte)
        and not (scopes.find_local(body.view, name, node) or scopes.local_named(body.view, node))
        for body, node in mentions
    )


def _plain_function_name(place: Place) -> str | None:
    """None for what runs without being named: a constructor, operator, lambda or initialiser."""
    code = place.file.outline.code[slice(*place.span)]
    head = code.partition(b"{")[0]
    named = _FUNCTION_NAME.search(head)
    has_lambda = re.search(
        rb"[=(,]\s*\[[^\]]*\]\s*[({]|return\s*\[|\b(?:class|struct)\b[^;()=]*\{", code
    )
    if named is None or has_lambda or re.search(rb"operator\b|~|=", head[: named.end()]):
        return None
    name, before = named[1].decode(), head[: named.start()].strip()
    is_constructor = not before or before.endswith((b"%s::" % named[1], b"explicit"))
    return None if is_constructor or name.isupper() else name
