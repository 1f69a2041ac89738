"""What a rule file says. `docs/writing-rules.md` describes the keys."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ptrfix.llvm.compat import Helper
from ptrfix.llvm.releases import OLDEST, Target, Validity
from ptrfix.rules.templates import Hole, Template, Term, terms_of

# Each condition, with the number of terms that it takes. `infer` and `conditions` test them.
CONDITIONS = {
    "asserted": 1,
    "braced": 1,
    "compared": 1,
    "const": 1,
    "converted": 1,
    "described": 1,
    "either": 2,
    "false": 1,
    "folds_constants": 1,
    "given": 1,
    "harmless": 1,
    "inspected": 1,
    "known": 1,
    "integer": 1,
    "label": 1,
    "may_be_type": 1,
    "null": 1,
    "one": 1,
    "pointer": 1,
    "possible": 2,
    "pure": 1,
    "reads_pointee": 1,
    "retypes_address": 1,
    "same": 2,
    "stored": 1,
    "tested": 2,
    "tested_as_sequence": 1,
    "three": 1,
    "true": 1,
    "two": 1,
    "zero": 1,
}
SIGNS = ("written", "used-in", "beside", "not-beside")


class Sign(NamedTuple):
    """Text that must, or must not, stand in some relation to a capture."""

    relation: str  # one of `SIGNS`
    capture: str
    regex: re.Pattern[str]


class Pattern(NamedTuple):
    """Which code a rule or a derivation is about."""

    query: str
    names: Mapping[str, str]  # each with its counterpart
    literals: tuple[str, ...]  # a file without any of these has no site
    regexes: tuple[re.Pattern[bytes], ...]  # if any, these find the sites, and not `names`
    in_strings: bool
    within: tuple[bytes, ...]
    by_pointer: bool
    requires: tuple[str, ...]
    near: tuple[str, ...]
    arguments: tuple[str, ...] | None
    current_arity: int | None
    types: Mapping[str, list[str]]
    unless: Mapping[str, list[str]]
    signs: tuple[Sign, ...]


class Condition(NamedTuple):
    term: Term
    negated: bool
    reason: str  # shown when the condition fails


class Rewrite(NamedTuple):
    """Replaces the whole site with `to`, or else only its name and arguments."""

    to: Template | None
    name: Template | None = None
    arguments: Template | None = None
    validity: Validity = Validity()
    conditions: tuple[Condition, ...] = ()
    unsafe: str | None = None  # why it is only likely to be right
    needs: str | None = None  # a name of the project's that must be usable at the site
    opaque: bool = False  # it is right only where pointers are opaque
    compat: bool = False  # it calls a helper of the compat header
    one_space: bool = False  # it is right only if every pointer is in address space 0
    omits_space: bool = False  # it is the spelling for address space 0 that does not name it
    worthwhile: tuple[Condition, ...] = ()  # further conditions, where the old form still works
    checked_from: int = OLDEST  # nobody has looked whether older releases have the spelling

    def works_on(self, release: int, target: Target) -> bool:
        return (
            self.validity.holds(release)
            and (target.is_opaque(release) or not self.opaque)
            and (target.has_one_space or not self.one_space)
        )


class Lifetime(NamedTuple):
    """When the old form stops working."""

    deprecated: int | None
    removed: int | None
    changes_meaning: bool


@dataclass(frozen=True, eq=False)
class Rule:
    id: str
    summary: str
    advice: str
    deprecated: int | None
    removed: int | None
    changes_meaning: bool  # the old form compiles under opaque pointers, and misbehaves
    priority: int
    pattern: Pattern
    conditions: tuple[Condition, ...]  # code that fails one is no site
    rewrites: tuple[Rewrite, ...]
    before: str
    after: str
    lifetimes: Mapping[str, Lifetime]  # of the names that differ from the rule in that
    once_per_block: bool  # the sites in one block of text make one finding
    helper: Helper | None  # the one whose calls it matches

    def for_name(self, name: str) -> "Rule":
        own = self.lifetimes.get(name)
        return replace(self, **own._asdict()) if own else self

    @property
    def family(self) -> str:
        return self.id.partition("/")[0]

    @cached_property
    def holes(self) -> list[Term]:
        """Those of its rewrites."""
        templates = (t for each in self.rewrites for t in (each.to, each.name, each.arguments))
        return [part.term for each in templates for part in each or () if isinstance(part, Hole)]

    @cached_property
    def only_renames(self) -> bool:
        """Whether each result is a plain name, which may stand in a declaration too."""
        results = (each.name if each.to is None else each.to for each in self.rewrites)
        return all(
            part.isidentifier() if isinstance(part, str) else part.term.name == "counterpart"
            for result in results
            for part in result or [""]
        )

    def breaks_on(self, release: int, target: Target) -> bool:
        first = self.deprecated or self.removed
        if first is not None and release >= first:
            return True
        return self.changes_meaning and target.is_opaque(release)

    def matters_for(self, target: Target) -> bool:
        return any(
            self.breaks_on(release, target)
            or any(each.works_on(release, target) and not each.compat for each in self.rewrites)
            for release in target.releases
        )


FACT_KEY = re.compile(r"\w+(::\w+)*(\(\w*\)|\[\])?", re.ASCII)
POINTEE_PROPERTIES = ("pointee", "pointee_type")  # of a value and of a type. A user can state them


class Derivation(NamedTuple):
    """One way to work out a property, such as the pointee of a value."""

    classes: tuple[str, ...]  # if any, the expression must be of one
    pattern: Pattern | None  # if any, the expression must be such a call
    conditions: tuple[Condition, ...]
    result: Template
    is_last_resort: bool = False  # it asks a typed pointer
    arguments: tuple[str, ...] = ()  # it is about one of these, and not the call's result
    is_partial: bool = False  # its code may crash if the value is no pointer

    @property
    def synonym(self) -> str | None:
        """The property that it equals outright, as in `is = '{field(self, index)}'`."""
        hole, is_outright = self.result[0], not any(self[:3]) and not self.is_last_resort
        if not (is_outright and len(self.result) == 1 and isinstance(hole, Hole)):
            return None
        is_handed_on = hole.term.arguments in ((Term("self"),), (Term("self"), Term("index")))
        return hole.term.name if is_handed_on else None


@dataclass(frozen=True, eq=False)
class Facts:
    """What the API files and the user say about pointees."""

    derivations: Mapping[str, Sequence[Derivation]]
    stated: Mapping[str, Template]
    type_properties: frozenset[str]  # a new local or parameter can carry one of these
    rules: Sequence[Rule]

    @cached_property
    def merged_derivations(self) -> Mapping[str, Sequence[Derivation]]:
        """With the derivations of a synonym in its place, if each names a class, call or test.

        A nest of n such properties is then followed once, and not in every mix of their synonyms.
        """

        def expanded(derivation: Derivation) -> Sequence[Derivation]:
            others = self.derivations.get(derivation.synonym or "", ())
            is_plain = others and derivation.synonym not in POINTEE_PROPERTIES
            return others if is_plain and all(any(each[:3]) for each in others) else [derivation]

        return {
            name: [each for derivation in listed for each in expanded(derivation)]
            for name, listed in self.derivations.items()
        }

    @cached_property
    def classes_given(self) -> Mapping[str, Sequence[str]]:
        """For a property that is its subject itself if that is of some classes, those classes."""
        itself = (Hole(Term("self"), None),)
        return {
            name: [one for each in listed if each.result == itself for one in each.classes]
            for name, listed in self.derivations.items()
        }

    @cached_property
    def has_last_resort(self) -> bool:
        return any(each.is_last_resort for listed in self.derivations.values() for each in listed)

    @cached_property
    def _asking_properties(self) -> set[str]:
        found = set(self.type_properties)
        while more := {
            name
            for name, derivations in self.derivations.items()
            if name not in found
            and any(term.name in found for each in derivations for term in terms_of(each.result))
        }:
            found |= more
        return found

    def is_asked_by(self, term: Term) -> bool:
        """Whether the term needs a pointee."""
        return any(each.name in self._asking_properties for each in term.walk())

    @cached_property
    def asking_rules(self) -> frozenset[str]:
        return frozenset(each.id for each in self.rules if any(map(self.is_asked_by, each.holes)))

    @cached_property
    def asking_names(self) -> frozenset[str]:
        asking = (each for each in self.rules if each.id in self.asking_rules)
        return frozenset(name for each in asking for name in each.pattern.names)
