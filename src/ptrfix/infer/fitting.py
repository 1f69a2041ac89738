"""Whether the code of a stated fact means at one value what it was written to mean."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from ptrfix.cpp.names.enums import enumerating
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.symbols import Scope, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search
from ptrfix.cpp.text.types import CppType, is_same
from ptrfix.cpp.uses.selection import is_same_member
from ptrfix.index.project import Index
from ptrfix.infer.terms import Value
from ptrfix.rules.templates import Hole, Template, member_after

# A string is matched only to pass over it. A name that follows `.` or `->` is a member's.
STATED_NAME = re.compile(r'"[^"]*"|(?<![\w.:])(?<!->)((?:::)?[A-Za-z_]\w*(?:::\w+)*)')


class Filling(NamedTuple):
    """The types of one hole."""

    given: CppType | None
    meant: CppType | None  # that of the parameter, or the class that declares the member


def misread_name(project: Index | None, template: Template, home: str, at: Value) -> str | None:
    """One that is out of sight at the value, or means something else there than in `home`."""
    text = "".join(each if isinstance(each, str) else "0" for each in template)
    names = filter(None, STATED_NAME.findall(text))
    return next((each for each in names if _is_misread(project, each, home, at)), None)


def _is_misread(project: Index | None, name: str, home: str, at: Value) -> bool:
    symbols, scope = at.body.view.symbols, method_at(at.body.view, at.node).scope
    here, meant = symbols.lookup(name, scope), symbols.lookup(name, Scope(path_of(home)))
    if meant.declarations:
        return meant.declarations != here.declarations
    if here.declarations or symbols.library.owns(name):
        return False
    word = name.rpartition("::")[2]
    if paths := [each.block.path for each in enumerating(symbols.includes, word)]:
        return word == name and any(scope.path[: len(each)] != each for each in paths)
    return project is None or any(search.declarations(e, word) for e in project.mentioning(word))


def fills_as_meant(view: View, template: Template, fillings: Mapping[str, Filling]) -> bool:
    """Not so if an argument is yet to be converted, or a subclass hides a member."""
    return all(
        _fits(view, fillings[part.term.name], member_after(after))
        for part, after in pairwise((*template, ""))
        if isinstance(part, Hole) and part.term.name in fillings
    )


def _fits(view: View, filling: Filling, member: str | None) -> bool:
    given, meant = filling
    if given is None or meant is None or not meant.resolved or is_same(given, meant):
        return True
    if meant.is_builtin and not meant.pointers:
        return meant.is_integer and not meant.is_narrow
    if given.pointers != meant.pointers or not view.symbols.is_a(given, [meant.name]):
        return False
    return member is None or is_same_member(view, given, view, meant, member)
