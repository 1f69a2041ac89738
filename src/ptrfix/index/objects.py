"""Where a whole object is replaced, freed or taken apart, so that its members change unnamed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import resolve_at, type_of, type_of_local
from ptrfix.cpp.names.library import Library
from ptrfix.cpp.names.symbols import Symbols, class_type, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.classes import members_in_order
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.outline import Block
from ptrfix.cpp.text.types import CppType, parse_type
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use, access_of
from ptrfix.cpp.uses.cells import Cell, cell_of
from ptrfix.cpp.uses.overwriting import objects_overwritten
from ptrfix.index.carriers import Carriers, carriers_of
from ptrfix.index.project import Index, Place, bodies_matching, places_matching, places_using
from ptrfix.index.templates import parts_of, templates_given
from ptrfix.memo import lasting, remembered

_BINDING = re.compile(rb"auto\s*&+\s*\[")


class _Replaced(NamedTuple):
    view: View
    held: CppType | None
    is_freed: bool  # or it may be, by its owner


def is_taken_apart(project: Index, owner: str, home: str) -> bool:
    file = project.file_at(home)
    blocks = file.outline.blocks.get(path_of(owner)) if file else None
    if file is None or not blocks:
        return False
    for place in _binding_places(project):
        for view, held, count in _objects_taken_apart(project, place):
            if holds(view, held, [owner.rpartition("::")[2]]):
                return True
            if held is None and _may_have(members_in_order(file, blocks[0]), count):
                carriers = carriers_of(project, file, blocks[0], False)
                if carriers is None or _may_see(project, carriers, place):
                    return True
    return False


def _may_see(project: Index, carriers: Carriers, place: Place) -> bool:
    parts = (part for each in templates_given(project, carriers) for part in parts_of(each))
    return place in carriers.places or place in parts


@lasting
def _binding_places(project: Index) -> list[Place]:
    return list(dict.fromkeys(places_matching(project, _BINDING)))


@remembered
def _objects_taken_apart(project: Index, place: Place) -> list[tuple[View, CppType | None, int]]:
    """By a structured binding with so many names, one of which may be written."""
    views = (body.view for body in project.bodies(place, _BINDING.search) or ())
    return [
        (view, _bound_type(view, names), names.named_child_count)
        for view in views
        for match in _BINDING.finditer(view.code)
        if (names := view.node_at(match.end() - 1, match.end()).parent) and _is_written(view, names)
    ]


def _is_written(view: View, names: Node) -> bool:
    uses = (use for each in names.named_children for use in flow.uses(view, each))
    return any(access_of(view, each).use is not Use.READ for each in uses)


def _bound_type(view: View, names: Node) -> CppType | None:
    """In a loop, that of the whole range. A range of the project's own may give anything."""
    holder = next(each for each in syntax.ancestors(names) if each.type != "reference_declarator")
    value = holder.child_by_field_name("value") or holder.child_by_field_name("right")
    held = type_of(view, value) if value else None
    is_open = holder.type == "for_range_loop" and calls.is_project_class(view, held)
    return held._replace(pointers=0) if held and held.resolved and not is_open else None


def may_be_replaced(project: Index, symbols: Symbols, member: Cell, stored: Cell) -> bool:
    """Whether the member's object may be replaced or freed while that of `stored` stays."""
    defined = symbols.definition(member.owner) if member.owner else None
    if defined is None:
        return False
    outer = stored.owner if stored.owner != member.owner else None
    return _is_ever_replaced(project, *defined, outer.rpartition("::")[2] if outer else "")


def may_be_split(project: Index, symbols: Symbols, one: Cell, other: Cell) -> bool:
    """Whether a base that is assigned or copied may bring only one of an object's two members."""
    if one.owner is None or other.owner is None or one.owner == other.owner:
        return False
    owners = (one.owner, other.owner)
    bases = {each for name in owners for each in symbols.lineage(class_type(path_of(name)))}
    halves = (e for e in bases if sum(bool(symbols.is_a(e, [name])) for name in owners) == 1)
    defined = filter(None, (symbols.definition(each.name) for each in halves))
    return any(
        any(replacing_as(project, file, block, frees=False))
        or _is_copied_as_base(project, file, block)
        for file, block in defined
    )


@lasting
def _is_copied_as_base(project: Index, file: SourceFile, block: Block) -> bool:
    """By a constructor's `: Base(other)`, where that may be an alias."""
    if (carriers := carriers_of(project, file, block, False)) is None:
        return True
    names = "|".join(map(re.escape, carriers.names))
    listed = re.compile(rf"[:,]\s*(?:\w+::)*(?:{names})\s*[({{]".encode())
    for place in carriers.places:
        if (bodies := bodies_matching(project, place, listed)) is None:
            return True
        for body in bodies:
            made = (e for e in body.graph.nodes if e and e.type == "field_initializer")
            if any(_copies(body.view, each, block.path[-1]) for each in made):
                return True
    return False


def _copies(view: View, initializer: Node, name: str) -> bool:
    written, given = initializer.children[0], initializer.children[-1].named_children
    base = resolve_at(view, parse_type(syntax.text(written)), written)
    if len(given) != 1 or base is None or path_of(base.name)[-1] != name:
        return False
    held = type_of(view, given[0])
    return held is not None and holds(view, held._replace(arguments=()), [name])


def replacing_as(project: Index, file: SourceFile, block: Block, *, frees: bool) -> Iterator[Place]:
    """Where an object is freed, or else assigned, as one of just this class."""
    name, carriers = "::".join(block.path), carriers_of(project, file, block, False)
    for place in carriers.places if carriers else places_using(project, block.path[-1]):
        found = (e.held for e in _objects_replaced(project, place) or () if e.is_freed == frees)
        if any(each and each.name == name and not each.pointers for each in found):
            yield place


@lasting
def _is_ever_replaced(project: Index, file: SourceFile, block: Block, spared: str) -> bool:
    carriers = carriers_of(project, file, block, False)
    return carriers is None or any(True for _ in overwriting(project, carriers, spared))


def overwriting(project: Index, carriers: Carriers, spared: str = "") -> Iterator[Place]:
    """Where a whole object of the class may be replaced or freed, other than within a `spared`."""
    names = [each for each in carriers.names if each != spared]
    for place in carriers.places:
        found = _objects_replaced(project, place)
        if found is None or any(holds(each.view, each.held, names) for each in found):
            yield place
    for place in (part for each in templates_given(project, carriers) for part in parts_of(each)):
        found = _objects_replaced(project, place)
        if found is None or any(each.held is None for each in found):
            yield place


@remembered
def _objects_replaced(project: Index, place: Place) -> list[_Replaced] | None:
    library = project.unit(place.file).symbols.library
    replaces = _replacing(library)
    if (bodies := bodies_matching(project, place, replaces)) is None:
        return None
    return [
        _Replaced(view, held, _frees(library, match[0].decode().rstrip("( \t\r\n")))
        for view in (each.view for each in bodies)
        for match in replaces.finditer(view.code)
        for held in dict.fromkeys(_replaced_at(view, view.node_at(match.end() - 1, match.end())))
    ]


def _frees(library: Library, word: str) -> bool:
    is_release = word in library.lists["releases"] and word not in library.habits.overwriters
    return is_release or word == "delete"


def _replacing(library: Library) -> re.Pattern[bytes]:
    """It ends in the `=`, the `(` or the keyword of what may replace an object."""
    habits, lists = library.habits, library.lists
    listed = (each for key in ("releases", "rearrangers", "reallocates") for each in lists[key])
    names = sorted({*habits.overwriters, *habits.stores, *listed})
    called = rf"(?:\b(?:{'|'.join(map(re.escape, names))})|free\w*|realloc)\s*\("
    return re.compile(rf"(?<![=!<>])=(?!=)|\bdelete\b|\bnew(?=\s*\()|{called}".encode())


def _replaced_at(view: View, token: Node) -> Iterator[CppType | None]:
    node = token.parent or token
    if node.type == "assignment_expression" and token.type == "=":
        named = cell_of(view, node.children[0])
        local = scopes.local_named(view, named.declared) if named and named.declared else None
        if local is None or local.static or _is_lent_object(view, local):
            yield (held := named.held if named else type_of(view, node.children[0]))
            # A variable of an unnamed class is a carrier under its own name.
            yield from [CppType(named.name)] if named and held is None else []
    elif token.type != "=":
        yield from objects_overwritten(view, node.parent or node if token.type == "(" else node)


def _is_lent_object(view: View, local: Declaration) -> bool:
    """Whether another object may have kept the way to it."""
    is_object = calls.is_project_class(view, type_of_local(view, local))
    uses = flow.uses(view, local.node) if local.node and is_object else ()
    return any(access_of(view, each).use is Use.ESCAPE for each in uses)


def holds(view: View, held: CppType | None, carriers: list[str]) -> bool:
    """An unnamed or local class, whose name has a `<`, may hold anything."""
    if held is None or held.pointers:
        return False
    names = (each.name.rpartition("::")[2] for each in view.symbols.lineage(held))
    return any(each in carriers or "<" in each for each in names) or any(
        holds(view, each, carriers) for each in held.arguments
    )


def _may_have(members: list[str], count: int) -> bool:
    return "" in members or len(members) in (0, count)
