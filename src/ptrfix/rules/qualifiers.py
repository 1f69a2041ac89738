"""Qualify a library's names as the site needs, and follow the file's habit about `llvm::`."""

import re

from tree_sitter import Node

from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.views import View
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import word_offsets
from ptrfix.cpp.text.outline import ScopePath
from ptrfix.memo import remembered
from ptrfix.rules.bare_names import is_visible

_QUALIFIED = re.compile(r"(?<![\w:])(\w+)::(\w+)(?:::(\w+))?")
_MAY_BE_BARE = re.compile(r"[A-Z]\w*|cast|isa")


def in_local_style(view: View, text: str, site: Node) -> str:
    def respelled(match: re.Match[str]) -> str:
        namespace, name, inner = match.groups()
        is_inner = inner and view.symbols.library.is_namespace(f"{namespace}::{name}")
        if is_inner and is_visible(view, (namespace, name), inner, site):
            return inner  # no habit would write such a name out
        return _qualified(view, namespace, name, site) + (f"::{inner}" if inner else "")

    return _QUALIFIED.sub(respelled, text)


def _qualified(view: View, namespace: str, name: str, site: Node) -> str:
    library, whole = view.symbols.library, f"{namespace}::{name}"
    if (
        namespace in library.namespaces
        and _MAY_BE_BARE.fullmatch(name)
        and _prefers_bare(view.symbols.includes.main, name, library.lists["everyday-classes"])
        and is_visible(view, (namespace,), name, site)
    ):
        return name
    is_foreign = whole in library.bases or name in library.members.get(namespace, ())
    return f"::{whole}" if is_foreign and _is_hidden(view, namespace, site) else whole


def _is_hidden(view: View, namespace: str, site: Node) -> bool:
    """Whether the project has an inner namespace of that name, which the site finds first."""
    symbols = view.symbols
    if _is_written_from_root(view, namespace):
        return True  # the declaration's author saw a need, perhaps where a macro is used
    around = (tuple(filter(None, e)) for e in symbols.namespaces_in(method_at(view, site).scope))
    own = {each for each in around if each and not symbols.library.owns(each[0])}
    return bool(own) and not own.isdisjoint(_scopes_holding(symbols.includes, namespace))


@remembered
def _is_written_from_root(view: View, namespace: str) -> bool:
    rooted = b"::%s::" % namespace.encode()
    return rooted in view.code and re.search(rb"(?<![\w>])" + rooted, view.code) is not None


@remembered
def _scopes_holding(includes: Includes, namespace: str) -> set[ScopePath]:
    opening = re.compile(rf"namespace\s[\w:\s]*?\b{namespace}\b(?!\s*;)".encode())
    files = (each for each in includes.mentioning(namespace) if opening.search(each.source))
    paths = (tuple(filter(None, each)) for file in files for each in file.outline.blocks)
    return {each[: each.index(namespace)] for each in paths if namespace in each}


@remembered
def _prefers_bare(file: SourceFile, name: str, everyday: tuple[str, ...]) -> bool:
    for names in ((name,), everyday):
        if offsets := [at for each in names for at in word_offsets(file.masked, each.encode())]:
            return 2 * sum(file.masked.endswith(b"::", 0, at) for at in offsets) <= len(offsets)
    return True
