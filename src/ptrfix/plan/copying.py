"""Repeat an expression of the source, or write it with other code for its operands."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.enums import enumerations_of
from ptrfix.cpp.names.inference import (
    behind_arrow,
    callee,
    type_of,
    type_of_local,
)
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.symbols import Member, class_type, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration, Kind, specifiers
from ptrfix.cpp.parsing.expansion import UNKNOWN_STRING, bodies_behind
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.cells import (
    STATE,
    Cell,
    Storage,
    local_cell,
)
from ptrfix.cpp.uses.effects import has_own_effect, is_pure
from ptrfix.cpp.uses.selection import selection_of
from ptrfix.index.project import Index
from ptrfix.index.purity import computation_of
from ptrfix.infer.terms import Receiver, Term, Value
from ptrfix.infer.variables import in_own_frame, is_alias
from ptrfix.plan.code import Code, Dot, Local, Named, Part, This
from ptrfix.plan.reads import cells_of_call, cells_read

CodesOf = Callable[[Term], Sequence[Code]]
_LITERALS = syntax.STRINGS | {"number_literal", "char_literal", "true", "false", "null"}
_OPERATIONS = frozenset(
    {"binary_expression", "unary_expression", "conditional_expression", "cast_expression"}
    | {"initializer_list", "pointer_expression", "subscript_expression", "argument_list"}
    | {"subscript_argument_list", "compound_literal_expression"}
)
_REBUILT = ("call_expression", "initializer_list")
_LISTS = ("argument_list", "subscript_argument_list")
_BETWEEN = (*_LISTS, "field_expression", "initializer_list")  # an expression and its operands
_TYPES = ("type_descriptor", "template_argument_list", "type_identifier", "template_type")
_NUMBER = re.compile(rb"\s*(?:\d\w*|\((?:\d\w*+|[\s()<|+*-])+\))\s*")
_MAX_VARIANTS = 3


class _Object(NamedTuple):
    receiver: Receiver
    operator: str
    is_guess: bool = False


# A part of an expression, or an operand for which there is a choice of code.
_Piece: TypeAlias = "Part | Value | _Object"


def copies_of(value: Value, codes_of: CodesOf, project: Index | None = None) -> Iterator[Code]:
    """With a `project`, a call of one of its functions is repeated if that only computes."""
    view, node = value.body.view, syntax.unwrap(value.node)
    held = type_of(view, node)
    shell = Code(
        (),
        held,
        syntax.is_postfix(node) or node.type in _LITERALS or node.type == "initializer_list",
        None if held is None else behind_arrow(view, held) is not None,
    )
    if view.in_macro and syntax.call_taking(value.node) and view.is_macro_parameter(value.node):
        shell = replace(shell, is_postfix=False)  # a use may pass an operation
    if view.in_macro and node != value.node and node.child_count == 0:
        # The parentheses around a macro's parameter matter.
        inner = copies_of(value.at(node), codes_of)
        yield from (replace(each, origin=value) for each in inner)
        return
    value = value.at(node)
    local = scopes.local_named(view, node) if node.child_count == 0 else None
    if local is None and node.type in ("identifier", "type_identifier"):
        local = scopes.find_local(view, syntax.text(node), node)
    if local is not None and local.kind is Kind.VARIABLE and local.node is not None:
        yield _of_local(value, local, shell)
        return
    if node.type == "this":
        yield from codes_of(Receiver(value))
        return
    if _is_outdated(view, node):
        return
    is_plain = is_pure(view, node)
    computed = None if is_plain or project is None else computation_of(project, value.body, node)
    helpers = computed.helpers if computed else None
    # An operand with effects may have a code without, as the getter of a context does.
    is_rebuilt = project and node.type in _REBUILT and not has_own_effect(view, node)
    pieces = _pieces(value) if is_plain or helpers or is_rebuilt else None
    if pieces is None or not is_plain:
        yield replace(shell, parts=(syntax.text(node),), origin=value, has_effects=True)
    if pieces is None:
        return
    is_helper = helpers and has_own_effect(view, node)
    cells = cells_of_call(view, node, helpers or ()) if is_helper else cells_read(view, node)
    shell = replace(
        shell,
        own_cells=frozenset(cells),
        selection=selection_of(view, node),
        helpers=helpers if helpers and is_helper else (),
        builds=value.body.builds_at(node) if node.type == "call_expression" else None,
    )
    options = [_options(each, codes_of) for each in pieces]
    if _may_ask_builder(view, shell):
        options = [[e for e in each if not _is_any_builder(e)] for each in options]
    if not all(options):
        return
    longest = max(map(len, options), default=1)
    for rank in dict.fromkeys([*range(min(longest, _MAX_VARIANTS)), longest - 1]):
        code = replace(shell, parts=tuple(each[min(rank, len(each) - 1)] for each in options))
        is_exact = all(_is_exact(each, value) for each in code.children)
        yield replace(code, origin=value) if is_exact else code


def _may_ask_builder(view: View, code: Code) -> bool:
    """For more than its context: for its insertion point, or a member that a subclass adds."""
    builders = view.symbols.library.lists["builder"]
    owners = (class_type(path_of(each.owner)) for each in code.own_cells if each.owner)
    return STATE in code.own_cells or any(view.symbols.is_a(each, builders) for each in owners)


def _is_any_builder(part: Part) -> bool:
    code = part.base if isinstance(part, Dot) else part
    return isinstance(code, Code) and code.key.strip("&*()") == "<builder>"


def _is_exact(child: Code, value: Value) -> bool:
    """Whether it repeats one of the value's operands as that is written."""
    inner = child.operand_of("&") or child
    origin = child.origin or inner.origin
    if origin is None:
        return any(isinstance(each, This) and each.body is value.body for each in child.parts)
    # A part of an operand may have its value, as the right side of a comma does.
    outer = syntax.with_parentheses(origin.node).parent
    while outer is not None and outer != value.node and outer.type in _BETWEEN:
        outer = outer.parent
    return origin.body is value.body and outer == value.node


def _options(piece: _Piece, codes_of: CodesOf) -> Sequence[Part]:
    if isinstance(piece, Value):
        return [each for each in codes_of(piece) if not each.is_once]
    if isinstance(piece, _Object):
        objects = (each for each in codes_of(piece.receiver) if not each.is_once)
        return [Dot(each, piece.operator, piece.is_guess) for each in objects]
    return [piece]


def this_of(value: Value) -> Code | None:
    this = method_at(value.body.view, value.node).this or _initialised_class(value)
    if this is None:
        return None
    return Code((This(value.body, this.name),), this._replace(pointers=1), is_indirect=True)


def _initialised_class(value: Value) -> CppType | None:
    """The one whose member gets its default value here."""
    block, statement = value.body.view.block, syntax.statement_of(value.node)
    is_default = block.is_class and value.body.function is None
    return class_type(block.path) if is_default and b"static" not in specifiers(statement) else None


def _of_local(value: Value, local: Declaration, shell: Code) -> Code:
    view = value.body.view
    held = type_of_local(view, local)
    leaf = Local(value.body, local_cell(local, held), in_own_frame(value, local).frame)
    is_shared = is_alias(value.body, local) and not calls.is_object(view, held)
    is_shared |= calls.is_view(view, held)
    cells = frozenset([Cell(Storage.MEMORY, held=held)] if is_shared else [])
    is_indirect = None if held is None else behind_arrow(view, held) is not None
    return replace(
        shell, parts=(leaf,), held=held, is_indirect=is_indirect, own_cells=cells, origin=value
    )


def _pieces(value: Value) -> list[_Piece] | None:
    view, node = value.body.view, value.node
    if node.text in (UNKNOWN_STRING, b"__LINE__", b"__COUNTER__") or _may_vary(value):
        return None
    if node.text != view.code[node.start_byte : node.end_byte]:
        return None  # the parser was given a stand-in
    if node.type in _LITERALS:
        return [view.source[node.start_byte : node.end_byte].decode(errors="surrogateescape")]
    if node.type == "sizeof_expression":
        names = (syntax.text(each) for each in syntax.descendants(node) if not each.child_count)
        has_local = any(scopes.find_local(view, each, node) for each in names)
        return None if has_local else [Named(value.body, node)]
    if node.type == "field_expression":
        return [_Object(Receiver(value), syntax.operator(node)), syntax.text(node.children[-1])]
    if node.type in (*syntax.NAMES, "type_identifier"):
        found = view.symbols.lookup(syntax.compact(node), method_at(view, node).scope)
        return _name(value, node, found)
    if node.type == "call_expression":
        function, listed = node.children[0], _operation(value.at(node.children[-1]))
        if function.type == "field_expression":
            name = function.children[-1]
            member: Part = syntax.text(name) if name.child_count == 0 else Named(value.body, name)
            return listed and [_Object(Receiver(value), syntax.operator(function)), member, *listed]
        named = _name(value, function, callee(view, node))
        return listed and named and named + listed
    return _operation(value) if node.type in _OPERATIONS else None


def _may_vary(value: Value) -> bool:
    """Whether it is an unexpanded macro that is no plain number, or that an `#undef` ends."""
    name, expansion = value.node.text or b"", value.body.expansion
    if expansion is None or name not in expansion.unexpanded:
        return False
    return not all(map(_NUMBER.fullmatch, bodies_behind(value.body.view.symbols.includes, name)))


def _name(value: Value, name: Node, found: Member) -> list[_Piece] | None:
    view = value.body.view
    if found.owner is not None and not all(each.static for each in found.declarations):
        if name.type != "qualified_identifier":
            return [_Object(Receiver(value), "->"), syntax.text(name)]
        is_type = any(each.kind in (Kind.CLASS, Kind.ALIAS) for each in found.declarations)
        if not (is_type or calls.is_described(view, found.owner)):
            return [_Object(Receiver(value), "->"), Named(value.body, name)]
    method, spelled = method_at(view, name), syntax.text(name)
    is_bare = name.child_count == 0 and not syntax.is_field(name, "function")
    if found.declarations or method.this is None or not is_bare:
        return [Named(value.body, name)]
    if spelled in method.scope.generics or enumerations_of(view, name):
        return [Named(value.body, name)]
    is_guess = not view.symbols.has_unseen_base(method.this)
    return [_Object(Receiver(value), "->", is_guess), spelled]


def _operation(value: Value) -> list[_Piece] | None:
    node = value.node
    pieces: list[_Piece] = []
    is_infix = node.type in ("binary_expression", "conditional_expression")
    for child in node.children:
        if child.type in _LISTS or (
            child.type == "initializer_list" and node.type == "compound_literal_expression"
        ):
            if (inner := _operation(value.at(child))) is None:
                return None
            pieces += inner
        elif child.type in _TYPES or syntax.is_field(child, "type"):
            pieces.append(Named(value.body, child))
        elif child.is_named:
            pieces.append(value.at(child))
        else:
            gap = " " * (child.type == "," or child.type.isalpha())
            pieces.append(f" {child.type} " if is_infix else child.type + gap)
    return pieces


def _is_outdated(view: View, node: Node) -> bool:
    """Whether it asks a typed pointer for its pointee."""
    if node.type != "call_expression":
        return False
    outdated = view.symbols.library.habits.outdated
    name, owner = syntax.callee_name(node), callee(view, node).owner
    return name in outdated or (owner is not None and f"{owner.name}::{name}" in outdated)
