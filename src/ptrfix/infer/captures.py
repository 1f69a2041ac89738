"""The terms that a match captures, and those that a template makes of them."""

from collections.abc import Iterator, Mapping
from typing import TypeGuard

from tree_sitter import Node

from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import Span
from ptrfix.infer.lists import is_plain_item
from ptrfix.infer.terms import NOTHING, Applied, Built, Literal, Receiver, Role, Term, Value
from ptrfix.rules import templates
from ptrfix.rules.matching import Fit, Match, match_at
from ptrfix.rules.schema import Condition, Pattern
from ptrfix.rules.templates import Hole, Template

_WITH_RECEIVER = ("call_expression", "field_expression")
_SENTINELS = ("null", "number_literal", "cast_expression")

Captures = Mapping[str, Term]


def name_in(value: Value) -> Node | None:
    """The name by which a derivation knows the call, construction or variable."""
    node = value.node
    if node.type in ("call_expression", "new_expression"):
        made = node.child_by_field_name("function") or node.child_by_field_name("type")
        return syntax.last_name(made or node)
    return syntax.last_name(node) if node.type in ("identifier", "field_expression") else None


def captures_at(value: Value, pattern: Pattern) -> Captures | None:
    name = name_in(value)
    is_named = name is not None and syntax.text(name) in pattern.names
    match = match_at(value.body.view, pattern, name.start_byte) if name and is_named else None
    is_proved = match is not None and match.fit is Fit.PROVED and match.site == value.node
    return (
        captures_of(value, match) if match and is_proved and not match.takes_pack_for_one else None
    )


def captures_of(site: Value, match: Match) -> dict[str, Term]:
    found: dict[str, Term] = {"receiver": Receiver(site.at(match.site))}
    for name, snippet in match.captures.items():
        span = next((each for each in snippet.pieces if isinstance(each, Span)), None)
        if name == "receiver" and match.site.type in _WITH_RECEIVER:
            continue
        if snippet.node is not None:
            found[name] = site.at(snippet.node)
        elif span is not None:
            rest = [
                site.at(each)
                for each in syntax.arguments(match.site)
                if span.holds(each.start_byte)
            ]
            found[name] = Built(_rest_template(len(rest)), tuple(rest))
        else:
            found[name] = Literal("".join(map(str, snippet.pieces)))
    return found


def _rest_template(count: int) -> Template:
    return templates.parse_template(", ".join(["{each}"] * count))


def is_rest(term: Term) -> TypeGuard[Built]:
    """Whether it stands for the remaining arguments of a call."""
    return isinstance(term, Built) and term.template == _rest_template(len(term.parts))


def hides_positions(rest: Built) -> bool:
    """As a pack or a macro may, which stands for several arguments."""
    values = (each for each in rest.parts if isinstance(each, Value))
    return not all(is_plain_item(each.body.view, each.node) for each in values)


def in_braces(rest: Built) -> Iterator[Term]:
    """The arguments as a list, unless one may be several, or is a 0 or null that may end them."""
    nodes = (each.node for each in rest.parts if isinstance(each, Value))
    if not hides_positions(rest) and all(each.type not in _SENTINELS for each in nodes):
        yield rest._replace(template=("{", *rest.template, "}"))


def instantiate(template: Template, captures: Captures) -> Term:
    holes = [each for each in template if isinstance(each, Hole)]
    parts = tuple(_filled(each, captures) for each in holes)
    if template == ("nullptr",):
        return NOTHING
    if len(template) == 1:
        return parts[0] if parts else Literal(str(template[0]))
    return Built(template, parts)


def _filled(hole: Hole, captures: Captures) -> Term:
    term = term_of(hole.term, captures)
    return Literal(hole.default) if term == Literal("") and hole.default is not None else term


def term_of(written: templates.Term, captures: Captures) -> Term:
    if written.arguments:
        subject, *index = (term_of(each, captures) for each in written.arguments)
        return Applied(written.name, subject, index[0] if index else None)
    if written.name in captures:
        return captures[written.name]
    return Literal(written.name) if written.name.isdigit() else Role(written.name)


def operands_of(condition: Condition, captures: Captures) -> tuple[Term, ...]:
    return tuple(term_of(each, captures) for each in condition.term.arguments)
