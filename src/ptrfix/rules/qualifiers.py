"""Follow the file's habit of writing or leaving out `llvm::`."""

import re

from tree_sitter import Node

from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.inference import resolve_at
from ptrfix.cpp.lexing import word_offsets
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.scopes import find_local
from ptrfix.cpp.types import CppType
from ptrfix.cpp.views import View
from ptrfix.memo import remembered

_QUALIFIED = re.compile(r"(?<![\w:])(\w+)::([A-Z]\w*)")
# Where the file never names the class at hand, these show its habit.
_EVERYDAY_CLASSES = ("Value", "Type", "Function", "Module")


def in_local_style(view: View, text: str, site: Node) -> str:
    def respelled(match: re.Match[str]) -> str:
        namespace, name = match.groups()
        is_bare = (
            namespace in view.symbols.library.namespaces
            and not view.in_macro
            and _is_visible(view, namespace, name, site)
            and _prefers_bare(view.symbols.includes.main, name)
        )
        return name if is_bare else match[0]

    return _QUALIFIED.sub(respelled, text)


def _is_visible(view: View, namespace: str, name: str, site: Node) -> bool:
    """Whether the bare name means this class here, by a `using` that is already in force."""
    meant = resolve_at(view, CppType(name), site)
    if meant is None or meant.name != f"{namespace}::{name}" or find_local(view, name, site):
        return False
    scope = method_at(view, site).scope
    if view.symbols.lookup(name, scope).owner is not None:
        return False
    if view.block.path[:1] == (namespace,):
        return True
    main, *headers = view.symbols.includes.project
    using = re.compile(rf"using\s+(?:namespace\s+{namespace}|{namespace}::{name})\s*;".encode())
    earlier = using.finditer(main.masked, 0, view.offset)
    if any(not main.outline.block_at(match.start())[1] for match in earlier):
        return True
    return any(using.search(header.source) for header in headers)


@remembered
def _prefers_bare(file: SourceFile, name: str) -> bool:
    for names in ((name,), _EVERYDAY_CLASSES):
        if offsets := [at for each in names for at in word_offsets(file.masked, each.encode())]:
            return 2 * sum(file.masked.endswith(b"::", 0, at) for at in offsets) <= len(offsets)
    return True
