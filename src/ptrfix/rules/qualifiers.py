"""Qualify a library's names as the site needs, and follow the file's habit about `llvm::`."""

import re
from itertools import chain
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.branches import Branch
from ptrfix.cpp.declarations import Kind
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.includes import Includes
from ptrfix.cpp.inference import resolve_at
from ptrfix.cpp.lexing import word_offsets
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.outline import ScopePath
from ptrfix.cpp.scopes import find_local
from ptrfix.cpp.search import declarations
from ptrfix.cpp.types import CppType
from ptrfix.cpp.views import View
from ptrfix.memo import remembered

_QUALIFIED = re.compile(r"(?<![\w:])(\w+)::(\w+)(?:::(\w+))?")
_MAY_BE_BARE = re.compile(r"[A-Z]\w*|cast|isa")


class _Using(NamedTuple):
    offset: int
    path: ScopePath
    branch: Branch


def in_local_style(view: View, text: str, site: Node) -> str:
    def respelled(match: re.Match[str]) -> str:
        namespace, name, inner = match.groups()
        if inner and _is_in_used_namespace(view, (namespace, name), inner, site):
            return inner
        return _qualified(view, namespace, name, site) + (f"::{inner}" if inner else "")

    return _QUALIFIED.sub(respelled, text)


def _is_in_used_namespace(view: View, path: ScopePath, name: str, site: Node) -> bool:
    """For a name in an inner namespace of a library, which no habit would write out."""
    symbols, scope = view.symbols, method_at(view, site).scope
    if view.in_macro or not symbols.library.owns(path[0]) or find_local(view, name, site):
        return False
    owner, found = symbols.lookup(name, scope)
    has_rival = owner is not None or any(each.scope != path for each in found)
    return not has_rival and _is_opened(view, path, name, site)


def _qualified(view: View, namespace: str, name: str, site: Node) -> str:
    library, whole = view.symbols.library, f"{namespace}::{name}"
    if (
        namespace in library.namespaces
        and _MAY_BE_BARE.fullmatch(name)
        and not view.in_macro
        and _is_visible(view, namespace, name, site)
        and _prefers_bare(view.symbols.includes.main, name, library.lists["everyday-classes"])
    ):
        return name
    is_foreign = whole in library.bases or name in library.members.get(namespace, ())
    return f"::{whole}" if is_foreign and _is_hidden(view, namespace, site) else whole


def _is_hidden(view: View, namespace: str, site: Node) -> bool:
    """Whether the project has an inner namespace of that name, which the site finds first."""
    symbols = view.symbols
    around = (tuple(filter(None, e)) for e in symbols.namespaces_in(method_at(view, site).scope))
    own = {each for each in around if each and not symbols.library.owns(each[0])}
    return bool(own) and not own.isdisjoint(_scopes_holding(symbols.includes, namespace))


@remembered
def _scopes_holding(includes: Includes, namespace: str) -> set[ScopePath]:
    opening = re.compile(rf"namespace\s+[\w:]*\b{namespace}\b[\w:\s]*\{{".encode())
    files = (each for each in includes.mentioning(namespace) if opening.search(each.source))
    paths = (tuple(filter(None, each)) for file in files for each in file.outline.blocks)
    return {each[: each.index(namespace)] for each in paths if namespace in each}


def _is_visible(view: View, namespace: str, name: str, site: Node) -> bool:
    """Whether the bare name means the library's here."""
    scope = method_at(view, site).scope
    if find_local(view, name, site) or view.symbols.lookup(name, scope).owner is not None:
        return False
    if name.islower():
        if _has_own_function(view.symbols.includes, namespace, name):
            return False
    elif (
        meant := resolve_at(view, CppType(name), site)
    ) is None or meant.name != f"{namespace}::{name}":
        return False
    return _is_opened(view, (namespace,), name, site)


def _is_opened(view: View, path: ScopePath, name: str, site: Node) -> bool:
    """Whether the site is inside the namespace, or after a `using` that brings the name."""
    if view.block.path[: len(path)] == path:
        return True
    scope = method_at(view, site).scope
    namespace = "".join(f"(?:{each}::)?" for each in path[:-1]) + path[-1]
    main, *headers = view.symbols.includes.project
    in_force = set(view.branch_at(site.start_byte).lineage())
    earlier = (each for each in _usings(main, namespace, name) if each.offset < view.offset)
    included = (
        each
        for header in headers
        for each in _usings(header, namespace, name)
        if set(each.branch.lineage()) <= {header.branches.at(0), header.include_guard}
    )
    return any(
        scope.path[: len(each.path)] == each.path
        for each in chain((each for each in earlier if each.branch in in_force), included)
    )


@remembered
def _has_own_function(includes: Includes, namespace: str, name: str) -> bool:
    """Whether the project has a function or macro that could take the call."""
    declared = (each for file in includes.mentioning(name) for each in declarations(file, name))
    return bool(includes.macros(name)) or any(
        each.kind is not Kind.IMPORT and each.scope != (namespace,) for each in declared
    )


@remembered
def _usings(file: SourceFile, namespace: str, name: str) -> list[_Using]:
    """Those outside functions that make the name visible. `namespace` is a pattern."""
    using = re.compile(rf"using\s+(?:namespace\s+{namespace}|{namespace}::{name})\s*;".encode())
    if not using.search(file.source):
        return []
    starts = (match.start() for match in using.finditer(file.outline.code))
    placed = ((at, *file.outline.block_at(at)) for at in starts)
    return [
        _Using(at, tuple(filter(None, block.path)), file.branches.at(at))
        for at, block, in_function in placed
        if not in_function
    ]


@remembered
def _prefers_bare(file: SourceFile, name: str, everyday: tuple[str, ...]) -> bool:
    for names in ((name,), everyday):
        if offsets := [at for each in names for at in word_offsets(file.masked, each.encode())]:
            return 2 * sum(file.masked.endswith(b"::", 0, at) for at in offsets) <= len(offsets)
    return True
