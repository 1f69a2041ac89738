"""The tree-sitter parser, and small questions about its nodes."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from ptrfix.cpp.text.lexing import Span

# A line break or a macro's expansion leaves a space where none would be written.
_GAP = re.compile(r" (?=[,.)\]]|->|::)|(?<=[.(\[]) |(?<=->) |(?<=::) |(?<=\w) (?=[(\[])")
FUNCTIONS = frozenset({"function_definition", "lambda_expression"})
CLASSES = frozenset({"class_specifier", "struct_specifier", "union_specifier"})
LOOPS = frozenset({"for_statement", "for_range_loop", "while_statement", "do_statement"})
STRINGS = frozenset({"string_literal", "raw_string_literal", "concatenated_string"})
NAMES = frozenset({"identifier", "qualified_identifier"})
LISTS = ("argument_list", "initializer_list")
TYPES_READ_AS_NAMES = (*NAMES, "template_function")
OPERATIONS = frozenset(
    {"binary_expression", "conditional_expression", "assignment_expression", "unary_expression"}
    | {"pointer_expression", "cast_expression", "update_expression"}
)
_POSTFIX = NAMES | {
    "call_expression",
    "field_expression",
    "subscript_expression",
    "parenthesized_expression",
    "type_identifier",
    "number_literal",
    "this",
}


@cache
def language() -> Language:
    return Language(tree_sitter_cpp.language())


@cache
def parser() -> Parser:
    return Parser(language())


def parse(code: bytes) -> Node:
    return parser().parse(code).root_node


@lru_cache(maxsize=1024)
def parse_expression(expression: str) -> Node | None:
    root = parse(b"int _ = " + expression.encode() + b";")
    if root.has_error:
        return None
    declarator = root.children[0].child_by_field_name("declarator")
    return declarator.child_by_field_name("value") if declarator else None


def text(node: Node) -> str:
    return (node.text or b"").decode("latin-1")


def compact(node: Node) -> str:
    """The node's text without white space, for comparing spellings."""
    return "".join(text(node).split())


def brief(node: Node) -> str:
    """The node's text, short enough for a message."""
    whole = " ".join(text(node).split()).replace('" "', '"..."')  # strings are masked
    whole = _GAP.sub("", whole)
    return whole if len(whole) <= 48 else whole[:45] + "..."


def span(node: Node) -> Span:
    return Span(node.start_byte, node.end_byte)


def holds(outer: Node, inner: Node) -> bool:
    """Whether `inner` starts inside `outer`."""
    return outer.start_byte <= inner.start_byte < outer.end_byte


def ancestors(node: Node) -> Iterator[Node]:
    while (parent := node.parent) is not None:
        yield parent
        node = parent


def depth_at(root: Node, offset: int, limit: int) -> int:
    """How many nodes lie around `offset`, counted no further than `limit`."""
    cursor = root.walk()
    while cursor.depth < limit and cursor.goto_first_child_for_byte(offset) is not None:
        pass
    return cursor.depth


def descendants(node: Node) -> Iterator[Node]:
    """`node` and the named nodes below it, in source order."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending.extend(reversed(current.named_children))


def unwrap(node: Node) -> Node:
    while node.type == "parenthesized_expression" and node.named_child_count == 1:
        node = node.named_children[0]
    return node


def with_parentheses(node: Node) -> Node:
    while node.parent is not None and node.parent.type == "parenthesized_expression":
        node = node.parent
    return node


def updated_by(update: Node) -> Node:
    """The grammar reads `!n--` as `(!n)--`."""
    operand = update.named_children[0]
    while operand.type == "unary_expression":
        operand = operand.children[-1]
    return operand


def with_qualifiers(name: Node) -> Node:
    """The `a::b::c` around `c`."""
    while name.parent is not None and name.parent.type == "qualified_identifier":
        name = name.parent
    return name


def is_postfix(node: Node) -> bool:
    """Whether `.member` may follow the node without parentheses."""
    return node.type in _POSTFIX


def is_field(node: Node, field: str) -> bool:
    return node.parent is not None and node.parent.child_by_field_name(field) == node


def is_declarator(node: Node) -> bool:
    """A declaration may have several."""
    return node.parent is not None and node in node.parent.children_by_field_name("declarator")


def operator(node: Node) -> str:
    symbol = node.child_by_field_name("operator")
    return symbol.type if symbol else ""


def takes_address(node: Node) -> bool:
    return node.type == "pointer_expression" and operator(node) == "&"


def is_dereference(node: Node) -> bool:
    return node.type == "pointer_expression" and operator(node) == "*"


def arguments(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    return listed.named_children if listed else []


def constructor_arguments(listed: Node) -> list[Node]:
    """The grammar reads `T x(a)` as a function's declaration."""
    return [
        each.children[0] if each.type == "parameter_declaration" and each.child_count == 1 else each
        for each in listed.named_children
    ]


def last_name(node: Node) -> Node:
    """The `c` of `a.b->c`, `a::b::c` or `c<T>`."""
    while node.child_count and (
        inner := node.child_by_field_name("field") or node.child_by_field_name("name")
    ):
        node = inner
    return node


def callee_name(call: Node) -> str:
    function = call.child_by_field_name("function")
    return text(last_name(function)) if function else ""


def template_arguments(call: Node) -> Node | None:
    """The `<T>` of `f<T>(a)`."""
    following = last_name(call.children[0]).next_named_sibling
    return following if following and following.type == "template_argument_list" else None


def receiver(call: Node) -> Node | None:
    """The `a` of `a.f()` or `a->f()`."""
    function = call.children[0]
    return function.children[0] if function.type == "field_expression" else None


def call_taking(argument: Node) -> Node | None:
    """The call or `new` expression that `argument` is passed to."""
    parent = with_parentheses(argument).parent
    return parent.parent if parent is not None and parent.type == "argument_list" else None


def statement_of(node: Node) -> Node:
    """The innermost statement or declaration around `node`."""
    for ancestor in ancestors(node):
        if ancestor.type.endswith(("_statement", "declaration", "_loop")):
            return ancestor
    return node


def function_of(node: Node) -> Node | None:
    """The innermost function or lambda around `node`."""
    return next((outer for outer in ancestors(node) if outer.type in FUNCTIONS), None)


def is_case_label(node: Node) -> bool:
    """It is a constant, even if its declaration is out of sight."""
    return is_field(node, "value") and (node.parent or node).type == "case_statement"


def is_statement(node: Node) -> bool:
    return node.type.endswith(("_statement", "_loop")) or node.type == "declaration"


def gives_value(statement: Node) -> bool:
    """Whether it is the last one in GNU's `({ ... })`."""
    around = statement.parent.parent if statement.parent else None
    is_last = statement.next_named_sibling is None
    return is_last and around is not None and around.type == "parenthesized_expression"


def is_builtin_name(node: Node) -> bool:
    """In `unsigned(n)`, the grammar takes the keyword for a function's name."""
    is_keyword = node.type == "identifier" and node.text in (b"unsigned", b"long", b"short")
    return is_keyword or node.type == "primitive_type"


def is_discarded(node: Node) -> bool:
    """Whether nothing uses the value of the expression."""
    parent = node.parent or node
    if parent.type == "comma_expression":
        return is_field(node, "left") or is_discarded(parent)
    is_clause = is_field(node, "update") or is_field(node, "initializer")
    return is_clause or (parent.type == "expression_statement" and not gives_value(parent))


def index_of(subscript: Node) -> Node | None:
    """The `i` of `a[i]`."""
    indices = subscript.children[-1].named_children
    return indices[0] if len(indices) == 1 else None


def declared_name(declarator: Node) -> Node:
    """The `x` of `*x = y`."""
    while declarator.type.endswith("declarator") and declarator.named_children:
        declarator = declarator.child_by_field_name("declarator") or declarator.named_children[0]
    return declarator


def is_in_pattern(node: Node) -> bool:
    """Whether a fold or a pack expansion repeats it."""
    return any(e.type in ("parameter_pack_expansion", "fold_expression") for e in ancestors(node))
