"""The members of what is in reach, and the file's globals, from the project's declarations."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ptrfix.cpp.names.inheritance import open_lineage
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.parsing import search
from ptrfix.cpp.parsing.declarations import Declaration, Kind
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.outline import Block
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.cells import Cell, Storage
from ptrfix.memo import remembered
from ptrfix.probe.scene import Scene, Thing

_MAX_HOPS = 3
_DECLARED = re.compile(rb"\b([A-Za-z_]\w*)\s*(?:[;,=]|\Z)")


def with_members(scene: Scene, roots: Sequence[Thing]) -> list[Thing]:
    keys = {each.key for each in roots}
    things = [*roots, *(each for each in _globals(scene) if each.key not in keys)]
    for holder in things:
        if holder.is_alive and holder.hops < _MAX_HOPS:
            things += (each for each in _members(scene, holder) if each.key not in keys)
    return things


def is_accessible(
    scene: Scene, holder: Thing, file: SourceFile, block: Block, member: Declaration
) -> bool:
    access = file.outline.access_at(block, member.offset)
    defined = scene.view.symbols.definition("::".join(method_at(scene.view, scene.site).scope.path))
    is_inside = defined is not None and defined[1] is block
    return is_inside or access == "public" or (access == "protected" and holder.is_this)


def _globals(scene: Scene) -> Iterator[Thing]:
    """They start as null, but what they point at may be gone."""
    symbols = scene.view.symbols
    scope = method_at(scene.view, scene.site).scope
    for declared in _defined_earlier(scene):
        name, held = declared.name, symbols.type_of(declared, None)
        is_meant = all(each.scope == declared.scope for each in symbols.lookup(name, scope)[1])
        changes = scene.changes(Cell(Storage.GLOBAL, name, held=held))
        if held and is_meant and not scene.hides(name) and not scene.is_disturbed([changes]):
            thing = scene.thing(name, held, is_alive=True)
            is_type = scene.is_a(thing.held, symbols.library.habits.types)
            yield thing._replace(is_alive=is_type or not thing.is_indirect, hops=1)


def _defined_earlier(scene: Scene) -> Iterator[Declaration]:
    """The file's own variables, since one that is `extern` may not be linked in."""
    file, path = scene.body.unit.file, method_at(scene.view, scene.site).scope.path
    around = (file.outline.blocks.get(path[:length], ()) for length in range(len(path) + 1))
    for block in (each for blocks in around for each in blocks if not each.is_class):
        for each in _variables(file, block):
            if each.offset < scene.body.span.start and scene.is_compiled_at(each.offset):
                start = file.outline.declaration_at(each.offset).start
                yield from [] if file.masked.startswith(b"extern", start) else [each]


def _members(scene: Scene, holder: Thing) -> Iterator[Thing]:
    method = method_at(scene.view, scene.site)
    is_constructing = holder.is_this and method.name.rpartition("::")[2] == method.scope.path[-1]
    for owner, file, block in _classes(scene, holder):
        for declared in _nameable(scene, holder, owner, file, block):
            name, held = declared.name, scene.view.symbols.type_of(declared, owner)
            if held is None:
                continue
            is_set = _is_set(scene, file, block, declared, held)
            changes = scene.changes(Cell(Storage.MEMBER, name, None, owner.name, held))
            is_steady = held.reference or not scene.is_disturbed([changes])
            if is_steady and (is_set or not is_constructing):
                thing = scene.thing(scene.prefix(holder, name) + name, held, is_alive=is_set)
                yield thing._replace(
                    is_alive=is_set and not _may_dangle(scene, holder, thing),
                    guards=holder.guards_of_use,
                    locals=holder.locals,
                    hops=holder.hops + 1,
                )


def _nameable(
    scene: Scene, holder: Thing, owner: CppType, file: SourceFile, block: Block
) -> Iterator[Declaration]:
    """A static member may have no definition."""
    always = set(file.branches.at(block.start).lineage())
    return (
        each
        for each in _variables(file, block)
        if not each.static
        and file.branches.at(each.offset) in always
        and scene.view.symbols.member(holder.held or owner, each.name).owner == owner
        and is_accessible(scene, holder, file, block, each)
    )


def _classes(scene: Scene, holder: Thing) -> Iterator[tuple[CppType, SourceFile, Block]]:
    """The project's definitions of the class and its bases, as far as the site sees them."""
    symbols = scene.view.symbols
    if holder.held is None or not holder.held.resolved or holder.held.is_builtin:
        return
    if calls.is_described(scene.view, holder.held) and not holder.is_this:
        return
    for owner in open_lineage(symbols, holder.held, holder.is_this):
        if defined := owner.resolved and symbols.definition(owner.name):
            file, block = defined
            is_later = file.path == scene.body.path and block.start > scene.body.span.end
            is_ours = not file.path or file in symbols.includes.project
            is_sole = len(file.outline.blocks[block.path]) == 1
            if is_ours and is_sole and not is_later and block.keyword != "union":
                yield owner, file, block


@remembered
def _variables(file: SourceFile, block: Block) -> list[Declaration]:
    outline = file.outline
    gaps = (outline.code[slice(*gap)] for gap in outline.gaps(block))
    names = dict.fromkeys(each.decode() for gap in gaps for each in _DECLARED.findall(gap))
    found = (
        search.members(file, block, name) if block.is_class else search.declarations(file, name)
        for name in names
    )
    return [
        each
        for named in found
        for each in named
        if each.kind is Kind.VARIABLE and outline.block_at(each.offset)[0] is block
    ]


def _is_set(
    scene: Scene, file: SourceFile, block: Block, member: Declaration, held: CppType
) -> bool:
    """Whether every object has given the member a value, or it is a struct with its own members."""
    if (
        held.reference
        or member.value is not None
        or member.name in _set_by_constructors(file, block)
    ):
        return True
    view, probing = scene.view, scene.probing
    return not held.pointers and (
        calls.is_steady(view, held)
        or calls.is_project_class(view, held)
        or scene.is_a(held, [*probing.self_initialising, *probing.nullable])
    )


@remembered
def _set_by_constructors(file: SourceFile, block: Block) -> set[str]:
    surface = file.outline.surface(block).decode("latin-1")
    constructors = re.findall(rf"(?<![~\w]){re.escape(block.path[-1])}\s*\(", surface)
    initialised = Counter(re.findall(r"[:,]\s*(\w+)\s*\(", surface))
    return {name for name, count in initialised.items() if 0 < len(constructors) <= count}


def _may_dangle(scene: Scene, holder: Thing, member: Thing) -> bool:
    """A long-lived object keeps pointers to what it last worked on."""
    habits = scene.view.symbols.library.habits
    if scene.is_a(member.held, [*habits.types, *habits.steady, *scene.probing.lasting]):
        return False
    is_borrowed = member.is_indirect and not member.is_smart
    return is_borrowed and (holder.is_this or scene.is_a(member.held, habits.erasable))
