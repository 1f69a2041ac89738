"""The values that braces give a member without naming it."""

import math
import re
from itertools import filterfalse

from tree_sitter import Node

from ptrfix.cpp import calls, syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.classes import has_constructor, has_virtual_method, members_in_order
from ptrfix.cpp.inference import type_of
from ptrfix.cpp.symbols import class_type, path_of
from ptrfix.cpp.types import CppType, agreed
from ptrfix.cpp.views import View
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
_SKIPS = re.compile(r"\.\.\.|[{,]\s*\.\w")  # a pack, or a designator


def initialisers_of(
    project: Index, owner: str, home: str, member: str, may_search: bool
) -> list[Mention] | None:
    """None if some braces may set the member in a way that is not understood."""
    file = project.file_at(home)
    blocks = file.outline.blocks.get(path_of(owner)) if file else None
    if file is None or not blocks or blocks[0].keyword == "union":
        return None
    block = blocks[0]
    if re.search(rb"\bunion\b", file.outline.code[block.start : file.outline.ends[block]]):
        return None
    if has_constructor(file, block) or has_virtual_method(file, block):
        return []
    carriers = carriers_of(project, file, block, True) if may_search else None
    lists = _lists_for(project, carriers, owner) if carriers else None
    names = members_in_order(file, block)
    if not carriers or lists is None or _may_be_set_by_template(project, carriers, names, member):
        return None
    found = []
    for body, listed in lists:
        items = listed.named_children
        if any(each.type == "initializer_pair" for each in items):
            if not all(syntax.text(each).startswith(".") for each in items):
                return None
            items = [
                each.children[-1] for each in items if syntax.text(each.children[0]) == f".{member}"
            ]
        elif block.bases or not _is_one_item_each(body, items, owner, names, member):
            return None
        else:
            items = items[names.index(member) :][:1]
        found += [Mention(body, each) for each in items]
    return found


def _is_one_item_each(
    body: Body, items: list[Node], owner: str, members: list[str], member: str
) -> bool:
    """Up to the member. A pack gives several, and an aggregate without braces takes several."""
    view = body.view
    if member not in members or len(items) > len(members):
        return False
    for name, item in zip(members[: members.index(member) + 1], items, strict=False):
        if not name or item.type == "parameter_pack_expansion":
            return False
        found = view.symbols.member(class_type(path_of(owner)), name)
        held = agreed(view.symbols.type_of(each, found.owner) for each in found.declarations)
        is_bare = name != member and item.type != "initializer_list"
        is_whole = held and view.symbols.is_a(type_of(view, item), [held.name])
        if is_bare and held and _is_aggregate(view, held) and not is_whole:
            return False
    return True


def _is_aggregate(view: View, held: CppType) -> bool:
    defined = view.symbols.definition(held.name) if calls.is_project_class(view, held) else None
    return held.name.endswith("::array") or (defined is not None and not has_constructor(*defined))


@remembered
def _lists_for(project: Index, carriers: Carriers, owner: str) -> list[Mention] | None:
    """The braced lists that make an object of the class."""
    if (places := _places_making(project, carriers, owner)) is None:
        return None
    return [each for place in places for each in _lists_in(project, place, carriers, owner) or ()]


@lasting
def _places_making(project: Index, carriers: Carriers, owner: str) -> list[Place] | None:
    found = []
    for place in filterfalse(only_defines_class, carriers.places):
        if (lists := _lists_in(project, place, carriers, owner)) is None:
            return None
        found += [place] if lists else []
    return found


def _lists_in(project: Index, place: Place, carriers: Carriers, owner: str) -> list[Mention] | None:
    if is_made_with_parentheses(project, place, owner, carriers.names):
        return None
    if (bodies := bodies_matching(project, place, _BRACED_VALUE)) is None:
        return None
    found: list[Mention] = []
    for body, listed in ((one, each) for one in bodies for each in outermost_lists(one)):
        if (made := made_by(body, listed, owner, carriers.names)) is None:
            return None
        found += [Mention(body.around(each), each) for each in made]
    return found


def _may_be_set_by_template(
    project: Index, carriers: Carriers, members: list[str], member: str
) -> bool:
    """A list that is too short for the members before this one cannot set it."""
    position = list(filter(None, members)).index(member) if member in members else 0
    templates = templates_given(project, carriers)
    return any(_longest_open_list(project, each) > position for each in templates)


@lasting
def _longest_open_list(project: Index, template: Place) -> float:
    """Among the braces whose type may be any that the template is given."""
    longest = 0.0
    for place in parts_of(template):
        if (bodies := bodies_matching(project, place, _BRACED_VALUE)) is None:
            return math.inf
        for body, listed in ((one, each) for one in bodies for each in outermost_lists(one)):
            if made_by(body, listed, "", []) is None:
                text = syntax.text(listed)
                longest = max(longest, math.inf if _SKIPS.search(text) else text.count(",") + 1)
    return longest
