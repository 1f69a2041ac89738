"""Find where the trail of a term without code ends."""

from collections.abc import Sequence

from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use, access_of
from ptrfix.cpp.uses.cells import cell_of
from ptrfix.cpp.uses.effects import is_pure
from ptrfix.index.functions import qualified_name
from ptrfix.infer.causes import cause_at
from ptrfix.infer.fixpoint import TooInvolvedError
from ptrfix.infer.forks import fork_before, may_flip
from ptrfix.infer.members import cause_of_member, member_name
from ptrfix.infer.stated import counts_parameter
from ptrfix.infer.summaries import parameter_position
from ptrfix.infer.terms import (
    Across,
    Applied,
    Built,
    Call,
    Cause,
    Guarded,
    Join,
    Lasting,
    Receiver,
    Return,
    Store,
    Term,
    Unknown,
    Value,
    chain_of,
    root_of,
)
from ptrfix.infer.tuples import PART
from ptrfix.plan.offers import with_fact
from ptrfix.plan.parameters import parameter
from ptrfix.plan.spelling import Speller
from ptrfix.rules.schema import POINTEE_PROPERTIES, Facts

_MAX_LINES_NAMED = 4
_MAX_TERMS = 10_000  # a cycle through members piles up properties, each with terms of its own
_NO_TRAIL = "nothing tells what"


def cause_of(speller: Speller, term: Term) -> Cause | None:
    """The deepest point at which the term has no code, though all that feeds it has."""
    search = _Search(speller)
    try:
        cause = search.cause(term) or search.first_end(term) or search.dead_end
    except TooInvolvedError:
        if (cause := search.first_end(term)) is None:
            raise
    return cause and with_fact(speller, cause, search.trails.get(cause, ()))


class _Search:
    def __init__(self, speller: Speller) -> None:
        self._speller = speller
        self._seen: set[Term] = set()
        self.dead_end: Cause | None = None  # the deepest pointer whose forms all lead nowhere
        self.trails: dict[Cause, list[Term]] = {}  # from each cause back towards the site

    def cause(self, term: Term) -> Cause | None:
        if term in self._seen:
            return None
        self._seen.add(term)
        if len(self._seen) > _MAX_TERMS:
            raise TooInvolvedError
        return self._passing(term, self._of_term(term))

    def first_end(self, term: Term) -> Cause | None:
        """Where any one path is lost. That will do if the trail is too tangled for the search."""
        for trail in self._speller.knowledge.trails(term):
            if isinstance(end := trail[-1], Unknown):
                self.trails[end.cause] = list(reversed(trail))
                return end.cause
        return None

    def _passing(self, term: Term, cause: Cause | None) -> Cause | None:
        if cause is not None:
            self.trails.setdefault(cause, []).append(term)
        return cause

    def _of_term(self, term: Term) -> Cause | None:
        match term:
            case Unknown():
                return term.cause
            case Guarded():
                is_open = not term.is_last_resort and self._speller.knowledge.admits(term)
                return self.cause(term.term) if is_open else None
            case Built():
                return self._first(term.parts) or _of_fact(term.stated_for)
            case Applied():
                return self._of_applied(term)
            case Join():
                return self._of_form(term, term)
            case Receiver():
                return self._first(self._speller.knowledge.forms(term))
            case Value():
                return _of_value(term)
        return None

    def _first(self, terms: Sequence[Term]) -> Cause | None:
        failing = (each for each in terms if not self._has_code(each))
        return next(filter(None, map(self.cause, failing)), None)

    def _has_code(self, term: Term) -> bool:
        codes = self._speller.solve(term)
        return codes is None or any(not each.is_once for each in codes)

    def _of_fork(self, join: Join) -> Cause | None:
        knowledge, condition = self._speller.knowledge, join.condition
        is_fork = condition and may_flip(knowledge, condition)
        fork = condition if is_fork else fork_before(knowledge, join)
        if fork is None:
            return None
        tested = syntax.brief(fork.node)
        return cause_at(fork, f"the type depends on `{tested}`, which opaque pointers may change")

    def _of_caller(self, join: Join, term: Term) -> Cause | None:
        """The declaration that cannot take a new parameter, or the call that cannot pass one."""
        adder = self._speller.adder(term) if join.callers else None
        found = parameter(adder, join) if adder else None
        return found if isinstance(found, Cause) else None

    def _of_form(self, form: Term, term: Term) -> Cause | None:
        if not isinstance(form, Join):
            return self.cause(form)
        failing = [each.term for each in form.branches if not self._has_code(each.term)]
        if failing:
            causes = filter(None, map(self.cause, failing))
            deeper = next(causes, None)
            is_of_member = deeper is not None and _is_pointee(term) and _is_of_writers(form)
            # One writer is not to blame if its type only lacks a name, or if another fails too.
            if not (deeper and is_of_member and (self._is_of_type(deeper) or any(causes))):
                return self._passing(form, deeper)
        cause = self._of_fork(form) or self._of_caller(form, term)
        return cause or _of_join(self._speller.knowledge.facts, form)

    def _is_of_type(self, cause: Cause) -> bool:
        """Whether the trail ends in a type or a number, and not in a pointer or its table."""
        of_values = (each for each in self.trails[cause] if isinstance(root_of(each), Value))
        asked = next(filter(None, map(chain_of, of_values)), ())
        return any(name not in (*POINTEE_PROPERTIES, "item", PART) for name, _ in asked)

    def _of_applied(self, term: Applied) -> Cause | None:
        forms = self._speller.knowledge.forms(term)
        # What is made from a pointee is not to blame while the pointee itself is open.
        inner = (each.subject for each in (term, *forms) if isinstance(each, Applied))
        pointees = [each for each in inner if _is_pointee(each) and not self._has_code(each)]
        vague = None
        for cause in filter(None, (self._of_form(each, term) for each in (*pointees, *forms))):
            if not cause.text.startswith(_NO_TRAIL):
                return cause
            vague = vague or cause  # another form may get further
        if vague:
            return vague
        value = term.subject
        is_fed = any(isinstance(each, Join | Applied) for each in forms)
        if not isinstance(value, Value):
            return None
        lack = "points at" if term.name in POINTEE_PROPERTIES else "has inside it"
        cause = cause_at(value, f"{_NO_TRAIL} `{syntax.brief(value.node)}` {lack}")
        if term.name in POINTEE_PROPERTIES and self._speller.knowledge.is_hopeless(term):
            self.dead_end = self.dead_end or cause
        return None if is_fed else cause


def _is_pointee(term: Term | None) -> bool:
    return isinstance(term, Applied) and term.name in POINTEE_PROPERTIES


def _is_of_writers(join: Join) -> bool:
    return isinstance(join.branches[0].route, Store) and not join.is_open


def _of_value(value: Value) -> Cause:
    spelled, call = syntax.brief(value.node), syntax.call_taking(value.node)
    is_name = value.node.type == "identifier"
    if call and is_name and access_of(value.body.view, value.node).use is Use.ESCAPE:
        why = "no declaration shows that it takes a copy"
        return cause_at(value, f"`{syntax.brief(call)}` may change `{spelled}`: {why}")
    view = value.body.view
    if cell_of(view, value.node) and is_pure(view, value.node) and call:
        by = "under too many `#if`s" if value.body.unseen else "by a call in the same expression"
        return cause_at(value, f"`{spelled}` cannot be repeated, since it may be changed {by}")
    return cause_at(value, f"`{spelled}` cannot be repeated")


def _of_fact(value: Value | None) -> Cause | None:
    if value is None:
        return None
    fact = f"the fact that is stated for `{syntax.brief(value.node)}`"
    return cause_at(value, f"{fact} names something that is out of reach at the site, or changes")


def _of_join(facts: Facts, join: Join) -> Cause:
    """Each branch has code, and no one code reaches the join."""
    end, route = join.end, join.branches[0].route if join.branches else None
    starts = [each for branch in join.branches if (each := _start_of(branch.route))]
    where = _lines(starts)
    if isinstance(route, Across) and isinstance(argument := join.branches[0].term, Value):
        return _of_value(argument)
    if isinstance(route, Store) and (cell := cell_of(end.body.view, end.node)):
        how = (
            "types that differ, or that have no name"
            if len(starts) > 1
            else "a type that has no name"
        )
        return cause_of_member(
            end, cell, f"`{member_name(cell)}` is written with {how} elsewhere ({where})"
        )
    if isinstance(route, Lasting) and (position := parameter_position(end)):
        called, name = qualified_name(position[0]), syntax.text(end.node)
        text = f"`{called}` is given types for `{name}` that differ, or that have no name in it"
        return cause_at(end, text)
    if isinstance(route, Lasting):
        return cause_at(end, f"`{syntax.text(end.node)}` may outlast a call, and its type varies")
    if isinstance(route, Return):
        function = route.frame.function
        name = function.name or qualified_name(function)
        text = f"the type behind the result of `{name}` has no name outside it"
        return cause_at(Value(function.body, function.node), text)
    if isinstance(route, Call) and join.callers and (position := parameter_position(end)):
        called, name = qualified_name(position[0]), syntax.text(end.node)
        if calls.is_container_object(end.body.view, type_of(end.body.view, end.node)):
            text = f"the callers of `{called}` ({where}) do not agree on the list `{name}`"
            return cause_at(end, f"{text}, and a list gets no type parameter")
        why = "it cannot take one"
        if join.callers.obstacle:
            why = f"it {join.callers.obstacle}"
        elif counts_parameter(facts, end):
            why = "a stated fact counts its parameters"
        lack = f"`{called}` needs a type parameter beside `{name}` for its callers ({where})"
        text = f"{lack}, but {why}"
        return cause_at(end, text)
    name = syntax.brief(join.variable or end.node)
    return cause_at(
        end.at(join.variable or end.node),
        f"the type that goes with `{name}` cannot be kept for later",
    )


def _start_of(route: object) -> Value | None:
    if isinstance(route, Store):
        return Value(route.write.body, route.write.access.actor)
    return route.call if isinstance(route, Call) else None


def _lines(values: list[Value]) -> str:
    first = values[: _MAX_LINES_NAMED * 2]
    named = list(
        dict.fromkeys(e.body.unit.file.name_and_line(e.body.offset_of(e.node)) for e in first)
    )
    return ", ".join(named[:_MAX_LINES_NAMED]) + " and more" * (len(named) > _MAX_LINES_NAMED)
