"""What the project's declarations add to the roots: members, globals and listed conversions."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product

from ptrfix.cpp import calls, scopes, search
from ptrfix.cpp.access import open_lineage
from ptrfix.cpp.cells import Cell, Storage
from ptrfix.cpp.declarations import Declaration, Kind
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.outline import Block
from ptrfix.cpp.symbols import Symbols, path_of
from ptrfix.cpp.types import CppType
from ptrfix.memo import remembered
from ptrfix.probe.roots import is_being_declared
from ptrfix.probe.scene import Scene, Thing

_MAX_HOPS = 3
_MAX_CALLS = 24  # of one conversion
_DECLARED = re.compile(rb"\b([A-Za-z_]\w*)\s*(?:[;,=]|\Z)")
_ACCESS_LABEL = re.compile(rb"\b(public|protected|private)\s*:(?!:)")


def with_members(scene: Scene, roots: Sequence[Thing]) -> list[Thing]:
    found = {each.key: each for each in reversed([*roots, *_globals(scene)])}
    things = list(reversed(found.values()))
    for holder in things:
        for each in _members(scene, holder) if holder.is_alive and holder.hops < _MAX_HOPS else ():
            if found.setdefault(each.key, each) is each:
                things.append(each)
    return [*things, *_conversions(scene, things)]


def member_prefix(scene: Scene, holder: Thing, name: str) -> str:
    if holder.text != "this":
        return holder.text + ("->" if holder.is_indirect else ".")
    return "this->" * _is_hidden(scene, name)


def _is_hidden(scene: Scene, name: str) -> bool:
    return bool(scopes.find_local(scene.view, name, scene.site)) or is_being_declared(scene, name)


def _globals(scene: Scene) -> Iterator[Thing]:
    """Those of the file itself. They start as null, and one that is `extern` may not exist."""
    symbols, file = scene.view.symbols, scene.body.unit.file
    scope = method_at(scene.view, scene.site).scope
    paths = (scope.path[:length] for length in range(len(scope.path) + 1))
    blocks = (each for path in paths for each in file.outline.blocks.get(path, ()))
    for declared in (each for b in blocks if not b.is_class for each in _variables(file, b)):
        name, start = declared.name, file.outline.declaration_at(declared.offset).start
        is_defined = declared.offset < scene.view.offset and not file.masked.startswith(
            b"extern", start
        )
        meanings = symbols.lookup(name, scope).declarations
        if (
            is_defined
            and not _is_hidden(scene, name)
            and all(each.scope == declared.scope for each in meanings)
        ):
            held = symbols.type_of(declared, None)
            thing = scene.thing(name, held, is_alive=True)
            is_type = scene.is_a(thing.held, symbols.library.habits.types)
            if not scene.is_disturbed([scene.changes(Cell(Storage.GLOBAL, name, held=held))]):
                yield thing._replace(is_alive=is_type or not thing.is_indirect, hops=1)


def _members(scene: Scene, holder: Thing) -> Iterator[Thing]:
    symbols, is_this = scene.view.symbols, holder.text == "this"
    method = method_at(scene.view, scene.site)
    is_constructing = is_this and method.name.rpartition("::")[2] == method.scope.path[-1]
    guards = (*holder.guards, *[holder.text] * (holder.is_indirect and not is_this))
    for owner, file, block in _classes(scene, holder):
        for declared in _variables(file, block):
            name, held = declared.name, symbols.type_of(declared, owner)
            is_own = symbols.member(holder.held or owner, name).owner == owner
            if (
                held is None
                or declared.static
                or not is_own
                or not _is_open(scene, holder, file, block, declared)
            ):
                continue
            thing = scene.thing(member_prefix(scene, holder, name) + name, held, is_alive=False)
            is_set = _is_set(scene, file, block, declared, held)
            cell = Cell(Storage.MEMBER, name, None, owner.name, held)
            is_steady = held.reference or not scene.is_disturbed([scene.changes(cell)])
            if is_steady and (is_set or not is_constructing):
                is_alive = is_set and not _may_dangle(scene, holder, thing)
                yield thing._replace(
                    is_alive=is_alive, guards=guards, locals=holder.locals, hops=holder.hops + 1
                )


def _classes(scene: Scene, holder: Thing) -> Iterator[tuple[CppType, SourceFile, Block]]:
    """The project's definitions of the class and its bases, as far as the site sees them."""
    symbols, is_this = scene.view.symbols, holder.text == "this"
    if holder.held is None or not holder.held.resolved or holder.held.is_builtin:
        return
    if calls.is_described(scene.view, holder.held) and not is_this:
        return
    for owner in open_lineage(symbols, holder.held, is_this):
        if defined := owner.resolved and symbols.definition(owner.name):
            file, block = defined
            is_later = file.path == scene.body.path and block.start > scene.body.span.end
            is_ours = not file.path or file in symbols.includes.project
            if is_ours and not is_later and block.keyword != "union":
                yield owner, file, block


@remembered
def _variables(file: SourceFile, block: Block) -> list[Declaration]:
    """Those that every build of the class or namespace has."""
    outline, always = file.outline, set(file.branches.at(block.start).lineage())
    gaps = (outline.code[slice(*gap)] for gap in outline.gaps(block))
    names = dict.fromkeys(each.decode() for gap in gaps for each in _DECLARED.findall(gap))
    return [
        each
        for name in names
        for each in (
            search.members(file, block, name) if block.is_class else search.declarations(file, name)
        )
        if each.kind is Kind.VARIABLE
        and outline.block_at(each.offset)[0] is block
        and file.branches.at(each.offset) in always
    ]


def _is_open(
    scene: Scene, holder: Thing, file: SourceFile, block: Block, member: Declaration
) -> bool:
    outline = file.outline
    labels = _ACCESS_LABEL.finditer(outline.code, block.start, member.offset)
    own = [each[1] for each in labels if outline.block_at(each.start()) == (block, False)]
    access = own[-1] if own else b"private" if block.keyword == "class" else b"public"
    defined = scene.view.symbols.definition("::".join(method_at(scene.view, scene.site).scope.path))
    is_inside = defined is not None and defined[1] is block
    return is_inside or access == b"public" or (access == b"protected" and holder.text == "this")


def _is_set(
    scene: Scene, file: SourceFile, block: Block, member: Declaration, held: CppType
) -> bool:
    """Whether every object has given the member a value, or it is a struct with its own members."""
    if (
        held.reference
        or member.value is not None
        or _is_set_by_constructors(file, block, member.name)
    ):
        return True
    view, probing = scene.view, scene.probing
    return not held.pointers and (
        calls.is_steady(view, held)
        or calls.is_project_class(view, held)
        or scene.is_a(held, [*probing.self_initialising, *probing.nullable])
    )


def _is_set_by_constructors(file: SourceFile, block: Block, name: str) -> bool:
    surface = file.outline.surface(block).decode("latin-1")
    constructors = re.findall(rf"(?<![~\w]){re.escape(block.path[-1])}\s*\(", surface)
    initialisers = re.findall(rf"[:,]\s*{name}\s*\(", surface)
    return 0 < len(constructors) <= len(initialisers)


def _may_dangle(scene: Scene, holder: Thing, member: Thing) -> bool:
    """A long-lived object keeps pointers to what it last worked on."""
    habits = scene.view.symbols.library.habits
    if scene.is_a(member.held, [*habits.types, *habits.steady, *scene.probing.lasting]):
        return False
    return member.is_indirect and (
        holder.text == "this" or scene.is_a(member.held, habits.erasable)
    )


def _conversions(scene: Scene, things: Sequence[Thing]) -> Iterator[Thing]:
    """Each call of a function that the user lists as a getter of a type, on what is in reach."""
    symbols = scene.view.symbols
    usable = [each for each in things if each.is_alive]
    for scope, name in _listed_getters(symbols):
        for holder, declared, owner in _ways_to_call(scene, usable, scope, name):
            wanted = (
                symbols.resolve_in(each, declared, owner) for each in declared.signature.parameters
            )
            options = [
                list(_arguments(scene, usable, each))
                for each in islice(wanted, declared.signature.required)
            ]
            for chosen in islice(product(*options), _MAX_CALLS):
                operands = [*filter(None, [holder]), *(thing for _, thing in chosen)]
                prefix = (
                    member_prefix(scene, holder, name) if holder else f"{scope}::" * bool(scope)
                )
                text = f"{prefix}{name}({', '.join(text for text, _ in chosen)})"
                tests = (
                    test
                    for each in operands
                    for test in (*each.guards, *[each.text] * each.is_indirect)
                )
                yield scene.thing(text, symbols.type_of(declared, owner), is_alive=True)._replace(
                    guards=tuple(dict.fromkeys(each for each in tests if each != "this")),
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


def _ways_to_call(
    scene: Scene, things: Sequence[Thing], scope: str, name: str
) -> Iterator[tuple[Thing | None, Declaration, CppType | None]]:
    """The project's own declarations, since only they show the parameters."""
    symbols = scene.view.symbols
    if scope not in symbols.library.bases:
        for file in () if _is_hidden(scene, name) else symbols.includes.mentioning(name):
            for each in search.declarations(file, name):
                is_earlier = file.path != scene.body.path or each.offset < scene.body.span.end
                if is_earlier and each.scope == path_of(scope) and each.kind is Kind.FUNCTION:
                    yield None, each, None
    elif defined := symbols.definition(scope):
        for holder in (each for each in things if scene.is_a(each.held, [scope])):
            for each in search.members(*defined, name):
                head = defined[0].outline.surface(defined[1])[each.offset - defined[1].start :]
                is_const = re.match(rb"[^;{]*\)\s*const\b", head) is not None
                may_call = is_const or each.static or not (holder.held and holder.held.const)
                if may_call and _is_open(scene, holder, *defined, each):
                    yield holder, each, CppType(scope, resolved=True)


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
