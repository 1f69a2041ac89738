"""Enumerations and their enumerators, which are found by their text and not by name lookup."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names import flow
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.scopes import find_local
from ptrfix.cpp.names.symbols import Scope, Symbols, class_type, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import Span, directives_in
from ptrfix.cpp.text.outline import Block, ScopePath
from ptrfix.memo import remembered

ENUMERATION = re.compile(
    rb"\benum\b\s*(?P<scoped>(?:class|struct)\b)?\s*(?P<name>\w*)[^;{}()]*\{(?P<body>[^{}]*)\}"
)
_OPENS_ENUMERATION = re.compile(rb"\benum\b[^;{}()]*\{")
_ENTRY = re.compile(r"\s*(\w+)\s*(?:=\s*(?:(0|[1-9]\d*)[uU]?|([^()<]+?))\s*)?")
_NAMED_TYPE = rb"\b(enum(?:\s+class|\s+struct)?|class|struct|union|namespace|using)\s+%s\b"
_TYPE_NAMED_LAST = rb"typedef\s+(\w+)[^;{}]*\{[^{}]*\}\s*%s\s*;"


class Enumeration(NamedTuple):
    file: SourceFile
    block: Block  # that it stands in
    name: str
    is_scoped: bool
    body: Span


@remembered
def is_enum(includes: Includes, name: str) -> bool:
    """Whether the name is that of an enumeration, and of no other scope."""
    word, files = re.escape(name.encode()), includes.mentioning(name)
    forms = [re.compile(each % word) for each in (_NAMED_TYPE, _TYPE_NAMED_LAST)]
    keywords = {
        found[:4] for file in files for each in forms for found in each.findall(file.masked)
    }
    return keywords == {b"enum"}


@remembered
def enumerating(includes: Includes, name: str) -> list[Enumeration]:
    """Those outside functions that have an enumerator of that name."""
    declares = re.compile(rb"(?:\{|,)\s*%s\b" % re.escape(name.encode()))
    return [
        each
        for file in includes.mentioning(name)
        for each in _enumerations(file)
        if declares.search(file.outline.code, each.body.start - 1, each.body.end)
    ]


@remembered
def _enumerations(file: SourceFile) -> list[Enumeration]:
    found = []
    for match in ENUMERATION.finditer(file.outline.code) if file.mentions("enum") else ():
        block, is_in_function = file.outline.block_at(match.start())
        if not is_in_function:
            name, body = match["name"].decode("latin-1"), Span(*match.span("body"))
            found.append(Enumeration(file, block, name, bool(match["scoped"]), body))
    return found


def may_be_in_sight(symbols: Symbols, enumeration: Enumeration, scope: Scope) -> bool:
    return not enumeration.block.is_class or enumeration.block.path in _classes_of(symbols, scope)


def _classes_of(symbols: Symbols, scope: Scope) -> set[ScopePath]:
    outer = (class_type(scope.path[:end]) for end in range(1, len(scope.path) + 1))
    return {path_of(base.name) for each in outer for base in symbols.lineage(each)}


@remembered
def enumerations_of(view: View, node: Node) -> list[Enumeration]:
    """Those whose enumerator the name may be. Empty if it may be anything else."""
    if node.type not in syntax.NAMES or view.in_macro:
        return []
    symbols, method, spelled = view.symbols, method_at(view, node), syntax.compact(node)
    if find_local(view, spelled, node) or symbols.lookup(spelled, method.scope).declarations:
        return []
    *qualifiers, name = spelled.split("::")
    is_local = _defines_enumeration(view) or spelled.partition("::")[0] in method.scope.generics
    found = [] if is_local else enumerating(symbols.includes, name)
    if qualifiers:
        return [each for each in found if qualifiers[-1] in _qualifiers_for(each)]
    # A base that is out of sight may have a member of that name.
    if found and method.this and symbols.has_unseen_base(method.this):
        return []
    around = {*symbols.namespaces_in(method.scope), *_classes_of(symbols, method.scope)}
    return [each for each in found if not each.is_scoped and each.block.path in around]


def local_enumerators(view: View, name: str) -> list[Node]:
    """The name, wherever an enumeration inside the declaration has it."""
    mentions = flow.mentions(view, name) if view.words.has("enum") else ()
    return [each for each in mentions if each.parent and each.parent.type == "enumerator"]


def is_enumerator(view: View, name: Node) -> bool:
    """Whether its place or its qualifier shows that the name is one."""
    if name.parent is not None and name.parent.type == "enumerator":
        return syntax.is_field(name, "name")
    if name.type != "qualified_identifier":
        return False
    spelled, scope = syntax.compact(name), method_at(view, name).scope
    qualifier = spelled.rpartition("::")[0].rpartition("::")[2]
    is_plain = qualifier.isidentifier() and qualifier not in scope.generics
    is_undeclared = is_plain and not view.symbols.lookup(spelled, scope).declarations
    return is_undeclared and is_enum(view.symbols.includes, qualifier)


@remembered
def _defines_enumeration(view: View) -> bool:
    return view.words.has("enum") and _OPENS_ENUMERATION.search(view.code) is not None


def _qualifiers_for(enumeration: Enumeration) -> tuple[str, ...]:
    return enumeration.name, *(() if enumeration.is_scoped else enumeration.block.path[-1:])


def enumerator_value(view: View, node: Node) -> int | None:
    if node.type not in syntax.NAMES:
        return None
    name, includes = syntax.text(syntax.last_name(node)), view.symbols.includes
    values = {dict(_values(includes, each)).get(name) for each in enumerations_of(view, node)}
    return values.pop() if len(values) == 1 else None


def _values(includes: Includes, enumeration: Enumeration) -> Iterator[tuple[str, int | None]]:
    """Up to the first directive or macro, which may add any number of enumerators."""
    file, body = enumeration.file, enumeration.body
    end = next((each.start for each in directives_in(file.directives, body)), None)
    entries = file.outline.code[body.start : end or body.end].decode("latin-1").split(",")
    value: int | None = -1
    for entry in map(_ENTRY.fullmatch, entries[: -1 if end else None]):
        if entry is None or includes.macros(entry[1]):
            return
        following = None if entry[3] or value is None else value + 1
        value = int(entry[2]) if entry[2] else following
        yield entry[1], value
