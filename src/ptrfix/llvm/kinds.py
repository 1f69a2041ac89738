"""Whether the tests on the way to a C API type let only an array or a vector through."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.control import ordering
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses.accesses import is_only_read

_JUMPS = ("return_statement", "break_statement", "continue_statement", "goto_statement")
_CHOICES = ("if_statement", "while_statement", "conditional_expression")


def is_tested_as_sequence(view: View, node: Node) -> bool:
    return any(
        not _is_assigned_between(view, node, test) for test in _tests_that_show_it(view, node)
    )


def _tests_that_show_it(view: View, subject: Node) -> Iterator[Node]:
    inner = subject
    for outer in syntax.ancestors(subject):
        if outer.type in syntax.FUNCTIONS:
            return
        for test, outcome in _outcomes_before(view, outer, inner):
            if _implies_sequence(view, test, outcome, subject):
                yield test
        if outer.type == "case_statement" and outer.parent and outer.parent.parent:
            switched, labels = outer.parent.parent.named_children[0], _labels_reaching(view, outer)
            if _asks_kind(view, switched, subject) and all(_is_sequence(view, e) for e in labels):
                yield switched
        inner = outer


def _outcomes_before(view: View, outer: Node, inner: Node) -> Iterator[tuple[Node, bool]]:
    """The tests of `outer` that have run when its child `inner` does, each with its result."""
    condition = outer.child_by_field_name("condition")
    if outer.type in _CHOICES and condition and condition != inner:
        yield condition, not syntax.is_field(inner, "alternative")
    elif syntax.operator(outer) in ("&&", "||") and syntax.is_field(inner, "right"):
        yield outer.children[0], syntax.operator(outer) == "&&"
    elif outer.type in ("compound_statement", "case_statement"):
        earlier: Node | None = inner
        while earlier and earlier.type != "labeled_statement":
            if earlier != inner:
                yield from _outcome_of_passing(view, earlier)
            earlier = None if earlier.type == "case_statement" else earlier.prev_named_sibling


def _outcome_of_passing(view: View, statement: Node) -> Iterator[tuple[Node, bool]]:
    if statement.type == "if_statement" and _leaves(view, statement.named_children[1]):
        yield statement.named_children[0], False
    elif statement.type == "expression_statement":
        for call in statement.named_children:
            if syntax.callee_name(call) == "assert":
                yield from ((each, True) for each in syntax.arguments(call))


def _leaves(view: View, statement: Node) -> bool:
    """Whether control never runs off the end of the statement."""
    last = statement.named_children[-1] if statement.named_children else None
    if last and statement.type in ("compound_statement", "case_statement", "expression_statement"):
        return _leaves(view, last)
    never_returns = syntax.callee_name(statement) in view.symbols.library.lists["no-return"]
    return never_returns or statement.type in (*_JUMPS, "throw_statement")


def _implies_sequence(view: View, test: Node, outcome: bool, subject: Node) -> bool:
    test = _bare(test)
    operator, operands = syntax.operator(test), test.named_children
    if operator == "!":
        return _implies_sequence(view, operands[0], not outcome, subject)
    if operator in ("&&", "||"):
        combine = any if outcome == (operator == "&&") else all
        return combine(_implies_sequence(view, each, outcome, subject) for each in operands)
    return operator == ("==" if outcome else "!=") and any(
        _asks_kind(view, asked, subject) and _is_sequence(view, kind)
        for asked, kind in (operands, operands[::-1])
    )


def _asks_kind(view: View, node: Node, subject: Node) -> bool:
    """Directly, or through a local that holds the answer."""
    node = _bare(node)
    local = scopes.find_local(view, syntax.text(node), node)
    if local and local.node and local.value and is_only_read(view, local.node):
        node = local.value
    asked = [view.spelled(each) for each in syntax.arguments(node)]
    is_question = syntax.callee_name(node) in view.symbols.library.lists["asks-kind"]
    is_current = is_question and not _is_assigned_between(view, subject, node)
    return is_current and asked == [view.spelled(subject)]


def _is_sequence(view: View, kind: Node | None) -> bool:
    return kind is not None and syntax.text(kind) in view.symbols.library.lists["sequence-kinds"]


def _labels_reaching(view: View, case: Node | None) -> Iterator[Node | None]:
    """The value of a label and of those that fall through to it, with None for `default`."""
    while case is not None and case.type == "case_statement":
        yield case.child_by_field_name("value")
        case = case.prev_named_sibling
        if case and _leaves(view, case):
            return


def _is_assigned_between(view: View, subject: Node, test: Node) -> bool:
    names = set(re.findall(r"[A-Za-z_]\w*", syntax.text(subject)))
    mentions = (each for name in names for each in flow.mentions(view, name))
    assignments = [each.parent or each for each in mentions if flow.assigned_value(each)]
    function = ordering.outermost_function(subject)
    if function is None or not assignments:
        return bool(assignments)
    return ordering.may_run_between(ordering.events(view, function, assignments), test, subject)


def _bare(test: Node) -> Node:
    return syntax.unwrap(test.named_children[-1] if test.type == "condition_clause" else test)
