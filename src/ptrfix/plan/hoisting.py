"""Keep in a local a type, a pointer or an index whose expression cannot be repeated."""

from functools import partial
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import Span
from ptrfix.infer.terms import Value
from ptrfix.infer.variables import is_never_written
from ptrfix.plan import statements
from ptrfix.plan.additions import Adder, declaring
from ptrfix.plan.choosing import points_at_const
from ptrfix.plan.code import Added, Code
from ptrfix.plan.moving import can_move
from ptrfix.plan.naming import name_for, name_for_operand
from ptrfix.plan.needs import Insertion, Need
from ptrfix.plan.placing import one_line
from ptrfix.rules.qualifiers import in_local_style


class _Local(NamedTuple):
    declared: str  # its type
    name: str
    is_type: bool  # it holds one of the library's types


def hoisted(adder: Adder, code: Code) -> Code | None:
    """The code with a local in place of each part that cannot be repeated."""
    if code.has_effects:
        return _in_local(adder, code)
    return code.mapped(partial(_hoisted_operand, adder)) if code.is_once else code


def _hoisted_operand(adder: Adder, code: Code) -> Code | None:
    """A list, say, would not fit a local that is declared for a type."""
    if code.has_effects and code.origin is not None and not _is_counter(code):
        symbols = code.origin.body.view.symbols
        habits = symbols.library.habits
        if not symbols.is_a(code.held, habits.types | habits.erasable):
            return None
    return hoisted(adder, code)


def _is_counter(code: Code) -> bool:
    is_stepped = code.origin is not None and code.origin.node.type == "update_expression"
    return is_stepped and code.held is not None and code.held.is_integer


def _in_local(adder: Adder, code: Code) -> Code | None:
    if code.origin is None or code.origin.frame is not None or points_at_const(code):
        return None
    body, node, _ = code.origin
    node = syntax.with_parentheses(node) if node.type == "comma_expression" else node
    view, statement = body.view, syntax.statement_of(node)
    span, function = statements.own_text(body, node), syntax.function_of(node)
    if span is None or function is None or not syntax.holds(function.children[-1], statement):
        return None
    held, library = code.held, view.symbols.library
    # A release build may not evaluate it.
    if any(syntax.callee_name(e) in library.lists["assertions"] for e in syntax.ancestors(node)):
        return None
    at = Value(body, node)
    if (local := _declared_for(adder, code, at, f"{body.path}:{span.start}")) is None:
        return None
    moved = _moved_out(local, code, at, span) if can_move(adder, at, statement) else None
    is_assignable = held and local.is_type and statements.is_unconditional(body, function, node)
    needs = moved or (
        _assigned_in_place(adder, local, body, function, span) if is_assignable else None
    )
    if needs is None:
        return None
    whole = None if moved else _full_expression(body, node, statement)
    added = Code((Added(local.name, body, None, statement, whole),), held, is_indirect=True)
    return added.needing(needs)


def _moved_out(local: _Local, code: Code, at: Value, span: Span) -> list[Need] | None:
    body, statement = at.body, syntax.statement_of(at.node)
    written = "auto *" if code.held is None and local.declared.endswith("*") else local.declared
    text = one_line(body.unit.file, span, keeps_comments=True)
    declaration = f"{declaring(written, local.name, body)} = {text};"
    needs = statements.declared_before(body, statement, f"hoisted {span.start}", declaration)
    replaced = Need(body.path, span.start, "~in place", (Insertion(*span, local.name),))
    return needs and [*needs, replaced]


def _assigned_in_place(
    adder: Adder, local: _Local, body: Body, function: Node, span: Span
) -> list[Need] | None:
    declaration = f"{declaring(local.declared, local.name, body)} = {adder.null_in(body)};"
    needs = statements.at_top(body, function, f"hoisted {span.start}", declaration)
    opening = Insertion(span.start, span.start, f"({local.name} = ")
    closing = Insertion(span.end, span.end, ")")
    return needs and [*needs, Need(body.path, span.start, "~in place", (opening, closing))]


def _declared_for(adder: Adder, code: Code, at: Value, identity: str) -> _Local | None:
    body, node, held = at.body, at.node, code.held
    view, library = body.view, body.view.symbols.library
    if held and _is_counter(code):
        return _Local(held.name, name_for_operand(body, node, "index", identity), is_type=False)
    exact = library.pointer_to(held.name) if held and held.pointers == 1 else None
    is_object = held is not None and not held.pointers and (held.resolved or held.reference)
    if is_object and "*" in adder.type_name:
        return None
    declared = in_local_style(view, exact or adder.type_name, node)
    if not view.symbols.is_a(held, library.habits.erasable):
        variable = _sole_variable(body, syntax.statement_of(node))
        return _Local(declared, name_for(body, node, variable, identity), is_type=True)
    taker = syntax.callee_name(syntax.call_taking(node) or node)
    stem = "callee" if library.pattern("emits-call").fullmatch(taker) else "ptr"
    name = name_for_operand(body, node, stem, identity)
    return _Local(declared, name, is_type=False) if exact else None


def _full_expression(body: Body, node: Node, statement: Node) -> Node:
    """A loop's condition runs more often than its statement starts."""
    inside = takewhile(lambda each: each != statement, syntax.ancestors(node))
    return [node, *(each for each in inside if each in body.graph.before)][-1]


def _sole_variable(body: Body, statement: Node) -> str:
    declarator = (
        statement.child_by_field_name("declarator") if statement.type == "declaration" else None
    )
    name = syntax.declared_name(declarator) if declarator else None
    return (
        syntax.text(name)
        if name and name.type == "identifier" and is_never_written(body, name)
        else ""
    )
