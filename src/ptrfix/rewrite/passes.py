"""Rewrite one declaration, pass after pass, until nothing changes."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ptrfix.cpp import lexing, repair, syntax
from ptrfix.cpp.lexing import Span
from ptrfix.cpp.symbols import Symbols
from ptrfix.cpp.views import View, read_views
from ptrfix.rewrite.candidates import Hit, Search
from ptrfix.rewrite.cleanup import clean_up
from ptrfix.rewrite.edits import Edit, History, Origin, Patch
from ptrfix.rewrite.findings import Status
from ptrfix.rewrite.fixes import Fix
from ptrfix.rewrite.layout import rejoin_lines
from ptrfix.rewrite.verdicts import Judge, Verdict

MAX_PASSES = 20
MAX_DEPTH = 400


class Record(NamedTuple):
    """The last word on one site."""

    offset: int  # of its name in the file, or of the edit that copied it
    verdict: Verdict
    applied: bool
    is_original: bool  # its edits refer to the declaration as it was read


@dataclass(frozen=True)
class Rewriter:
    symbols: Symbols
    judge: Judge
    search: Search
    # Applies suppressions and overrides to a verdict, given the offset of its name in the file.
    review: Callable[[Verdict, int], Verdict | None]

    def settle(self, source: bytes, offset: int) -> tuple[bytes, list[Record]]:
        """The declaration at `offset` rewritten, and its sites."""
        history = History(offset)
        records: dict[Origin, Record] = {}
        views = self._views(source, offset)
        original = source
        for _ in range(MAX_PASSES):
            verdicts, chosen, deletions = self._plan(source, views, history)
            edits = [edit for each in chosen if each.fix for edit in each.fix.edits]
            patch = Patch([*_outside(edits, deletions), *deletions])
            tidy = Patch(rejoin_lines(patch.apply(source), patch.new_starts))
            edited = tidy.apply(patch.apply(source))
            new_views = self._views(edited, offset) if chosen else views
            breaks_syntax = _damage(new_views) > _damage(views)
            applied = set() if breaks_syntax else {each.name for each in chosen}
            for verdict in verdicts:
                is_blocked = breaks_syntax and verdict.status is Status.FIXABLE
                final = (
                    verdict.refused("the edited code would not parse") if is_blocked else verdict
                )
                _record(records, history, final, applied=verdict.name in applied)
            if not applied:
                break
            history.patches += [patch, tidy]
            source, views = edited, new_views
        else:
            return original, [
                _as_abandoned(record) for at, record in records.items() if not at.is_copy
            ]
        return source, [
            _as_removed(record)
            if not (record.applied or at.is_copy) and history.deleted(at.offset)
            else record
            for at, record in records.items()
        ]

    def _views(self, source: bytes, offset: int) -> list[View]:
        return read_views(self.symbols, source, offset, self.judge.guards.releases)

    def _plan(
        self, source: bytes, views: Sequence[View], history: History
    ) -> tuple[list[Verdict], list[Verdict], list[Edit]]:
        """Every verdict, those to apply in this pass, and the declarations that can then go."""
        masked = views[0].masked if views else lexing.mask(source)
        hits = [hit for hit in self.search.hits(source, masked) if hit.is_plausible_in(masked)]
        _check_depth(views, hits)
        pinned: dict[Hit, frozenset[str]] = {}

        def decide(hit: Hit) -> Verdict | None:
            verdict = self._verdict(views, hit, pinned.get(hit, frozenset()))
            return (
                self.review(verdict, history.origin(verdict.name.start).offset) if verdict else None
            )

        verdicts = {hit: decide(hit) for hit in hits}
        while True:
            chosen = _compatible(each for each in verdicts.values() if each and self._applies(each))
            edits = [edit for each in chosen if each.fix for edit in each.fix.edits]
            edited_views = dict.fromkeys(each.view for each in chosen if each.view)
            cleanups = [clean_up(view, edits, self.search.finder.names) for view in edited_views]
            needed = [node for each in cleanups for node in each.needed]
            chosen_names, changed = {each.name for each in chosen}, False
            for hit, verdict in verdicts.items():
                if needed and verdict and verdict.fix and verdict.name in chosen_names:
                    names = {
                        (node.text or b"").decode("latin-1")
                        for node in needed
                        if any(e.start <= node.start_byte < e.end for e in verdict.fix.edits)
                    }
                    if not names <= pinned.get(hit, frozenset()):
                        pinned[hit] = pinned.get(hit, frozenset()) | names
                        verdicts[hit], changed = decide(hit), True
            if not changed:
                deletions = _without_overlaps({e for each in cleanups for e in each.deletions})
                return [each for each in verdicts.values() if each], chosen, deletions

    def _applies(self, verdict: Verdict) -> bool:
        is_allowed = verdict.status is Status.UNSAFE and self.judge.settings.unsafe
        return verdict.status is Status.FIXABLE or is_allowed

    def _verdict(self, views: Sequence[View], hit: Hit, pinned: frozenset[str]) -> Verdict | None:
        """The verdict on which every view that shows the hit agrees."""
        showing = [view for view in views if _shows(view, hit.span)]
        if not showing:
            return self._unseen(views, hit)
        verdicts = [self.judge.verdict(view, hit.rules, hit.span, pinned) for view in showing]
        found = [each for each in verdicts if each is not None]
        if not found:
            return None
        fixes = {each.fix.edits if each and each.fix else None for each in verdicts}
        if len(fixes) == 1:
            return next((each for each in found if each.status is not Status.KEPT), found[0])
        unfixed = next((each for each in found if each.fix is None), None)
        has_deadline = found[0].rule.deprecated or found[0].rule.removed
        reason = "the right edit differs between #if branches"
        if unfixed and (unfixed.status is Status.MANUAL or not has_deadline):
            return unfixed
        return found[0].refused(reason, Status.MANUAL if has_deadline else Status.KEPT)

    def _unseen(self, views: Sequence[View], hit: Hit) -> Verdict | None:
        rule = hit.rules[0]
        reason = "no targeted release compiles this as code"
        return (
            None
            if rule.pattern.regexes
            else Verdict(rule, None, hit.span, hit.span, Status.KEPT, reason)
        )


def _record(
    records: dict[Origin, Record], history: History, verdict: Verdict, *, applied: bool
) -> None:
    at = history.origin(verdict.name.start)
    earlier = records.get(at)
    if at.is_copy and (applied or verdict.status is Status.KEPT):
        records.pop(at, None)
    elif earlier is None or (not earlier.applied and earlier.verdict.status is not verdict.status):
        records[at] = Record(at.offset, verdict, applied, is_original=not history.patches)
    elif applied:
        records[at] = earlier._replace(applied=True)


def _as_abandoned(record: Record) -> Record:
    if record.verdict.fix is None:
        return record
    return record._replace(
        verdict=record.verdict.refused("the rules do not settle here"), applied=False
    )


def _as_removed(record: Record) -> Record:
    """A site that went away with the code around it."""
    verdict = record.verdict
    fix = verdict.fix if verdict.status is Status.FIXABLE else Fix((), "")
    return record._replace(
        verdict=verdict._replace(status=Status.FIXABLE, reason="", fix=fix), applied=True
    )


def _check_depth(views: Sequence[View], hits: Sequence[Hit]) -> None:
    """Walking up from a node costs the square of its depth, so very deep trees are given up."""
    for view in views:
        if view.root.descendant_count > 2 * MAX_DEPTH and any(
            syntax.depth_at(view.root, hit.span.start, MAX_DEPTH) == MAX_DEPTH for hit in hits
        ):
            raise RecursionError


def _shows(view: View, span: Span) -> bool:
    if view.masked[span.start] != ord(" "):
        return view.code[slice(*span)] == view.masked[slice(*span)]
    quote = view.masked.rfind(b'"', 0, span.start)
    return view.code[quote : quote + 1] == b'"'


def _compatible(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """The fixes for one pass, outermost first. One that collides waits for the next pass."""
    chosen = []
    taken: list[Edit] = []
    unwrapped: list[Edit] = []
    for verdict in sorted(verdicts, key=lambda v: (-v.rule.priority, v.site.start, -v.site.end)):
        fix, whole = verdict.fix, Edit(*verdict.site)
        if fix is None or not fix.edits or any(_collides(taken, edit) for edit in fix.edits):
            continue
        if fix.unwraps:
            # Whether an operand may stand in for a call depends on the code around both.
            if _collides(unwrapped, whole):
                continue
            insort(unwrapped, whole)
        for edit in fix.edits:
            insort(taken, edit)
        chosen.append(verdict)
    return chosen


def _collides(ordered: list[Edit], edit: Edit) -> bool:
    index = bisect_left(ordered, edit)
    return any(edit.collides_with(other) for other in ordered[max(0, index - 1) : index + 2])


def _outside(edits: list[Edit], deletions: list[Edit]) -> list[Edit]:
    return [edit for edit in edits if not _collides(deletions, edit)]


def _without_overlaps(deletions: Iterable[Edit]) -> list[Edit]:
    result: list[Edit] = []
    for edit in sorted(deletions):
        start = max(edit.start, result[-1].end) if result else edit.start
        result += [edit._replace(start=start)] if start < edit.end else []
    return result


def _damage(views: Sequence[View]) -> int:
    return sum(repair.error_count(view.root) for view in views)
