"""Read a statement as tokens, each with the cost of a line break before it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from tree_sitter import Node

from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text import lexing
from ptrfix.rewrite.lines.style import Style

_WHOLE = frozenset(
    {"char_literal", "string_literal", "raw_string_literal", "user_defined_literal"}
    | {"template_argument_list", "type_descriptor", "operator_name"}
)
_LISTS = frozenset(
    {"argument_list", "initializer_list", "parameter_list", "subscript_argument_list"}
    | {"parenthesized_expression", "condition_clause"}
)
_ASSIGNMENTS = ("assignment_expression", "init_declarator", "declaration", "field_declaration")
_COLUMN_ROWS = 5
_LEVELS = "|| && | ^ & ==,!= <,>,<=,>= <=> <<,>> +,- *,/,%"
_PRECEDENCE = {op: n for n, level in enumerate(_LEVELS.split(), 4) for op in level.split(",")}
# What a break costs, on top of the nesting. The proportions are those of LLVM's style.
_PER_LEVEL, _COMMA, _ASSIGNMENT, _TERNARY, _OPENING = 20, 1, 2, 3, 19
_CHAIN, _MEMBER, _CONDITION = 35, 150, 1000


class Role(Enum):
    """Where a token stands, as far as that decides its indent."""

    PLAIN = auto()
    FIRST = auto()  # after an opening bracket
    ITEM = auto()  # a later argument or operand
    VALUE = auto()  # after `=`
    LINK = auto()  # a `.` or `->` that another one follows
    LAST_LINK = auto()
    QUESTION = auto()


class Group(Enum):
    LIST = auto()
    OPERATION = auto()  # whose operands line up
    INDENTED = auto()  # an operation whose later operands are indented
    CHAIN = auto()


@dataclass
class Token:
    start: int
    end: int
    role: Role = Role.PLAIN
    cost: int | None = None  # None if the line cannot break before it
    must_break: bool = False
    follows_suit: bool = False  # it starts a line if what it follows took several
    is_one_of_many: bool = False  # it is broken inside only if it starts a line
    starts: list[Group] = field(default_factory=list)  # outermost first
    opens_bracket: bool = False
    ends: int = 0  # the groups and brackets that end with it


def tokens_of(view: View, node: Node, style: Style) -> list[Token]:
    """A comment joins the token that it labels or follows."""
    tokens = _Reader(view, style).read(node, 1, is_leading=True)
    for before, after in pairwise(tokens):
        gap, base = view.source[before.end : after.start], before.end
        for start, end in lexing.comments(gap):
            is_last_on_line = not gap[end:].partition(b"\n")[0].strip() and b"\n" in gap[end:]
            if is_last_on_line:
                before.end = base + end
                after.must_break, after.cost = True, after.cost or 0
            elif after.cost is not None or view.source[base - 1] in b"(,{":
                after.start = min(after.start, base + start)
            else:
                before.end = base + end
    return tokens


def is_column(view: View, node: Node) -> bool:
    """Whether it is a braced list of several items that each start a line."""
    items = node.named_children if node.type == "initializer_list" else []
    gaps = (view.source[one.end_byte : two.start_byte] for one, two in pairwise(items))
    return len(items) >= _COLUMN_ROWS and all(b"\n" in each for each in gaps)


@dataclass(frozen=True)
class _Reader:
    view: View
    style: Style

    def read(self, node: Node, depth: int, *, is_leading: bool = False) -> list[Token]:
        """`is_leading` says that an operation here needs no indent to stand out."""
        if node.child_count == 0 or node.type in _WHOLE:
            return [Token(node.start_byte, node.end_byte)]
        if node.type in _LISTS:
            return self._list(node, depth)
        if node.type == "binary_expression":
            return self._operation(node, depth, is_leading)
        if node.type == "conditional_expression":
            return self._conditional(node, depth)
        tokens: list[Token] = []
        previous = ""
        for child in node.children:
            is_value = node.type in _ASSIGNMENTS and previous.endswith("=")
            own = self.read(
                child,
                depth,
                is_leading=is_value or previous == "return" or (is_leading and not tokens),
            )
            if is_value and child.type != "initializer_list":
                breaking = tokens[-1] if self.style.assignment_leads else own[0]
                _allow_break(breaking, Role.VALUE, depth, _ASSIGNMENT)
            elif node.type == "field_expression" and not child.is_named:
                _link(node, own[0], depth)
            elif node.type == "concatenated_string" and tokens:
                _allow_break(own[0], Role.ITEM, depth, _COMMA)
                own[0].must_break = True
            elif previous == ",":
                _allow_break(own[0], Role.VALUE, depth, _COMMA)
            tokens += own
            previous = child.type
        if node.type == "concatenated_string":
            return _grouped(tokens, Group.OPERATION)
        is_chain = _is_link(node) and not _continues_chain(node)
        return _grouped(tokens, Group.CHAIN) if is_chain else tokens

    def _list(self, node: Node, depth: int) -> list[Token]:
        opening, *inside, closing = node.children
        items: list[Token] = []
        commas = sum(each.type == "," for each in inside)
        is_table = is_column(self.view, node)
        inner = depth + (10 if opening.type == "[" else 1)
        for previous, child in zip([opening, *inside], inside, strict=False):
            own = self.read(child, inner, is_leading=not commas)
            if previous.type == ",":
                _allow_break(own[0], Role.ITEM, inner, _COMMA)
                own[0].is_one_of_many, own[0].must_break = commas > 1, is_table
            items += own
        if items:
            cost = _CONDITION if node.type == "condition_clause" else _OPENING
            _allow_break(items[0], Role.FIRST, inner, cost)
        if commas:
            _grouped(items, Group.LIST)
        first = Token(opening.start_byte, opening.end_byte, opens_bracket=True)
        return [first, *items, Token(closing.start_byte, closing.end_byte, ends=1)]

    def _operation(self, node: Node, depth: int, is_leading: bool) -> list[Token]:
        level = _PRECEDENCE.get(syntax.operator(node), _TERNARY)
        leads = self.style.operator_leads or syntax.operator(node) == "<<"
        tokens: list[Token] = []
        parts = list(_flattened(node, level))
        for index, part in enumerate(parts):
            own = self.read(part, depth)
            if index and (index % 2 == 1) == leads:
                _allow_break(own[0], Role.ITEM, depth, level)
                own[0].is_one_of_many = len(parts) > 3
            tokens += own
        return _grouped(tokens, Group.OPERATION if is_leading else Group.INDENTED)

    def _conditional(self, node: Node, depth: int) -> list[Token]:
        tokens: list[Token] = []
        previous = ""
        for child in node.children:
            own = self.read(child, depth, is_leading=not tokens)
            mark = child.type if self.style.ternary_leads else previous
            if mark in ("?", ":"):
                _allow_break(own[0], Role.QUESTION if mark == "?" else Role.ITEM, depth, _TERNARY)
            tokens += own
            previous = child.type
        return _grouped(tokens, Group.INDENTED)


def _flattened(node: Node, level: int) -> Iterator[Node]:
    """The operands and operators of a run of operations with one precedence."""
    later: list[Node] = []
    while (
        node.type == "binary_expression"
        and _PRECEDENCE.get(syntax.operator(node), _TERNARY) == level
    ):
        later += reversed(node.children[1:])
        node = node.children[0]
    return reversed([*later, node])


def _is_link(node: Node) -> bool:
    callee = node.children[0] if node.type == "call_expression" else node
    return callee.type == "field_expression"


def _continues_chain(node: Node) -> bool:
    parent = node.parent
    return parent is not None and _is_link(parent) and parent.children[0] == node


def _link(access: Node, token: Token, depth: int) -> None:
    is_called = syntax.is_field(access, "function")
    is_followed = _continues_chain(access.parent if is_called and access.parent else access)
    cost = _CHAIN if is_called and is_followed else _MEMBER
    _allow_break(token, Role.LINK if is_followed else Role.LAST_LINK, depth, cost)
    token.follows_suit = access.children[0].type in ("call_expression", "subscript_expression")


def _allow_break(token: Token, role: Role, depth: int, cost: int) -> None:
    token.role, token.cost = role, _PER_LEVEL * depth + cost
    token.follows_suit = role in (Role.ITEM, Role.QUESTION)


def _grouped(tokens: list[Token], group: Group) -> list[Token]:
    tokens[0].starts.insert(0, group)
    tokens[-1].ends += 1
    return tokens
