"""Whether a library's name needs no qualifier at a site."""

import re
from itertools import chain
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names.enums import enumerating, local_enumerators, may_be_in_sight
from ptrfix.cpp.names.inference import resolve_at
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.scopes import find_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing.declarations import Kind
from ptrfix.cpp.parsing.search import declarations
from ptrfix.cpp.text.branches import Branch
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import word_offsets
from ptrfix.cpp.text.outline import ScopePath
from ptrfix.cpp.text.types import CppType
from ptrfix.memo import remembered

_PASTED_CLASS = re.compile(rb"\b(?:class|struct)\s+\w+\s*##\s*(\w+)")


class _Using(NamedTuple):
    offset: int
    path: ScopePath
    branch: Branch


def is_visible(view: View, namespace: ScopePath, name: str, site: Node) -> bool:
    if view.in_macro or not _is_opened(view, namespace, name, site):
        return False
    if _has_rival(view, namespace, name, site):
        return False
    return _is_written_bare(view, name) or not _has_blind_spot(view, site)


def _has_rival(view: View, namespace: ScopePath, name: str, site: Node) -> bool:
    includes = view.symbols.includes
    owner, found = view.symbols.lookup(name, method_at(view, site).scope)
    if owner is not None or find_local(view, name, site) or includes.macros(name):
        return True
    if any(each.scope != namespace and not each.described for each in found):
        return True
    if _is_enumerator(view, namespace, name, site) or _is_declared_in_passing(includes, name):
        return True
    if name.islower():
        return _has_own_function(includes, namespace, name)
    meant, whole = resolve_at(view, CppType(name), site), "::".join((*namespace, name))
    is_class = whole in view.symbols.library.bases or len(namespace) == 1
    return is_class and (meant is None or meant.name != whole)


def _is_enumerator(view: View, namespace: ScopePath, name: str, site: Node) -> bool:
    """Of another scope. A library's own tree has many, so there only those in sight count."""
    symbols, scope = view.symbols, method_at(view, site).scope
    return bool(local_enumerators(view, name)) or any(
        not symbols.library.owns("::".join(each.block.path))
        or may_be_in_sight(symbols, each, scope)
        for each in enumerating(symbols.includes, name)
        if not each.is_scoped and each.block.path != namespace
    )


@remembered
def _is_declared_in_passing(includes: Includes, name: str) -> bool:
    """By a macro that pastes a class's name together, or as in `visit(struct Name *)`."""
    parameter = re.compile(rb"[(,]\s*(?:const\s+)?(?:class|struct)\s+%s\b" % name.encode())
    tagged = (f"struct {name}", f"class {name}")
    naming = (each for each in includes.mentioning(name) if any(map(each.mentions, tagged)))
    is_pasted = any(name.endswith(_pasted_endings(each)) for each in includes.project)
    return is_pasted or any(parameter.search(each.source) for each in naming)


@remembered
def _pasted_endings(file: SourceFile) -> tuple[str, ...]:
    found = _PASTED_CLASS.findall(file.source) if file.mentions("##") else []
    return tuple(each.decode() for each in found)


@remembered
def _has_own_function(includes: Includes, namespace: ScopePath, name: str) -> bool:
    """In any namespace, since the arguments of a call may lead there."""
    declared = (each for file in includes.mentioning(name) for each in declarations(file, name))
    return any(each.kind is not Kind.IMPORT and each.scope != namespace for each in declared)


@remembered
def _is_written_bare(view: View, name: str) -> bool:
    """By the end of the site's declaration, which shows that nothing makes the name ambiguous."""
    code, end = view.symbols.includes.main.masked, view.offset + len(view.source)
    offsets = word_offsets(code, name.encode(), 0, end)
    return not all(code.endswith((b"::", b".", b"->"), 0, at) for at in offsets)


def _has_blind_spot(view: View, site: Node) -> bool:
    """A namespace in use whose header was not found, or a header that comes after the site."""
    symbols, scope = view.symbols, method_at(view, site).scope
    if any(offset > view.offset for offset in dict(symbols.includes.main.includes_by_offset)):
        return True
    used = (each for each in symbols.namespaces_in(scope) if each != scope.path[: len(each)])
    return not all(
        symbols.library.owns(each[0]) or _is_in_sight(symbols.includes, each) for each in used
    )


@remembered
def _is_in_sight(includes: Includes, namespace: ScopePath) -> bool:
    headers = (each for each in includes.mentioning(namespace[-1]) if each is not includes.main)
    return any(namespace in each.outline.blocks for each in headers)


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
