"""The state that an expression reads, whose change may give it another value."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import (
    called_class,
    callee,
    class_of,
    type_of,
    type_of_local,
)
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.classes import declares_virtual
from ptrfix.cpp.parsing.declarations import Kind
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import is_array
from ptrfix.cpp.uses.cells import (
    EXISTENCE,
    KEYS,
    STATE,
    Cell,
    Storage,
    cell_of,
    is_unseen_constant,
    local_cell,
)
from ptrfix.cpp.uses.effects import has_own_effect
from ptrfix.index.functions import Function
from ptrfix.infer.terms import Receiver, Value
from ptrfix.infer.variables import is_alias

_TESTS = ("condition_clause", "conditional_expression", "unary_expression", "binary_expression")
_DISPATCH = CppType("virtual table", pointers=1, resolved=True)  # no code can name it


def cells_read(view: View, node: Node) -> Iterator[Cell]:
    """What the expression reads, beyond what its operands do."""
    habits = view.symbols.library.habits
    yield from (cell for each in _used_whole(view, node) for cell in contents_of(view, each))
    if node.type == "call_expression":
        holder, name = called_class(view, node), syntax.callee_name(node)
        receiver = syntax.receiver(node)
        for argument in syntax.arguments(node):
            held = type_of(view, argument)
            is_own = (
                argument.type == "compound_literal_expression" or syntax.operator(argument) == "&"
            )
            if held and held.pointers > 1 and not (is_own or is_array(view, argument)):
                yield Cell(Storage.MEMORY, held=held.pointed_at())
        if holder is not None and holder.arguments and not calls.is_steady(view, holder):
            is_indirect = syntax.operator(node.children[0]) == "->"
            yield from [Cell(Storage.MEMORY, held=holder)] if is_indirect else []
            yield from [KEYS] if calls.is_map(view, holder) and name not in habits.loads else []
        elif name in view.symbols.library.lists["changing-getters"]:
            yield STATE
        elif calls.constructed_type(view, node) or view.symbols.is_a(holder, habits.immutable):
            return
        elif not habits.timeless.match(name):
            yield STATE
        elif not all(_lasts(view, each) for each in (receiver, *syntax.arguments(node)) if each):
            yield EXISTENCE
    elif (cell := cell_of(view, node)) is not None and cell.storage is not Storage.LOCAL:
        is_object = (
            cell.held is not None and not cell.held.pointers and calls.is_steady(view, cell.held)
        )
        is_object &= cell.storage is not Storage.MEMORY or syntax.compact(node) == "*this"
        is_fixed = is_object or cell.owner in habits.constants or _is_constant(view, node)
        yield from [] if is_fixed else [cell]
        yield from [Cell(Storage.MEMORY, held=cell.held)] if calls.is_view(view, cell.held) else []


def _used_whole(view: View, node: Node) -> Sequence[Node]:
    """The operands that a library's function compares, or that are tested."""
    if node.type == "call_expression":
        return syntax.arguments(node) if calls.is_library_call(view, node) else ()
    return node.named_children if node.type in _TESTS else ()


def contents_of(view: View, operand: Node) -> list[Cell]:
    """What an operator of the project's may read in the object, or a library in a buffer."""
    held = type_of(view, operand)
    if calls.is_project_class(view, held) and not calls.is_steady(view, held):
        return [Cell(Storage.MEMORY)]
    is_buffer = held is not None and held.name == "char" and held.pointers and not held.const
    return [Cell(Storage.MEMORY, held=held)] if is_buffer else []


def cells_of_call(view: View, call: Node, helpers: Sequence[Function]) -> Iterator[Cell]:
    yield from _dispatch_of(view, call)
    for body, function in helpers:
        yield from _captured_by(body, function) if function.type == "lambda_expression" else ()
        for node in syntax.descendants(function.children[-1]):
            is_name = syntax.is_field(node, "function") or syntax.is_field(node, "name")
            is_name |= syntax.is_case_label(node) or _is_given_to_check(body.view, node)
            is_name |= node.child_count == 0 and _is_own_local(body.view, node)
            # What a helper that it calls reads is found in that one's body.
            is_helper = node.type == "call_expression" and has_own_effect(body.view, node)
            is_name |= (syntax.with_parentheses(node).parent or node).type == "sizeof_expression"
            if is_helper:
                yield from _dispatch_of(body.view, node)
            elif not (is_name or node.type == "type_identifier"):
                yield from cells_read(body.view, node)


def _dispatch_of(view: View, call: Node) -> list[Cell]:
    """A virtual call reads its object, even if no overrider does."""
    owner, name = callee(view, call).owner, syntax.callee_name(call)
    lineage = view.symbols.lineage(owner) if owner else ()
    defined = filter(None, (view.symbols.definition(each.name) for each in lineage))
    if owner is None or not any(declares_virtual(*each, name) for each in defined):
        return []
    return [Cell(Storage.MEMBER, _DISPATCH.name, None, owner.name, _DISPATCH)]


def _captured_by(body: Body, made: Node) -> Iterator[Cell]:
    """The outer locals that a lambda names, and the one that holds it, which a loop may renew."""
    view = body.view
    names = (each for each in syntax.descendants(made) if each.type == "identifier")
    outer = [scopes.find_local(view, syntax.text(each), each) for each in names]
    outer.append(scopes.local_named(view, syntax.declared_name(made.parent or made)))
    for local in dict.fromkeys(filter(None, outer)):
        held = type_of_local(view, local)
        if local.node is None or syntax.holds(made, local.node) or calls.is_object(view, held):
            continue
        yield Cell(Storage.MEMORY, held=held) if is_alias(body, local) else local_cell(local, held)


def _is_given_to_check(view: View, name: Node) -> bool:
    """As in `LOG(FATAL)`. A helper with any other unseen macro is not repeated."""
    call = syntax.call_taking(name) if name.type == "identifier" else None
    return call is not None and calls.is_unseen_macro(view, call)


def _is_own_local(view: View, name: Node) -> bool:
    """What a reference is bound to counts where it is bound."""
    cell = cell_of(view, name)
    is_reference = cell is not None and cell.storage is Storage.MEMORY
    return is_reference or scopes.local_named(view, name) is not None


def _lasts(view: View, operand: Node) -> bool:
    """Whether the operand cannot be erased, as an instruction can."""
    held = class_of(view, operand)
    habits = view.symbols.library.habits
    return held is None or held.is_builtin or not view.symbols.is_a(held, habits.erasable)


def may_be_erased(operand: Value | Receiver) -> bool:
    if isinstance(operand, Value):
        return not _lasts(operand.body.view, operand.node)
    return operand.node is not None and not _lasts(operand.call.body.view, operand.node)


def _is_constant(view: View, node: Node) -> bool:
    if node.type not in syntax.NAMES:
        return False
    found = view.symbols.lookup(syntax.compact(node), method_at(view, node).scope).declarations
    if not found:
        return is_unseen_constant(view, node)
    types = [each.type for each in found if each.kind is Kind.VARIABLE]
    return all(
        each is not None
        and each.const
        and each.is_builtin
        and not (each.pointers or each.reference)
        for each in types
    )
