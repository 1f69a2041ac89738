"""Find the variables whose last use an edit removes, so that the result has no new warning."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp import flow, scopes, syntax
from ptrfix.cpp.declarations import Declaration, Kind
from ptrfix.cpp.effects import is_pure
from ptrfix.cpp.inference import type_of_local
from ptrfix.cpp.lexing import Span, has_word, line_end, line_start, word_offsets
from ptrfix.cpp.views import View
from ptrfix.rewrite.edits import Edit, Patch
from ptrfix.rewrite.layout import delete_statement

_WORD = re.compile(rb"[A-Za-z_]\w*")


class Cleanup(NamedTuple):
    deletions: list[Edit]
    needed: list[Node]  # mentions that must stay, since their variable cannot go


def clean_up(view: View, edits: Sequence[Edit], api_names: frozenset[bytes]) -> Cleanup:
    """What `edits` leave unused. `api_names` are those that other edits in the file are about."""
    if view.in_macro:
        return Cleanup([], [])
    patch = Patch(edits)
    deletions: list[Edit] = []
    needed: dict[object, Node] = {}
    for mention in reversed(list(_dropped(view, patch.edits))):
        local = scopes.find_local(view, syntax.text(mention), mention)
        variable = local.node if local else syntax.text(mention)
        if variable in needed:
            continue
        more = _consequences(view, patch, mention, api_names, deletions)
        if more is None:
            needed[variable] = mention
        else:
            deletions = more
    return Cleanup(deletions, list(needed.values()))


def _dropped(view: View, edits: Sequence[Edit]) -> Iterator[Node]:
    for edit in edits:
        for word in _WORD.finditer(view.code, edit.start, edit.end):
            node = view.node_at(*word.span())
            if node.type in ("identifier", "type_identifier", "this"):
                yield node


def _consequences(
    view: View, patch: Patch, mention: Node, api_names: frozenset[bytes], deletions: list[Edit]
) -> list[Edit] | None:
    """`deletions` and those that follow from losing `mention`, or None if it is needed."""
    name = syntax.text(mention)
    local = scopes.find_local(view, name, mention)

    def survives(node: Node) -> bool:
        in_deleted = any(each.start <= node.start_byte < each.end for each in deletions)
        return not in_deleted and patch.new_offset(node.start_byte) is not None

    def is_added_in(span: Span) -> bool:
        return any(span.holds(e.start) and has_word(e.text, name) for e in patch.edits)

    if local is None or local.node is None:
        is_needed = _strands_this(view, mention, survives) or _is_last_read(
            view, mention, api_names
        )
        return None if is_needed else deletions
    if not survives(local.node) or local.node == mention:
        return deletions
    uses = flow.uses(view, local.node)
    for function in scopes.lambdas_between(view, local.node, mention):
        captures, body = function.children[0], syntax.span(function.children[-1])
        is_captured_by_name = has_word(captures.text or b"", name) and not is_added_in(body)
        if is_captured_by_name and not any(body.holds(u.start_byte) and survives(u) for u in uses):
            return None
    is_mentioned = False
    for use in filter(survives, uses):
        if _is_always_read(view, use, local.node):
            return deletions
        is_mentioned = True
    scope = syntax.span(scopes.enclosing_scopes(view, local.node)[0])
    if is_added_in(Span(local.node.end_byte, scope.end)):
        return deletions
    statement = None if is_mentioned else _removable_statement(view, local, scope)
    if statement is None:
        return None
    deletion = delete_statement(view, syntax.span(statement))
    result: list[Edit] | None = [*deletions, deletion]
    for inner in _dropped(view, [deletion]):
        if result is not None:
            result = _consequences(view, patch, inner, api_names, result)
    return result


def _is_always_read(view: View, use: Node, declared: Node) -> bool:
    """Whether the use counts in every build in which the variable exists."""
    if flow.assigned_value(use) or (use.parent and use.parent.type == "lambda_capture_specifier"):
        return False
    if view.branch_at(use.start_byte) is not view.branch_at(declared.start_byte):
        return False
    return not any(
        flow.is_debug_only(view, outer) and not syntax.span(outer).holds(declared.start_byte)
        for outer in syntax.ancestors(use)
    )


def _removable_statement(view: View, local: Declaration, scope: Span) -> Node | None:
    if local.node is None or local.kind is not Kind.VARIABLE:
        return None
    statement = syntax.statement_of(local.node)
    if statement.type != "declaration" or len(statement.children_by_field_name("declarator")) > 1:
        return None
    if statement.parent is None or statement.parent.type != "compound_statement":
        return None
    word = local.name.encode("latin-1")
    is_hidden = any(view.code[at] == ord(" ") for at in word_offsets(view.masked, word, *scope))
    if is_hidden or flow.is_named_by_macro(view, local.name):
        return None
    if view.directives_in(syntax.span(statement)) or (
        local.value and not is_pure(view, local.value)
    ):
        return None
    declared = type_of_local(view, local)
    is_plain = local.type is not None and (local.type.pointers or local.type.reference)
    if is_plain or (declared and (declared.pointers or declared.is_builtin)):
        return statement
    # A library object that is only copied from a getter has no constructor worth running.
    is_copied = local.value is not None and local.value.type not in (
        "argument_list",
        "parameter_list",
    )
    return (
        statement
        if declared and declared.name in view.symbols.library.bases and is_copied
        else None
    )


def _strands_this(view: View, mention: Node, survives: Callable[[Node], bool]) -> bool:
    """Whether a lambda that captures `this` by name loses its last use of a member."""
    crossed = scopes.lambdas_between(view, None, mention)
    scope = scopes.method_at(view, mention).scope

    def uses_this(node: Node) -> bool:
        if node.type != "identifier" or scopes.find_local(view, syntax.text(node), node):
            return node.type == "this"
        return view.symbols.lookup(syntax.text(node), scope).owner is not None

    return any(
        has_word(function.children[0].text or b"", "this")
        and uses_this(mention)
        and not any(uses_this(n) and survives(n) for n in syntax.descendants(function.children[-1]))
        for function in crossed
    )


def _is_last_read(view: View, mention: Node, api_names: frozenset[bytes]) -> bool:
    """Whether a private field or a file's own global is used only on lines that may be edited."""
    symbols, name = view.symbols, syntax.text(mention)
    if (
        mention.type != "identifier"
        or syntax.is_field(mention, "function")
        or syntax.is_field(mention, "name")
    ):
        return False
    found = symbols.lookup(name, scopes.method_at(view, mention).scope)
    if not any(each.kind is Kind.VARIABLE and not each.described for each in found.declarations):
        return False
    main, word = symbols.includes.main, name.encode("latin-1")
    files = {main}
    if found.owner is None:
        if not main.declarations(name):
            return False
    elif defined := symbols.definition(found.owner.name):
        file, block = defined
        declared_at = next(word_offsets(file.outline.code, word, block.start), block.start)
        if not file.outline.is_private(block, declared_at):
            return False
        files.add(file)
    key = (_is_last_read, name)
    if key not in main.memo:
        main.memo[key] = not any(_is_used_elsewhere(file.masked, word, api_names) for file in files)
    return bool(main.memo[key])


def _is_used_elsewhere(code: bytes, word: bytes, api_names: frozenset[bytes]) -> bool:
    declares = re.compile(rb"[\w>](?<!return)[\s*&]+" + word + rb"\b|" + word + rb"\s*[({]")
    lines = (code[line_start(code, at) : line_end(code, at)] for at in word_offsets(code, word))
    return any(
        api_names.isdisjoint(_WORD.findall(each)) and not declares.search(each) for each in lines
    )
