"""Decide what happens to one occurrence of a name."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial, reduce
from operator import and_
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names import methods
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import repair, syntax
from ptrfix.cpp.parsing.declarations import parameter_count
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import Span
from ptrfix.infer.fixpoint import TooInvolvedError
from ptrfix.llvm.guards import Guards
from ptrfix.llvm.releases import Releases, Target
from ptrfix.memo import remembered
from ptrfix.plan.analyst import Analyst
from ptrfix.plan.spelling import Effort
from ptrfix.rewrite import mentions
from ptrfix.rewrite.filling import Declaration, Question, failed_condition, holds_in_uses
from ptrfix.rewrite.findings import Status
from ptrfix.rewrite.fixes import Fix, build_fixes
from ptrfix.rewrite.ranges import rewrites_for
from ptrfix.rewrite.refusals import Refusal
from ptrfix.rewrite.settings import Settings
from ptrfix.rules.matching import Fit, Match, match_at
from ptrfix.rules.schema import Rewrite, Rule

NEVER_COMPILED = "no targeted release compiles this as code"
_USES_DIFFER = "the uses of the macro differ in their types"
_GUESS = "the type is only likely"
_URGENCY = (Status.KEPT, Status.MANUAL, Status.UNSAFE, Status.FIXABLE)


class Verdict(NamedTuple):
    rule: Rule
    view: View | None
    name: Span
    site: Span
    status: Status
    reason: str = ""
    fix: Fix | None = None
    class_unproved: bool = False  # the only doubt about the fix
    question: Question | None = None  # if the rule needs a pointee
    lacks_pointee: bool = False
    breaks: bool = False  # the old form does not work on the target

    def refused(self, reason: str, status: Status = Status.MANUAL) -> "Verdict":
        return self._replace(status=status, reason=reason, fix=None)


class Hearing(NamedTuple):
    """What the text alone says about a site."""

    verdict: Verdict
    question: Question
    outcome: Fix | Refusal
    fix_for: Callable[[Question], tuple[Fix | Refusal, str | None]]


# Knows something that the text does not, such as what a run saw, and has the last word.
Witness = Callable[[Hearing], Verdict]


class Judge(NamedTuple):
    settings: Settings
    target: Target
    guards: Guards
    analyst: Analyst
    declaration: Declaration
    only_finds: bool = False  # no fix is wanted
    witness: Witness | None = None

    def verdict(
        self, view: View, rules: Sequence[Rule], hit: Span, pinned: Collection[str] = ()
    ) -> Verdict | None:
        """The most pressing of the verdicts of `rules`, which all look for this name."""
        found = [(r, match) for r in rules if (match := match_at(view, r.pattern, hit.end - 1))]
        if view.in_macro:
            found = [(r, _as_it_is_used(self._question(view, r, match))) for r, match in found]
        if len(found) == 1:
            return self._of_match(view, *found[0], pinned)
        if not found:
            return self._unmatched(view, mentions.likeliest_rule(view.code, rules, hit), hit)
        if any(match.fit in (Fit.PROVED, Fit.OTHER_FORM) for _, match in found):
            found = [(rule, match) for rule, match in found if match.fit is not Fit.LOOKALIKE]
        found.sort(key=lambda each: _remoteness(*each))
        verdicts = filter(None, (self._of_match(view, *each, pinned) for each in found))
        return max(verdicts, key=self._urgency, default=None)

    def _urgency(self, verdict: Verdict) -> tuple[bool, int]:
        return verdict.rule.id in self.settings.selected_rule_ids, _URGENCY.index(verdict.status)

    def _unmatched(self, view: View, rule: Rule, hit: Span) -> Verdict | None:
        verdict = Verdict(rule, view, hit, hit, Status.KEPT)
        if rule.pattern.regexes:
            is_lost = repair.is_blanked(view.code, view.root, hit.end - 1)
            is_due = is_lost and self._breaks(rule, self.guards.releases(view.branch_at(hit.start)))
            return verdict.refused("the code here cannot be parsed") if is_due else None
        if mentions.is_declared(view, hit):
            return verdict._replace(reason="this declares the name")
        releases = self.guards.releases(view.branch_at(hit.start))
        is_due = self._breaks(rule, releases) and self._is_plausible(view, rule)
        if is_due and (doubt := mentions.why_it_may_be_used(view, hit)):
            return verdict.refused(doubt)
        return verdict._replace(reason=mentions.why_it_is_no_site(view, hit))

    def _of_match(
        self, view: View, rule: Rule, match: Match, pinned: Collection[str]
    ) -> Verdict | None:
        if match.fit is Fit.OTHER_FORM or (rule.pattern.regexes and match.fit is Fit.LOOKALIKE):
            return None
        settings, site, rule = self.settings, match.site, rule.for_name(syntax.text(match.name))
        verdict = Verdict(rule, view, syntax.span(match.name), syntax.span(site), Status.KEPT)
        if match.fit is Fit.LOOKALIKE:
            return verdict._replace(reason=match.reason)
        question = self._question(view, rule, match)
        if not any(held := _conditions_held(rule, question)):
            return None
        verdict = verdict._replace(question=question if question.is_asking else None)
        if match.fit is Fit.UNPROVED and not (rule.rewrites and self._is_plausible(view, rule)):
            return verdict._replace(reason=match.reason) if rule.rewrites else None
        if not may_apply(view.symbols.includes, rule):
            return verdict._replace(reason="the file shows no sign of the library")
        if _defines_the_api(view, settings, site):
            return verdict._replace(reason="this is part of the API's own definition")
        if (
            site == match.name
            and not rule.only_renames
            and mentions.is_declared(view, verdict.name)
        ):
            return verdict._replace(reason="this declares the name")

        if not (releases := self._releases_at(view, site)):
            return verdict._replace(reason=NEVER_COMPILED)
        breaks = self._breaks(rule, releases)
        verdict = verdict._replace(breaks=breaks)
        left = Status.MANUAL if breaks else Status.KEPT
        if obstacle := self._obstacle(question) if all(held) else _USES_DIFFER:
            return verdict.refused(obstacle, left)
        if self.only_finds or rule.id not in settings.selected_rule_ids:
            return verdict.refused("", left)
        outcome, unsafe = self._first_fix(rule, question, releases, pinned)
        verdict = _concluded(verdict, match, outcome, unsafe)
        if self.witness is None:
            return verdict
        fix_for = partial(self._first_fix, rule, releases=releases, pinned=pinned)
        return self.witness(Hearing(verdict, question, outcome, fix_for))

    def _question(self, view: View, rule: Rule, match: Match) -> Question:
        at = self.declaration.history.origin(match.name.start_byte)
        is_new = at.is_copy or (at.offset, rule.id) in self.declaration.fixed
        offset = None if is_new else at.offset
        is_asking = rule.id in self.settings.facts.asking_rules
        return Question(
            self.analyst,
            self.settings.api,
            self.declaration,
            view,
            rule.pattern,
            match,
            offset,
            is_asking,
            self.settings.helpers,
        )

    def _first_fix(
        self, rule: Rule, question: Question, releases: Releases, pinned: Collection[str]
    ) -> tuple[Fix | Refusal, str | None]:
        """A fix that is right on all of `releases`, with why it is unsafe if it is."""
        breaks = self._breaks(rule, releases)
        rewrites = rewrites_for(rule, releases, self.target, self.settings, self.analyst.unit.file)
        if isinstance(rewrites, Refusal):
            return rewrites, None
        if not question.is_asking:
            return _least_effort(rewrites, question, [Effort.LOCAL], pinned)
        # A site that still works is not worth a new local, or a guess.
        efforts = [
            each for each in Effort if each > Effort.WRITTEN and (breaks or each <= Effort.PROJECT)
        ]
        if not self.settings.facts.has_last_resort and Effort.ASKED in efforts:
            efforts.remove(Effort.ASKED)
        return _least_effort(rewrites, question, efforts, pinned)

    def _breaks(self, rule: Rule, releases: Releases) -> bool:
        return any(rule.breaks_on(release, self.target) for release in releases)

    def _is_plausible(self, view: View, rule: Rule) -> bool:
        """Whether a name of unknown origin may be the library's."""
        near = rule.pattern.near or ("llvm", "LLVM")
        return any(map(view.symbols.includes.mention, near))

    def _releases_at(self, view: View, site: Node) -> Releases:
        return reduce(and_, map(self.guards.releases, view.branches_in(syntax.span(site))))

    def _obstacle(self, question: Question) -> str | None:
        view, site = question.view, question.site
        single = (each.node for each in question.captures.values() if each.node)
        if view.in_macro and not question.is_asking and any(map(view.is_macro_rest, single)):
            return "an operand stands for any number of the macro's arguments"
        if question.match.takes_pack_for_one:
            return "an operand is a pack, which stands for any number of arguments"
        if not view.in_macro and view.directives_in(syntax.span(site)):
            return "a preprocessor directive stands inside the expression"
        if macro := self.guards.unknown_version_macro(view.branch_at(site.start_byte)):
            return f"it is guarded by {macro}; define that under [version-macros] in ptrfix.toml"
        if site.has_error or (
            view.root.has_error and not view.in_macro and repair.is_damaged(site)
        ):
            return "the code here cannot be parsed"
        return None


@remembered
def may_apply(includes: Includes, rule: Rule) -> bool:
    return not rule.pattern.requires or any(map(includes.mention, rule.pattern.requires))


def _conditions_held(rule: Rule, question: Question) -> list[bool]:
    """At the site. Where a macro's body alone does not show an outdated form, in each use."""
    with suppress(TooInvolvedError):  # then it may be a site
        if failed_condition(rule.conditions, question, anywhere=True):
            is_outdated = rule.rewrites and (rule.deprecated or rule.removed)
            return holds_in_uses(rule.conditions, question) if is_outdated else []
    return [True]


def _as_it_is_used(question: Question) -> Match:
    """The uses of a macro have the types that its body lacks."""
    match = question.match
    is_worthwhile = question.is_asking or question.pattern.current_arity is not None
    is_open = is_worthwhile and match.captures and match.fit is not Fit.PROVED
    if (uses := question.uses if is_open else None) is None:
        return match
    if uses.are_all:
        return match._replace(fit=Fit.PROVED, reason="")
    return match._replace(fit=Fit.UNPROVED, reason=_USES_DIFFER)


def _concluded(
    verdict: Verdict, match: Match, outcome: Fix | Refusal, unsafe: str | None
) -> Verdict:
    left = Status.MANUAL if verdict.breaks else Status.KEPT
    if match.fit is Fit.UNPROVED:
        if not verdict.breaks or isinstance(outcome, Refusal) or unsafe:
            return verdict.refused(match.reason, left)
        return verdict._replace(
            status=Status.UNSAFE, reason=match.reason, fix=outcome, class_unproved=True
        )
    if isinstance(outcome, Refusal):
        return verdict.refused(outcome.reason, left)._replace(lacks_pointee=outcome.lacks_pointee)
    status = Status.UNSAFE if unsafe else Status.FIXABLE
    return verdict._replace(
        status=status, reason=unsafe or "", fix=outcome, lacks_pointee=unsafe == _GUESS
    )


def _remoteness(rule: Rule, match: Match) -> tuple[bool, bool, bool]:
    """Among rules with the same verdict, the one that a reader would expect speaks."""
    return match.fit is not Fit.PROVED, bool(rule.pattern.requires), not rule.rewrites


def _least_effort(
    rewrites: Sequence[Rewrite],
    question: Question,
    efforts: Sequence[Effort],
    pinned: Collection[str],
) -> tuple[Fix | Refusal, str | None]:
    refusal = Refusal("")
    for effort in efforts:
        try:
            outcome, unsafe = _best_fix(rewrites, question, effort, pinned)
        except TooInvolvedError:
            continue
        if isinstance(outcome, Fix):
            outcome = outcome._replace(effort=effort)
            return outcome, _GUESS if effort is Effort.GUESSED else unsafe
        refusal = outcome if effort <= Effort.THREADED else refusal
    return refusal, None


def _best_fix(
    rewrites: Sequence[Rewrite], question: Question, effort: Effort, pinned: Collection[str]
) -> tuple[Fix | Refusal, str | None]:
    """The first fix, or else the last reason why there is none."""
    refusal = Refusal("")
    for rewrite in rewrites:
        if refusal.final:
            break
        for outcome in build_fixes(rewrite, question, effort, pinned):
            if isinstance(outcome, Fix):
                return outcome, rewrite.unsafe
            refusal = outcome
    return refusal, None


def _defines_the_api(view: View, settings: Settings, site: Node) -> bool:
    """Whether the site lies in a library's definition of a function that a rule replaces."""
    method = methods.method_at(view, site)
    name = method.name.rpartition("::")[2]
    if name not in settings.api.library.members.get("::".join(method.scope.path), ()):
        return False
    definition = next(each for each in syntax.ancestors(site) if each.type == "function_definition")
    count = parameter_count(definition)
    return any(
        name in pattern.names
        and pattern.current_arity is None
        and not pattern.regexes  # those look for one way to call it
        and (pattern.arguments is None or count <= len(pattern.arguments))
        for pattern in (rule.pattern for rule in settings.rules)
    )
