"""Which codes may stand for an operand, when the expression around it is written anew."""

from collections.abc import Sequence
from dataclasses import replace

from ptrfix.cpp.names.inference import accessed_class, behind_arrow, callee, type_of
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import is_same
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.cells import STATE
from ptrfix.cpp.uses.selection import is_same_member
from ptrfix.infer.knowledge import Knowledge
from ptrfix.infer.terms import Receiver, Term, Value
from ptrfix.plan.code import Code
from ptrfix.plan.copying import CodesOf


def operand_codes(
    knowledge: Knowledge, codes_of: CodesOf, whole: Value, operand: Term
) -> Sequence[Code]:
    is_tested = _may_test_operands(whole)
    codes = tested_codes(knowledge, codes_of, operand) if is_tested else codes_of(operand)
    if _is_address_of_pointer(whole) and isinstance(operand, Value):
        return _same_object(operand, codes)
    return [each for each in codes if _keeps_meaning(whole, operand, each)]


def _is_address_of_pointer(value: Value) -> bool:
    node = syntax.unwrap(value.node)
    if not syntax.takes_address(node):
        return False
    held = type_of(value.body.view, node)
    return held is None or held.pointers > 1


def _same_object(operand: Value, codes: Sequence[Code]) -> list[Code]:
    """An equal value may have no address. That of an element also leads to those after it."""
    own = operand.at(syntax.unwrap(operand.node))
    is_element = own.node.type not in (*syntax.NAMES, "field_expression")
    return [] if is_element else [each for each in codes if each.origin == own]


def tested_codes(knowledge: Knowledge, codes_of: CodesOf, term: Term) -> Sequence[Code]:
    """Null agrees with any value only where it is used. A test tells the two apart."""
    codes = codes_of(term)
    if not isinstance(term, Value) or not knowledge.may_be_zero(term):
        return codes
    own = term.at(syntax.unwrap(term.node))
    # To a test, a member that is set only once does change.
    return [
        replace(each, own_cells=each.own_cells | {STATE}) if each.cells else each
        for each in codes
        if each.origin in (term, own)
    ]


def _may_test_operands(value: Value) -> bool:
    """Whether the expression may work on a null operand, and then give something else."""
    node = syntax.unwrap(value.node)
    if node.type != "call_expression":
        return node.type.startswith(("conditional_", "unary_", "binary_", "cast_"))
    is_lenient = syntax.callee_name(node).endswith(("null", "_present", "_cast"))
    return is_lenient or not calls.is_library_call(value.body.view, node)


def _keeps_meaning(whole: Value, operand: Term, code: Code) -> bool:
    """Whether an expression does the same if the code for its operand is of another class."""
    view, node, new = whole.body.view, syntax.unwrap(whole.node), code.held
    old = type_of(view, operand.node) if isinstance(operand, Value) else None
    is_deduced = old is None and bool(method_at(view, node).scope.generics)
    if new is None or (new.is_builtin and not is_deduced):
        return True
    if isinstance(operand, Receiver):
        access = operand.access
        old = accessed_class(view, access) if access else method_at(view, node).this
        if old is None or not calls.is_project_class(view, old):
            return old is None or not calls.is_smart_pointer(old) or old.arguments == new.arguments
        named = node.children[0] if node.type == "call_expression" else node
        other_view = code.view or view
        other = behind_arrow(other_view, new) or new
        name = syntax.text(syntax.last_name(named))
        return other.name == old.name or is_same_member(view, old, other_view, other, name)
    if (old is None and not is_deduced) or (old and is_same(old, new)):
        return True
    if node.type != "call_expression":
        return node.type not in ("conditional_expression", "binary_expression")
    own = [each for each in callee(view, node).declarations if not each.described]
    return len({each.signature.parameters for each in own}) < 2 and not any(e.generics for e in own)
