"""The values that braces give a member without naming it."""

import math
import re
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.names.symbols import class_type, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search, syntax, uncertain
from ptrfix.cpp.parsing.classes import has_constructor, has_virtual_method, members_in_order
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import Span, directives_in, has_word
from ptrfix.cpp.text.outline import Block
from ptrfix.cpp.text.types import CppType, agreed
from ptrfix.cpp.uses import calls
from ptrfix.index.braces import made_by, outermost_lists
from ptrfix.index.carriers import Carriers, carriers_of, only_defines_class
from ptrfix.index.parentheses import is_made_with_parentheses
from ptrfix.index.project import Index, Mention, Place, bodies_matching
from ptrfix.index.templates import parts_of, templates_given
from ptrfix.memo import lasting, remembered

# A list ends in a value or a list, or holds a lambda. A block ends in `;`.
_NO_STATEMENT = rb"(?!\s*(?:if|do|for|while|switch)\b|[^{}]*;)"
_BRACED_VALUE = re.compile(
    rb"[^\s;{}]\s*\}|(?:[=(,[]|\breturn)\s*\{%s|[\w>](?<!\bdo)(?<!\belse)\s*\{\s*\}|[,{]\s*\["
    % _NO_STATEMENT
)
_UNCERTAIN_LIST = re.compile(re.escape(uncertain.OPENS_BODY) + rb"\s*\{[^;]*[^\s;{}]\s*\}")
_SKIPPING = ("initializer_pair", "parameter_pack_expansion")


class Unread(NamedTuple):
    """Code that may fill an object in a way that is not understood."""

    file: SourceFile
    offset: int
    reach: float = math.inf  # how many of its first members that may set


def initialisers_of(
    project: Index, owner: str, file: SourceFile, member: str, may_search: bool
) -> list[Mention] | Unread:
    """`file` defines the class."""
    if not (blocks := file.outline.blocks.get(path_of(owner))):
        return Unread(file, 0)
    block = blocks[0]
    if _is_in_union(file, block, member):
        return Unread(file, block.start)
    if has_constructor(file, block) or has_virtual_method(file, block):
        return []
    if not (carriers := carriers_of(project, file, block, True) if may_search else None):
        return Unread(file, block.start)
    names = members_in_order(file, block)
    # Each member before it takes an item at least, however braces are nested or left out.
    position = list(filter(None, names)).index(member) if member in names else 0
    unread = (each for each in _unread(project, carriers, owner) if each.reach > position)
    if first := next(unread, None):
        return first
    found = []
    for body, listed in _lists_for(project, carriers, owner):
        items = listed.named_children
        if all(each.type == "initializer_pair" and syntax.text(each)[0] == "." for each in items):
            items = [
                each.children[-1]
                for each in items
                if syntax.compact(each.children[0]) == f".{member}"
            ]
        elif _reach_of(body, listed) <= position:
            continue
        elif block.bases or not _is_one_item_each(body, listed, owner, names, member):
            return Unread(body.unit.file, body.offset_of(listed))
        else:
            items = items[names.index(member) :][:1]
        found += [Mention(body, each) for each in items]
    return found


def _is_in_union(file: SourceFile, block: Block, member: str) -> bool:
    """Then a write of any other member sets it too."""
    inside = Span(block.start, file.outline.ends[block])
    if directives_in(file.directives, inside) and has_word(file.masked[slice(*inside)], "union"):
        return True  # the outline shows only one branch of an `#if` that opens braces
    for declared in search.members(file, block, member):
        inner = file.outline.block_at(declared.offset)[0]
        while inner.is_class and inner is not block:
            if inner.keyword == "union":
                return True
            inner = file.outline.block_at(inner.start - 2)[0]  # before the brace
    return block.keyword == "union"


def _reach_of(body: Body, listed: Node) -> float:
    """The most items that it, or a list inside it, may have."""
    lists = [each for each in syntax.descendants(listed) if each.type == "initializer_list"]
    items = (item for each in lists for item in each.named_children)
    if body.unseen or listed.has_error or any(_is_irregular(body.view, each) for each in items):
        return math.inf
    return max(each.named_child_count for each in lists)


def _is_irregular(view: View, item: Node) -> bool:
    """Whether it may stand for several items, or for none, or skip some members."""
    is_macro = item.type == "identifier" and view.symbols.includes.macros(syntax.text(item))
    is_uncertain = is_macro or view.code.startswith(uncertain.OPENS_USE, item.start_byte)
    return item.type in _SKIPPING or bool(is_uncertain) or calls.is_unseen_macro(view, item)


def _is_one_item_each(
    body: Body, listed: Node, owner: str, members: list[str], member: str
) -> bool:
    """Up to the member. An aggregate without braces takes several."""
    view, items = body.view, listed.named_children
    if member not in members or len(items) > len(members) or listed.has_error:
        return False
    *before, _ = own = members[: members.index(member) + 1]
    if "" in own or any(each.type in _SKIPPING for each in items):
        return False
    return not any(
        _is_irregular(view, item) or _may_take_more(view, owner, name, item)
        for name, item in zip(before, items, strict=False)
    )


def _may_take_more(view: View, owner: str, member: str, item: Node) -> bool:
    found = view.symbols.member(class_type(path_of(owner)), member)
    held = agreed(view.symbols.type_of(each, found.owner) for each in found.declarations)
    if held is None or item.type == "initializer_list":
        return False
    given, written = type_of(view, item), found.declarations[0].type
    # An alias of an array reads as a pointer, as a library's handle does.
    if written and held.pointers - written.pointers > calls.is_described(view, held):
        return given is None or given.pointers != held.pointers
    return _is_aggregate(view, held) and not view.symbols.is_a(given, [held.name])


def _is_aggregate(view: View, held: CppType) -> bool:
    defined = view.symbols.definition(held.name) if calls.is_project_class(view, held) else None
    return held.name.endswith("::array") or (defined is not None and not has_constructor(*defined))


@remembered
def _lists_for(project: Index, carriers: Carriers, owner: str) -> list[Mention]:
    """The braced lists that make an object of the class."""
    places = (each for each in _places(carriers) if _survey(project, each, carriers, owner)[0])
    return [
        each for place in places for each in _lists_in(project, place, owner, carriers.names)[0]
    ]


def _places(carriers: Carriers) -> Iterator[Place]:
    return filterfalse(only_defines_class, carriers.places)


def _unread(project: Index, carriers: Carriers, owner: str) -> Iterator[Unread]:
    for place in _places(carriers):
        yield from _survey(project, place, carriers, owner)[1]
    for template in templates_given(project, carriers):
        yield from _unread_in_template(project, template)


@lasting
def _survey(
    project: Index, place: Place, carriers: Carriers, owner: str
) -> tuple[bool, list[Unread]]:
    """Whether some list there makes such an object, and what else may."""
    if is_made_with_parentheses(project, place, owner, carriers.names):
        return False, [Unread(place.file, place.span.start)]
    lists, unread = _lists_in(project, place, owner, carriers.names)
    return bool(lists), unread


@lasting
def _unread_in_template(project: Index, template: Place) -> list[Unread]:
    """The braces whose type may be any that the template is given."""
    return [each for place in parts_of(template) for each in _lists_in(project, place, "", [])[1]]


def _lists_in(
    project: Index, place: Place, owner: str, carriers: list[str]
) -> tuple[list[Mention], list[Unread]]:
    bodies = bodies_matching(project, place, _BRACED_VALUE)
    is_hidden = any(_UNCERTAIN_LIST.search(each.view.code) for each in bodies or ())
    inside = directives_in(place.file.directives, place.span)
    if bodies is None or is_hidden or any(each.keyword == "include" for each in inside):
        return [], [Unread(place.file, place.span.start)]
    found: list[Mention] = []
    unread = []
    for body, listed in ((one, each) for one in bodies for each in outermost_lists(one)):
        if (made := made_by(body, listed, owner, carriers)) is None:
            unread.append(Unread(place.file, body.offset_of(listed), _reach_of(body, listed)))
        found += [Mention(body.around(each), each) for each in made or ()]
    return found, unread
