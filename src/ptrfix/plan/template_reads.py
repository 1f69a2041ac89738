"""What the text of a stated fact or a derivation reads of the project's state."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ptrfix.cpp import calls
from ptrfix.cpp.cells import Cell, Storage
from ptrfix.cpp.declarations import Kind
from ptrfix.cpp.inference import behind_arrow
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.scopes import find_local
from ptrfix.cpp.types import CppType
from ptrfix.cpp.views import View
from ptrfix.infer.terms import Value
from ptrfix.plan.code import Code, Dot, Part, Stated

_MEMBER = re.compile(r"(\w+)(\s*\()?(?:\.|->)?")
# Strings are passed over, and so is a name that is called or that follows `.` or `->`.
_VARIABLE = re.compile(r'"[^"]*"|(?<![\w.:])(?<!->)([A-Za-z_]\w*(?:::\w+)*)(?![\w:]|\s*[(<])')


def with_members_read(code: Code, view: View) -> Code:
    cells = (
        cell
        for dot, text in pairwise(code.parts)
        if isinstance(dot, Dot) and isinstance(text, str)
        for cell in _members(view, dot.base.held, text)
    )
    return replace(code, own_cells=code.own_cells.union(cells))


def with_variables_read(code: Code, at: Value) -> Code:
    """For a fact about the value `at`, from where its names are looked up."""
    parts: list[Part] = []
    for before, part in pairwise(("", *code.parts)):
        parts += _split(part, at, isinstance(before, Dot)) if isinstance(part, str) else [part]
    names = (each.name for each in parts if isinstance(each, Stated))
    cells = (cell for name in names for cell in _variable(at, name))
    return replace(code, parts=tuple(parts), own_cells=code.own_cells.union(cells))


def names_local(code: Code) -> bool:
    stated = (each for each in code.leaves if isinstance(each, Stated))
    return any(find_local(each.body.view, each.name, each.node) for each in stated)


def _members(view: View, held: CppType | None, text: str) -> Iterator[Cell]:
    """Those of the project's classes, along the chain that the text starts with."""
    position = 0
    while named := _MEMBER.match(text, position):
        holder = behind_arrow(view, held) or held
        found = view.symbols.member(holder, named[1]) if holder else None
        if found is None or not calls.is_project_class(view, found.owner):
            return
        if named[2]:
            yield Cell(Storage.MEMORY)  # a method may read anything
            return
        held = view.symbols.type_of(found.declarations[0], found.owner)
        yield Cell(Storage.MEMBER, named[1], None, found.owner and found.owner.name, held)
        position = named.end()


def _split(text: str, at: Value, is_member: bool) -> Iterator[Part]:
    position = 0
    for match in _VARIABLE.finditer(text):
        if match[1] and not (is_member and match.start() == 0):
            yield from filter(None, [text[position : match.start()]])
            yield Stated(at.body, at.node, match[1])
            position = match.end()
    yield from filter(None, [text[position:]])


def _variable(at: Value, name: str) -> Iterator[Cell]:
    view = at.body.view
    found = view.symbols.lookup(name, method_at(view, at.node).scope)
    for each in found.declarations[:1]:
        if each.kind is Kind.VARIABLE and not each.described:
            owner = found.owner.name if found.owner and not each.static else None
            held = view.symbols.type_of(each, found.owner)
            yield Cell(Storage.MEMBER if owner else Storage.GLOBAL, each.name, None, owner, held)
