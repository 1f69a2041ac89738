"""Which of the objects in reach belong to the same context as a site."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator

from tree_sitter import Node

from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.names.library import Library
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import line_start
from ptrfix.cpp.uses.accesses import is_only_read
from ptrfix.llvm.holders import Holder, in_member_initializer
from ptrfix.memo import remembered
from ptrfix.scanning import matches

_MAX_DEFINITIONS = 12


def sharing_context(view: View, visible: list[Holder], site: Node) -> list[Holder]:
    """None do, if that is in doubt."""
    lists = view.symbols.library.lists
    kinds = {
        holder.name: kind
        for holder in visible
        for kind in lists["context-bound"]
        if view.symbols.is_a(holder.held, [kind])
    }
    sources = [
        each for each in visible if each.name in kinds and not _is_derived(view, each, kinds)
    ]
    counts = Counter(kinds[each.name] for each in sources)
    is_plural = max(counts.values(), default=0) > 1
    if visible and _makes_contexts(view.symbols):
        return _linked(view, visible, site, as_one_object=not is_plural)
    named = set(names_behind(view, site))
    if own := {each.name for each in sources if each.name in named}:
        return [each for each in visible if len(own) == 1 and own & _made_from(view, each)]
    is_foreign = any(
        kinds[each.name] in lists["context"]
        and each.local is not None
        and (not each.is_parameter or any(not other.is_parameter for other in sources))
        for each in sources
    )
    return [] if is_foreign or is_plural else visible


def names_behind(view: View, expression: Node) -> Iterator[str]:
    """The names in an expression, and in the initializers of the locals that it reads."""
    return map(syntax.text, _identifiers_behind(view, expression))


def _identifiers_behind(view: View, expression: Node, ends: Container[str] = ()) -> Iterator[Node]:
    pending = [expression]
    for current in pending:
        for node in syntax.descendants(current):
            if node.type in ("identifier", "type_identifier"):
                yield node
                name = syntax.text(node)
                local = None if name in ends else scopes.find_local(view, name, node)
                if local and local.value and len(pending) < _MAX_DEFINITIONS:
                    pending.append(local.value)


@remembered
def _makes_contexts(symbols: Symbols) -> bool:
    """Code that makes one of its own may well have two, so there nothing is taken on trust."""
    library = symbols.library
    names = (each.rpartition("::")[2] for each in library.lists["context"])
    files = (file for name in names for file in symbols.includes.mentioning(name))
    return any(_makes_lasting_context(file, library) for file in files)


@remembered
def _makes_lasting_context(file: SourceFile, library: Library) -> bool:
    """One that is a local shows only in its own function, where it is a holder."""

    def found(purpose: str, text: bytes) -> list[int]:
        regexes = (re.compile(each.encode()) for each in library.lists[purpose])
        return [match.start() for regex in regexes for match in matches(regex, text)]

    if not (found("allocates-context", file.source) or found("declares-context", file.source)):
        return False
    return bool(found("allocates-context", file.masked)) or any(
        not file.outline.block_at(at)[1]
        or b"static" in file.masked[line_start(file.masked, at) : at]
        for at in found("declares-context", file.masked)
    )


def _linked(view: View, visible: list[Holder], site: Node, *, as_one_object: bool) -> list[Holder]:
    """The holders with the one origin that the site has. An object's members may count as one."""
    members = {each.name for each in visible if each.is_member and as_one_object}

    def origins(names: Iterable[str]) -> set[str]:
        return {"this" if each in members else each for each in names}

    wanted = origins(_sources(view, site, {each.name for each in visible}))
    return [
        each for each in visible if len(wanted) == 1 and wanted <= origins(_made_from(view, each))
    ]


def _sources(view: View, site: Node, holders: set[str]) -> Iterator[str]:
    """The holders and other names that the site's types are made from, with `this` for a member."""
    for node in _identifiers_behind(view, site, holders):
        name = syntax.text(node)
        if node.type != "identifier" or syntax.is_field(node, "name"):
            continue
        declared, local = type_of(view, node), scopes.find_local(view, name, node)
        if name in holders:
            yield name
        elif declared and declared.is_builtin:
            continue
        elif local is None:
            found = view.symbols.lookup(name, method_at(view, node).scope)
            is_library = found.declarations and all(each.described for each in found.declarations)
            is_described = declared is not None and view.symbols.is_from_library(declared.name)
            if found.owner or not is_library:
                yield "this" if found.owner and (is_library or is_described) else name
        elif not (local.node and flow.initializer(local) and is_only_read(view, local.node)):
            yield name


def _is_derived(view: View, holder: Holder, kinds: dict[str, str]) -> bool:
    """Whether the variable shares its context with another, by the way it is made or stored."""
    local, library = holder.local, view.symbols.library
    if local is None or local.node is None:
        return False
    if holder.is_parameter:
        return _is_stored_in_member(view, local.node)
    if kinds[holder.name] not in library.lists["context"]:
        return True
    makes = library.pattern("allocates-context")
    return local.value is not None and not makes.search(syntax.text(local.value))


@remembered
def _is_stored_in_member(view: View, parameter: Node) -> bool:
    return any(map(in_member_initializer, flow.uses(view, parameter)))


def _made_from(view: View, holder: Holder) -> set[str]:
    value = holder.local.value if holder.local else None
    return {holder.name, *(names_behind(view, value) if value else ())}
