"""Rewrite one declaration, pass after pass, until nothing changes."""

import sys
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.names.views import View, read_views
from ptrfix.cpp.parsing import repair, syntax
from ptrfix.cpp.parsing.search import names_type
from ptrfix.cpp.text.lexing import Span
from ptrfix.rewrite.candidates import Excerpt, Hit, Search
from ptrfix.rewrite.cleanup import clean_up
from ptrfix.rewrite.copies import inlining_edits
from ptrfix.rewrite.edits import Edit, History, Patch
from ptrfix.rewrite.findings import Status
from ptrfix.rewrite.ledger import Ledger, Record
from ptrfix.rewrite.lines.style import Style
from ptrfix.rewrite.lines.tidying import tidied
from ptrfix.rewrite.mentions import likeliest_rule
from ptrfix.rewrite.reparsing import Reparser
from ptrfix.rewrite.review import Review
from ptrfix.rewrite.stores import dead_store_edits
from ptrfix.rewrite.verdicts import NEVER_COMPILED, Judge, Verdict

MAX_PASSES = 20
MAX_DEPTH = 400
_START = attrgetter("start_byte")


class _Reading(NamedTuple):
    """A declaration as it stands before a pass."""

    source: bytes
    hits: list[Hit]
    views: list[View]

    @property
    def damage(self) -> int:
        return sum(repair.error_count(view.root) for view in self.views)


class _Plan(NamedTuple):
    verdicts: list[Verdict]
    chosen: list[Verdict]  # to be applied in this pass
    patch: Patch  # their edits, and the removal of what those leave unused


@dataclass(frozen=True)
class Rewriter:
    symbols: Symbols
    judge: Judge
    search: Search
    review: Review
    style: Callable[[], Style | None]  # None if edited statements are left as they fall

    def first_verdicts(self, excerpt: Excerpt) -> list[Verdict]:
        reading = self._read(excerpt, self.judge.declaration.span.start, Reparser())
        verdicts = (self._verdict(reading, hit, frozenset()) for hit in reading.hits)
        return [each for each in verdicts if each is not None]

    def settle(
        self, excerpt: Excerpt, imposed: Sequence[Edit]
    ) -> tuple[bytes | None, list[Record]]:
        """The declaration rewritten, or None if that was given up, and its sites.

        `imposed` are the edits that fixes need away from their sites.
        """
        history = self.judge.declaration.history
        offset = history.base
        ledger = Ledger(history)
        parser = Reparser()
        first = reading = self._read(excerpt, offset, parser)
        for _ in range(MAX_PASSES):
            verdicts, chosen, patch = self._plan(
                reading, history, () if history.patches else imposed
            )
            applied = {each.name for each in chosen}
            # Where two rules speak of one name, the later entry stands.
            for verdict in sorted(verdicts, key=lambda each: each.status is not Status.KEPT):
                ledger.enter(verdict, applied=verdict.name in applied)
            patch = patch if patch.edits else self._finishing(reading)
            if not patch.edits:
                return self._laid_out(first, reading), ledger.settled()
            # A fix may keep the name of a call that it takes apart, which is then a new call.
            remade = [inner for outer, inner in _cut_into(verdicts) if outer.name in applied]
            origins = ((history.origin(each.name.start), each.rule.id) for each in chosen + remade)
            self.judge.declaration.fixed.update((at.offset, rule) for at, rule in origins)
            history.patches.append(patch)
            parser.expect(patch)
            excerpt = self.search.excerpt_of(patch.apply(reading.source))
            damage, reading = reading.damage, self._read(excerpt, offset, parser)
            if reading.damage > damage:
                return None, ledger.abandoned("the edited code would not parse")
        return None, ledger.abandoned("the rules do not settle here: a result matches one again")

    def _finishing(self, reading: _Reading) -> Patch:
        """What is left to tidy once the rules have settled."""
        history, unit = self.judge.declaration.history, self.judge.analyst.unit

        def was_call(statement: Span) -> bool:
            first, last = history.origin(statement.start), history.origin(statement.end - 1)
            return not first.is_copy and b"(" in unit.file.masked[first.offset : last.offset]

        # The last pass is left for the rules to see the result.
        views = reading.views if 0 < len(history.patches) < MAX_PASSES - 2 else []
        span = Span(history.base, history.base + len(reading.source))
        for body in (Body(unit, span, each) for each in views if not each.in_macro):
            if edits := inlining_edits(body, was_call):
                return Patch(edits)
            if edits := dead_store_edits(body, history.touched(), self.search.finder.names):
                return Patch(_without_overlaps(edits))
        return Patch([])

    def _laid_out(self, first: _Reading, last: _Reading) -> bytes:
        history, file = self.judge.declaration.history, self.symbols.includes.main
        style = self.style() if history.patches and first.views and last.views else None
        return tidied(file, first.views, last.views, history, style) if style else last.source

    def _read(self, excerpt: Excerpt, offset: int, parser: Reparser) -> _Reading:
        source, masked, hits = excerpt
        called = [hit.span.start for hit in hits]
        is_type = partial(names_type, self.symbols.includes)
        parse = partial(repair.parse_repaired, called=called, parse=parser.parse, is_type=is_type)
        views = read_views(self.symbols, source, masked, offset, parse, self.judge.guards.releases)
        _check_depth(views, hits)
        return _Reading(source, hits, views)

    def _plan(self, reading: _Reading, history: History, imposed: Sequence[Edit]) -> _Plan:
        """Decide every hit. Decide again any whose edit drops a name that has to stay."""
        views = reading.views
        hits = [
            each
            for each in reading.hits
            if self.review.may_want(each.rules, partial(_statement_around, each, views, history))
        ]
        pinned = dict.fromkeys(hits, frozenset[str]())
        verdicts: dict[Hit, Verdict] = {}
        while True:
            for hit in hits:
                verdicts.pop(hit, None)
                if verdict := self._verdict(reading, hit, pinned[hit]):
                    reviewed = self.review.reviewed(verdict, *history.origin(verdict.name.start))
                    verdicts |= {hit: reviewed} if reviewed else {}
            chosen = _compatible(filter(self._applies, verdicts.values()), imposed)
            if not chosen:
                return _Plan(list(verdicts.values()), [], Patch(imposed))
            own = [edit for each in chosen if each.fix for edit in each.fix.edits]
            edits = [*imposed, *own]
            edited_views = dict.fromkeys(each.view for each in chosen if each.view)
            cleanups = [clean_up(view, edits, self.search.finder.names) for view in edited_views]
            needed = sorted((node for each in cleanups for node in each.needed), key=_START)
            dropped = {each.name: _dropped_names(each, needed) for each in chosen}
            hits = [
                hit for hit, each in verdicts.items() if dropped.get(each.name, set()) - pinned[hit]
            ]
            if not hits:
                deletions = _without_overlaps({e for each in cleanups for e in each.deletions})
                deletions = [_beside(imposed, each, reading.source) for each in deletions]
                kept = [edit for edit in edits if not _collides(deletions, edit)]
                return _Plan(list(verdicts.values()), chosen, Patch([*kept, *deletions]))
            for hit in hits:
                pinned[hit] |= dropped[verdicts[hit].name]

    def _applies(self, verdict: Verdict) -> bool:
        is_allowed = verdict.status is Status.UNSAFE and self.judge.settings.unsafe
        return verdict.status is Status.FIXABLE or is_allowed

    def _verdict(self, reading: _Reading, hit: Hit, pinned: frozenset[str]) -> Verdict | None:
        """The verdict on which every view that shows the hit agrees."""
        views = reading.views
        showing = [view for view in views if _shows(view, hit.span)]
        if not showing:
            return _unseen(reading.source, hit)
        verdicts = [self.judge.verdict(view, hit.rules, hit.span, pinned) for view in showing]
        found = [each for each in verdicts if each is not None]
        if len(verdicts) == 1 or not found:
            return verdicts[0]
        fixes = {each.fix.edits if each and each.fix else None for each in verdicts}
        if len(fixes) == 1:
            return next((each for each in found if each.status is not Status.KEPT), found[0])
        unfixed = next((each for each in found if each.fix is None), None)
        has_deadline = found[0].rule.deprecated or found[0].rule.removed
        reason = "the right edit differs between #if branches"
        if unfixed and (unfixed.status is Status.MANUAL or not has_deadline):
            return unfixed
        return found[0].refused(reason, Status.MANUAL if has_deadline else Status.KEPT)


def _beside(imposed: Sequence[Edit], deletion: Edit, source: bytes) -> Edit:
    """A line that is added after the deleted one stays. Any other addition keeps the statement."""
    added = [each for each in imposed if deletion.collides_with(each)]
    if not added:
        return deletion
    is_whole_line = source[: deletion.start].endswith(b"\n")
    if is_whole_line and all(each.text[:1] in b"\r\n" and each.start == each.end for each in added):
        previous = len(source[: deletion.start - 1].removesuffix(b"\r"))
        return Edit(previous, min(added).start)
    return Edit(deletion.start, deletion.start)


def _statement_around(hit: Hit, views: Sequence[View], history: History) -> Span:
    """A part of the file that holds any site at the hit."""
    nodes = [syntax.statement_of(each.node_at(*hit.span)) for each in views]
    if len(nodes) != 1 or not nodes[0].named_child_count or views[0].in_macro:
        return Span(0, sys.maxsize)
    first, last = map(history.origin, (nodes[0].start_byte, nodes[0].end_byte - 1))
    return Span(first.offset, last.offset + 1)


def _unseen(source: bytes, hit: Hit) -> Verdict | None:
    rule = likeliest_rule(source, hit.rules, hit.span)
    if rule.pattern.regexes:
        return None
    return Verdict(rule, None, hit.span, hit.span, Status.KEPT, NEVER_COMPILED)


def _dropped_names(verdict: Verdict, mentions: Sequence[Node]) -> set[str]:
    edits = verdict.fix.edits if verdict.fix else ()
    index_at = partial(bisect_left, mentions, key=_START)
    inside = (mentions[index_at(edit.start) : index_at(edit.end)] for edit in edits)
    return {syntax.text(node) for nodes in inside for node in nodes}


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


def _compatible(verdicts: Iterable[Verdict], imposed: Sequence[Edit]) -> list[Verdict]:
    """The fixes for one pass, outermost first. One that collides waits for the next pass."""
    chosen = []
    taken = sorted(imposed)
    opened = {each.start for each in imposed if each.text.startswith(b"(")}
    positional: list[Edit] = []
    names: list[Edit] = []
    ordered = sorted(verdicts, key=lambda each: (-each.rule.priority, *_outermost_first(each)))
    waiting = {
        (outer if _goes_first(inner, outer) else inner).name
        for outer, inner in _cut_into(each for each in ordered if each.fix and each.fix.edits)
    }
    for verdict in (each for each in ordered if each.name not in waiting):
        fix, whole = verdict.fix, Edit(*verdict.site)
        if fix is None or not fix.edits or any(_collides(taken, edit) for edit in fix.edits):
            continue
        # A fix may take another site apart, and leave the operand that the other one adds to.
        # Two hits may also be one site.
        name = Edit(*verdict.name)
        if _collides(taken, name) or any(_collides(names, edit) for edit in (name, *fix.edits)):
            continue
        # Of two texts that are inserted at one place, nothing says which is the outer.
        if any(edit.text and edit.start in opened for edit in fix.edits):
            continue
        # A respelling may take apart the expression that is just being put into `(name = ...)`.
        if verdict.question is None and any(map(verdict.site.holds, opened)):
            continue
        if fix.positional:
            # Each of two nested ones was judged with the other still in place.
            if _collides(positional, whole):
                continue
            insort(positional, whole)
        for edit in fix.edits:
            insort(taken, edit)
        insort(names, name)
        chosen.append(verdict)
    return chosen


def _goes_first(inner: Verdict, outer: Verdict) -> bool:
    """By its priority, unless it would bring in a local or a parameter for text that goes."""
    name, edits = Edit(*inner.name), outer.fix.edits if outer.fix else ()
    is_wasted = inner.fix and inner.fix.needs and any(map(name.collides_with, edits))
    return inner.rule.priority > outer.rule.priority and not is_wasted


def _outermost_first(verdict: Verdict) -> tuple[int, int]:
    return verdict.site.start, -verdict.site.end


def _cut_into(verdicts: Iterable[Verdict]) -> Iterator[tuple[Verdict, Verdict]]:
    """The nested pairs in which the outer fix edits inside the inner site."""
    around: list[Verdict] = []
    for inner in sorted(verdicts, key=_outermost_first):
        around = [each for each in around if each.site.covers(inner.site)]
        for outer in around:
            edits = outer.fix.edits if outer.fix and outer.site != inner.site else ()
            if any(map(Edit(*inner.site).collides_with, edits)):
                yield outer, inner
        around.append(inner)


def _collides(ordered: list[Edit], edit: Edit) -> bool:
    index = bisect_left(ordered, edit)
    return any(edit.collides_with(other) for other in ordered[max(0, index - 1) : index + 2])


def _without_overlaps(deletions: Iterable[Edit]) -> list[Edit]:
    result: list[Edit] = []
    for edit in sorted(deletions):
        start = max(edit.start, result[-1].end) if result else edit.start
        result += [edit._replace(start=start)] if start < edit.end else []
    return result
