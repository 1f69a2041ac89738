"""Whether the code around a site takes a replacement whose static type is another."""

import re
from itertools import takewhile

from tree_sitter import Node

from ptrfix.cpp.names.inference import class_of, member_of, type_of
from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses.subclasses import takes_subclass
from ptrfix.memo import remembered
from ptrfix.rules.snippets import Snippet, spelling

_METHOD = re.compile(r"\)?(?:\.|->)(\w+)\(")


def may_replace_site(view: View, site: Node, derived: Snippet) -> bool:
    old = type_of(view, site)
    if old is None:
        return True
    types = [derived.held] if derived.held else _results_of_last_call(view, derived)
    related = (each for each in types if derived.held or view.symbols.is_a(each, [old.name]))
    return all(old[:3] == each[:3] or takes_subclass(view, site, each) for each in related)


def _results_of_last_call(view: View, derived: Snippet) -> list[CppType]:
    """Code from a fact's template has no type of its own, but ends in a call of the library's."""
    call = syntax.parse_expression(spelling(view, derived))
    if call is None or call.type != "call_expression":
        return []
    name, function = syntax.callee_name(call), call.children[0]
    is_static = function.type == "qualified_identifier"
    qualifier = syntax.compact(function).split("::")[-2] if is_static else None
    found = _results_by_class(view.symbols, name)
    return [found[qualifier]] if qualifier in found else list(found.values())


@remembered
def _results_by_class(symbols: Symbols, method: str) -> dict[str | None, CppType]:
    return {
        owner.rpartition("::")[2]: result
        for owner, members in symbols.library.members.items()
        for each in members.get(method, ())
        if (result := symbols.type_of(each, None))
    }


def gives_another_class(view: View, site: Node, replacement: Snippet) -> bool:
    """Whether it calls an operand's method whose result only converts to the site's class."""
    old = type_of(view, site)
    if old is None or old.pointers:
        return False
    operand, *rest = [each for each in replacement.pieces if each != "("] or [""]
    called = _METHOD.match("".join(map(str, takewhile(lambda each: isinstance(each, str), rest))))
    if called is None or not isinstance(operand, Node):
        return False
    owner, methods = member_of(view, class_of(view, operand), called[1])
    results = (view.symbols.type_of(each, owner) for each in methods)
    return any(each and each.name != old.name for each in results)
