"""Unfold terms by the API's derivations, and decide conditions on them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ptrfix.cpp.names.inference import called_class, class_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import CppType
from ptrfix.index.project import Index
from ptrfix.infer import lists, retired, retyping, stated, tables, tuples
from ptrfix.infer.assertions import pointee_by_assertion
from ptrfix.infer.captures import (
    Captures,
    captures_at,
    hides_positions,
    in_braces,
    instantiate,
    is_rest,
    name_in,
    operands_of,
)
from ptrfix.infer.completions import at_completion, completion_after, completion_before
from ptrfix.infer.consumers import next_argument
from ptrfix.infer.fixpoint import Fixpoint
from ptrfix.infer.guards import is_tested, pointee_by_comparison
from ptrfix.infer.iterators import advance_of, of_any_in_range
from ptrfix.infer.list_sources import through_parameter, viewed_by
from ptrfix.infer.numbers import Numbers
from ptrfix.infer.origins import is_handle, origins_of, unconverted, under_cast
from ptrfix.infer.terms import (
    NOTHING,
    Ahead,
    Applied,
    Branch,
    Built,
    Guarded,
    Join,
    Literal,
    Receiver,
    Role,
    Term,
    Unknown,
    Value,
    chain_of,
    outline_of,
)
from ptrfix.infer.variables import is_definition
from ptrfix.memo import Memo, remembered
from ptrfix.rules.conditions import NODE_CONDITIONS
from ptrfix.rules.schema import POINTEE_PROPERTIES, Condition, Derivation, Facts

MAX_CHAIN = 7
_MAX_STEPS = 32  # of an iterator
SAME_VALUE = "same_value"
_NUMBERS = {"zero": 0, "one": 1, "two": 2, "three": 3}
_SPELLINGS = {"true": ("true", "1"), "false": ("false", "0"), "null": ("nullptr", "NULL")}

_PARTS = ("field", "part", "known_part")
_OF_ANY_INDEX = ("parameter", "argument_type", "pointee_after")  # if the index is not known


class Knowledge:
    """`follows` says whether variables are followed, and `project` whether calls are too."""

    def __init__(self, facts: Facts, project: Index | None, *, follows: bool = True) -> None:
        self.facts = facts
        self.project = project
        self.memo: Memo = {}
        self.numbers = Numbers(self.forms)
        self._own_numbers = Numbers(self.forms, reads_callers=False)
        self._literal_numbers = Numbers(self.forms, reads_enumerators=False)
        self.follows = follows
        self._is_known = Fixpoint[Term, bool | None](self._knows, _narrow, None, False)

    @remembered
    def forms(self, term: Term) -> Sequence[Term]:
        """What the term equals, best first."""
        if isinstance(term, Applied):
            return list(self._of_applied(term)) if len(chain_of(term)) <= MAX_CHAIN else []
        if isinstance(term, Receiver):
            receiver = term.node
            return [term.call.at(receiver)] if receiver else []
        if not isinstance(term, Value):
            return []
        derivations = () if is_definition(term) else self.facts.derivations.get(SAME_VALUE, ())
        derived = list(self._derived(Applied(SAME_VALUE, term), derivations))
        if self.follows:
            return derived or list(origins_of(self.project, term))
        inner = syntax.unwrap(term.node)
        return derived or [term.at(inner)] * (inner != term.node)

    def is_known(self, term: Term) -> bool:
        """Whether every path gives the term a value, and some path does."""
        return bool(self._is_known(term))

    def is_hopeless(self, term: Term) -> bool:
        """Whether some path gives the term no value. Then no new variable can carry one."""
        return self._is_known(term) is False

    def holds(self, condition: Condition, terms: Sequence[Term]) -> bool:
        return self._test(condition.term.name, terms) != condition.negated

    def admits(self, form: Guarded) -> bool:
        return all(self.holds(*each) for each in form.tests)

    def _knows(self, term: Term) -> bool | None:
        match term:
            case Unknown():
                return False
            case Guarded():
                return not term.is_last_resort and self.admits(term) and self._is_known(term.term)
            case Join() if term.is_open:
                return False
            case Join() | Built():
                parts = term.parts if isinstance(term, Built) else [b.term for b in term.branches]
                answers = []
                for part in parts:
                    answers.append(self._is_known(part))
                    if answers[-1] is False:
                        return False
                return (
                    True
                    if isinstance(term, Built) and None not in answers
                    else any(answers) or None
                )
            case Applied():
                best: bool | None = False
                for answer in map(self._is_known, self.forms(term)):
                    if answer:
                        return True
                    best = None if answer is None else best
                return best
        return None if term is NOTHING else True

    def _test(self, name: str, terms: Sequence[Term]) -> bool:
        if name in ("known", "either"):
            return any(map(self.is_known, terms))
        if name == "possible":
            return any(self.first_found(each) is not None for each in terms)
        if name == "same":
            return terms[0] == terms[1]
        term = terms[0]
        if name == "given":
            return term != Literal("")
        if name == "tested":
            subject, method = self.written(term), terms[1]
            named = method.text if isinstance(method, Literal) else None
            named = method.name if isinstance(method, Role) else named
            return bool(subject and named and is_tested(subject, named))
        if name in _NUMBERS:
            return (0 if term == Literal("") else self.numbers.constant(term)) == _NUMBERS[name]
        value = self.written(term)
        if name == "null" and value and (cast := under_cast(value)):
            return syntax.compact(cast.node) in (*_SPELLINGS[name], "0")
        if name in _SPELLINGS:
            text = (
                syntax.compact(value.node)
                if value
                else term.text
                if isinstance(term, Literal)
                else ""
            )
            return text in _SPELLINGS[name]
        if value is None:
            return name == "label" and term == Literal("")
        return NODE_CONDITIONS[name](value.body.view, value.node)

    def written(self, term: Term) -> Value | None:
        """The first expression of the source that the term plainly is."""
        if isinstance(term, Guarded):
            return self.written(term.term) if self.admits(term) else None
        if isinstance(term, Applied | Receiver):
            return next(filter(None, map(self.written, self.forms(term))), None)
        return term if isinstance(term, Value) else None

    @remembered
    def first_found(self, term: Term) -> Term | None:
        """A value that the term has on some path."""
        found = (each for each in self.leaves(term) if each is not NOTHING)
        return next((each for each in found if not isinstance(each, Unknown)), None)

    @remembered
    def may_be_zero(self, term: Term) -> bool:
        """Whether some path leaves it null or zero."""
        return NOTHING in self.leaves(term, unfolds_values=True)

    def leaves(self, term: Term, *, unfolds_values: bool = False) -> Iterator[Term]:
        """What the term is on some path."""
        return (each[-1] for each in self.trails(term, unfolds_values=unfolds_values))

    def trails(self, term: Term, *, unfolds_values: bool = False) -> Iterator[Sequence[Term]]:
        """From the term to each of its leaves. One is valid until the next is asked for."""
        pending, seen, trail = [(term, 0)], set[Hashable](), list[Term]()
        while pending:
            current, depth = pending.pop()
            if (outline := outline_of(current)) in seen:
                continue
            seen.add(outline)
            trail[depth:] = [current]
            further: Iterable[Term] = ()
            match current:
                case Applied():
                    further = reversed(self.forms(current))
                case Value() if unfolds_values:
                    further = self.forms(current)
                case Join():
                    further = (each.term for each in reversed(current.branches))
                case Guarded():
                    is_open = not current.is_last_resort and self.admits(current)
                    further = [current.term] if is_open else []
                case _:
                    yield trail
            pending += ((each, depth + 1) for each in further)

    def _of_applied(self, term: Applied) -> Iterator[Term]:
        subject = term.subject
        if subject is NOTHING or isinstance(subject, Unknown):
            yield subject
            return
        if isinstance(subject, Guarded):
            yield subject._replace(term=term._replace(subject=subject.term))
            return
        if term.name == "item" and is_rest(subject):
            chosen = subject.parts[self.numbers.bounds(term.position).as_slice]
            yield from chosen if len(chosen) == 1 and not hides_positions(subject) else ()
            return
        if term.name == "in_braces" and is_rest(subject):
            yield from in_braces(subject)
            return
        if isinstance(subject, Value):
            if (told := self._settled(term, subject)) is not None:
                yield told
                return
            if term.name == tuples.PART and (given := tuples.part_given(subject, term.position)):
                yield given
                return
            if viewed := viewed_by(subject):
                yield term._replace(subject=viewed)
                return
            if term.name in ("item", "length"):
                yield from self._of_list(term, subject)
                return
        if any(each.arguments for each in self.facts.derivations.get(term.name, ())):
            yield from self._by_consumer(term) if self.follows else ()
            return
        if (advanced := self._advanced(term)) is not None:
            yield advanced
        if self.follows and isinstance(subject, Value) and term.name == "pointee":
            yield from filter(None, [of_any_in_range("pointee_each", subject)])
        if term.name == "pointee":
            # This comes first, since it holds even where the comparison now succeeds more often.
            joins = [subject] if isinstance(subject, Join) else self.forms(subject)
            yield from filter(
                None, (pointee_by_comparison(e) for e in joins if isinstance(e, Join))
            )
        position = self._fixed(term.position)
        # A varying index is left where it is, since its variables mean nothing further back.
        travels = term.position is None or position is not None or term.name in _OF_ANY_INDEX
        known = self.facts.merged_derivations if travels else self.facts.derivations
        derivations = known.get(term.name, ())
        derived = list(self._derived(term, derivations))
        yield from derived
        further = Applied(term.name, subject, position, is_outermost=False)
        sources = self._of_sources(further, has_other_form=bool(derived)) if travels else ()
        general = self._general(term, derivations)
        # A helper that is given its index should stay right for a caller that is yet to come.
        is_given = position is not None and self._own_numbers.constant(term.position) is None
        yield from chain(general, sources) if is_given else chain(sources, general)
        if self.follows and isinstance(subject, Value) and term.name == "pointee":
            yield from filter(None, [pointee_by_assertion(self.project, subject)])

    def _general(self, term: Applied, derivations: Sequence[Derivation]) -> Iterator[Term]:
        """By the derivations that name no class and no call."""
        is_fresh = isinstance(term.subject, Value) and is_definition(term.subject)
        for each in derivations:
            is_general = not (each.classes or each.pattern)
            if is_general and (
                term.is_outermost or (is_fresh and each.conditions and not each.is_last_resort)
            ):
                yield self._result(each, term, {})

    def _settled(self, term: Applied, subject: Value) -> Term | None:
        """What the user states, or why nothing that the code shows can be trusted."""
        told = stated.fact_about(self.facts, self.project, term, subject)
        if told is not None or not self.follows:
            return told
        is_read = term.name == "pointee" and not is_definition(subject)
        if is_read and (retyped := retyping.doubt_about(subject)):
            return retyped
        is_pointer = term.name in POINTEE_PROPERTIES
        return retired.doubt_about(self.project, subject, is_pointer=is_pointer)

    def _fixed(self, position: Term | None) -> Literal | None:
        constant = self.numbers.constant(position)
        if constant is None:
            return None
        return Literal(str(constant), self._literal_numbers.constant(position) is not None)

    def _of_sources(self, term: Applied, *, has_other_form: bool) -> Iterator[Term]:
        """The same property of what the subject comes from."""
        subject, is_part = term.subject, term.name in _PARTS
        sources = [subject] if isinstance(subject, Join) else self.forms(subject)
        cast = under_cast(subject) if isinstance(subject, Value) else None
        if cast and term.name != "type_name" and self._are_of_two_apis(subject, cast):
            return
        value = subject if is_part and self.follows and isinstance(subject, Value) else None
        if value and is_definition(value) and (later := completion_after(self.project, value)):
            yield Join(later.end, (_field_along(later.branches[0], term.position),))
        for source in [cast] if cast else sources:
            if isinstance(source, Join) and _is_lost_in(source.end, term.name):
                continue
            if isinstance(source, Join):
                branches = (self._along(term, source, each) for each in source.branches)
                yield replace(source, branches=tuple(branches))
                if is_part and (call := completion_before(source)):
                    yield Join(source.end, (_field_along(call, term.position),))
            elif not (has_other_form and isinstance(source, Unknown)):
                yield term._replace(subject=source)

    def _along(self, term: Applied, source: Join, branch: Branch) -> Branch:
        is_completed = self.follows and term.name in _PARTS
        if completion := at_completion(self.project, branch) if is_completed else None:
            return _field_along(completion, term.position)
        return Branch(term._replace(subject=unconverted(source.end, branch.term)), branch.route)

    def _are_of_two_apis(self, *values: Term) -> bool:
        """A cast can do the work of `wrap`, but what is found behind it would not be converted."""
        names = (self.first_found(Applied("type_name", each)) for each in values)
        return len({each.text for each in names if isinstance(each, Literal)}) > 1

    def _of_list(self, term: Applied, table: Value) -> Iterator[Term]:
        # A varying index may be any in the caller's list.
        asked = term._replace(position=self._fixed(term.position))
        if self.follows and (passed := through_parameter(self.project, asked, table)):
            yield passed
        elif term.name == "length":
            length = lists.length_of(table)
            yield from [] if length is None else [Literal(str(length))]
        elif self.follows:
            yield from tables.item_of(self.project, table, term.position, self.numbers.bounds)

    def _advanced(self, term: Applied) -> Term | None:
        """A property of an iterator that has moved is the one named `..._after` of its start."""
        name, subject = f"{term.name.removesuffix('_after')}_after", term.subject
        is_asked = self.follows and name in self.facts.derivations
        if not (is_asked and isinstance(subject, Value)) or is_definition(subject):
            return None
        if (advance := advance_of(subject)) is None:
            return None
        further = self.numbers.constant(term.position) if name == term.name else 0
        steps = None if further is None or advance.steps is None else advance.steps + further
        # The limit ends a loop of `It = It + 1`.
        position = None if steps is None or steps > _MAX_STEPS else Literal(str(steps))
        later = Applied(name, advance.start, position)
        return Join(subject, (Branch(later, advance.route),))

    def _by_consumer(self, term: Applied) -> Iterator[Term]:
        """By the derivations about an argument. They only look ahead, so they form no cycle."""
        subject = term.subject
        argument = next_argument(subject) if isinstance(subject, Value) else None
        call = syntax.call_taking(argument.node) if argument else None
        if not (argument and call and isinstance(subject, Value)):
            return
        for each in self.facts.derivations[term.name]:
            captures = captures_at(argument.at(call), each.pattern) if each.pattern else None
            operands = [captures[name] for name in each.arguments] if captures else []
            if captures and argument in operands:
                other = next((one for one in operands if one != argument), argument)
                result = self._result(each, term, {**captures, "other": other})
                yield Join(subject, (Branch(result, Ahead(call)),))

    def _derived(self, term: Applied, derivations: Sequence[Derivation]) -> Iterator[Term]:
        """By the derivations that name a class or a call."""
        subject = term.subject
        if not isinstance(subject, Value | Receiver):
            return
        value = subject.call if isinstance(subject, Receiver) else subject
        symbols = value.body.view.symbols
        called = name_in(value) if isinstance(subject, Value) else None
        spelled = syntax.text(called) if called else ""
        for each in derivations:
            if each.classes and not symbols.is_a(_class_of(subject), each.classes):
                continue
            if each.pattern is None:
                yield from [self._result(each, term, {})] if each.classes else []
            elif spelled in each.pattern.names and (found := captures_at(value, each.pattern)):
                yield self._result(each, term, found)

    def _result(self, derivation: Derivation, term: Applied, captured: Captures) -> Term:
        captures = {"self": term.subject, "index": term.position or Literal(""), **captured}
        result = instantiate(derivation.result, captures)
        if derivation.is_partial and isinstance(result, Built):
            result = result._replace(is_partial=True)
        if self.follows and term.name in POINTEE_PROPERTIES and not derivation.is_last_resort:
            result = retyping.unless_retyped(result)
        tests = tuple((each, operands_of(each, captures)) for each in derivation.conditions)
        is_guarded = tests or derivation.is_last_resort
        return Guarded(result, tests, derivation.is_last_resort) if is_guarded else result


def _is_lost_in(holder: Value, asked: str) -> bool:
    return asked not in holder.body.view.symbols.library.habits.carried and is_handle(holder)


def _field_along(completion: Branch, position: Term | None) -> Branch:
    return Branch(Applied("field", completion.term, position, is_outermost=False), completion.route)


def _narrow(assumed: bool | None, found: bool | None) -> tuple[bool | None] | None:
    return (False,) if found is False and assumed is None else None


def _class_of(subject: Value | Receiver) -> CppType | None:
    if isinstance(subject, Receiver):
        view, node = subject.call.body.view, subject.call.node
        return called_class(view, node) if node.type == "call_expression" else None
    return class_of(subject.body.view, subject.node)
