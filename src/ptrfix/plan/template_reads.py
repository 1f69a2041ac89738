"""What the text of a stated fact or a derivation reads of the project's state."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ptrfix.cpp.names.homes import home_of, is_local_name
from ptrfix.cpp.names.inference import behind_arrow
from ptrfix.cpp.names.inheritance import hides_library_member
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.symbols import NOT_FOUND
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing.declarations import Kind
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.cells import Cell, Storage
from ptrfix.cpp.uses.selection import selected
from ptrfix.infer.fitting import STATED_NAME
from ptrfix.infer.terms import Value
from ptrfix.plan.code import Code, Dot, Part, Stated

_MEMBER = re.compile(r"(\w+)(?:(\s*\()|(\.|->))?")


def with_members_read(code: Code, view: View) -> Code:
    """Each member of a project's class gets a code of its own, as it has in a copied expression."""
    parts: list[Part] = []
    for part in code.parts:
        if isinstance(part, str) and parts and isinstance(dot := parts[-1], Dot):
            parts[-1:] = _selected(view, dot, part)
        else:
            parts.append(part)
    held = parts[0].held if len(parts) == 1 and isinstance(parts[0], Code) else code.held
    return replace(code, parts=tuple(parts), held=held)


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
    return any(is_local_name(each.body.view, each.name, each.node) for each in stated)


def _selected(view: View, dot: Dot, text: str) -> list[Part]:
    """Along the chain of members that the text starts with."""
    named, holder = _MEMBER.match(text), behind_arrow(view, dot.base.held) or dot.base.held
    found = view.symbols.member(holder, named[1]) if named and holder else NOT_FOUND
    if not (named and holder) or not calls.is_project_class(view, found.owner):
        return [dot, text]
    name, is_called, operator = named.groups()
    if hides_library_member(view.symbols, holder, name):
        return [dot, text]  # the library's is meant, and the project's only hides it
    held = None if is_called else view.symbols.type_of(found.declarations[0], found.owner)
    cell = Cell(Storage.MEMBER, name, None, found.owner and found.owner.name, held)
    read = Cell(Storage.MEMORY) if is_called else cell  # a method may read anything
    member = Code((dot, name), held, own_cells=frozenset([read]), selection=selected(view, found))
    if operator:
        return _selected(view, Dot(member, operator), text[named.end() :])
    return list(filter(None, [member, text[len(name) :]]))


def _split(text: str, at: Value, is_member: bool) -> Iterator[Part]:
    position = 0
    for match in STATED_NAME.finditer(text):
        if not match[1] or (is_member and match.start() == 0):
            continue
        is_called = text[match.end() :].lstrip().startswith(("(", "<"))
        if not is_called or home_of(at.body.view, match[1], at.node):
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
