"""The range of an index, as far as literals, enumerators and increments tell it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ptrfix.cpp.names.enums import enumerator_value
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.uses.calls import constructed_type
from ptrfix.infer.fixpoint import Fixpoint
from ptrfix.infer.lists import counted_by
from ptrfix.infer.terms import (
    NOTHING,
    Applied,
    Guarded,
    Join,
    Literal,
    Term,
    Unknown,
    Value,
    root_of,
)
from ptrfix.memo import remembered

_PLUS = re.compile(rb"\boperator\s*\+\s*\([^()]*,")
_INTEGER = re.compile(r"(0|[1-9]\d*)[uUlL]*")


class Bounds(NamedTuple):
    low: int
    high: int | None  # None if there is no limit

    @property
    def as_slice(self) -> slice:
        return slice(max(self.low, 0), None if self.high is None else self.high + 1)

    def meets(self, other: "Bounds") -> bool:
        return all(
            one.high is None or two.low <= one.high for one, two in ((self, other), (other, self))
        )

    def plus(self, other: "Bounds") -> "Bounds":
        high = None if self.high is None or other.high is None else self.high + other.high
        return Bounds(self.low + other.low, high)


ANY_INDEX = Bounds(0, None)
_ANY = Bounds(-(2**63), None)


class Numbers:
    """None stands for a value that no path gives."""

    def __init__(
        self,
        forms_of: Callable[[Term], Sequence[Term]],
        *,
        reads_enumerators: bool = True,
        reads_callers: bool = True,
    ) -> None:
        self._forms_of = forms_of
        self._reads_enumerators, self._reads_callers = reads_enumerators, reads_callers
        self._solve = Fixpoint[Term, Bounds | None](self._compute, _widen, None, _ANY)

    def bounds(self, term: Term | None) -> Bounds:
        return _ANY if term is None else self._solve.or_failure(term) or _ANY

    def constant(self, term: Term | None) -> int | None:
        low, high = self.bounds(term)
        return low if low == high else None

    def _compute(self, term: Term) -> Bounds | None:
        match term:
            case Literal(text, is_writable):
                return _of_text(text) if is_writable or self._reads_enumerators else _ANY
            case Join():
                return self._joined(term) if self._reads_callers or not term.callers else _ANY
            case Unknown(actor=actor) if actor and syntax.operator(actor.node) == "++":
                return self._sum(actor.at(actor.node.named_children[0]), Literal("1"))
            case Value(_, node) if node.type == "number_literal":
                return _of_text(syntax.text(node))
            case Value(_, node) if (
                node.type == "update_expression" and node.children[-1].type == "++"
            ):
                return self._solve(term.at(node.children[0]))
            case Value(_, node) if (
                node.type == "binary_expression" and syntax.operator(node) == "+"
            ):
                left, right = term.at(node.children[0]), term.at(node.children[-1])
                return _ANY if _may_be_overloaded(left, right) else self._sum(left, right)
            case Value(_, node) if syntax.operator(node) == "/" and (table := counted_by(term)):
                return self._solve(Applied("length", table))
            case Value(body, node) if (number := enumerator_value(body.view, node)) is not None:
                return Bounds(number, number) if self._reads_enumerators else _ANY
            case Value(body, node) if (held := type_of(body.view, node)) and held.name == "bool":
                return _ANY  # whatever number it was made from
            case Value() if operand := _converted(term):
                found_one = self._solve(operand)
                return found_one if found_one is None or _fits_any_integer(found_one) else _ANY
        if term is NOTHING:
            return _ANY
        forms = (each for each in self._forms_of(term) if not isinstance(each, Guarded))
        found = next((each for each in map(self._solve, forms) if each != _ANY), _ANY)
        held = type_of(term.body.view, term.node) if isinstance(term, Value) else None
        return _ANY if found and held and held.is_narrow and not _fits_any_integer(found) else found

    def _joined(self, join: Join) -> Bounds | None:
        found = []
        # One branch without limits decides, so those that are quick to tell come first.
        terms = sorted((each.term for each in join.branches), key=_is_open_to_search)
        for bounds in filter(None, map(self._solve, terms)):
            if bounds == _ANY:
                return _ANY
            found.append(bounds)
        highs = [each.high for each in found if each.high is not None]
        high = max(highs, default=0) if len(highs) == len(found) else None
        return Bounds(min(each.low for each in found), high) if found else None

    def _sum(self, left: Term, right: Term) -> Bounds | None:
        one = self._solve(left)
        other = _ANY if one == _ANY else self._solve(right)
        if one is None or other is None:
            return None
        return one.plus(other) if min(one.low, other.low) >= 0 else _ANY


def _may_be_overloaded(*added: Value) -> bool:
    """As the sum of an enumerator and a number may be."""
    view = added[0].body.view
    if all((held := type_of(view, each.node)) and held.is_builtin for each in added):
        return False
    return _declares_plus(view.symbols.includes)


@remembered
def _declares_plus(includes: Includes) -> bool:
    return any(_PLUS.search(each.masked) for each in includes.mentioning("operator"))


def _is_open_to_search(term: Term) -> bool:
    root = root_of(term)
    return not (root is NOTHING or isinstance(root, Unknown))


def _converted(value: Value) -> Value | None:
    """The `x` of `static_cast<unsigned>(x)`, `unsigned(x)` or `(unsigned)x`."""
    view, node = value.body.view, value.node
    operands = node.children[-1:] if node.type == "cast_expression" else []
    if node.type == "call_expression":
        is_cast = syntax.callee_name(node) == "static_cast" or constructed_type(view, node)
        operands = syntax.arguments(node) if is_cast else []
    held = type_of(view, node) if len(operands) == 1 else None
    return value.at(operands[0]) if held and held.is_integer else None


def _fits_any_integer(bounds: Bounds) -> bool:
    return bounds.low >= 0 and bounds.high is not None and bounds.high < 128


def _of_text(text: str) -> Bounds:
    match = _INTEGER.fullmatch(text)
    return Bounds(int(match[1]), int(match[1])) if match else _ANY


def _widen(assumed: Bounds | None, found: Bounds | None) -> tuple[Bounds | None] | None:
    if found is None or found == assumed:
        return None
    if assumed is None:
        return (found,)
    return (Bounds(found.low, None),) if found.low >= assumed.low else (_ANY,)
