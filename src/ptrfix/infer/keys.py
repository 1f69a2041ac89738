"""The keys under which a user states a pointee."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import callee
from ptrfix.cpp.names.symbols import path_of
from ptrfix.cpp.parsing import search, syntax
from ptrfix.cpp.parsing.declarations import Kind
from ptrfix.cpp.text.lexing import word_offsets
from ptrfix.cpp.text.outline import ScopePath
from ptrfix.cpp.uses.cells import Cell, Storage
from ptrfix.index.functions import Function, class_of_method, signature_of
from ptrfix.index.project import Index
from ptrfix.infer.terms import Value
from ptrfix.rules.schema import FACT_KEY


class Key(NamedTuple):
    """What a user's fact is about."""

    home: ScopePath  # empty for a member, too, if its class is unknown
    name: str
    suffix: str  # `()`, `(parameter)` or `[]`
    is_member: bool = False


def call_key(call: Value) -> Key | None:
    """None for a local that is called, since another function may have one of its name."""
    view, name = call.body.view, syntax.callee_name(call.node)
    if call.node.children[0].type == "identifier" and scopes.find_local(view, name, call.node):
        return None
    owner, declarations = callee(view, call.node)
    if owner is not None or syntax.receiver(call.node):
        return Key(path_of(owner.name) if owner else (), name, "()", is_member=True)
    homes = {each.scope for each in declarations}
    return Key(homes.pop() if len(homes) == 1 else (), name, "()")


def cell_key(cell: Cell) -> Key:
    if cell.storage is Storage.MEMBER:
        return Key(path_of(cell.owner) if cell.owner else (), cell.name, "", is_member=True)
    if cell.home is None:
        return Key((), cell.name, "")
    return Key(cell.home.scope, cell.name, "", cell.home.is_in_class)


def function_key(function: Function, parameter: str) -> Key | None:
    """That of an override has its own class, and so speaks of no other."""
    if function.is_lambda:
        return None
    owner, scope, _ = signature_of(function)
    home = class_of_method(function).name if owner else scope
    return Key(path_of(home) if home else (), function.name, f"({parameter})", owner is not None)


def is_global(project: Index | None, name: str) -> bool:
    """A key that starts with such a name speaks of that one, and of no member."""
    files = project.mentioning(name) if project else []
    declared = (each for file in files for each in search.declarations(file, name))
    return any(each.scope == () and each.kind not in (Kind.IMPORT, Kind.ALIAS) for each in declared)


def texts_for(project: Index | None, key: Key, stated: Container[str]) -> Iterator[str]:
    """The stated keys that speak of it, the most exact first."""
    for first in range(len(key.home) + 1):
        text, is_whole = _text(key, first), first == 0 and not _lacks_class(key)
        if text in stated and (is_whole or not is_global(project, (*key.home, key.name)[first])):
            yield text


def to_paste(project: Index | None, key: Key | None) -> str:
    """Nothing if the configuration would reject it, or take it for something else too."""
    if key is None or not FACT_KEY.fullmatch(text := _text(key, 0)):
        return ""
    is_vague = project and _lacks_class(key) and _has_namesakes(project, key.name)
    return "" if is_vague or (project and _is_kept_by_several(project, key)) else text


def _text(key: Key, first: int) -> str:
    return "::".join((*key.home[first:], key.name)) + key.suffix


def _lacks_class(key: Key) -> bool:
    return key.is_member and not key.home


def _is_kept_by_several(project: Index, key: Key) -> bool:
    """A source may have a static function or variable whose name another uses too."""
    files = () if key.is_member else project.mentioning(key.name)
    found = (
        [e for e in search.declarations(file, key.name) if e.scope == key.home] for file in files
    )
    declaring = list(filter(None, found))
    return len(declaring) > 1 and any(e.static for each in declaring for e in each)


def _has_namesakes(project: Index, member: str) -> bool:
    places = (
        file.outline.block_at(at)
        for file in project.mentioning(member)
        for at in word_offsets(file.masked, member.encode())
    )
    classes = {block.path for block, is_nested in places if block.is_class and not is_nested}
    return len(classes) > 1 or is_global(project, member)
