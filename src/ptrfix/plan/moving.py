"""Whether a call does the same if it is made just before its statement."""

import re

from tree_sitter import Node

from ptrfix.cpp.names import flow
from ptrfix.cpp.names.inference import class_of, type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import specifiers
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import is_array
from ptrfix.cpp.uses.effects import is_pure
from ptrfix.infer.terms import Value
from ptrfix.plan import statements
from ptrfix.plan.additions import Adder
from ptrfix.plan.copying import copies_of
from ptrfix.plan.steadiness import is_steady_at

_MAY_SKIP = ("conditional_expression", "lambda_expression", "comma_expression", "sizeof_expression")
_MAKING = ("call_expression", "compound_literal_expression")
_LEFT_FIRST = ("call_expression", "initializer_list", "subscript_expression")
_HOLDING = ("expression_statement", "declaration", "return_statement", "if_statement")


def can_move(adder: Adder, moved: Value, statement: Node) -> bool:
    node, view = moved.node, moved.body.view
    if (
        statement.type not in _HOLDING
        or not _has_room(view, statement)
        or _has_temporary(view, node)
        or syntax.is_in_pattern(node)
        or not statements.is_unconditional(moved.body, statement, node)
    ):
        return False
    # A macro out of sight, or `decltype`, may not evaluate it.
    start = moved.body.graph.before
    if node not in start or not moved.body.graph.is_straight(start[statement], start[node]):
        return False
    if not adder.asking_names.isdisjoint(re.findall(r"\w+", syntax.text(node))):
        return False
    child = node
    for outer in syntax.ancestors(node):
        if outer.type in _MAY_SKIP or syntax.callee_name(outer) == "noexcept":
            return False
        is_lazy = (
            syntax.operator(outer) in ("&&", "||", "and", "or") or outer.type == "if_statement"
        )
        others = [each for each in outer.named_children if each != child]
        if is_lazy and child != outer.named_children[0]:
            return False
        operands = ((moved.at(each), _comes_first(each, child)) for each in others)
        if not is_lazy and not all(_is_inert(adder, *each) for each in operands):
            return False
        if outer == statement:
            return len(statement.children_by_field_name("declarator")) < 2
        child = outer
    return False


def _has_room(view: View, statement: Node) -> bool:
    """Whether a declaration before the statement runs whenever that does, and no jump passes it."""
    if not (statements.is_in_block(statement) or statements.unbraced_with(statement)):
        return False
    if not {b"static", b"thread_local"}.isdisjoint(specifiers(statement)):
        return False
    if calls.is_c(view):
        return True
    block = statement.parent or statement
    # A case gets braces, so its own label is no concern.
    start = block.start_byte + (block.type == "case_statement")
    offsets = (
        at for e in ("case", "default") for at in view.words.offsets(e, start, block.end_byte)
    )
    cases = (view.node_at(at, at + 1) for at in offsets)
    switches = (
        next((e for e in syntax.ancestors(each) if e.type == "switch_statement"), view.root)
        for each in cases
    )
    return not flow.has_labels(view) and all(syntax.holds(block, each) for each in switches)


def _has_temporary(view: View, node: Node) -> bool:
    """Whether it makes an object, such as a guard, that would end before the statement does."""
    for each in syntax.descendants(node):
        held = type_of(view, each) if each.type in _MAKING else None
        if held and not held.reference and calls.is_project_class(view, held):
            is_receiver = (each.parent or each).type == "field_expression"
            is_made = is_receiver and calls.constructed_type(view, each)
            if is_made or calls.has_special_members(view, held):
                return True
    return False


def _comes_first(operand: Node, other: Node) -> bool:
    """Whether C++ evaluates the operand before the other one of the same operation."""
    operation = operand.parent or operand
    is_left = operand.start_byte < other.start_byte
    if operation.type == "assignment_expression":
        return not is_left
    return is_left and (operation.type in _LEFT_FIRST or syntax.operator(operation) in ("<<", ">>"))


def _is_fixed(view: View, argument: Node) -> bool:
    """Whether it only says where something is, or how large."""
    is_size = all(
        any(outer.type == "sizeof_expression" for outer in syntax.ancestors(each))
        for each in syntax.descendants(argument)
        if each.type in ("identifier", "this")
    )
    return is_size or is_array(view, argument) or calls.is_steady(view, class_of(view, argument))


def _is_inert(adder: Adder, operand: Value, comes_first: bool) -> bool:
    """Whether an operand neither has effects nor could see those of a call that is moved."""
    view, node = operand.body.view, operand.node
    if node.type == "init_statement":
        return False
    is_method = node.type == "field_expression" and syntax.is_field(node, "function")
    is_function = syntax.is_field(node, "function") and not is_method
    is_name = node.type.endswith(("declarator", "identifier", "type", "specifier", "qualifier"))
    # Arguments and operands have no fixed order, but the code may rely on its compiler's.
    is_operand = syntax.call_taking(node) or (node.parent or node).type == "binary_expression"
    is_argument = is_operand and not _is_fixed(view, node)
    if (is_function or not (comes_first or is_argument)) and (is_name or is_pure(view, node)):
        return True
    read = operand.at(node.children[0]) if is_method else operand
    copies = copies_of(read, lambda term: adder.codes_of(term) or (), adder.project)
    return any(not each.is_once and is_steady_at(adder.project, each, read) for each in copies)
