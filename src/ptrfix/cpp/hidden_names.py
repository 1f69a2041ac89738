"""The variables that a macro may declare or assign, where the parser reads something else."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.declarations import declared_by
from ptrfix.cpp.expansion import UNCERTAIN
from ptrfix.scanning import offsets

# As in `FOR_EACH(Value *v, list)`.
_DECLARED_IN_ARGUMENT = re.compile(
    rb"[;{})]\s*(?:[A-Z][A-Z\d_]{2,}|\w*for_?each\w*)\s*\(\s*(?:const\s+|struct\s+)*"
    rb"[\w:]+(?:<[^;(){}]*>)?(?:\s*[*&][\s*&]*|\s+)([A-Za-z_]\w*)\s*,"
)
# A macro on a line of its own reads as the type of the variable that the next line assigns.
_ASSIGNED_AFTER_MACRO = re.compile(rb"[;{}]\s*[A-Z][A-Z\d_]{2,}[ \t\r]*\n\s*([A-Za-z_]\w*)\s*=")


def hidden_names(code: bytes, root: Node) -> frozenset[str]:
    """Of the expanded code of a function."""
    patterns = (_DECLARED_IN_ARGUMENT, _ASSIGNED_AFTER_MACRO)
    written = (name for each in patterns for name in each.findall(code, max(code.find(b"{"), 0)))
    return frozenset([*map(bytes.decode, written), *_declared_in_some_builds(code, root)])


def _declared_in_some_builds(code: bytes, root: Node) -> Iterator[str]:
    for end in (at + len(UNCERTAIN) for at in offsets(code, UNCERTAIN.encode())):
        brace = root.descendant_for_byte_range(end - 1, end)
        for statement in brace.parent.named_children if brace and brace.parent else ():
            if statement.type == "declaration":
                yield from (each.name for each in declared_by(statement))
