"""Apply the user's choices, and what other sites demand, to the verdicts of one declaration."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ptrfix.cpp.text.lexing import Span
from ptrfix.rewrite.findings import Status
from ptrfix.rewrite.settings import Overrides, Settings
from ptrfix.rewrite.suppressions import Suppression
from ptrfix.rewrite.verdicts import Verdict
from ptrfix.rules.schema import Rule


@dataclass(frozen=True)
class Review:
    settings: Settings
    suppressions: Sequence[Suppression]
    overrides: Overrides
    withdrawn: Mapping[int, str]
    waiting: Mapping[int, str]
    used: set[Suppression] = field(default_factory=set)
    asking: dict[int, Verdict] = field(default_factory=dict)  # listed in the report or not

    def may_want(self, rules: Sequence[Rule], around: Callable[[], Span]) -> bool:
        """Whether a site within that part of the file is in the run, or may have clues to keep."""
        only, asking = self.overrides.only, self.settings.facts.asking_rules
        if only is None or any(each.id in asking for each in rules):
            return True
        return any(map(around().overlaps, only))

    def reviewed(self, verdict: Verdict, offset: int, is_copy: bool = False) -> Verdict | None:
        """`offset` is that of the site's name in the file. None leaves the site out of the run."""
        if verdict.question and verdict.question.offset and verdict.status is not Status.KEPT:
            self.asking.setdefault(offset, verdict)
        start = offset - (verdict.name.start - verdict.site.start)
        site = Span(start, start + verdict.site.end - verdict.site.start)
        only = self.overrides.only
        is_selected = verdict.rule.id in self.settings.selected_rule_ids
        if not is_selected or (only is not None and not any(map(site.overlaps, only))):
            return None
        if verdict.status is Status.KEPT:
            return verdict
        if covering := [each for each in self.suppressions if each.covers(verdict.rule.id, offset)]:
            self.used.update(covering)
            return verdict.refused("suppressed by a comment", Status.KEPT)
        if offset in self.withdrawn:
            return verdict.refused(self.withdrawn[offset])
        if verdict.fix and verdict.fix.erases:
            # A cast that an edit has moved may be any of the clues.
            moved = next(iter(self.waiting.values()), None) if is_copy else None
            if reason := self.waiting.get(offset, moved if verdict.fix.unwraps else None):
                return verdict.refused(reason, Status.MANUAL if verdict.breaks else Status.KEPT)
        if offset in self.overrides.tried:
            return verdict._replace(status=Status.FIXABLE, reason="")
        return verdict
