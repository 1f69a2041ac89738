"""The locals that are in scope at a node, and the lambdas that capture them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names.methods import local_class, may_declare_types, method_at, sole_function
from ptrfix.cpp.names.symbols import class_type
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import (
    Declaration,
    Kind,
    declared_by,
    function_declarator,
    specifiers,
)
from ptrfix.cpp.parsing.repair import is_prefixed
from ptrfix.cpp.text.types import parse_type
from ptrfix.memo import remembered
from ptrfix.scanning import offsets

_AFTER_DECLARATOR = re.compile(rb"\s*([]=;,(){[\w\\]|:(?!:))")
_AROUND_OPERAND = (b"(,", b",)", b".(", b"::(")  # what precedes a name, then what follows it
_BEFORE_OPERAND = (b"->", b"=", b"!", b"+", b"-", b"<", b"?")
_CONDITIONED = frozenset({"if_statement", "while_statement", "switch_statement"})
_STATEMENT_LISTS = frozenset(
    {"compound_statement", "case_statement", "labeled_statement", "init_statement"}
    | {"condition_clause", "parameter_list", "lambda_capture_specifier"}
)
_ONLY_USING = frozenset(
    {"argument_list", "subscript_argument_list", "initializer_list", "return_statement"}
    | {"field_expression", "assignment_expression", "subscript_expression"}
)
_START = attrgetter("start")
_SCOPES = _CONDITIONED | syntax.FUNCTIONS | syntax.LOOPS | {"compound_statement", "catch_clause"}


class _Local(NamedTuple):
    """A declaration, and the offsets between which it is in scope."""

    start: int
    end: int
    declared: Declaration


@remembered
def enclosing_scopes(view: View, node: Node) -> tuple[Node, ...]:
    """The blocks, statements and functions that may declare names for `node`, innermost first."""
    for ancestor in syntax.ancestors(node):
        if ancestor.type in _SCOPES:
            return (ancestor, *enclosing_scopes(view, ancestor))
    return ()


def locals_spelled(view: View, scope: Node, words: tuple[str, ...]) -> Iterator[Declaration]:
    """The captures of `scope`, and at least those of its locals whose type holds one of `words`."""
    captures = scope.child_by_field_name("captures")
    for each in captures.named_children if captures else ():
        yield from _declared_in(view, each)
    for statement in _statements_spelled(view, words).get(scope, ()):
        yield from _declared_in(view, statement)


@remembered
def _statements_spelled(view: View, words: tuple[str, ...]) -> dict[Node, list[Node]]:
    spots = sorted(at for word in words for at in offsets(view.code, word.encode("latin-1")))
    by_scope: dict[Node, list[Node]] = {}
    for scope, statement in _declaring_statements(view, spots):
        if statement.type != "lambda_capture_initializer":
            by_scope.setdefault(scope, []).append(statement)
    return by_scope


@remembered
def _declarator_offsets(view: View, name: str) -> list[int]:
    """Where the text around `name` allows that it is being declared."""
    code = view.code
    return [
        at
        for at in (() if "::" in name else view.words.offsets(name))
        if (after := _AFTER_DECLARATOR.match(code, at + len(name)))
        and not (before := code[max(0, at - 40) : at].rstrip()).endswith(_BEFORE_OPERAND)
        and not (before + after[1]).endswith(_AROUND_OPERAND)
    ]


@remembered
def _locals_named(view: View, name: str) -> list[_Local]:
    """The first in each scope, in the order of the source."""
    found: dict[Node, _Local] = {}
    for scope, statement in _declaring_statements(view, _declarator_offsets(view, name)):
        for each in _declared_in(view, statement):
            if each.name == name and each.node is not None:
                found.setdefault(scope, _Local(each.node.start_byte, scope.end_byte, each))
    return sorted(found.values(), key=_START)


def _declaring_statements(view: View, spots: list[int]) -> list[tuple[Node, Node]]:
    """The statements and parameters that may declare something at `spots`, each after its scope."""
    found = (_declaring_statement(view, view.node_at(at, at + 1)) for at in spots)
    return list(dict.fromkeys(filter(None, found)))


def _declaring_statement(view: View, node: Node) -> tuple[Node, Node] | None:
    while (parent := node.parent) is not None and (kind := parent.type) not in _ONLY_USING:
        if kind == "for_range_loop" and node.end_byte < parent.end_byte:
            return parent, parent
        if kind in _SCOPES:
            return parent, node
        if kind in _STATEMENT_LISTS and (scope := _scope_of_list(view, parent)):
            return scope, node
        node = parent
    return None


def _scope_of_list(view: View, listed: Node) -> Node | None:
    """None for the parameters of a function that is only declared."""
    scope = next(iter(enclosing_scopes(view, listed)), None)
    if scope is None or listed.type != "parameter_list":
        return scope
    owner = function_declarator(scope) if scope.type in syntax.FUNCTIONS else scope
    return scope if listed.parent == owner else None


@remembered
def _declared_in(view: View, statement: Node) -> list[Declaration]:
    return [each for each in _declared_locally(view, statement) if each.node is not None]


def _declared_locally(view: View, node: Node) -> Iterator[Declaration]:
    specifier = node if node.type in syntax.CLASSES else node.child_by_field_name("type")
    is_class = specifier is not None and specifier.type in syntax.CLASSES
    name = specifier.child_by_field_name("name") if specifier and is_class else None
    if specifier and name and specifier.child_by_field_name("body"):
        defined = class_type(local_class(view, specifier))
        yield Declaration(syntax.text(name), Kind.ALIAS, defined, node=name)
    if specifier and is_class and not (name or node.child_by_field_name("declarator")):
        yield from _anonymous_members(specifier)
    if node.type == "lambda_capture_initializer":
        name, value = node.named_children[0], node.named_children[-1]
        written = parse_type("auto &" if node.children[0].type == "&" else "auto")
        captured = Declaration(syntax.text(name), Kind.VARIABLE, written, node=name, value=value)
        head = next((e for e in syntax.ancestors(node) if e.type == "lambda_expression"), node)
        signature = head.child_by_field_name("declarator")
        yield captured._replace(static=bool(signature and b"mutable" in specifiers(signature)))
    elif node.type == "declaration" and is_prefixed(view.code, node):
        # The macro before it may stand for `static`.
        yield from (each._replace(static=True) for each in declared_by(node, local=True))
    else:
        yield from declared_by(node, local=True)


def _anonymous_members(union: Node) -> Iterator[Declaration]:
    """They share their storage, so each counts as a reference."""
    for field in union.children[-1].named_children:
        for each in declared_by(field, local=True):
            yield each._replace(type=each.type and each.type._replace(reference=True))


def find_local(view: View, name: str, at: Node) -> Declaration | None:
    named, offset = _locals_named(view, name), at.start_byte
    for index in reversed(range(bisect_right(named, offset, key=_START))):
        _, end, declared = named[index]
        # `[x = x]` and `for (T x : x.items())` read the outer name, but `T x = x` does not.
        holder = (
            declared.value.parent if declared.value and syntax.holds(declared.value, at) else None
        )
        if offset < end and (holder is None or holder.type == "init_declarator"):
            is_own = not (declared.is_extern or _is_hidden_by_member(view, declared, at))
            return declared if is_own else None
    return None


def _is_hidden_by_member(view: View, local: Declaration, at: Node) -> bool:
    """In a method of a local class, the members hide the outer function's locals."""
    if sole_function(view) is not None:
        return False
    crossed = lambdas_between(view, local.node, at)
    if not any(each.type == "function_definition" for each in crossed):
        return False
    holder = class_type(method_at(view, at).scope.path)
    return bool(view.symbols.member(holder, local.name).declarations)


def find_local_type(view: View, name: str, at: Node) -> Declaration | None:
    local = find_local(view, name, at) if may_declare_types(view) else None
    return local if local and local.kind is not Kind.VARIABLE else None


def is_parameter(declared: Declaration) -> bool:
    outer = syntax.ancestors(declared.node) if declared.node else ()
    holder = next((each for each in outer if not each.type.endswith("declarator")), None)
    return holder is not None and "parameter" in holder.type


def lambdas_between(view: View, declared: Node | None, at: Node) -> list[Node]:
    """The lambdas that must capture a local, or `this` for None, to use it at `at`."""
    crossed = []
    for scope in enclosing_scopes(view, at):
        if declared is not None and syntax.holds(scope, declared):
            break
        if scope.type == "function_definition" and declared is None:
            break
        if scope.type in syntax.FUNCTIONS:
            crossed.append(scope)
    return crossed


def capture_mode(function: Node, name: str) -> str | None:
    """`&` or `=` if the lambda captures `name`, which may be `this`."""
    captures = function.child_by_field_name("captures")
    listed = syntax.compact(captures)[1:-1].split(",") if captures else []
    if name == "this" and {"this", "&", "="} & set(listed):
        return "&"
    for spelling, mode in ((f"&{name}", "&"), (name, "="), ("&", "&"), ("=", "=")):
        if spelling in listed:
            return mode
    return None


def is_captured(view: View, declared: Node | None, name: str, at: Node) -> bool:
    return all(capture_mode(each, name) for each in lambdas_between(view, declared, at))


def is_usable_name(view: View, name: str, at: Node) -> bool:
    if local := find_local(view, name, at):
        return is_captured(view, local.node, name, at)
    method = method_at(view, at)
    found = view.symbols.lookup(name, method.scope)
    if found.owner is None or all(each.static for each in found.declarations):
        return bool(found.declarations or view.symbols.includes.macros(name))
    has_object = view.symbols.is_a(method.this, [found.owner.name])
    return bool(has_object) and is_captured(view, None, "this", at)


def local_named(view: View, name: Node) -> Declaration | None:
    """The local that the node `name` declares."""
    named = _locals_named(view, text) if (text := syntax.text(name)) else []
    index = bisect_right(named, name.start_byte, key=_START) - 1
    return named[index].declared if index >= 0 and named[index].declared.node == name else None
