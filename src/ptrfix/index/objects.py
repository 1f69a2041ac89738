"""Where a whole object is replaced, freed or taken apart, so that its members change unnamed."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp import flow, syntax
from ptrfix.cpp.accesses import Use, access_of
from ptrfix.cpp.cells import Storage, cell_of
from ptrfix.cpp.changes import objects_overwritten
from ptrfix.cpp.inference import type_of
from ptrfix.cpp.symbols import path_of
from ptrfix.cpp.types import CppType
from ptrfix.cpp.views import View
from ptrfix.index.carriers import Carriers, carriers_of
from ptrfix.index.project import Index, Place, places_matching
from ptrfix.memo import remembered

_REPLACES = re.compile(
    rb"[;{})]\s*\*?[\w.>\[\]-]+\s*=(?!=)|(?:mem(?:cpy|move|set)|free\w*|swap)\s*\(|\bdelete\b|&\s*\["
    rb"|[.>](?:reset|clear|erase|pop\w*|resize)\s*\("
)
_BINDING = re.compile(rb"auto\s*&+\s*\[")


def is_taken_apart(project: Index, owner: str, home: str) -> bool:
    file = next((each for each in project.files if each.path == home), None)
    blocks = file.outline.blocks.get(path_of(owner)) if file else None
    if file is None or not blocks:
        return False
    for place in _binding_places(project):
        for view, held in _objects_taken_apart(project, place):
            if _holds(view, held, [owner.rpartition("::")[2]]):
                return True
            if held is None:
                carriers = carriers_of(project, file, blocks[0], False)
                if carriers is None or place in carriers.places:
                    return True
    return False


@remembered
def _binding_places(project: Index) -> list[Place]:
    return list(dict.fromkeys(places_matching(project, _BINDING)))


@remembered
def _objects_taken_apart(project: Index, place: Place) -> list[tuple[View, CppType | None]]:
    """By a structured binding, one of whose names may be written."""
    views = (body.view for body in project.bodies(place, _BINDING.search) or ())
    return [
        (view, _bound_type(view, names))
        for view in views
        for match in _BINDING.finditer(view.code)
        if (names := view.node_at(match.end() - 1, match.end()).parent) and _is_written(view, names)
    ]


def _is_written(view: View, names: Node) -> bool:
    uses = (use for each in names.named_children for use in flow.uses(view, each))
    return any(access_of(view, each).use is not Use.READ for each in uses)


def _bound_type(view: View, names: Node) -> CppType | None:
    """In a loop, that of the whole range."""
    holder = next(each for each in syntax.ancestors(names) if each.type != "reference_declarator")
    value = holder.child_by_field_name("value") or holder.child_by_field_name("right")
    held = type_of(view, value) if value else None
    return held._replace(pointers=0) if held and held.resolved else None


def overwriting(project: Index, carriers: Carriers) -> Iterator[Place]:
    """Where a whole object of the class is replaced, freed or taken apart."""
    for place in (e for e in carriers.places if _REPLACES.search(e.file.masked, *e.span)):
        bodies = project.bodies(place, _REPLACES.search)
        if bodies is None or any(_replaces(each.view, carriers.names) for each in bodies):
            yield place


def _replaces(view: View, carriers: list[str]) -> bool:
    tokens = (view.node_at(each.end() - 1, each.end()) for each in _REPLACES.finditer(view.code))
    return any(
        _holds(view, held, carriers) for each in tokens for held in _objects_replaced(view, each)
    )


def _objects_replaced(view: View, token: Node) -> Iterator[CppType | None]:
    """By the assignment, call, `delete` or structured binding that the token belongs to."""
    node = token.parent or token
    if node.type == "structured_binding_declarator":
        yield _bound_type(view, node)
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
