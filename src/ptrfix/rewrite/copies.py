"""Remove a local that an edit has left as a bare copy of another variable."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import (
    changes_of,
    is_disturbed,
    life_of,
    may_write_anything,
    step_of,
)
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import type_of, type_of_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.repair import is_prefixed
from ptrfix.cpp.text import lexing
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.uses import positions
from ptrfix.cpp.uses.accesses import Use, access_of
from ptrfix.cpp.uses.aliasing import may_alias
from ptrfix.cpp.uses.cells import cell_of
from ptrfix.rewrite.edits import Edit
from ptrfix.rewrite.layout import delete_statement
from ptrfix.rewrite.sight import commented_words, is_in_plain_sight, macro_names, macros_in

_COPY = re.compile(rb"=\s*([A-Za-z_]\w*)\s*;")
_NO_PLAIN_ADDRESS = re.compile(rb"\b(?:const|constexpr|register|volatile)\b|[&[]")
_PROSE = re.compile(r"[A-Za-z][a-z]*")


class _Copy(NamedTuple):
    """`T *name = value;`"""

    statement: Node
    name: Node
    value: Node
    scope: Span  # from the statement to the end of its block


def inlining_edits(body: Body, was_call: Callable[[Span], bool]) -> list[Edit]:
    """`was_call` tells the statements that the edits have made copies from the user's own."""
    view = body.view
    edits: list[Edit] = []
    names: set[str] = set()
    sources: set[str] = set()
    for copy in _copies(view, was_call):
        name, source = syntax.text(copy.name), syntax.text(copy.value)
        if source in names or name in sources:
            continue  # a chain of copies takes a pass for each link
        found = _inlined(body.around(copy.name), copy, names)
        if found and not any(map(found[0].collides_with, edits[-1:])):
            edits += found[1:] + found[:1]
            names.add(name)
            sources.add(source)
    return edits


def _copies(view: View, was_call: Callable[[Span], bool]) -> Iterator[_Copy]:
    for match in _COPY.finditer(view.code):
        value = view.node_at(*match.span(1))
        statement = syntax.statement_of(value)
        block, declarators = statement.parent, statement.children_by_field_name("declarator")
        is_alone = statement.type == "declaration" and declarators == [value.parent]
        if (
            is_alone
            and not is_prefixed(view.code, statement)
            and block
            and block.type == "compound_statement"
            and was_call(syntax.span(statement))
        ):
            scope = Span(statement.start_byte, block.end_byte)
            yield _Copy(statement, syntax.declared_name(declarators[0]), value, scope)


def _inlined(body: Body, copy: _Copy, going: Collection[str]) -> list[Edit]:
    """The deletion of the statement, then the other edits. None unless that is harmless."""
    view, source = body.view, syntax.text(copy.value)
    if (
        body.function is None
        or not _is_plain_pointer(view, copy)
        or _is_named_by_comment(view, copy)
    ):
        return []
    if not is_in_plain_sight(view, copy.scope, [source, syntax.text(copy.name)]):
        return []
    uses, edits = flow.uses(view, copy.name), [delete_statement(view, syntax.span(copy.statement))]
    life = life_of(body, copy.name)
    if life.writes or life.escaped is not None:
        # `T *x = y; g(x); x = f(x);` becomes `g(y); T *x = f(y);`
        assignment = _reassignment(view, copy, uses)
        head = view.source[copy.scope.start : copy.name.start_byte]
        if assignment is None or lexing.has_word(head, "auto") or b"/" in head:
            return []
        words = map(bytes.decode, lexing.NAME.findall(head))
        if any(scopes.find_local(view, each, assignment) for each in words):
            return []  # the type's name is hidden there
        target = assignment.children[0]
        if not _is_read(view, [each for each in uses if each.end_byte > assignment.end_byte]):
            return []
        uses = [each for each in uses if each != target and each.end_byte <= assignment.end_byte]
        edits.append(Edit(assignment.start_byte, assignment.start_byte, head))
    if not (_is_read(view, uses) and all(_may_stand_for(view, copy, e, going) for e in uses)):
        return []
    if not _keeps_its_value(body, copy, uses):
        return []
    return edits + [Edit(*syntax.span(each), source.encode("latin-1")) for each in uses]


def _is_read(view: View, uses: Sequence[Node]) -> bool:
    """In a release build too, so that no variable ends up unused."""
    reads = (each for each in uses if access_of(view, each).use is Use.READ)
    return any(
        not any(flow.may_be_left_out(view, e) for e in syntax.ancestors(each)) for each in reads
    )


def _is_plain_pointer(view: View, copy: _Copy) -> bool:
    local = scopes.local_named(view, copy.name)
    declared, copied = type_of_local(view, local) if local else None, type_of(view, copy.value)
    if local is None or local.static or declared is None or copied is None:
        return False
    is_special = b"volatile" in view.code[copy.scope.start : copy.name.start_byte]
    return bool(declared.pointers and copied.pointers) and not (declared.reference or is_special)


def _is_named_by_comment(view: View, copy: _Copy) -> bool:
    name = syntax.text(copy.name)
    return not _PROSE.fullmatch(name) and name in commented_words(view)


def _reassignment(view: View, copy: _Copy, uses: Sequence[Node]) -> Node | None:
    """The first assignment that is a statement of the copy's block, if no jump can pass it."""
    if flow.has_labels(view) or any(
        view.words.offsets(each, *copy.scope) for each in ("case", "default")
    ):
        return None
    for assignment in (each.parent for each in uses if flow.assigned_value(each)):
        statement = assignment.parent if assignment else None
        is_whole = statement is not None and statement.type == "expression_statement"
        if statement and is_whole and statement.parent == copy.statement.parent:
            return assignment
    return None


def _may_stand_for(view: View, copy: _Copy, use: Node, going: Collection[str]) -> bool:
    """Whether the copied name means the same at the use, and draws no warning there.

    `going` are the other copies that are being replaced, perhaps by the same name.
    """
    source, user = syntax.text(copy.value), syntax.with_parentheses(use).parent
    if user is None or use.type != "identifier" or access_of(view, use).use is not Use.READ:
        return False
    if scopes.find_local(view, source, use) != scopes.find_local(view, source, copy.value):
        return False
    if scopes.lambdas_between(view, copy.name, use) or user.type == "decltype":
        return False
    if syntax.operator(user) == "&" and not _has_plain_address(view, copy.value):
        return False
    macros = macro_names(view.symbols.includes)  # one may turn its argument into a string
    if any(syntax.callee_name(each) in macros for each in syntax.ancestors(use)):
        return False
    is_pair = user.type in ("assignment_expression", "binary_expression")
    operands = {syntax.text(syntax.unwrap(each)) for each in user.named_children if is_pair}
    if source in operands or not operands.isdisjoint(going):
        return False
    if may_alias(view, use, copy.value):
        return False
    if positions.has_same_static_type(view, use, copy.value):
        return True
    if syntax.operator(user) in ("==", "!="):
        return all(positions.has_same_static_type(view, use, each) for each in user.named_children)
    return positions.is_converted(view, use)


def _has_plain_address(view: View, name: Node) -> bool:
    """A member, a capture or a reference may be const without saying so."""
    local = scopes.find_local(view, syntax.text(name), name)
    if local is None or local.node is None or scopes.lambdas_between(view, local.node, name):
        return False
    written = local.type.name if local.type and not local.type.pointers else "auto"
    if written != "auto" and not written.startswith(view.symbols.library.habits.function_prefixes):
        return False  # the project's own alias may be const
    declaration = next(e for e in syntax.ancestors(local.node) if "declarator" not in e.type)
    return not _NO_PLAIN_ADDRESS.search(view.code, declaration.start_byte, local.node.start_byte)


def _keeps_its_value(body: Body, copy: _Copy, uses: Sequence[Node]) -> bool:
    view, graph = body.view, body.graph
    cell, start = cell_of(view, copy.value), step_of(body, copy.value)
    if cell is None or start is None or graph.tangles:
        return False
    marks = changes_of(body, cell, may_write_anything)
    last = graph.after.get(copy.statement.parent or copy.statement, len(graph.nodes))
    if not marks.has_any(start + 1, last):
        return True
    # It changes later on, so a macro's loop, or a reference that outlives its call, would matter.
    return not macros_in(view, copy.scope) and all(
        (call := syntax.call_taking(each))
        and _gives_no_reference(view, call)
        and each in graph.before
        and not graph.passes(start, graph.before[each], marks, [start])
        and not is_disturbed(body, each, marks)
        for each in uses
    )


def _gives_no_reference(view: View, call: Node) -> bool:
    """Unlike `makeArrayRef(x)` and `std::ref(x)`."""
    if call.type != "call_expression":
        return False
    result = type_of(view, call)
    is_plain = result is not None and (result.pointers or result.is_builtin)
    return bool(is_plain or positions.whole_statement(view, call))
