"""Keep in a local the value of a type expression that cannot be repeated."""

import re

from tree_sitter import Node

from ptrfix.cpp import calls, flow, syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.effects import is_pure
from ptrfix.infer.variables import is_never_written
from ptrfix.plan import statements
from ptrfix.plan.additions import Adder, declaring, null_in
from ptrfix.plan.code import Added, Code
from ptrfix.plan.naming import name_for
from ptrfix.plan.needs import Insertion, Need
from ptrfix.plan.placing import one_line
from ptrfix.rules.qualifiers import in_local_style

_MAY_SKIP = ("conditional_expression", "lambda_expression", "comma_expression", "sizeof_expression")


def hoisted(adder: Adder, code: Code) -> Code | None:
    """A local for a type whose expression cannot be repeated."""
    if code.origin is None or code.origin.frame is not None:
        return None
    body, node, _ = code.origin
    node = syntax.with_parentheses(node) if node.type == "comma_expression" else node
    view, statement = body.view, syntax.statement_of(node)
    span, function = statements.own_text(body, node), syntax.function_of(node)
    if span is None or function is None or not syntax.holds(function.children[-1], statement):
        return None
    name = name_for(body, node, _sole_variable(body, statement), f"{body.path}:{span.start}")
    held = code.held
    is_described = held is not None and calls.is_described(view, held) and held.pointers == 1
    exact = (
        f"{held.name} *" if held and is_described and view.symbols.library.owns(held.name) else None
    )
    declared = in_local_style(view, exact or adder.type_name, node)
    slot, text = f"hoisted {span.start}", one_line(body, span, keeps_comments=True)
    is_moved = "//" not in text and _can_move(adder, body, node, statement)
    if is_moved:
        written = "auto *" if held is None and declared.endswith("*") else declared
        needs = statements.before(body, statement, slot, f"{declaring(written, name)} = {text};")
        edits: tuple[Insertion, ...] = (Insertion(*span, name),)
    elif held is not None and statement.parent is not None and node.parent is not None:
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


def _can_move(adder: Adder, body: Body, node: Node, statement: Node) -> bool:
    """Whether the expression can be evaluated just before its statement."""
    view = body.view
    if not statements.is_in_block(statement) or (not calls.is_c(view) and view.words.has("goto")):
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
        if not is_lazy and not all(_is_inert(body, each) for each in others):
            return False
        if outer == statement:
            return len(statement.children_by_field_name("declarator")) < 2
        child = outer
    return False


def _is_inert(body: Body, node: Node) -> bool:
    """Whether an operand neither has effects nor could see those of a call that is moved."""
    return node.type.endswith(
        ("declarator", "identifier", "type", "specifier", "qualifier")
    ) or is_pure(body.view, node)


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
