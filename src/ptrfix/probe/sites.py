"""What a probe can be asked at a site. Planting and judging both ask here, so they agree."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import Span
from ptrfix.index.project import Index
from ptrfix.index.visibility import inclusions_of
from ptrfix.infer.terms import Receiver, Value
from ptrfix.plan.analyst import Answer, Site
from ptrfix.plan.needs import PLACEHOLDER
from ptrfix.plan.placing import as_text
from ptrfix.plan.spelling import Effort
from ptrfix.probe.candidates import Candidate, candidates_at
from ptrfix.probe.macros import Passed, expansions, in_terms_of
from ptrfix.probe.records import Position, id_of
from ptrfix.probe.scene import Scene
from ptrfix.probe.schema import Asked, Probing
from ptrfix.rewrite.filling import Question
from ptrfix.rewrite.findings import Status
from ptrfix.rewrite.fixes import Fix
from ptrfix.rewrite.locations import Lines
from ptrfix.rewrite.verdicts import Hearing
from ptrfix.rules.templates import Term

MAX_CANDIDATES = 200  # as in the run-time text
_SPELLING_ONLY = re.compile(r"\s+|\bllvm::")


class Asking(NamedTuple):
    """A hole of a rule that a probe can fill."""

    term: Term
    asked: Asked
    subject: Span  # the pointer, or its type, in the file
    is_c: bool  # the site belongs to the C API


class Proof(NamedTuple):
    asking: Asking
    answer: Answer
    text: str  # with a placeholder for each new name

    @property
    def id(self) -> str:
        return id_of(PLACEHOLDER.sub(r"\1", self.text))


@dataclass(frozen=True, eq=False)
class Prober:
    """One for each file."""

    file: SourceFile
    project: Callable[[], Index]
    probing: Probing

    def position(self, offset: int) -> Position:
        return self._lines.position(offset)

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.file.source)

    @cached_property
    def obstacle(self) -> str | None:
        """The run-time text stands at the top of a file, and must be outside every brace."""
        for other, offset in inclusions_of(self.project(), self.file):
            block, in_function = other.outline.block_at(offset)
            if in_function or block.path:
                return f"{PurePath(other.path).name} includes the file inside braces"
        return None

    def askings(self, hearing: Hearing) -> Iterator[Asking]:
        sites = hearing.question.originals
        prefixes = hearing.question.api.library.habits.function_prefixes
        is_c = syntax.text(hearing.question.match.name).startswith(prefixes)
        for term in dict.fromkeys(hearing.verdict.rule.holes if sites else ()):
            asked = None if _is_rest(hearing.question, term) else self.probing.asked.get(term.name)
            if asked and term.arguments and (span := written(sites[0], term.arguments[0].name)):
                yield Asking(term, asked, span, is_c)

    def proof(self, hearing: Hearing, fix: Fix) -> Proof | None:
        """The proved type, unless it has effects and so cannot be evaluated a second time."""
        question = hearing.question
        for asking in self.askings(hearing):
            for answer in question.analyst.answers(asking.term, question.originals, fix.effort):
                if set(answer.needs) <= set(fix.needs):
                    text = as_text(answer.text, question.originals[0].value.body)
                    return None if answer.is_once else Proof(asking, answer, text)
        return None

    def candidates(self, hearing: Hearing, asking: Asking) -> list[Candidate]:
        """Those that every configuration and every use of a macro has, the likeliest first."""
        question = hearing.question
        macro = self.file.macro_at(question.offset or 0)
        plain: list[tuple[Site, Passed]] = [(each, {}) for each in question.originals]
        sites = expansions(self.project(), macro, question) if macro else plain
        common: list[Candidate] | None = None
        for site, passed in sites:
            scene = Scene(site.value.body, site.value.node, self.project(), self.probing)
            subject = _operand(site, asking.term.arguments[0].name)
            found = candidates_at(scene, subject, is_c=asking.is_c) if subject else []
            found = list(in_terms_of(macro, passed, found)) if macro else found
            own = {each.probed for each in found}
            common = [each for each in (found if common is None else common) if each.probed in own]
            if not common:
                break
        guesses = question.analyst.answers(asking.term, question.originals, Effort.GUESSED)
        body = question.originals[0].value.body
        likely = {_SPELLING_ONLY.sub("", as_text(each.text, body)) for each in guesses}
        return sorted(
            common or (),
            key=lambda each: (_SPELLING_ONLY.sub("", each.text) not in likely, each.rank),
        )[:MAX_CANDIDATES]


def _is_rest(question: Question, term: Term) -> bool:
    """A probe takes one argument, which `__VA_ARGS__` need not be."""
    operands = (question.captures.get(each.name) for each in term.arguments)
    return any(each and each.node and question.view.is_macro_rest(each.node) for each in operands)


def is_open(hearing: Hearing) -> bool:
    """Whether the site has to change, and nothing proves its pointee."""
    outcome = hearing.outcome
    is_unproved = (
        outcome.effort >= Effort.ASKED if isinstance(outcome, Fix) else outcome.lacks_pointee
    )
    return is_unproved and hearing.verdict.status is not Status.KEPT


def written(site: Site, capture: str) -> Span | None:
    """Where the file has an operand of the site."""
    node = _operand(site, capture)
    return site.value.body.written(node) if node else None


def _operand(site: Site, capture: str) -> Node | None:
    term = site.captures.get(capture)
    return term.node if isinstance(term, Value | Receiver) else None
