"""Calls of the project's functions that the user lists as getters of a type."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from ptrfix.cpp.names.symbols import Symbols, path_of
from ptrfix.cpp.parsing import search
from ptrfix.cpp.parsing.declarations import Declaration, Kind
from ptrfix.cpp.text.types import CppType
from ptrfix.memo import remembered
from ptrfix.probe.members import is_accessible
from ptrfix.probe.scene import Scene, Thing

_MAX_CALLS = 24  # of one function
_CONST_METHOD = re.compile(rb"[^;{]*\)\s*const\b")


class _Callee(NamedTuple):
    spelling: str
    declared: Declaration
    owner: CppType | None = None
    holder: Thing | None = None


def conversions_of(scene: Scene, things: Sequence[Thing]) -> Iterator[Thing]:
    symbols = scene.view.symbols
    usable = [each for each in things if each.is_alive]
    for scope, name in _listed_getters(symbols):
        is_class = scope in symbols.library.bases
        found = _methods(scene, usable, scope, name) if is_class else _functions(scene, scope, name)
        for callee in found:
            declared, owner = callee.declared, callee.owner
            required = declared.signature.parameters[: declared.signature.required]
            wanted = (symbols.resolve_in(each, declared, owner) for each in required)
            options = [list(_arguments(scene, usable, each)) for each in wanted]
            for chosen in islice(product(*options), _MAX_CALLS):
                yield _call(scene, callee, chosen)


def _call(scene: Scene, callee: _Callee, arguments: Sequence[tuple[str, Thing]]) -> Thing:
    text = f"{callee.spelling}({', '.join(text for text, _ in arguments)})"
    result = scene.view.symbols.type_of(callee.declared, callee.owner)
    operands = [*filter(None, [callee.holder]), *(thing for _, thing in arguments)]
    return scene.thing(text, result, is_alive=True)._replace(
        guards=tuple(guard for each in operands for guard in each.guards_of_use),
        locals=frozenset[str]().union(*(each.locals for each in operands)),
        hops=1 + max((each.hops for each in operands), default=0),
    )


@remembered
def _listed_getters(symbols: Symbols) -> list[tuple[str, str]]:
    library = symbols.library
    return [
        (scope, name)
        for scope, members in library.members.items()
        if not library.owns(scope)
        for name, declarations in members.items()
        if name in library.pure and not name.startswith(library.habits.function_prefixes)
        if symbols.is_a(symbols.type_of(declarations[0], None), library.habits.types)
    ]


def _functions(scene: Scene, scope: str, name: str) -> Iterator[_Callee]:
    """The project's own declarations, since only they show the parameters."""
    for file in () if scene.hides(name) else scene.view.symbols.includes.mentioning(name):
        for each in search.declarations(file, name):
            is_earlier = file.path != scene.body.path or each.offset < scene.body.span.end
            if is_earlier and each.scope == path_of(scope) and each.kind is Kind.FUNCTION:
                yield _Callee(f"{scope}::{name}" if scope else name, each)


def _methods(scene: Scene, things: Sequence[Thing], scope: str, name: str) -> Iterator[_Callee]:
    if (defined := scene.view.symbols.definition(scope)) is None:
        return
    file, block = defined
    for holder in (each for each in things if scene.is_a(each.held, [scope])):
        for each in search.members(file, block, name):
            is_const = each.static or _CONST_METHOD.match(file.outline.code, each.offset)
            may_call = is_const or not (holder.held and holder.held.const)
            if may_call and is_accessible(scene, holder, file, block, each):
                spelling = scene.prefix(holder, name) + name
                yield _Callee(spelling, each, CppType(scope, resolved=True), holder)


def _arguments(
    scene: Scene, things: Sequence[Thing], wanted: CppType | None
) -> Iterator[tuple[str, Thing]]:
    if wanted is None or wanted.is_builtin or wanted.pointers > 1:
        return
    for each in things:
        is_exact = each.held is not None and each.held.name == wanted.name
        if each.held is None or not (is_exact or scene.is_a(each.held, [wanted.name])):
            continue
        if each.held.const and not wanted.const and (wanted.pointers or wanted.reference):
            continue
        if each.is_indirect:
            yield ("&*" * each.is_smart if wanted.pointers else "*") + each.text, each
        elif not wanted.pointers:
            yield each.text, each
        elif not each.text.endswith(")"):
            yield f"&{each.text}", each
