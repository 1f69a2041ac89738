"""Where the name of a global means something else."""

import re

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.text.files import SOURCE_FILE
from ptrfix.cpp.text.lexing import has_word
from ptrfix.cpp.uses.cells import Home
from ptrfix.index.project import FRAGMENTS, Index
from ptrfix.index.visibility import files_compiled_with
from ptrfix.memo import lasting

# A `using`, an alias, an inline namespace, or a macro that may open it.
_OPENING = (
    rb"\b(?:using|inline|namespace\s+\w+\s*=)[\w\s:]*\b%s\b"
    rb"|#\s*define\b(?:\\\r?\n|.)*\b(?:namespace|%s(?!\s*::))\b"
)
_BEFORE_VALUE = re.compile(rb"[={]")


def is_another_global(project: Index, home: Home | None, other: Home | None) -> bool:
    """Namespaces tell nothing, since a macro may spell one and C's linkage ignores them."""
    if home is None or other is None:
        return False
    if home.is_in_class and other.is_in_class:
        return home.scope[-1] != other.scope[-1]
    if other.file is None:
        return False
    together = files_compiled_with(project, other.file)
    if home.file is None:
        return sum(SOURCE_FILE.search(each) is not None for each in together) == 1
    return home.file not in together


def is_out_of_reach(project: Index, home: Home | None, body: Body, name: Node) -> bool:
    """Whether the name lacks the global's namespace, as the type `Node` does `types::Node`'s."""
    if home is None or home.is_in_class or not home.scope or name.child_count:
        return False
    space = home.scope[-1]
    if space in method_at(body.view, name).scope.path or body.path.endswith(FRAGMENTS):
        return False
    # The initialiser of `T space::name = ...` is inside that namespace too.
    is_defining = has_word(_BEFORE_VALUE.split(body.view.code, 1)[0], space)
    return not (is_defining or _is_opened(project, space))


@lasting
def _is_opened(project: Index, namespace: str) -> bool:
    opening = re.compile(_OPENING % (namespace.encode(), namespace.encode()))
    return any(opening.search(file.masked) for file in project.mentioning(namespace))
