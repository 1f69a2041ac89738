"""The names through which code can get at a whole object without naming its class."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from ptrfix.cpp.control.bodies import declaration_around
from ptrfix.cpp.parsing.classes import has_constructor
from ptrfix.cpp.text.files import SOURCE_FILE, SourceFile
from ptrfix.cpp.text.headings import (
    declared_names,
    heading_of,
    is_function,
    is_unnamed_call,
    without_parameters,
)
from ptrfix.cpp.text.lexing import word_offsets
from ptrfix.cpp.text.outline import Block
from ptrfix.index.project import (
    Index,
    Place,
    may_be_made_by_macro,
    places_matching,
    places_using,
)
from ptrfix.index.visibility import files_seeing
from ptrfix.memo import lasting

_MAX_NAMES = 1000
_MAX_PLACES = 3000
# But not as in `T *first, second;`.
_POINTS = re.compile(rb"\s*(?:const\s*)?\*(?![^;{}]*,\s*\w+\b\s*(?:[,;=[_]|[A-Z_]{3}|$))")
_QUALIFIES = re.compile(rb"\s*::(?!\s*\w*(?:reference|iterator|pointer|_type)\b)")
_DEDUCED = re.compile(rb"\b(?:auto|decltype|_*typeof_*)\b")
_DEDUCED_BRACES = re.compile(rb"typeof\w*\s*\([^;{}]*[=)]\s*\{")
_DEDUCED_ALIAS = re.compile(rb"typedef[^;{}]*typeof")
_ALIAS = re.compile(rb"\b(?:typedef|using)\b")
_ENDS_THERE = re.compile(rb"\s*;")
_DERIVED = re.compile(rb"\b(?:class|struct)\b[^;()]*?[^:]:(?!:)")


@dataclass(frozen=True, eq=False)
class Carriers:
    names: list[str]
    places: list[Place]  # the declarations that use one of them


class _Use(NamedTuple):
    """A declaration, and the class or namespace that it stands in."""

    place: Place
    home: SourceFile
    block: Block

    @property
    def heading(self) -> bytes:
        return heading_of(self.place.file, self.place.span)


@lasting
def carriers_of(project: Index, file: SourceFile, block: Block, by_braces: bool) -> Carriers | None:
    """The class's names, and the variables, functions, aliases and classes that hold or lead to it.

    A holder's own holders count if braces reach through it, or else if a copy does.
    None if they are too many to follow.
    """
    # A variable may be named like its struct, and the type is the one that counts.
    is_type = dict(sorted(_names_of_class(file, block, True, by_braces), key=itemgetter(1)))
    pending = list(is_type)
    # Any file can free or clear what a header's class points at, without its definition.
    is_bounded = by_braces or SOURCE_FILE.search(file.path)
    seeing = files_seeing(project, file.path, block.path) if is_bounded else None
    places: dict[Place, None] = {}
    is_narrow = by_braces and not _deduces_braces_in_c(project)
    for name in pending:
        matters = partial(_may_get_braces, is_type[name]) if is_narrow else None
        for place in places_using(project, name, matters, seeing):
            places[place] = None
            places |= dict.fromkeys(_methods_with_this(place, name) if is_type[name] else ())
            uses = _uses(project, place, name)
            found = (one for use in uses for one in _holders(use, name, is_type[name], by_braces))
            for holder, passes_on in list(found):
                if holder not in is_type or passes_on > is_type[holder]:
                    is_type[holder] = passes_on
                    pending.append(holder)
            if len(is_type) > _MAX_NAMES or len(places) > _MAX_PLACES:
                return None
    return Carriers(list(is_type), list(places))


def _may_get_braces(is_type: bool, file: SourceFile, _start: int, end: int) -> bool:
    """In C, braces make an object only after the name of its type, or after `typeof`."""
    return not file.is_c or (is_type and not _POINTS.match(file.masked, end))


@lasting
def _deduces_braces_in_c(project: Index) -> bool:
    places = (places_matching(project, each) for each in (_DEDUCED_BRACES, _DEDUCED_ALIAS))
    return any(each.file.is_c for each in chain(*places))


def _use_at(file: SourceFile, offset: int) -> _Use:
    span = file.outline.declaration_at(offset)
    return _Use(Place(file, span), file, file.outline.block_at(span.start)[0])


def _uses(project: Index, place: Place, name: str) -> Iterator[_Use]:
    """The declaration, and those with the name that its macros make."""
    written = _Use(place, place.file, place.file.outline.block_at(place.span.start)[0])
    yield written
    if may_be_made_by_macro(project, place, name):
        made = _expanded_file(project, place)
        for use in {_use_at(made, at): None for at in word_offsets(made.masked, name.encode())}:
            yield written._replace(place=use.place) if use.block is made.outline.root else use


@lasting
def _expanded_file(project: Index, place: Place) -> SourceFile:
    return SourceFile(place.file.path, project.expanded(place))


def _class_defined_by(place: Place) -> Block | None:
    outline = place.file.outline
    inner, _ = outline.block_at(outline.code.find(b"{", *place.span) + 1)
    return inner if place.span.holds(inner.start) and inner.is_class else None


def only_defines_class(place: Place) -> bool:
    """Each of its members is then a place of its own, if it uses a name that is searched for."""
    block, outline = _class_defined_by(place), place.file.outline
    return block is not None and bool(_ENDS_THERE.match(outline.code, outline.ends[block] + 1))


def _methods_with_this(place: Place, name: str) -> Iterator[Place]:
    """Inside the class, `this` names a whole object."""
    if (block := _class_defined_by(place)) and block.path[-1] == name:
        file = place.file
        for at in word_offsets(file.masked, b"this", *place.span):
            yield Place(file, declaration_around(file, at))


def _holders(use: _Use, name: str, is_type: bool, by_braces: bool) -> Iterator[tuple[str, bool]]:
    """What takes on the name's type, each with whether it is a type whose own holders count."""
    # A callee that replaces its argument names the type itself. Its caller writes the braces.
    outer = _ends_of(name, without_parameters(use.heading)) if is_type else []
    after = _ends_of(name, use.heading) if is_type and by_braces else outer
    if after and (inner := _class_defined_by(use.place)) and _DERIVED.search(use.heading):
        # A constructor stops braces, but a base such as `vector<T>` has methods that take them.
        is_open = not (by_braces and has_constructor(use.place.file, inner)) or "<" in inner.bases
        return _names_of_class(use.place.file, inner, is_open, by_braces)
    if not all(map(_POINTS.match, after)) or _DEDUCED.search(use.heading):
        return _declared(use, True, by_braces)
    is_alias = _ALIAS.search(use.heading) is not None
    return ((each, is_alias) for each in (declared_names(use.heading) if outer else ()))


def _ends_of(name: str, text: bytes) -> list[bytes]:
    """What follows each use of the name as a type."""
    rests = (text[at + len(name) :] for at in word_offsets(text, name.encode()))
    return [each for each in rests if not _QUALIFIES.match(each)]


def _declared(use: _Use, is_open: bool, by_braces: bool) -> Iterator[tuple[str, bool]]:
    """What it declares, and the class that holds or takes the object through that."""
    heading, file, block = use.heading, use.home, use.block
    is_alias = _ALIAS.search(heading) is not None
    yield from ((each, is_alias and is_open) for each in declared_names(heading))
    if not block.is_class or is_alias:
        return
    if not is_function(heading):
        is_closed = has_constructor(file, block) and (by_braces or b"&" in heading)
        yield from _names_of_class(file, block, is_open and not is_closed, by_braces)
    elif by_braces and is_unnamed_call(heading, block.path[-1]):
        yield from _names_of_class(file, block, is_open, by_braces)


def _names_of_class(
    file: SourceFile, block: Block, is_open: bool, by_braces: bool
) -> Iterator[tuple[str, bool]]:
    """With the objects and aliases that follow its closing brace."""
    if name := block.path[-1].partition("<")[0]:
        yield name, is_open
    end = file.outline.ends[block] + 1
    if not (name and _ENDS_THERE.match(file.outline.code, end)):
        yield from _declared(_use_at(file, end), is_open, by_braces)
