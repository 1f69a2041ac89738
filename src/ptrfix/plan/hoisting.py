"""Keep in a local a type, or a pointer, whose expression cannot be repeated."""

import re
from functools import partial

from tree_sitter import Node

from ptrfix.cpp import calls, flow, syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.effects import is_pure
from ptrfix.index.project import Index
from ptrfix.infer.terms import Value
from ptrfix.infer.variables import is_never_written
from ptrfix.plan import statements
from ptrfix.plan.additions import Adder, declaring, null_in
from ptrfix.plan.choosing import points_at_const
from ptrfix.plan.code import Added, Code
from ptrfix.plan.copying import copies_of
from ptrfix.plan.naming import name_for, name_for_pointer
from ptrfix.plan.needs import Insertion, Need
from ptrfix.plan.placing import one_line
from ptrfix.plan.routes import is_steady_at
from ptrfix.rules.qualifiers import in_local_style

_MAY_SKIP = ("conditional_expression", "lambda_expression", "comma_expression", "sizeof_expression")


def hoisted(
    adder: Adder, code: Code, project: Index | None, *, is_whole: bool = True
) -> Code | None:
    """The code with a local in place of each part that cannot be repeated."""
    if not code.has_effects:
        return (
            code.mapped(partial(hoisted, adder, project=project, is_whole=False))
            if code.is_once
            else code
        )
    if code.origin is None or code.origin.frame is not None:
        return None
    body, node, _ = code.origin
    node = syntax.with_parentheses(node) if node.type == "comma_expression" else node
    view, statement = body.view, syntax.statement_of(node)
    span, function = statements.own_text(body, node), syntax.function_of(node)
    if span is None or function is None or not syntax.holds(function.children[-1], statement):
        return None
    if points_at_const(code):
        return None
    held, habits = code.held, view.symbols.library.habits
    is_described = held is not None and calls.is_described(view, held) and held.pointers == 1
    is_pointer = is_described and view.symbols.is_a(held, habits.erasable)
    if not (is_pointer or is_whole or view.symbols.is_a(held, habits.types)):
        return None
    identity = f"{body.path}:{span.start}"
    name = (
        name_for_pointer(body, node, identity)
        if is_pointer
        else name_for(body, node, _sole_variable(body, statement), identity)
    )
    exact = (
        f"{held.name} *" if held and is_described and view.symbols.library.owns(held.name) else None
    )
    declared = in_local_style(view, exact or adder.type_name, node)
    slot, text = f"hoisted {span.start}", one_line(body, span, keeps_comments=True)
    is_moved = "//" not in text and _can_move(adder, Value(body, node), statement, project)
    if is_moved:
        written = "auto *" if held is None and declared.endswith("*") else declared
        needs = statements.declared_before(
            body, statement, slot, f"{declaring(written, name)} = {text};"
        )
        edits: tuple[Insertion, ...] = (Insertion(*span, name),)
    elif (
        held is not None
        and not is_pointer
        and statement.parent is not None
        and node.parent is not None
    ):
        needs = statements.at_top(
            body, function, slot, f"{declaring(declared, name)} = {null_in(body)};"
        )
        edits = (
            Insertion(span.start, span.start, f"({name} = "),
            Insertion(span.end, span.end, ")"),
        )
    else:
        return None
    if needs is None:
        return None
    needs.append(Need(body.path, span.start, "in place", edits))
    return Code((Added(name, body, None, statement, is_moved),), held, is_indirect=True).needing(
        needs
    )


def _can_move(adder: Adder, moved: Value, statement: Node, project: Index | None) -> bool:
    """Whether the expression can be evaluated just before its statement."""
    node, view = moved.node, moved.body.view
    has_room = statements.is_in_block(statement) or statements.is_sole(statement)
    if not has_room or (not calls.is_c(view) and view.words.has("goto")):
        return False
    if statement.type not in (
        "expression_statement",
        "declaration",
        "return_statement",
        "if_statement",
    ):
        return False
    if not adder.asking_names.isdisjoint(re.findall(r"\w+", syntax.text(node))):
        return False
    child = node
    for outer in syntax.ancestors(node):
        if outer.type in _MAY_SKIP or flow.is_debug_only(view, outer):
            return False
        is_lazy = (
            syntax.operator(outer) in ("&&", "||", "and", "or") or outer.type == "if_statement"
        )
        others = [each for each in outer.named_children if each != child]
        if is_lazy and child != outer.named_children[0]:
            return False
        if not is_lazy and not all(_is_inert(adder, moved.at(each), project) for each in others):
            return False
        if outer == statement:
            return len(statement.children_by_field_name("declarator")) < 2
        child = outer
    return False


def _is_inert(adder: Adder, operand: Value, project: Index | None) -> bool:
    """Whether an operand neither has effects nor could see those of a call that is moved."""
    node = operand.node
    if node.type.endswith(("declarator", "identifier", "type", "specifier", "qualifier")):
        return True
    if is_pure(operand.body.view, node):
        return True
    # In `builder()->Create(...)`, a getter gives the object.
    getter = operand.at(node.children[0]) if node.type == "field_expression" else operand
    copies = copies_of(getter, lambda term: adder.codes_of(term) or (), project)
    return any(not each.is_once and is_steady_at(project, each, getter) for each in copies)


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
