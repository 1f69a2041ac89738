"""The function and the class around a node."""

import zlib
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names.symbols import Scope, class_type, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search, syntax
from ptrfix.cpp.parsing.declarations import function_declarator, function_name, specifiers
from ptrfix.cpp.text.lexing import USING_NAMESPACE
from ptrfix.cpp.text.outline import ScopePath, template_parameters
from ptrfix.cpp.text.types import CppType, parse_type
from ptrfix.memo import remembered

_TYPE_DECLARING = ("using", "typedef", "namespace", "class", "struct", "union", "template")


class Method(NamedTuple):
    """The function around a node, lambdas aside."""

    name: str  # as written
    scope: Scope
    this: CppType | None  # the class, unless the function is static or free


def method_at(view: View, node: Node) -> Method:
    sole = sole_function(view)
    if sole is not None and syntax.holds(sole, node) and node != sole:
        return _method(view, sole)
    for outer in () if view.in_macro else syntax.ancestors(node):
        if outer.type == "function_definition":
            return _method(view, outer)
    return Method("", Scope(view.block.path, generics=view.block.generics), None)


@remembered
def may_declare_types(view: View) -> bool:
    return any(map(view.words.has, _TYPE_DECLARING))


@remembered
def sole_function(view: View) -> Node | None:
    """The declaration, if it is a function in which no other can be defined."""
    root = view.root
    if view.in_macro or root.child_count != 1 or root.children[0].type != "function_definition":
        return None
    keywords = ("class", "struct", "union") if may_declare_types(view) else ()
    has_class = any(map(view.words.has, keywords))
    return None if has_class or root.has_error else root.children[0]


@remembered
def _method(view: View, function: Node) -> Method:
    symbols = view.symbols
    name = function_name(function)
    holder = next((a for a in syntax.ancestors(function) if a.type in syntax.CLASSES), None)
    path = local_class(view, holder) if holder else view.block.path
    used = USING_NAMESPACE.findall(view.code) if may_declare_types(view) else []
    generics = view.block.generics + template_parameters(view.code[: function.start_byte])
    scope = Scope(path, tuple(each.decode() for each in used), generics)
    static = b"static" in specifiers(function) or view.code.startswith(b"friend")
    is_member = holder is not None or view.block.is_class

    qualifier, _, short_name = name.rpartition("::")
    if qualifier:
        outer = symbols.resolve(parse_type(qualifier), scope)
        if outer is None or not outer.resolved:
            return Method(name, scope, outer)
        scope = scope._replace(path=path_of(outer.name))
        is_member = symbols.is_class(scope.path)
        static = is_member and _is_declared_static(view, outer, short_name)
    if not is_member or static:
        return Method(name, scope, None)
    declarator = function_declarator(function)
    const = declarator is not None and b"const" in specifiers(declarator)
    return Method(name, scope, class_type(scope.path)._replace(const=const))


def _is_declared_static(view: View, holder: CppType, name: str) -> bool:
    defined = view.symbols.definition(holder.name)
    return defined is not None and search.has_static_member(*defined, name)


@remembered
def local_class(view: View, specifier: Node) -> ScopePath:
    """Register a class that is defined in a function, under a path of its own."""
    source = view.code[specifier.start_byte : specifier.end_byte]
    name = specifier.child_by_field_name("name")
    unique = f"{syntax.text(name) if name else ''}<{zlib.crc32(source)}>"
    path = (*method_at(view, specifier).scope.path, unique)
    view.symbols.add_local_class(source, path)
    return path


def qualified_function_name(view: View, node: Node) -> str | None:
    """The name under which findings list the function around `node`."""
    if view.in_macro:
        return None
    parts = [
        function_name(outer)
        if outer.type == "function_definition"
        else syntax.text(outer.child_by_field_name("name") or outer.children[0])
        for outer in syntax.ancestors(node)
        if outer.type == "function_definition" or outer.type in syntax.CLASSES
    ]
    if parts and view.block.is_class:
        parts.append(view.block.path[-1].partition("<")[0] or view.block.keyword)
    return "::".join(reversed(parts)) or None
