"""Which of the project's functions only compute a value."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.failing import fatal_statements, unseen_call
from ptrfix.cpp.control.running import runs_project_code
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import callee, type_of, type_of_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search, syntax
from ptrfix.cpp.parsing.declarations import Declaration, declared_by, specifiers
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import closing_bracket
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import is_only_read
from ptrfix.cpp.uses.cells import Storage, cell_of
from ptrfix.cpp.uses.effects import has_own_effect, may_throw
from ptrfix.cpp.uses.hidden_code import may_convert
from ptrfix.index.callees import functions_called
from ptrfix.index.functions import Function, signature_of
from ptrfix.index.project import Index
from ptrfix.memo import remembered

_MAX_HELPERS = 40
_NO_RETURN = re.compile(
    rb"(?:\[\[|\(\(|__declspec\s*\()[\w\s:,]*\b_*noreturn_*\b|\b_Noreturn\b|"
    rb"\b(?!\w*(?:ANALY|MAYBE))[A-Z_]*NO_?RETURN\b"
)
_STEPS = syntax.LOOPS | {
    *("return_statement", "declaration", "if_statement", "compound_statement"),
    *("switch_statement", "case_statement", "break_statement", "continue_statement"),
    "expression_statement",
}
_WRITES = ("assignment_expression", "update_expression")
_LEAVING = ("return_statement", "break_statement", "continue_statement", "goto_statement")


class Computation(NamedTuple):
    """Code that has no effect whenever it gives a value, assertions aside."""

    helpers: list[Function]  # all that it may run
    may_fail: bool  # it may throw or end the program, and say why first


def computation_of(project: Index, body: Body, node: Node) -> Computation | None:
    """None if the expression may have an effect."""
    own = _without_callees(project, body, node, None)
    return own and _with_callees(project, own.helpers)


def only_computes(project: Index, body: Body, call: Node) -> bool:
    """Whether the call itself, whatever its operands do, changes nothing for the code after it."""
    called = all_that_runs(project, body, call) if call.type == "call_expression" else None
    found = _with_callees(project, called) if called else None
    return found is not None and not (found.may_fail and body.view.words.has("catch"))


def is_droppable(project: Index, body: Body, node: Node) -> bool:
    """Whether the expression has no effect, and no function of the file's own is left unused."""
    own = _without_callees(project, body, node, None)
    whole = own and _with_callees(project, own.helpers)
    if own is None or whole is None or whole.may_fail:
        return False
    return not any(_may_be_left_unused(each, body) for each in own.helpers)


def _may_be_left_unused(function: Function, caller: Body) -> bool:
    words = specifiers(function.node) if signature_of(function).owner is None else []
    if function.body.path != caller.path:
        return b"static" in words and b"inline" not in words
    return b"static" in words or len(caller.view.symbols.includes.mentioning(function.name)) == 1


def _with_callees(project: Index, called: Iterable[Function]) -> Computation | None:
    helpers, may_fail = list(dict.fromkeys(called)), False
    for function in helpers:
        found = _of_helper(project, function)
        if found is None or len(helpers) > _MAX_HELPERS:
            return None
        may_fail |= found.may_fail
        helpers += (each for each in dict.fromkeys(found.helpers) if each not in helpers)
    return Computation(helpers, may_fail)


@remembered
def _of_helper(project: Index, function: Function) -> Computation | None:
    body, node = function
    if body.unseen or node.has_error:
        return None
    return _without_callees(project, body, node.children[-1], node)


def _without_callees(
    project: Index, body: Body, code: Node, helper: Node | None
) -> Computation | None:
    view, pending = body.view, [code]
    own_calls, may_fail = [], False
    for node in pending:
        if helper and flow.is_debug_only(view, node):
            if any(each.type in _WRITES for each in syntax.descendants(node)):
                return None
            continue
        if helper and _never_ends(view, node):
            may_fail = True
            continue
        if helper and (check := _checked_by(view, node)):
            may_fail = True
            pending += syntax.arguments(check)
            continue
        if helper and _changes_own_local(body, node, helper):
            pass
        elif node.type == "call_expression" and has_own_effect(view, node):
            own_calls.append(node)
        elif _has_effect(body, node):
            return None
        may_fail |= may_throw(view, node)
        pending += (each for each in node.named_children if not syntax.is_case_label(each))
    helpers: list[Function] = []
    # Finding a callee is costly, so it comes last.
    for call in own_calls:
        if not (called := all_that_runs(project, body, call)):
            return None
        helpers += called
    return Computation(helpers, may_fail)


def all_that_runs(project: Index, body: Body, call: Node) -> list[Function]:
    """Empty unless they are all that runs. A default argument or a conversion may run more."""
    view, count = body.view, len(syntax.arguments(call))
    found = [] if may_convert(view, call) else functions_called(project, body, call)
    omitted = (index for each in found for index in range(count, len(each.parameters)))
    is_whole = all(calls.default_argument(view, call, each) for each in omitted)
    is_plain = not any(_constructs_parameter(e) or _converts_for(view, call, e) for e in found)
    return found if is_whole and is_plain else []


def _converts_for(view: View, call: Node, function: Function) -> bool:
    """Whether an argument becomes its parameter by a constructor or operator of the project's."""

    def converts(argument: Node, taken: CppType | None) -> bool:
        if not (taken and calls.is_project_class(function.body.view, taken)):
            return may_convert(view, argument)
        given = type_of(view, argument)
        return not (given and not given.pointers and view.symbols.is_a(given, [taken.name]))

    parameters = () if calls.is_c(view) else signature_of(function).parameters
    return any(map(converts, syntax.arguments(call), parameters))


def _constructs_parameter(function: Function) -> bool:
    """Whether it takes an object by value whose class may have a constructor or destructor."""
    view = function.body.view
    copied = (each for each in signature_of(function).parameters if each and not each.reference)
    return any(calls.has_special_members(view, each) for each in copied)


def _never_ends(view: View, statement: Node) -> bool:
    """Whether the statement, or the last in this block, throws or ends the program."""
    if statement.type in ("compound_statement", "case_statement") and statement.named_children:
        is_left = any(each.type in _LEAVING for each in syntax.descendants(statement))
        return not is_left and _never_ends(view, statement.named_children[-1])
    is_fatal = statement.type == "throw_statement" or statement in fatal_statements(view)
    return is_fatal or _calls_no_return(view, statement)


def _calls_no_return(view: View, statement: Node) -> bool:
    """Whether it calls a free function that has only one form, which is marked as such."""
    call = statement.children[0] if statement.type == "expression_statement" else statement
    found = callee(view, call) if call.type == "call_expression" else None
    if found is None or found.owner or len({e.signature for e in found.declarations}) != 1:
        return False
    name, scope = syntax.callee_name(call), found.declarations[0].scope
    return any(
        _NO_RETURN.search(_around_declarator(file, each.offset))
        for file in view.symbols.includes.mentioning(name)
        for each in search.declarations(file, name)
        if each.scope == scope
    )


def _around_declarator(file: SourceFile, name_at: int) -> bytes:
    """A function's heading, less its name and parameters."""
    code, span = file.outline.code, file.outline.declaration_at(name_at)
    closing = closing_bracket(code, code.find(b"(", name_at)) or span.end
    return code[span.start : name_at] + code[closing : span.end].partition(b"{")[0]


def _checked_by(view: View, statement: Node) -> Node | None:
    """The call in `CHECK(x) << why;`, whose message is made only if the program then ends."""
    call = unseen_call(view, statement)
    if call and view.symbols.library.pattern("fatal-checks").fullmatch(syntax.callee_name(call)):
        return call
    return None


def _changes_own_local(body: Body, node: Node, helper: Node) -> bool:
    """Whether it only assigns, steps or appends to a variable that ends with the call."""
    view = body.view
    if node.type in _WRITES:
        target = syntax.unwrap(node.named_children[0])
    elif node.type == "call_expression" and (receiver := syntax.receiver(node)):
        is_append = syntax.callee_name(node) == "push_back" and calls.is_library_call(view, node)
        if not is_append or syntax.operator(node.children[0]) != ".":
            return False
        target = receiver
    else:
        return False
    cell = cell_of(view, target)
    if cell is None or cell.storage is not Storage.LOCAL or cell.declared is None:
        return False
    local = scopes.local_named(view, cell.declared)
    is_captured = helper.type == "lambda_expression" and syntax.holds(
        helper.children[0], cell.declared
    )
    is_own = local is not None and not local.static and syntax.holds(helper, cell.declared)
    is_own &= not is_captured
    return is_own and _is_simple(view, cell.held)


def _is_simple(view: View, held: CppType | None) -> bool:
    """Whether it is a pointer or a number, or a container that owns such elements."""
    if held is None or calls.is_view(view, held):
        return False
    is_scalar = bool(held.pointers or held.is_builtin)
    return is_scalar or (calls.is_container(view, held) and _is_simple(view, held.arguments[0]))


def _has_effect(body: Body, node: Node) -> bool:
    if not syntax.is_statement(node):
        return has_own_effect(body.view, node)
    if node.type == "declaration":
        is_lasting = not {b"static", b"extern", b"thread_local"}.isdisjoint(specifiers(node))
        return runs_project_code(body, node) or (is_lasting and not _is_set_once(body.view, node))
    return node.type not in _STEPS or (
        node.type == "for_range_loop" and runs_project_code(body, node)
    )


def _is_set_once(view: View, declaration: Node) -> bool:
    """Whether its static variables are only read, or are objects such as a context."""

    def is_fixed(local: Declaration) -> bool:
        held = type_of_local(view, local)
        if local.node is None or held is None or held.reference or not local.static:
            return False
        is_object = calls.is_steady(view, held) and not held.pointers
        return local.value is None if is_object else is_only_read(view, local.node)

    return all(map(is_fixed, declared_by(declaration, local=True)))
