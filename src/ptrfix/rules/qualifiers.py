"""Follow the file's habit of writing or leaving out `llvm::`."""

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

_QUALIFIED = re.compile(r"(?<![\w:])(\w+)::([A-Z]\w*|(?:cast|isa)(?=<))")


class _Using(NamedTuple):
    offset: int
    path: ScopePath
    branch: Branch


def in_local_style(view: View, text: str, site: Node) -> str:
    everyday = view.symbols.library.lists["everyday-classes"]

    def respelled(match: re.Match[str]) -> str:
        namespace, name = match.groups()
        is_bare = (
            namespace in view.symbols.library.namespaces
            and not view.in_macro
            and _is_visible(view, namespace, name, site)
            and _prefers_bare(view.symbols.includes.main, name, everyday)
        )
        return name if is_bare else match[0]

    return _QUALIFIED.sub(respelled, text)


def _is_visible(view: View, namespace: str, name: str, site: Node) -> bool:
    """Whether the bare name means the library's here, by a `using` that is already in force."""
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
    if view.block.path[:1] == (namespace,):
        return True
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
    """Those outside functions that make `namespace::name` visible."""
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
