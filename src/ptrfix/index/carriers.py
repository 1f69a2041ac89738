"""The names through which code can get at a whole object without naming its class."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ptrfix.cpp.files import SOURCE_FILE, SourceFile
from ptrfix.cpp.headings import declared_names, heading_of, is_function, is_unnamed_call
from ptrfix.cpp.lexing import word_offsets
from ptrfix.cpp.outline import Block
from ptrfix.index.project import Index, Place, is_included, macro_names, places_using
from ptrfix.memo import remembered

_MAX_NAMES = 1000
_MAX_PLACES = 3000
_HOLDS_BY_VALUE = re.compile(rb"(?!\s*(?:\*|::|const\s*\*))")
_DEDUCED = re.compile(rb"\b(?:auto|decltype|_*typeof_*)\b")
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

    def takes(self, name: str, is_type: bool) -> bool:
        """Whether what it declares may have the name's type in its own."""
        heading = self.heading
        ends = (at + len(name) for at in word_offsets(heading, name.encode()))
        is_held = is_type and any(_HOLDS_BY_VALUE.match(heading, end) for end in ends)
        return is_held or _DEDUCED.search(heading) is not None


@remembered
def carriers_of(project: Index, file: SourceFile, block: Block, by_braces: bool) -> Carriers | None:
    """The class's names, and the variables, functions, aliases and classes that hold it by value.

    A holder's own holders count if braces reach through it, or else if a copy does.
    None if they are too many to follow.
    """
    is_type = dict(_names_of_class(file, block, True, by_braces))
    pending, seeing = list(is_type), _files_seeing(project, file)
    places: dict[Place, None] = {}
    for name in pending:
        for place in places_using(project, name, within=seeing):
            places[place] = None
            uses = (each for each in _uses(project, place, name) if each.takes(name, is_type[name]))
            for holder, passes_on in (one for use in uses for one in _holders(use, by_braces)):
                if holder not in is_type or passes_on > is_type[holder]:
                    is_type[holder] = passes_on
                    pending.append(holder)
            if len(is_type) > _MAX_NAMES or len(places) > _MAX_PLACES:
                return None
    return Carriers(list(is_type), list(places))


def _files_seeing(project: Index, file: SourceFile) -> set[str] | None:
    """A class of a source file is whole only there, and in what that includes. None for all."""
    if not SOURCE_FILE.search(file.path) or is_included(project, file):
        return None
    return {each.path for each in project.unit(file).symbols.includes.project}


def has_constructor(file: SourceFile, block: Block) -> bool:
    """One that is defaulted or deleted leaves the class an aggregate."""
    name = re.escape(block.path[-1].encode())
    constructor = rb"(?<![~\w])%s\s*\((?![^()]*\)\s*(?:noexcept\s*)?=)" % name
    return re.search(constructor, file.outline.surface(block)) is not None


def _use_at(file: SourceFile, offset: int) -> _Use:
    span = file.outline.declaration_at(offset)
    return _Use(Place(file, span), file, file.outline.block_at(span.start)[0])


def _uses(project: Index, place: Place, name: str) -> Iterator[_Use]:
    """The declaration, and those with the name that its macros make."""
    written = _Use(place, place.file, place.file.outline.block_at(place.span.start)[0])
    yield written
    if made := _made_by_macros(project, place):
        for use in {_use_at(made, at): None for at in word_offsets(made.masked, name.encode())}:
            yield written._replace(place=use.place) if use.block is made.outline.root else use


@remembered
def _made_by_macros(project: Index, place: Place) -> SourceFile | None:
    if macro_names(project).isdisjoint(re.findall(rb"\w+", heading_of(place.file, place.span))):
        return None
    return SourceFile(place.file.path, project.expanded(place))


def _holders(use: _Use, by_braces: bool) -> Iterator[tuple[str, bool]]:
    """Each name with whether it is a type whose own holders count."""
    file, span, _ = use.place
    inner, _ = file.outline.block_at(file.outline.code.find(b"{", *span) + 1)
    if span.holds(inner.start) and inner.is_class and _DERIVED.search(use.heading):
        is_open = not (by_braces and has_constructor(file, inner))
        return _names_of_class(file, inner, is_open, by_braces)
    return _declared(use, True, by_braces)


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
