"""Fill templates and test conditions. A hole may have several values, best first."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product

from tree_sitter import Node

from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import behind_arrow, type_of
from ptrfix.cpp.names.inheritance import hides_library_member
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import Span
from ptrfix.llvm.api import Api
from ptrfix.llvm.compat import Helper
from ptrfix.llvm.reach import Reached, reach
from ptrfix.plan.analyst import Analyst, Answer, Site, Uses
from ptrfix.plan.placing import one_line
from ptrfix.plan.spelling import Effort
from ptrfix.rewrite.edits import History
from ptrfix.rewrite.naming import Names
from ptrfix.rules.matching import Match
from ptrfix.rules.schema import Condition, Pattern
from ptrfix.rules.snippets import ABSENT, Piece, Snippet
from ptrfix.rules.templates import Hole, Template, Term, member_after, openings

_ABSENT_AT_END = re.compile(r"(?:^|[(,])\s*\0(?:,\s*\0)*(?=\s*(?:\)|$))")
_OPENING = re.compile(r"(?:[(\[{,]|[^=!<>]=|\*/)\s*$")


@dataclass(frozen=True, eq=False)
class Declaration:
    """One declaration while it is being rewritten."""

    span: Span  # in the file as it was read
    history: History
    names: Names
    # Offset and rule of each site that is rewritten, and so no longer what the original shows.
    fixed: set[tuple[int, str]] = field(default_factory=set)


@dataclass(frozen=True, eq=False)
class Question:
    """One match of one rule."""

    analyst: Analyst
    api: Api
    declaration: Declaration
    view: View
    pattern: Pattern
    match: Match
    offset: int | None  # of the name in the file; None if an edit wrote it
    is_asking: bool  # the rule needs a pointee, which is worth following through the project
    helpers: Sequence[Helper]  # of the compat header
    told: Mapping[Term, Snippet] = field(default_factory=dict)  # by a witness

    @property
    def site(self) -> Node:
        return self.match.site

    @property
    def captures(self) -> Mapping[str, Snippet]:
        return self.match.captures

    @cached_property
    def as_written(self) -> Site:
        return self.analyst.as_written(self.view, self.match)

    @cached_property
    def originals(self) -> list[Site]:
        if self.offset is None:
            return []
        return self.analyst.originals(self.declaration.span, self.offset, self.pattern)

    @cached_property
    def uses(self) -> Uses | None:
        if self.offset is None or not self.view.in_macro:
            return None
        return self.analyst.uses(self.offset, self.pattern)

    def asks(self, term: Term) -> bool:
        return self.analyst.facts.is_asked_by(term)


def failed_condition(
    conditions: Sequence[Condition], question: Question, *, anywhere: bool = False
) -> Condition | None:
    """A condition must hold in every configuration, or with `anywhere` in one."""
    return next((each for each in conditions if not _holds(each, question, anywhere)), None)


def holds_in_uses(conditions: Sequence[Condition], question: Question) -> list[bool]:
    """For each use of the site's macro, with one more False if there may be others."""
    analyst, uses = question.analyst, question.uses
    if uses is None:
        return []
    found = [
        all(analyst.holds(each, site, Effort.LOCAL) != each.negated for each in conditions)
        for site in uses.sites
    ]
    return found if analyst.are_complete(uses) else [*found, False]


def _holds(condition: Condition, question: Question, anywhere: bool) -> bool:
    analyst, term = question.analyst, condition.term
    is_direct = not any(each.arguments for each in term.arguments)
    is_edited = bool(question.declaration.history.patches)
    is_written = is_edited and question.is_asking and question.offset is None
    if is_written and condition.negated and term.name == "known":
        return False  # the edit had its proof, which the new text alone need not show
    if is_direct or not (is_edited and question.asks(term) and question.originals):
        is_plain = analyst.holds(condition, question.as_written, Effort.WRITTEN)
        if is_plain or is_direct or not question.originals:
            return is_plain != condition.negated
    effort = Effort.PROJECT if question.is_asking else Effort.LOCAL
    test = analyst.is_possible if term.name == "possible" else partial(analyst.holds, effort=effort)
    answers = (test(condition, each) != condition.negated for each in question.originals)
    return any(answers) if anywhere else all(answers)


def fill(template: Template, question: Question, effort: Effort) -> Iterator[Snippet]:
    """Each way to fill every hole."""
    if len(template) == 1 and isinstance(template[0], Hole):
        yield from _hole_values(template[0], question, effort)
        return
    if leaves_gap(template, question):
        return
    options = []
    user = method_at(question.view, question.site).scope.path
    hides = partial(hides_library_member, question.view.symbols, user=user)
    for part, following in zip(template, (*template[1:], ""), strict=False):
        if isinstance(part, Hole):
            member = member_after(following)
            found = _hole_values(part, question, effort)
            options.append([each for each in found if not (member and hides(each.held, member))])
            if not options[-1]:
                return
    for chosen in product(*options):
        needs = tuple(need for each in chosen for need in each.needs)
        yield Snippet(_join(question.view, template, list(chosen)), needs=needs)


def leaves_gap(template: Template, question: Question) -> bool:
    """Whether an argument that was left out is needed anywhere but at the end of a list."""

    def shown(part: str | Hole) -> str:
        if isinstance(part, str):
            return part
        is_absent = question.captures.get(part.term.name) is ABSENT and part.default is None
        return "\0" if is_absent and not part.term.arguments else "x"

    return "\0" in _ABSENT_AT_END.sub("", "".join(map(shown, template)))


def values(term: Term, question: Question, effort: Effort) -> Iterator[Snippet]:
    view, api = question.view, question.api
    if term in question.told:
        yield question.told[term]
    elif term.arguments:
        yield from _derived(term, question, effort)
    elif term.name in question.captures:
        yield question.captures[term.name]
    elif term.name in api.roles:
        reached = reach(view, api, api.roles[term.name], question.site)
        if isinstance(reached, Reached):
            yield Snippet((reached.value,), prefix=(reached.prefix,), held=reached.held)


def _derived(term: Term, question: Question, effort: Effort) -> Iterator[Snippet]:
    """A pointee is never read from edited text, where the cast that showed it may be gone."""
    analyst, is_asking = question.analyst, question.asks(term)
    if not is_asking:
        written = list(analyst.answers(term, [question.as_written], Effort.WRITTEN))
        yield from filter(None, (_snippet(each, question, is_current=True) for each in written))
        if written:
            return
    if question.originals:
        answers = analyst.answers(term, question.originals, effort if is_asking else Effort.LOCAL)
        yield from filter(None, (_snippet(each, question, is_current=False) for each in answers))
    if is_asking and effort > Effort.LOCAL and question.uses and question.uses.are_all:
        answers = analyst.answers_in_macro(term, question.uses, effort)
        yield from filter(None, (_snippet(each, question, is_current=False) for each in answers))


def _snippet(answer: Answer, question: Question, *, is_current: bool) -> Snippet | None:
    """Parts of the site stay parts of it, so that an edit can leave them in place."""
    view, site, history = question.view, question.site, question.declaration.history
    if not all(scopes.find_local(view, name, site) for name in answer.locals if history.patches):
        return None  # an earlier pass has removed the variable
    pieces: list[Piece] = []
    for each in answer.text:
        if isinstance(each, str):
            pieces.append(each)
            continue
        moved = (
            Span(each.start - view.offset, each.end - view.offset)
            if is_current
            else history.now(each)
        )
        if moved is not None and (is_current or syntax.span(site).covers(moved)):
            pieces.append(moved)
        elif answer.is_once:
            return None
        else:
            pieces.append(one_line(question.analyst.unit.file, each))
    only = pieces[0] if len(pieces) == 1 else None
    node = view.node_at(*only) if isinstance(only, Span) else None
    prefix = None if answer.is_postfix else ("(", *pieces, ")->")
    return Snippet(tuple(pieces), node, prefix, answer.held, answer.needs, is_derived=True)


def _hole_values(hole: Hole, question: Question, effort: Effort) -> Iterator[Snippet]:
    for value in values(hole.term, question, effort):
        yield value if any(value.pieces) or hole.default is None else Snippet((hole.default,))


def _join(view: View, template: Template, chosen: list[Snippet]) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    parts = list(openings(template))
    for before, part, after in zip(("", *parts), parts, (*parts[1:], ""), strict=False):
        if isinstance(part, str):
            pieces.append(part)
            continue
        value = chosen.pop(0)
        if part.operator:
            pieces += _member_prefix(view, value, part.operator)
        elif _is_loose(value) and not _is_enclosed(before, after):
            pieces += ("(", *value.pieces, ")")
        elif value.pieces:
            pieces += value.pieces
        elif pieces and isinstance(pieces[-1], str):
            pieces[-1] = pieces[-1].removesuffix(", ")  # an argument that was left out
    return tuple(pieces)


def _is_loose(value: Snippet) -> bool:
    """Whether an operator beside it could take a part of it."""
    if value.is_derived:
        return value.prefix is not None
    return value.node is not None and value.node.type in syntax.OPERATIONS


def _is_enclosed(before: object, after: object) -> bool:
    """Whether the template's text on both sides sets a hole apart."""
    is_opened = isinstance(before, str) and (not before or _OPENING.search(before))
    return bool(is_opened and isinstance(after, str) and after.lstrip()[:1] in ",)]};")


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
