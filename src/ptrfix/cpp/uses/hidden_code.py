"""The project's code that runs without a call being written: macros, operators and conversions."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ptrfix.cpp.names.enums import enumerating, enumerations_of, is_enum
from ptrfix.cpp.names.inference import resolve_at, type_of
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.scopes import find_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.types import parse_type
from ptrfix.cpp.uses.calls import may_be_project_class
from ptrfix.memo import remembered

# Names, numbers, member access and arithmetic on numbers: no call, index, store or dereference.
_INERT_BODY = re.compile(r"(?:\w++(?!\s*\()|::|\.|->|[\s()]|(?<=[\d\s(])(?:[-+*|]|<<)(?=\s*\d))*")
_MACRO_STYLE = re.compile(r"(?!(?:U?INT\d*|SIZE|U?LONG)_M(?:AX|IN)$)[A-Z][A-Z0-9]*_[A-Z0-9_]+")
_OPERATIONS = ("pointer_expression", "unary_expression", "binary_expression", "field_expression")
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=")
_VALUES = frozenset(
    {"identifier", "field_expression", "call_expression"}
    | {"subscript_expression", "pointer_expression"}
)
_CONVERSION = re.compile(rb"operator\s+(?!new\b|delete\b|bool\s*\(\s*\)\s*const)[A-Za-z_:]")


def may_be_macro_with_effects(view: View, identifier: Node) -> bool:
    name = syntax.text(identifier)
    if find_local(view, name, identifier) or syntax.is_field(identifier, "name"):
        return False
    if view.in_macro:
        return not syntax.is_field(identifier, "function")
    if view.symbols.includes.macros(name):
        return not _is_inert_macro(view.symbols.includes, name)
    # It may come from a header that was not found, or from the command line.
    looks_like_one = _MACRO_STYLE.fullmatch(name) is not None
    scope = method_at(view, identifier).scope
    return looks_like_one and not (
        view.symbols.lookup(name, scope).declarations or enumerating(view.symbols.includes, name)
    )


def may_call_operator(view: View, node: Node) -> bool:
    """Whether the node is an operation, or a construction, that the project may have defined."""
    if node.type in ("compound_literal_expression", "cast_expression"):
        written = node.child_by_field_name("type")
        made = resolve_at(view, parse_type(syntax.text(written)), node) if written else None
        return may_be_project_class(view, made)
    symbol = syntax.operator(node)
    if node.type not in _OPERATIONS or symbol == ".":
        return False
    operands = node.named_children[: 2 if node.type == "binary_expression" else 1]
    types = [type_of(view, each) for each in operands]
    has_object = any(may_be_project_class(view, each) for each in types)
    # Such an object has no `*` or `->` but its own, though it may be an enumeration.
    if has_object and symbol in ("*", "->"):
        return True
    if not ((has_object or None in types) and _overloads(view.symbols.includes, symbol)):
        return False
    return not (symbol in _COMPARISONS and _compares_enumerations(view, operands, symbol))


def _compares_enumerations(view: View, operands: Sequence[Node], symbol: str) -> bool:
    """Whether it is the built-in comparison. Only an overload that names their type is a rival."""
    includes, names = view.symbols.includes, set[str]()
    for operand in map(syntax.unwrap, operands):
        if held := type_of(view, operand):
            names |= set() if held.is_builtin else {held.name.rpartition("::")[2]}
        elif not enumerations_of(view, operand):
            return False
    if not (names and all(is_enum(includes, each) for each in names)):
        return False
    rival = re.compile(rf"operator\s*{symbol}\s*\([^)]*\b(?:{'|'.join(names)})\b".encode())
    return not any(rival.search(file.masked) for file in includes.mentioning("operator"))


def may_convert(view: View, node: Node) -> bool:
    """Whether the value is an object that turns into its user's type by an operator of its own."""
    user = syntax.with_parentheses(node).parent
    is_accessed = user is not None and user.type in ("field_expression", "subscript_expression")
    if node.type not in _VALUES or is_accessed or not _has_conversions(view.symbols.includes):
        return False
    # The `get` of `T::get()` is no value. Looking it up on its own would open every header.
    whole = syntax.with_qualifiers(node)
    if whole != node and syntax.is_field(whole, "function"):
        return False
    held = type_of(view, node)
    if held is None or not may_be_project_class(view, held):
        return False
    defined = (view.symbols.definition(each.name) for each in view.symbols.lineage(held))
    return any(
        _CONVERSION.search(file.outline.surface(block)) for file, block in filter(None, defined)
    )


@remembered
def _is_inert_macro(includes: Includes, name: str) -> bool:
    """Whether each definition is, in any build, and each macro that those name."""
    names = [name]
    for macro in (macro for each in names for macro in includes.macros(each)):
        if macro.parameters is not None or not _INERT_BODY.fullmatch(macro.body):
            return False
        names += [each for each in re.findall(r"[A-Za-z_]\w*", macro.body) if each not in names]
    return True


@remembered
def _overloads(includes: Includes, symbol: str) -> bool:
    declares = re.compile(rf"operator\s*{re.escape(symbol)}\s*\(".encode())
    return any(declares.search(file.source) for file in includes.mentioning("operator"))


@remembered
def _has_conversions(includes: Includes) -> bool:
    return any(_CONVERSION.search(file.source) for file in includes.mentioning("operator"))
