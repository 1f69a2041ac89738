"""Which of the objects in reach belong to the same context as a site."""

import re
from collections import Counter
from collections.abc import Container, Iterator

from tree_sitter import Node

from ptrfix.cpp import flow, scopes, syntax
from ptrfix.cpp.inference import type_of
from ptrfix.cpp.symbols import Symbols
from ptrfix.cpp.views import View
from ptrfix.llvm.holders import Holder, in_member_initializer
from ptrfix.memo import remembered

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
    named = set(names_behind(view, site))
    makes_contexts = bool(visible) and _makes_contexts(view.symbols)
    if makes_contexts and not _comes_only_from(view, site, {each.name for each in visible}):
        return []
    if own := {each.name for each in sources if each.name in named}:
        return [each for each in visible if len(own) == 1 and own & _made_from(view, each)]
    if makes_contexts:
        linked = [each for each in visible if each.name in named]
        return linked if len(linked) == 1 else []
    is_foreign = any(
        kinds[each.name] in lists["context"]
        and each.local is not None
        and (not each.is_parameter or any(not other.is_parameter for other in sources))
        for each in sources
    )
    counts = Counter(kinds[each.name] for each in sources)
    return [] if is_foreign or max(counts.values(), default=0) > 1 else visible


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
    makes = re.compile(symbols.library.pattern("makes-context").pattern.encode())
    names = (each.rpartition("::")[2] for each in symbols.library.lists["context"])
    files = (file for name in names for file in symbols.includes.mentioning(name))
    return any(makes.search(file.source) and makes.search(file.masked) for file in files)


def _comes_only_from(view: View, site: Node, holders: set[str]) -> bool:
    """Whether the site's types are made from the holders and from numbers alone."""
    for node in _identifiers_behind(view, site, holders):
        name = syntax.text(node)
        if name in holders or node.type != "identifier" or syntax.is_field(node, "name"):
            continue
        declared, local = type_of(view, node), scopes.find_local(view, name, node)
        if declared and declared.is_builtin:
            continue
        if not (local and local.node and flow.initializer(local)) or flow.writes(view, local.node):
            return False
    return True


def _is_derived(view: View, holder: Holder, kinds: dict[str, str]) -> bool:
    """Whether the variable shares its context with another, by the way it is made or stored."""
    local, library = holder.local, view.symbols.library
    if local is None or local.node is None:
        return False
    if holder.is_parameter:
        return any(in_member_initializer(use) for use in flow.uses(view, local.node))
    if kinds[holder.name] not in library.lists["context"]:
        return True
    makes = library.pattern("makes-context")
    return local.value is not None and not makes.search(syntax.text(local.value))


def _made_from(view: View, holder: Holder) -> set[str]:
    value = holder.local.value if holder.local else None
    return {holder.name, *(names_behind(view, value) if value else ())}
