"""What a declaration node declares."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp import syntax
from ptrfix.cpp.outline import ScopePath, template_parameters
from ptrfix.cpp.types import CppType, parse_type

_SPECIFIERS = ("storage_class_specifier", "type_qualifier")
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


class Signature(NamedTuple):
    parameters: tuple[CppType | None, ...] = ()
    required: int = 0
    variadic: bool = True

    def accepts(self, count: int) -> bool:
        return self.required <= count and (self.variadic or count <= len(self.parameters))


class Declaration(NamedTuple):
    name: str
    kind: Kind
    type: CppType | None = None  # as written; for a function, its result
    scope: ScopePath = ()
    signature: Signature = Signature()
    generics: tuple[str, ...] = ()
    static: bool = False
    described: bool = False  # stated by the library description, and not read from source
    node: Node | None = None  # the declared name
    value: Node | None = None  # the initializer, or the range of a range-for


def declared_by(node: Node, scope: ScopePath = (), *, local: bool = False) -> Iterator[Declaration]:
    """The names that `node` declares. In a function, `T x(a);` is taken for a variable."""
    if node.type == "template_declaration":
        generics = template_parameters(b"template" + (node.children[1].text or b""))
        for declared in declared_by(node.named_children[-1], scope):
            yield declared._replace(generics=generics + declared.generics)
    elif node.type in _TYPED:
        for declarator in node.children_by_field_name("declarator"):
            yield from _declarator(node, declarator, scope, local)
    elif node.type in ("alias_declaration", "namespace_alias_definition"):
        name, aliased = node.named_children[0], node.named_children[-1]
        yield Declaration(syntax.text(name), Kind.ALIAS, _type(aliased), scope, node=name)
    elif node.type == "using_declaration" and node.children[1].type != "namespace":
        imported = node.named_children[-1]
        name = syntax.last_name(imported)
        yield Declaration(syntax.text(name), Kind.IMPORT, _type(imported), scope, node=name)
    elif node.type == "expression_statement" and local:
        yield from _misread_as_product(node)


def has_specifier(node: Node, word: bytes) -> bool:
    return any(each.text == word for each in node.children if each.type in _SPECIFIERS)


def _type(node: Node | None) -> CppType | None:
    return parse_type(syntax.text(node)) if node else None


def _base_type(node: Node) -> CppType | None:
    specifier = node.child_by_field_name("type")
    if specifier is not None and specifier.child_by_field_name("body"):
        specifier = specifier.child_by_field_name("name")
    written = _type(specifier)
    const = has_specifier(node, b"const")
    return written._replace(const=True) if written and const else written


def _declarator(node: Node, inner: Node, scope: ScopePath, local: bool) -> Iterator[Declaration]:
    written = _base_type(node)
    value = inner.child_by_field_name("value") or next(
        filter(None, map(node.child_by_field_name, ("value", "default_value", "right"))), None
    )
    function = None
    while inner.type.endswith("declarator") and inner.type != "structured_binding_declarator":
        if inner.type == "function_declarator":
            function = inner
        elif inner.type == "parenthesized_declarator" and function:
            written, function = None, None
        elif written and inner.type.endswith(("pointer_declarator", "array_declarator")):
            written = written._replace(pointers=written.pointers + 1)
        elif written and inner.type.endswith("reference_declarator"):
            written = written._replace(reference=True)
        deeper = inner.child_by_field_name("declarator")
        if deeper is None and (inner.type.startswith("abstract") or not inner.named_children):
            yield Declaration("", Kind.VARIABLE, written)
            return
        inner = deeper or inner.named_children[0]

    static = has_specifier(node, b"static")
    declared = Declaration(syntax.compact(inner), Kind.VARIABLE, written, scope, static=static)
    if inner.type == "structured_binding_declarator":
        for name in inner.named_children:
            yield declared._replace(name=syntax.text(name), node=name, value=value)
    elif node.type == "type_definition":
        yield declared._replace(kind=Kind.ALIAS, type=None if function else written, node=inner)
    elif function is None:
        yield declared._replace(node=inner, value=value)
    elif local:
        yield declared._replace(node=inner, value=function.child_by_field_name("parameters"))
    else:
        yield declared._replace(
            kind=Kind.FUNCTION,
            type=_trailing_type(function) or written,
            signature=_signature(function),
            node=inner,
        )


def _trailing_type(function: Node) -> CppType | None:
    for child in function.named_children:
        if child.type == "trailing_return_type":
            return _type(child.named_children[0])
    return None


def _signature(function: Node) -> Signature:
    listed = function.child_by_field_name("parameters")
    parameters = [p for p in (listed.named_children if listed else []) if p.text != b"void"]
    return Signature(
        tuple(next((d.type for d in declared_by(p)), _base_type(p)) for p in parameters),
        required=sum(p.type == "parameter_declaration" for p in parameters),
        variadic=listed is not None and b"..." in (listed.text or b""),
    )


def _misread_as_product(statement: Node) -> Iterator[Declaration]:
    """The grammar reads `T *x(f(y));` as a multiplication."""
    product = statement.children[0]
    if product.type != "binary_expression" or syntax.operator(product) not in ("*", "&"):
        return
    left, symbol, right = product.children
    if left.type in syntax.NAMES and right.type == "call_expression":
        name, arguments = right.children[0], right.children[-1]
        written = parse_type(syntax.text(left) + symbol.type)
        yield Declaration(syntax.text(name), Kind.VARIABLE, written, node=name, value=arguments)


def function_declarator(definition: Node) -> Node | None:
    """The part of a function or lambda that holds its parameters."""
    inner = definition.child_by_field_name("declarator")
    while inner is not None and inner.child_by_field_name("parameters") is None:
        inner = inner.child_by_field_name("declarator") or next(iter(inner.named_children), None)
    return inner


def parameter_count(definition: Node) -> int:
    declarator = function_declarator(definition)
    return len(_signature(declarator).parameters) if declarator else 0


def function_name(definition: Node) -> str:
    """The name as written, such as `Class::method`."""
    declarator = function_declarator(definition)
    name = declarator.child_by_field_name("declarator") if declarator else None
    return syntax.compact(name) if name else ""
