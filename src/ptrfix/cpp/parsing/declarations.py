"""What a declaration node declares."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.outline import ScopePath, template_parameters
from ptrfix.cpp.text.types import CppType, parse_type

_SPECIFIERS = ("storage_class_specifier", "type_qualifier")
_VALUE_FIELDS = {
    "field_declaration": "default_value",
    "optional_parameter_declaration": "default_value",
    "for_range_loop": "right",
}
_TYPED = frozenset(
    {"declaration", "field_declaration", "function_definition", "type_definition"}
    | {"parameter_declaration", "optional_parameter_declaration", "for_range_loop"}
)


class Kind(Enum):
    VARIABLE = auto()
    FUNCTION = auto()
    ALIAS = auto()
    IMPORT = auto()  # `using a::b;`
    CLASS = auto()
    NAMESPACE = auto()


LINKED = (Kind.VARIABLE, Kind.FUNCTION)


class Signature(NamedTuple):
    parameters: tuple[CppType | None, ...] = ()
    required: int = 0
    variadic: bool = True
    defaults: tuple[str, ...] = ()  # one for each parameter, as written; empty if it has none
    is_const: bool = False

    def accepts(self, count: int) -> bool:
        return self.required <= count and (self.variadic or count <= len(self.parameters))


class Declaration(NamedTuple):
    name: str
    kind: Kind
    type: CppType | None = None  # as written; for a function, its result
    scope: ScopePath = ()
    signature: Signature = Signature()
    generics: tuple[str, ...] = ()
    # Of a local, that it may keep its value from an earlier call. An unnamed namespace counts too.
    static: bool = False
    is_extern: bool = False  # a variable that is a global, even if a function declares it
    described: bool = False  # stated by the library description, and not read from source
    node: Node | None = None  # the declared name
    value: Node | None = None  # the initializer, or the range of a range-for
    offset: int = 0  # in its file, if it was found by searching one
    called: Signature | None = None  # of a function pointer or a wrapper like `std::function`
    joins_base: bool = False  # stands for the overloads that a `using` brings in from a base


def declared_by(node: Node, scope: ScopePath = (), *, local: bool = False) -> Iterator[Declaration]:
    """The names that `node` declares. In a function, `T x(a);` is taken for a variable."""
    if node.type == "template_declaration":
        generics = template_parameters(b"template" + (node.children[1].text or b""))
        for declared in declared_by(node.named_children[-1], scope):
            yield declared._replace(generics=generics + declared.generics)
    elif node.type == "linkage_specification":
        yield from declared_by(node.named_children[-1], scope)
    elif node.type in _TYPED:
        for declarator in node.children_by_field_name("declarator"):
            yield from _declarator(node, declarator, scope, local)
    elif node.type in ("alias_declaration", "namespace_alias_definition"):
        name, aliased = node.named_children[0], node.named_children[-1]
        alias = Declaration(syntax.text(name), Kind.ALIAS, _type(aliased), scope, node=name)
        is_plain = aliased.child_by_field_name("declarator") is None
        yield alias._replace(called=_wrapped_signature(aliased) if is_plain else None)
    elif node.type == "using_declaration" and node.children[1].type != "namespace":
        imported = node.named_children[-1]
        name = syntax.last_name(imported)
        yield Declaration(syntax.text(name), Kind.IMPORT, _type(imported), scope, node=name)
    elif node.type == "expression_statement" and local:
        yield from _misread_as_product(node)


def specifiers(node: Node) -> list[bytes | None]:
    """Words such as `static` and `const`."""
    return [each.text for each in node.named_children if each.type in _SPECIFIERS]


def _type(node: Node | None) -> CppType | None:
    return parse_type(syntax.text(node)) if node else None


def _base_type(node: Node, words: list[bytes | None]) -> str:
    specifier = node.child_by_field_name("type")
    if specifier is not None and specifier.child_by_field_name("body"):
        # The outline knows `typedef struct {...} T;` as the class T.
        alias = node.child_by_field_name("declarator") if node.type == "type_definition" else None
        is_named_so = alias is not None and alias.type == "type_identifier"
        specifier = specifier.child_by_field_name("name") or (alias if is_named_so else None)
    return "const " * (b"const" in words) + syntax.text(specifier) if specifier else ""


def _declarator(node: Node, inner: Node, scope: ScopePath, local: bool) -> Iterator[Declaration]:
    words = specifiers(node)
    spelling = _base_type(node, words)
    value = inner.child_by_field_name("value") or node.child_by_field_name(
        _VALUE_FIELDS.get(node.type, "value")
    )
    function, called = None, _wrapped_signature(node)
    while (kind := inner.type).endswith("declarator") and kind != "structured_binding_declarator":
        if kind == "function_declarator":
            function, called = inner, Signature()  # the written type is only its result
        elif kind == "parenthesized_declarator" and function:
            called, spelling, function = _signature(function), "", None
        elif kind.endswith(("pointer_declarator", "array_declarator")):
            spelling += "*"
        elif kind.endswith("reference_declarator"):
            spelling += "&"
        deeper = inner.child_by_field_name("declarator")
        if deeper is None and (kind.startswith("abstract") or not inner.named_children):
            yield Declaration("", Kind.VARIABLE, parse_type(spelling))
            return
        inner = deeper or inner.named_children[0]

    written = parse_type(spelling)
    is_extern = b"extern" in words and function is None
    is_static = b"static" in words or (local and b"thread_local" in words)
    declared = partial(
        Declaration, scope=scope, static=is_static, is_extern=is_extern, called=called
    )
    name = syntax.compact(inner)
    if kind == "structured_binding_declarator":
        for part in inner.named_children:
            yield declared(syntax.text(part), Kind.VARIABLE, written, node=part, value=value)
    elif node.type == "type_definition":
        yield declared(name, Kind.ALIAS, None if function else written, node=inner)
    elif function is None or local:
        value = function.child_by_field_name("parameters") if function else value
        yield declared(name, Kind.VARIABLE, written, node=inner, value=value)
    else:
        result = trailing_type(function) or written
        yield declared(name, Kind.FUNCTION, result, signature=_signature(function), node=inner)


def _wrapped_signature(typed: Node) -> Signature | None:
    """That of the `R(A)` in `Wrapper<R(A)>`."""
    written = typed.child_by_field_name("type")
    listed = syntax.last_name(written).next_named_sibling if written else None
    is_sole = listed and listed.type == "template_argument_list" and listed.named_child_count == 1
    function = function_declarator(listed.named_children[0]) if listed and is_sole else None
    return _signature(function) if function and not function.has_error else None


def trailing_type(declarator: Node | None) -> CppType | None:
    """A function's result, if it is written after `->`."""
    for child in declarator.named_children if declarator else ():
        if child.type == "trailing_return_type":
            return _type(child.named_children[0])
    return None


def _signature(function: Node) -> Signature:
    listed = function.child_by_field_name("parameters")
    parameters = [p for p in (listed.named_children if listed else []) if p.text != b"void"]
    return Signature(
        tuple(map(parameter_type, parameters)),
        # One that does not parse may end in a macro that stands for `= value`.
        required=sum(p.type == "parameter_declaration" and not p.has_error for p in parameters),
        variadic=listed is not None and b"..." in (listed.text or b""),
        defaults=tuple(map(_default_of, parameters)),
        is_const=b"const" in specifiers(function),
    )


def _default_of(parameter: Node) -> str:
    default = parameter.child_by_field_name("default_value")
    return syntax.compact(default) if default else ""


def parameter_type(parameter: Node) -> CppType | None:
    for declared in declared_by(parameter):
        return declared.type
    return parse_type(_base_type(parameter, specifiers(parameter)))


def _misread_as_product(statement: Node) -> Iterator[Declaration]:
    """The grammar reads `T *x(f(y));` as a multiplication."""
    product = statement.children[0]
    is_whole = product.type == "binary_expression" and product.child_count == 3
    if not is_whole or syntax.operator(product) not in ("*", "&"):
        return
    left, symbol, right = product.children
    symbols = symbol.type
    while right.type == "pointer_expression":
        symbols, right = symbols + syntax.operator(right), right.children[-1]
    if left.type in syntax.TYPES_READ_AS_NAMES and right.type == "call_expression":
        name, arguments = right.children[0], right.children[-1]
        written = parse_type(syntax.text(left) + symbols)
        yield Declaration(syntax.text(name), Kind.VARIABLE, written, node=name, value=arguments)


def function_declarator(definition: Node) -> Node | None:
    """The part of a function or lambda that holds its parameters."""
    inner = definition.child_by_field_name("declarator")
    while inner is not None and not _holds_own_parameters(inner):
        inner = inner.child_by_field_name("declarator") or next(iter(inner.named_children), None)
    return inner


def _holds_own_parameters(declarator: Node) -> bool:
    """In `R (*f(A))(B)`, the outer list is that of the result."""
    named = declarator.child_by_field_name("declarator")
    has_list = declarator.child_by_field_name("parameters") is not None
    return has_list and not (named and syntax.compact(named).startswith(("(*", "(&")))


def parameter_count(definition: Node) -> int:
    declarator = function_declarator(definition)
    return len(_signature(declarator).parameters) if declarator else 0


def function_name(definition: Node) -> str:
    """The name as written, such as `Class::method`."""
    declarator = function_declarator(definition)
    name = declarator.child_by_field_name("declarator") if declarator else None
    return syntax.compact(name) if name else ""
