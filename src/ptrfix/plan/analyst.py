"""Answer a rule's questions about a site, from the text as the user wrote it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body, Unit, macro_body
from ptrfix.cpp.control.configurations import bodies_at, is_taken
from ptrfix.cpp.names import flow
from ptrfix.cpp.names.inference import class_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.files import Definition
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses.effects import is_pure
from ptrfix.index.project import Index
from ptrfix.index.purity import computation_of, is_droppable
from ptrfix.infer.captures import Captures, captures_of, operands_of, term_of
from ptrfix.infer.knowledge import Knowledge
from ptrfix.infer.terms import Applied, Cause, Receiver, Term, Value, root_of
from ptrfix.llvm.api import Api
from ptrfix.llvm.reach import Reached
from ptrfix.memo import Memo, remembered
from ptrfix.plan import blame, macro_uses
from ptrfix.plan.additions import declares_all
from ptrfix.plan.clues import clues_of
from ptrfix.plan.code import Added, Code, Local
from ptrfix.plan.macro_texts import Copy, Option, common_texts, new_parameter
from ptrfix.plan.needs import Need, merged
from ptrfix.plan.placing import Place, Text, as_text, written_at
from ptrfix.plan.roles import role_at
from ptrfix.plan.spelling import Effort, Speller
from ptrfix.plan.steadiness import is_steady_at
from ptrfix.rules import templates
from ptrfix.rules.conditions import is_stored
from ptrfix.rules.matching import Fit, Match, match_at
from ptrfix.rules.schema import Condition, Facts, Pattern


class Site(NamedTuple):
    """A match in one configuration."""

    value: Value
    captures: Captures


class Uses(NamedTuple):
    """What a site in a macro's body becomes where the macro is used."""

    macro: Definition
    sites: list[Site]
    names: list[Node]  # of each site. Unlike its operands, that is sure to come from the macro
    are_all: bool  # in no use is it something else


class Answer(NamedTuple):
    text: Text
    held: CppType | None
    is_postfix: bool
    is_once: bool
    locals: frozenset[str]
    needs: tuple[Need, ...]
    has_old_form: bool = False


class Analyst:
    """One for each file. What it has worked out does not change when the file is edited."""

    def __init__(self, unit: Unit, project: Callable[[], Index], facts: Facts, api: Api) -> None:
        self.memo: Memo = {}
        self.unit, self.facts = unit, facts
        self._project, self._api = project, api

    @remembered
    def speller(self, effort: Effort) -> Speller:
        if effort > Effort.LOCAL:
            return Speller(self._whole, self._api, effort)
        follows = effort is Effort.LOCAL
        return Speller(Knowledge(self.facts, None, follows=follows), self._api, effort)

    @cached_property
    def _whole(self) -> Knowledge:
        return Knowledge(self.facts, self._project())

    @cached_property
    def _own_file(self) -> Knowledge:
        """It overlooks callers and writers, so it can show what is possible, but prove nothing."""
        unit = self.unit
        return Knowledge(self.facts, Index(lambda: [unit.file], lambda _: unit, lambda *_: None))

    def forget_edited(self) -> None:
        """Free what was worked out about the views of one declaration."""
        self.memo = {
            key: each
            for key, each in self.memo.items()
            if isinstance(each, Speller) and each.knowledge.follows
        }

    def as_written(self, view: View, match: Match) -> Site:
        """The site in a view, which may have been edited. No variable is followed from there."""
        value = Value(self._plain_body(view), match.site)
        return Site(value, captures_of(value, match))

    @remembered
    def _plain_body(self, view: View) -> Body:
        return Body(self.unit, Span(view.offset, view.offset + len(view.source)), view)

    def originals(self, declaration: Span, offset: int, pattern: Pattern) -> list[Site]:
        """The site whose name is at `offset`, in each configuration. Empty if one is unclear."""
        file = self.unit.file
        if file.directive_at(offset):
            body = macro_body(self.unit, declaration, offset)
            bodies = [body] if body else []
        else:
            bodies = bodies_at(self.unit, declaration, offset) or []
        found = []
        for body in bodies:
            for name in body.nodes_at(file.path, offset):
                match = match_at(body.view, pattern, name.start_byte)
                # An edit may have kept the name of another class's call.
                if match is None or not match.captures or match.fit is Fit.LOOKALIKE:
                    return []
                value = Value(body.around(match.site), match.site)
                found.append(Site(value, captures_of(value, match)))
        return found

    def uses(self, offset: int, pattern: Pattern) -> Uses | None:
        """None unless the name at `offset` is in a macro, and some use makes it a site."""
        macro = self.unit.file.macro_at(offset)
        copies = macro_uses.copies_of_token(self._project(), macro, offset) if macro else None
        sites, names = [], []
        for body, name in copies or ():
            match = match_at(body.view, pattern, name.start_byte)
            if match is not None and match.fit is Fit.PROVED:
                value = Value(body.around(match.site), match.site)
                sites.append(Site(value, captures_of(value, match)))
                names.append(name)
        are_all = len(sites) == len(copies or ())
        return Uses(macro, sites, names, are_all) if macro and sites else None

    def answers_in_macro(
        self, written: templates.Term, uses: Uses, effort: Effort
    ) -> Iterator[Answer]:
        """The ways to write a property in the macro's body that are right in every use."""
        copies = list(takewhile(lambda each: each.texts, self._copies(written, uses, effort)))
        if len(copies) < len(uses.sites):
            return
        found: list[Option | Cause] = [*common_texts(self._project(), uses.macro, copies)]
        if effort is Effort.THREADED and not found:
            found.append(new_parameter(self._project(), uses.macro, copies))
        for text, needs in (each for each in found if isinstance(each, Option)):
            if (agreed := merged(needs)) is not None:
                yield Answer([text], None, True, False, frozenset(), tuple(agreed))

    def cause_in_macro(self, written: templates.Term, uses: Uses) -> Cause | None:
        """That of the first use which has no answer, or else what stops a new parameter."""
        copies = []
        for site, copy in zip(
            uses.sites, self._copies(written, uses, Effort.THREADED), strict=True
        ):
            if not copy.texts:
                return self.cause(written, [site])
            copies.append(copy)
        found = new_parameter(self._project(), uses.macro, copies)
        return found if isinstance(found, Cause) else None

    def _copies(self, written: templates.Term, uses: Uses, effort: Effort) -> Iterator[Copy]:
        for site, name in zip(uses.sites, uses.names, strict=True):
            answers = self._answers(written, site, effort).values()
            # In the body, no later pass could tell an operand's type and respell an old form.
            plain = (e for e in answers if e.is_postfix and not (e.is_once or e.has_old_form))
            yield Copy(site.value.at(name), [(each.text, each.needs) for each in plain])

    def are_complete(self, uses: Uses) -> bool:
        """Whether every use of the macro is seen, and makes such a site."""
        bodies = (each.value.body for each in uses.sites)
        chains = list(map(macro_uses.uses_behind, bodies, uses.names))
        return uses.are_all and macro_uses.are_all_uses(self._project(), uses.macro, chains)

    def is_pure_in(self, uses: Uses) -> bool:
        values = (each.value for each in uses.sites)
        return all(is_pure(each.body.view, each.node) for each in values) and self.are_complete(
            uses
        )

    def only_computes(self, view: View, node: Node) -> bool:
        return computation_of(self._project(), self._plain_body(view), node) is not None

    def is_droppable(self, view: View, node: Node) -> bool:
        return is_droppable(self._project(), self._plain_body(view), node)

    def holds(self, condition: Condition, site: Site, effort: Effort) -> bool:
        """Whether the condition's test is true, negated or not."""
        speller, terms = self.speller(effort), operands_of(condition, site.captures)
        if condition.term.name != "same":
            return speller.knowledge.holds(condition._replace(negated=False), terms)
        keys = (
            {each.key or "0" for each in speller.codes(term) if not each.is_once}
            for term in reversed(terms)
        )
        # The second is mostly a property that has no code, which spares spelling the first.
        second = next(keys)
        return bool(second) and not second.isdisjoint(next(keys))

    def is_possible(self, condition: Condition, site: Site) -> bool:
        """Other files are read only for a cached type, which is as a rule set in one of them.

        Most terms have no value, and each would cost a search of all the code that leads to it.
        """
        return any(
            (self._whole if _is_cached_type(root_of(each)) else self._own_file).first_found(each)
            is not None
            for each in operands_of(condition, site.captures)
        )

    def answers(
        self, written: templates.Term, sites: Sequence[Site], effort: Effort
    ) -> Iterator[Answer]:
        """The ways to write a property that are right in every configuration."""
        first, *others = (self._answers(written, each, effort) for each in sites)
        for text, answer in first.items():
            if all(text in each for each in others):
                needs = merged(need for each in (first, *others) for need in each[text].needs)
                yield from [] if needs is None else [answer._replace(needs=tuple(needs))]

    def _answers(self, written: templates.Term, site: Site, effort: Effort) -> dict[str, Answer]:
        speller, term = self.speller(effort), term_of(written, site.captures)
        body, root = site.value.body, root_of(term)
        node = root.node if isinstance(root, Value | Receiver) else None
        pointer = site.value.at(node or site.value.node)
        place = Place(body, site.value.node, lambda role: self._role(role, pointer, speller))
        found: dict[str, Answer] = {}
        for code in speller.codes(term):
            if effort > Effort.WRITTEN and not is_steady_at(
                speller.knowledge.project, code, pointer
            ):
                continue
            if _leaves_addition_unread(code, site.value) or not declares_all(code):
                continue
            if not _stays_in_place(code, site.value) or (text := written_at(code, place)) is None:
                continue
            names = frozenset(each.cell.name for each in code.leaves if isinstance(each, Local))
            needs = tuple(code.needs)
            answer = Answer(
                text, code.held, code.is_postfix, code.is_once, names, needs, code.has_old_form
            )
            found.setdefault("".join(as_text(text, body).split()), answer)
        return found

    def _role(self, role: str, pointer: Value, speller: Speller) -> Reached | None:
        """What is in reach, or else what the pointer itself leads to."""
        if found := role_at(self._api, role, pointer.body, pointer.node):
            return found
        place = speller.place_at(pointer.body, pointer.node)
        codes = self.speller(Effort.LOCAL).codes(Applied(f"own_{role}", pointer))
        texts = (written_at(each, place) for each in codes if not each.is_once)
        return next(
            (Reached(text := as_text(each, pointer.body), f"{text}.") for each in texts if each),
            None,
        )

    def cause(self, written: templates.Term, sites: Sequence[Site]) -> Cause | None:
        speller = self.speller(Effort.THREADED)
        causes = (blame.cause_of(speller, term_of(written, each.captures)) for each in sites)
        return next(filter(None, causes), None)

    def clues(self, written: templates.Term, sites: Sequence[Site]) -> set[tuple[str, int]]:
        terms = (term_of(written, each.captures) for each in sites)
        return set[tuple[str, int]]().union(*(clues_of(self._whole, each) for each in terms))


def _is_cached_type(term: Term) -> bool:
    if not isinstance(term, Value):
        return False
    view, node = term.body.view, term.node
    types = view.symbols.library.habits.types
    return is_stored(view, node) and bool(view.symbols.is_a(class_of(view, node), types))


def _leaves_addition_unread(code: Code, site: Value) -> bool:
    """Whether some build has a new local or parameter, and not the site that reads it."""
    body, branches = site.body, site.body.unit.file.branches
    declared = [
        each.beside.declared
        for each in code.leaves
        if isinstance(each, Added) and each.body is body and each.beside and each.beside.declared
    ]
    around = (each for each in syntax.ancestors(site.node) if flow.may_be_left_out(body.view, each))
    debug = next(around, None) if declared else None
    for name in declared:
        own = set(branches.at(body.offset_of(name)).lineage())
        between = set(branches.at(body.offset_of(site.node)).lineage()) - own
        is_optional = any(not is_taken(body.unit, body.unit.file, each) for each in between)
        if is_optional or (debug is not None and not syntax.holds(debug, name)):
            return True
    return False


def _stays_in_place(code: Code, site: Value) -> bool:
    """Whether each part with effects lies in the site, where an edit can leave it be."""
    if not code.has_effects:
        return not code.is_once or all(_stays_in_place(each, site) for each in code.children)
    origin = code.origin
    return (
        origin is not None
        and origin.body is site.body
        and syntax.span(site.node).covers(syntax.span(origin.node))
    )
