"""Since C++20, `T(a, b)` and `emplace_back(a, b)` fill an aggregate as braces do."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ptrfix.cpp.names.inference import called_class, type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.index.project import Index, Place, bodies_matching


def is_made_with_parentheses(project: Index, place: Place, owner: str, carriers: list[str]) -> bool:
    names = "|".join(map(re.escape, carriers))
    making = re.compile(rf"(?:emplace\w*|\b(?:{names})\b[\s>]*\w*)\s*(\()(?!\s*\))".encode())
    if place.file.masked.find(b"{", *place.span) < 0 or place.file.is_c:
        return False
    return any(
        _fills(body.view, body.view.node_at(*match.span(1)).parent, owner)
        for body in bodies_matching(project, place, making) or ()
        for match in making.finditer(body.view.code)
    )


def _fills(view: View, listed: Node | None, owner: str) -> bool:
    maker = listed.parent if listed and listed.named_children else None
    if listed is None or maker is None:
        return False
    last = listed.named_children[-1]
    last = last.children[0] if last.type == "parameter_declaration" else last
    made: Sequence[CppType | None] = [calls.constructed_type(view, maker)]
    if maker.type.endswith("declarator"):
        declaration = maker.parent or maker
        is_local = declaration.type == "declaration" and syntax.function_of(declaration)
        made = [calls.constructed_type(view, declaration)] if is_local else []
    elif "emplace" in syntax.callee_name(maker):
        table = called_class(view, maker)
        made = table.arguments if table else [CppType(owner)] * (listed.named_child_count > 1)
    elif syntax.callee_name(maker).startswith("make_") and (held := type_of(view, maker)):
        made = held.arguments
    is_own = any(each and each.name == owner and not each.pointers for each in made)
    return is_own and not view.symbols.is_a(type_of(view, last), [owner])
