"""The expressions in reach of a site that may name its pointee, the likeliest first."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.probe.conversions import conversions_of
from ptrfix.probe.members import with_members
from ptrfix.probe.records import id_of
from ptrfix.probe.roots import roots_of
from ptrfix.probe.scene import Scene, Thing
from ptrfix.probe.schema import HOLE, Step

_MAX_STEPS = 2
_MAX_TRAIL = 4
_DOWNCAST_COST = 3  # as much as that many steps
_ON_THE_TRAIL, _VARIABLE, _CONSTANT, _ELSEWHERE = range(4)
_SELF, _HELPER = "ptrfix_self", "ptrfix_helper"  # as the run-time text names them
_LIBRARY_NAME = re.compile(r"\bllvm::")


class Candidate(NamedTuple):
    text: str  # as a fix writes it
    probed: str  # gives the same, or null where `text` cannot be evaluated
    way: str  # the definition that `probed` needs, if any
    held: CppType | None
    locals: frozenset[str]
    rank: tuple[int, ...]


class _Chain(NamedTuple):
    """Some steps from a thing. `inner` is the same as `outer`, with a parameter for the thing."""

    start: Thing
    outer: Thing
    inner: Thing
    helper: Thing | None = None
    length: int = 0
    is_downcast: bool = False


class _Helper(NamedTuple):
    thing: Thing
    route: str


def candidates_at(scene: Scene, subject: Node, *, is_c: bool) -> list[Candidate]:
    """`is_c` says that the site takes a type of the C API."""
    things = with_members(scene, roots_of(scene))
    things += conversions_of(scene, things)
    probing = scene.probing
    wanted = probing.c_type_class if is_c else probing.type_class
    helpers = {name: _helper(scene, things, routes) for name, routes in probing.helpers.items()}
    trail = _trail(scene, subject)
    found: dict[str, Candidate] = {}
    for chain in _constants(scene, things, wanted, is_c):
        found[chain.outer.text] = _candidate(chain, _rank_of_constant(chain), is_c)
    for thing in things:
        for chain in _chains(scene, _start(thing, is_c), helpers):
            held = chain.outer.held
            is_unknown = held is None and not is_c and not thing.is_indirect
            if is_unknown or (chain.outer.is_indirect and scene.is_a(held, [wanted])):
                found.setdefault(
                    chain.outer.text, _candidate(chain, _rank(scene, chain, trail), is_c)
                )
    return [each for each in found.values() if not scene.may_come_back(each.text)]


def _start(thing: Thing, is_c: bool) -> _Chain:
    return _Chain(thing, thing, thing if is_c else thing._replace(text=_SELF, guards=()))


def _helper(scene: Scene, things: Sequence[Thing], routes: Mapping[str, str]) -> _Helper | None:
    usable = [each for each in things if each.is_alive and each.held and not each.held.const]
    found = (
        _Helper(each, route)
        for class_name, route in routes.items()
        for each in usable
        if scene.is_a(each.held, [class_name])
    )
    return next(found, None)


def _chains(scene: Scene, chain: _Chain, helpers: Mapping[str, _Helper | None]) -> Iterator[_Chain]:
    yield chain
    held = chain.outer.held
    if not chain.outer.is_alive or chain.length == _MAX_STEPS:
        return
    # Each step from a type leads to another, so only what the program holds is taken apart.
    if chain.length and scene.is_a(held, scene.view.symbols.library.habits.types):
        return
    for step in scene.probing.steps:
        helper = helpers[step.helper] if step.helper else None
        if step.helper and (helper is None or chain.helper not in (None, helper.thing)):
            continue
        if scene.is_a(held, step.classes) and not scene.is_a(held, step.unless):
            yield from _chains(scene, _stepped(scene, chain, step, helper), helpers)


def _constants(scene: Scene, things: Sequence[Thing], wanted: str, is_c: bool) -> list[_Chain]:
    for steps in (each for each in scene.probing.constants if each[0].gives.name == wanted):
        if not steps[0].classes:
            if any(scene.body.unit.file.mentions(each.result) for each in steps):
                made = (scene.thing(each.result, each.gives, is_alive=True) for each in steps)
                return [_start(each, is_c) for each in made]
            continue
        for thing in things:
            if thing.is_alive and scene.is_a(thing.held, steps[0].classes):
                return [_stepped(scene, _start(thing, is_c), each, None) for each in steps]
    return []


def _stepped(scene: Scene, chain: _Chain, step: Step, helper: _Helper | None) -> _Chain:
    inner_helper = helper and helper._replace(thing=helper.thing._replace(text=_HELPER))
    guards = list(chain.inner.guards_of_use)
    guards += [_HELPER] * bool(helper and helper.thing.is_indirect)
    guards += [_filled(scene, step.guard, chain.inner, inner_helper)] * bool(step.guard)
    outer, inner = (
        scene.thing(_filled(scene, step.result, *each), step.gives, is_alive=True)
        for each in ((chain.outer, helper), (chain.inner, inner_helper))
    )
    return _Chain(
        chain.start,
        outer,
        inner._replace(guards=tuple(guards)),
        helper.thing if helper else chain.helper,
        chain.length + 1,
        chain.is_downcast or step.is_downcast,
    )


def _filled(scene: Scene, template: str, subject: Thing, helper: _Helper | None) -> str:
    def value(hole: re.Match[str]) -> str:
        thing, route = (subject, "") if hole[1] == "self" or helper is None else helper
        if route:
            return scene.prefix(thing, route.removesuffix("()")) + route + (hole[2] or "")
        if hole[2] == ".":
            return scene.prefix(thing, re.split(r"\W", template[hole.end() :])[0])
        is_by_reference = not hole[2] and thing.is_indirect and _goes_by_reference(scene, thing)
        return "*" * is_by_reference + thing.text + (hole[2] or "")

    return HOLE.sub(value, template)


def _goes_by_reference(scene: Scene, thing: Thing) -> bool:
    """As a context or a builder does, unless it is a handle of the C API."""
    prefixes = scene.view.symbols.library.habits.function_prefixes
    is_handle = thing.held is not None and thing.held.name.startswith(prefixes)
    return calls.is_steady(scene.view, thing.held) and not is_handle


def _candidate(chain: _Chain, rank: tuple[int, ...], is_c: bool) -> Candidate:
    start, inner, helper = chain.start, chain.inner, chain.helper
    way, guards, probed = "", inner.guards, inner.text
    if not is_c:
        tested = " && ".join(dict.fromkeys(inner.guards)) or "true"
        definition = _LIBRARY_NAME.sub("ptrfix_", f"({tested}), ({inner.text})")
        name = f"ptrfix_way_{id_of(definition)}"
        way = f"#ifndef {name}\n#define {name} {name}\nPTRFIX_WAY({name}, {definition})\n#endif\n"
        guards = (*start.guards, *(helper.guards if helper else ()))
        probed = f"{name}(0, {start.text}, {helper.text if helper else 0})"
    if guards:
        probed = f"{' && '.join(dict.fromkeys(guards))} ? {probed} : 0"
    held = chain.outer.held and chain.outer.held._replace(pointers=1, reference=False)
    names = start.locals | (helper.locals if helper else frozenset())
    return Candidate(chain.outer.text, probed, way, held, names, rank)


def _trail(scene: Scene, subject: Node) -> dict[str, int]:
    """The expressions that the pointer is made from, each with the number of variables between."""
    view = scene.view
    found: dict[str, int] = {}
    pending = [(subject, 0)]
    for value, distance in pending:
        for node in syntax.descendants(value):
            key = view.spelled(node)
            if key in found:
                continue
            found[key] = distance
            local = scopes.find_local(view, key, node) if key.isidentifier() else None
            if local and local.node and distance < _MAX_TRAIL:
                earlier = (
                    each
                    for each in flow.uses(view, local.node)
                    if each.start_byte < node.start_byte
                )
                values = (local.value, *map(flow.assigned_value, earlier))
                pending += ((each, distance + 1) for each in values if each)
    return found


def _rank(scene: Scene, chain: _Chain, trail: Mapping[str, int]) -> tuple[int, int]:
    start = chain.start
    cost = start.hops + chain.length + chain.is_downcast * _DOWNCAST_COST
    if distances := [trail[each] for each in (start.key, *start.locals) if each in trail]:
        return _ON_THE_TRAIL, min(distances) + cost
    # What the alignment is taken from tells more than a bystander. An index does not.
    is_named = any(scene.view.spelled(each) == start.key for each in scene.operands)
    is_value = scene.is_a(start.held, scene.view.symbols.library.habits.erasable)
    return _ELSEWHERE if cost else _VARIABLE, cost - _MAX_STEPS * (is_named and not is_value)


def _rank_of_constant(chain: _Chain) -> tuple[int, int]:
    """One that must first fetch a context reads worse than a member that holds it."""
    calls_made = chain.outer.text.count("(")
    return (_CONSTANT, 0) if calls_made <= 1 else (_ELSEWHERE, calls_made)
