"""The variables that a macro may declare, where the parser reads something else."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ptrfix.cpp.parsing.declarations import declared_by
from ptrfix.cpp.parsing.expansion import bodies_behind
from ptrfix.cpp.parsing.uncertain import statements_in_bodies
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import NAME

# As in `FOR_EACH(Value *v, list)`.
_DECLARED_IN_ARGUMENT = re.compile(
    rb"[;{})]\s*(?:[A-Z][A-Z\d_]{2,}|\w*for_?each\w*)\s*\(\s*(?:const\s+|struct\s+)*"
    rb"[\w:]+(?:<[^;(){}]*>)?(?:\s*[*&][\s*&]*|\s+)([A-Za-z_]\w*)\s*,"
)


def hidden_names(code: bytes, root: Node) -> frozenset[str]:
    """Of the expanded code of a function."""
    written = _DECLARED_IN_ARGUMENT.findall(code, max(code.find(b"{"), 0))
    return frozenset([*map(bytes.decode, written), *_declared_in_some_builds(code, root)])


def words_behind(includes: Includes, macros: Iterable[bytes]) -> frozenset[str]:
    """The names that these macros may stand for."""
    texts = (text for each in macros for text in bodies_behind(includes, each))
    return frozenset(word.decode() for each in texts for word in NAME.findall(each))


def _declared_in_some_builds(code: bytes, root: Node) -> Iterator[str]:
    for statement in statements_in_bodies(code, root):
        declaration = statement.child_by_field_name("initializer") or statement
        if declaration.type in ("declaration", "for_range_loop"):
            yield from (each.name for each in declared_by(declaration))
