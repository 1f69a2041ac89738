"""Fill templates and test conditions. A hole may have several values, best first."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp import flow, syntax
from ptrfix.cpp.effects import is_pure, means_the_same_at
from ptrfix.cpp.inference import behind_arrow, type_of
from ptrfix.cpp.views import View
from ptrfix.llvm.api import Api
from ptrfix.llvm.reach import Reached, reach
from ptrfix.rules.conditions import NODE_CONDITIONS
from ptrfix.rules.matching import Fit, class_held, match_at
from ptrfix.rules.schema import Condition, Derivation
from ptrfix.rules.snippets import Piece, Snippet, of_node, spelling
from ptrfix.rules.templates import Hole, Template, Term

_MAX_DEPTH = 16
_MAX_VALUES = 6
_ACCESS = re.compile(r"\.|->")
_MEMBER = re.compile(r"(?:\.|->)(\w+)")
_CONSTANTS = {
    "true": ("true", "1"),
    "false": ("false", "0"),
    "null": ("nullptr", "NULL"),
    "one": ("1",),
    "two": ("2",),
    "zero": ("", "0", "0u", "0U"),
}


class Environment(NamedTuple):
    view: View
    api: Api
    derivations: Mapping[str, Sequence[Derivation]]
    site: Node
    captures: Mapping[str, Snippet]
    depth: int = 0


def fill(template: Template, environment: Environment) -> Iterator[Snippet]:
    """Each way to fill every hole."""
    if len(template) == 1 and isinstance(template[0], Hole):
        yield from _hole_values(template[0], environment)
        return
    options = []
    hides = environment.view.symbols.hides_library_member
    for part, following in zip(template, (*template[1:], ""), strict=False):
        if isinstance(part, Hole):
            member = _MEMBER.match(following) if isinstance(following, str) else None
            found = _hole_values(part, environment)
            options.append([each for each in found if not (member and hides(each.held, member[1]))])
            if not options[-1]:
                return
    for chosen in product(*options):
        yield Snippet(_join(environment.view, template, list(chosen)))


def values(term: Term, environment: Environment) -> Iterator[Snippet]:
    view, api = environment.view, environment.api
    if term.arguments:
        subjects = values(term.arguments[0], environment)
        derived = (
            each for subject in subjects for each in _derive(term.name, subject, environment)
        )
        yield from islice(derived, _MAX_VALUES)
    elif term.name in environment.captures:
        yield environment.captures[term.name]
    elif term.name in api.roles:
        reached = reach(view, api, api.roles[term.name], environment.site)
        if isinstance(reached, Reached):
            yield Snippet((reached.value,), prefix=(reached.prefix,), held=reached.held)


def failed_condition(conditions: Sequence[Condition], environment: Environment) -> Condition | None:
    return next((c for c in conditions if _holds(c.term, environment) == c.negated), None)


def is_valid_at_site(snippet: Snippet, environment: Environment) -> bool:
    """Whether the parts that come from elsewhere in the function can be repeated at the site."""
    view, site = environment.view, environment.site
    return all(
        is_pure(view, piece) and means_the_same_at(view, piece, site)
        for piece in snippet.pieces
        if isinstance(piece, Node) and not syntax.span(site).covers(syntax.span(piece))
    )


def _hole_values(hole: Hole, environment: Environment) -> Iterator[Snippet]:
    for value in values(hole.term, environment):
        yield value if value.pieces or hole.default is None else Snippet((hole.default,))


def _join(view: View, template: Template, chosen: list[Snippet]) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    parts = list(template)
    for index, part in enumerate(parts):
        if isinstance(part, str):
            pieces.append(part)
            continue
        value = chosen.pop(0)
        following = parts[index + 1] if index + 1 < len(parts) else None
        if isinstance(following, str) and (access := _ACCESS.match(following)):
            pieces += _member_prefix(view, value, access[0])
            parts[index + 1] = following[access.end() :]
        elif value.pieces:
            pieces += value.pieces
        elif pieces and isinstance(pieces[-1], str):
            pieces[-1] = pieces[-1].removesuffix(", ")  # an argument that was left out
    return tuple(pieces)


def _member_prefix(view: View, value: Snippet, operator: str) -> tuple[Piece, ...]:
    if value.prefix is not None:
        return value.prefix
    node = value.node
    if node is None:
        return (*value.pieces, operator)
    if node.type == "pointer_expression" and syntax.is_postfix(node.children[-1]):
        return (node.children[-1], "." if syntax.operator(node) == "&" else "->")
    declared = type_of(view, node)
    if declared is not None and behind_arrow(view, declared):
        operator = "->"
    return (node, operator) if syntax.is_postfix(node) else ("(", node, ")" + operator)


def _derive(name: str, subject: Snippet, environment: Environment) -> Iterator[Snippet]:
    """A property of an expression or of its definition, and last what holds for any expression."""
    if environment.depth >= _MAX_DEPTH:
        return
    deeper = environment._replace(depth=environment.depth + 1)
    derivations = environment.derivations[name]
    yield from _derive_by_origin(derivations, subject, deeper, _MAX_DEPTH)
    for derivation in derivations:
        if not (derivation.classes or derivation.pattern):
            yield from _apply(derivation, subject, deeper)


def _derive_by_origin(
    derivations: Sequence[Derivation], subject: Snippet, environment: Environment, steps: int
) -> Iterator[Snippet]:
    node = syntax.unwrap(subject.node) if subject.node else None
    called = syntax.callee_name(node) if node else ""
    for each in derivations:
        if called in each.pattern.names if each.pattern else each.classes:
            yield from _apply(each, subject, environment)
    view = environment.view
    if node and steps > 1 and (definition := flow.last_definition(view, node)):
        for value in _derive_by_origin(derivations, of_node(definition), environment, steps - 1):
            # Proving that nothing changed the variable is the costly part, so it comes last.
            if flow.reaching_definition(view, node) is None:
                return
            yield value


def _apply(derivation: Derivation, subject: Snippet, environment: Environment) -> Iterator[Snippet]:
    view, pattern = environment.view, derivation.pattern
    captures: Mapping[str, Snippet] = {"self": subject}
    if pattern is not None:
        call = syntax.unwrap(subject.node) if subject.node else None
        match = (
            match_at(view, pattern, syntax.last_name(call.children[0]).start_byte) if call else None
        )
        if match is None or match.fit is not Fit.PROVED:
            return
        captures = {**match.captures, **captures}
    if derivation.classes and not view.symbols.is_a(class_held(view, subject), derivation.classes):
        return
    inner = environment._replace(captures=captures)
    if failed_condition(derivation.conditions, inner) is None:
        yield from fill(derivation.result, inner)


def _spellings(term: Term, environment: Environment) -> dict[str, list[Snippet]]:
    """The term's values by how they are written, through the definitions of locals too."""
    view, found = environment.view, list(values(term, environment))
    spellings: dict[str, list[Snippet]] = {}
    for value in found:
        spellings.setdefault(spelling(view, value) or "0", []).append(value)
        definition = flow.reaching_definition(view, value.node) if value.node else None
        if definition is not None and len(found) < _MAX_DEPTH:
            found.append(of_node(definition))
    return spellings


def _are_the_same(left: Term, right: Term, environment: Environment) -> bool:
    """Whether both can be written alike at the site."""
    sides = (_spellings(left, environment), _spellings(right, environment))
    return any(
        all(any(is_valid_at_site(each, environment) for each in side[text]) for side in sides)
        for text in sides[0]
        if text in sides[1]
    )


def _holds(term: Term, environment: Environment) -> bool:
    view = environment.view
    if term.name == "same":
        return _are_the_same(term.arguments[0], term.arguments[1], environment)
    found = (value for each in term.arguments for value in values(each, environment))
    value = next(found, None)
    if value is None or term.name in ("known", "either"):
        return value is not None
    if term.name in _CONSTANTS:
        return spelling(view, value) in _CONSTANTS[term.name]
    if value.node is None:
        return term.name == "label" and not value.pieces
    return NODE_CONDITIONS[term.name](view, value.node)
