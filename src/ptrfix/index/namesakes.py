"""Where a name cannot mean a global, since it lacks the global's namespace."""

import re
from collections.abc import Collection, Sequence

from tree_sitter import Node

from ptrfix.cpp import syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.declarations import Kind
from ptrfix.cpp.lexing import has_word
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.symbols import Member
from ptrfix.index.project import FRAGMENTS, Index, Mention
from ptrfix.memo import lasting

# A `using`, an alias, an inline namespace, or a macro that may open it.
_OPENING = (
    rb"\b(?:using|inline|namespace\s+\w+\s*=)[\w\s:]*\b%s\b"
    rb"|#\s*define\b(?:\\\r?\n|.)*\b(?:namespace|%s(?!\s*::))\b"
)
_BEFORE_VALUE = re.compile(rb"[={]")


def closed_namespaces(project: Index, mentions: Sequence[Mention]) -> set[str]:
    """The innermost ones of the variables of that name. Empty if one can be named from outside."""
    spaces = set()
    for body, name in mentions:
        found = _lookup(body, syntax.with_qualifiers(name))
        for each in (each for each in found.declarations if each.kind is Kind.VARIABLE):
            space = each.scope[-1] if each.scope and found.owner is None else ""
            if not space.isidentifier() or _is_opened(project, space):
                return set()
            spaces.add(space)
    return spaces


def is_outside(body: Body, name: Node, spaces: Collection[str]) -> bool:
    """Whether the name has no qualifier, and stands in none of the namespaces."""
    if name.child_count or body.path.endswith(FRAGMENTS):
        return False
    # The initialiser of `T space::name = ...` is inside that namespace too.
    if any(has_word(_BEFORE_VALUE.split(body.view.code, 1)[0], each) for each in spaces):
        return False
    return set(method_at(body.view, name).scope.path).isdisjoint(spaces)


def _lookup(body: Body, name: Node) -> Member:
    return body.view.symbols.lookup(syntax.compact(name), method_at(body.view, name).scope)


@lasting
def _is_opened(project: Index, namespace: str) -> bool:
    opening = re.compile(_OPENING % (namespace.encode(), namespace.encode()))
    return any(opening.search(file.masked) for file in project.mentioning(namespace))
