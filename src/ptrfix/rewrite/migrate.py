"""Rewrite one file: bytes in, bytes and findings out."""

import sys
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from ptrfix.cpp.control.bodies import declaration_around
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import Span, has_word
from ptrfix.index.project import Index
from ptrfix.llvm.releases import Target
from ptrfix.plan.analyst import Analyst
from ptrfix.plan.needs import Need, insertions_of, merged
from ptrfix.rewrite import trails
from ptrfix.rewrite.candidates import Hit, Search, cut_excerpt
from ptrfix.rewrite.edits import Edit, History, Patch
from ptrfix.rewrite.filling import Declaration
from ptrfix.rewrite.findings import ANYWHERE, Exit, Finding, Status
from ptrfix.rewrite.fixes import Fix
from ptrfix.rewrite.inclusion import include_edits, needs_include
from ptrfix.rewrite.ledger import Record
from ptrfix.rewrite.lines.style import Style
from ptrfix.rewrite.links import Link, clashing, waiting_in
from ptrfix.rewrite.locations import Lines, site_finding
from ptrfix.rewrite.mentions import likeliest_rule
from ptrfix.rewrite.naming import Names
from ptrfix.rewrite.passes import Rewriter
from ptrfix.rewrite.remarks import comment_over
from ptrfix.rewrite.review import Review
from ptrfix.rewrite.settings import Overrides, Settings
from ptrfix.rewrite.settled import Demands, Settled
from ptrfix.rewrite.suppressions import Suppression, read_suppressions
from ptrfix.rewrite.text_blocks import once_per_block
from ptrfix.rewrite.units import open_unit, target_for
from ptrfix.rewrite.verdicts import Judge, Verdict, Witness, may_apply
from ptrfix.rewrite.whole_file import pasted_sites, suppression_findings

CLASH = "the edits that its type needs clash with those of another site"
_PYTHON_FRAMES = 6000  # enough for the deepest question that a fixpoint accepts


class Migration(NamedTuple):
    rewritten: bytes
    findings: list[Finding]
    links: Sequence[Link] = ()  # those that reach into other files
    declined: Mapping[tuple[str, int], str] = {}  # other files' sites whose needs are not met here
    holding_back: frozenset[int] = frozenset()  # the comments that refuse some of those


class Migrator:
    """It may be run again with other overrides, and keeps what it has worked out."""

    def __init__(
        self,
        includes: Includes,
        project: Callable[[], Index],
        settings: Settings,
        search: Search,
        witness: Witness | None = None,
        style: Callable[[], Style | None] = lambda: None,
        earlier: Iterable[Settled] = (),
    ) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_FRAMES))
        self._file, self._includes, self._settings = includes.main, includes, settings
        if not settings.report_kept:
            search = search._replace(applies=partial(may_apply, includes))
        self._search, self._project, self._witness = search, project, witness
        self._style = style
        self._unit, self._guards = open_unit(includes, settings)
        self._analyst = Analyst(self._unit, project, settings.facts, settings.api)
        self._suppressions = read_suppressions(self._file.source, self._file.masked)
        hits = search.hits_in_file(self._file.source, self._file.masked)
        self._hits = dict(_declarations(self._file, hits))
        self._holding_back: set[Suppression] = set()  # the edits that other sites need
        self._known: dict[Span, list[Settled]] = {}
        for each in earlier:
            self._known.setdefault(each.span, []).append(each)

    @property
    def worked_out(self) -> tuple[Settled, ...]:
        return tuple(each for known in self._known.values() for each in known)

    @cached_property
    def _target(self) -> Target:
        return target_for(self._includes, self._settings)

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._file.source)

    def run(self, overrides: Overrides) -> Migration:
        """A fix may need edits in another declaration, and an open site may hold one back."""
        path, only = self._file.path, overrides.only
        wanted = [each for each in self._hits if only is None or any(map(each.overlaps, only))]
        settled: dict[Span, Settled] = {}
        refused: dict[tuple[str, int], str] = {}
        # Demands are only added, or refused for good, so the rounds end.
        links = dict.fromkeys(overrides.links)
        while True:
            current = {link for each in settled.values() for link in each.links}
            lapsed = (each for each in links if each.needs and each.path == path)
            refused = {each[:2]: CLASH for each in lapsed if each not in current} | refused
            links |= dict.fromkeys(sorted(current, key=lambda each: each[:2]))
            refused = dict(self._refusals(_standing(links, refused), settled, overrides)) | refused
            withdrawn = {at: why for (of, at), why in refused.items() if of == path}
            demands = self._demands(_standing(links, refused), {**overrides.withdrawn, **withdrawn})
            nothing = Demands({}, {}, ())
            due = [
                span
                for span in sorted(
                    {*wanted, *settled, *(each for each in demands if demands[each].needs)}
                )
                if span not in settled or settled[span].demands != demands.get(span, nothing)
            ]
            if not due:
                return self._assembled(settled, overrides, refused)
            for span in due:
                settled[span] = self._recalled(span, demands.get(span, nothing), overrides)

    def survey(self, exits: Collection[Exit]) -> list[Link]:
        """The clues of the search's sites, as if none were fixed. With `exits`, of those behind."""
        links = []
        for span, held in self._hits.items():
            code = self._file.masked[slice(*span)]
            head = code.partition(b"{")[0]
            if exits and not any(
                has_word(head if each.is_callee else code, each.name) for each in exits
            ):
                continue
            excerpt = cut_excerpt(self._file.source, self._file.masked, span, held)
            try:
                rewriter = self._rewriter(
                    span, Review(self._settings, [], Overrides(), {}, {}), only_finds=True
                )
                verdicts = rewriter.first_verdicts(excerpt) if excerpt.hits else []
                opened = (
                    each for each in verdicts if each.question and each.status is not Status.KEPT
                )
                links += [
                    self._link(each, span.start + each.name.start, is_fixed=False)._replace(
                        is_survey=True
                    )
                    for each in opened
                ]
            except RecursionError:
                continue
            finally:
                self._analyst.forget_edited()
        return links

    def _refusals(
        self, links: Sequence[Link], settled: Mapping[Span, Settled], overrides: Overrides
    ) -> Iterator[tuple[tuple[str, int], str]]:
        """The sites whose needs cannot be met in this file."""
        path = self._file.path
        needing = [each for each in links if each.needs]
        yield from ((each[:2], CLASH) for each in clashing(needing))
        for link in needing:
            home = self._span_at(link.offset) if link.path == path else None
            for need in link.needs:
                span = self._span_at(need.anchor) if need.path == path else None
                where = (
                    f"line {self._lines.position(need.anchor)[0]}"
                    if home and span
                    else "another file"
                )
                if overrides.only is not None and span != home:
                    lack = "a run on changed lines edits no other declaration"
                    yield link[:2], f"its fix needs an edit in {where}, and {lack}"
                elif overrides.stands_alone and span is None:
                    yield (
                        link[:2],
                        f"its fix needs an edit in {where}, which is not part of this run",
                    )
                elif (
                    span
                    and need.edits
                    and (
                        held := [s for s in self._suppressions if s.covers(link.rule, need.anchor)]
                    )
                ):
                    self._holding_back.update(held)
                    yield link[:2], f"its fix needs an edit in {where}, which a comment suppresses"
                elif span and span in settled and settled[span].is_given_up:
                    yield link[:2], f"its fix needs an edit in {where}, which cannot be made"

    def _demands(self, links: Sequence[Link], withdrawn: Mapping[int, str]) -> dict[Span, Demands]:
        path = self._file.path
        needs = merged(need for link in links for need in link.needs if need.path == path) or []
        found: dict[Span, tuple[dict[int, str], dict[int, str], list[Need]]] = {}
        for kind, reasons in enumerate((withdrawn, waiting_in(path, links))):
            for offset, reason in reasons.items():
                found.setdefault(self._span_at(offset), ({}, {}, []))[:2][kind][offset] = reason
        for need in needs:
            found.setdefault(self._span_at(need.anchor), ({}, {}, []))[2].append(need)
        return {span: Demands(*each[:2], tuple(each[2])) for span, each in found.items()}

    def _span_at(self, offset: int) -> Span:
        index = bisect_right(self._spans, offset, key=lambda each: each.start) - 1
        is_known = index >= 0 and self._spans[index].holds(offset)
        return self._spans[index] if is_known else declaration_around(self._file, offset)

    @cached_property
    def _spans(self) -> list[Span]:
        return sorted(self._hits)

    def _rewriter(self, span: Span, review: Review, *, only_finds: bool = False) -> Rewriter:
        names = Names(self._file.masked[slice(*span)], self._unit.symbols.includes)
        declaration = Declaration(span, History(span.start), names)
        judge = Judge(
            self._settings,
            self._target,
            self._guards,
            self._analyst,
            declaration,
            only_finds,
            self._witness,
        )
        return Rewriter(self._unit.symbols, judge, self._search, review, self._style)

    def _recalled(self, span: Span, demands: Demands, overrides: Overrides) -> Settled:
        """A link from another file bears on few declarations, and the others stay as they were."""
        if overrides.tried:
            return self._settle(span, demands, overrides)
        known = self._known.setdefault(span, [])
        found = next((each for each in known if each.demands == demands), None)
        if found is None:
            found = self._settle(span, demands, overrides)
            known.append(found)
        return found

    def _settle(self, span: Span, demands: Demands, overrides: Overrides) -> Settled:
        file, held = self._file, self._hits.get(span, [])
        excerpt = cut_excerpt(file.source, file.masked, span, held)
        if not (excerpt.hits or demands.needs):
            return Settled(span, demands, excerpt.source, [], [], set())
        review = Review(
            self._settings, self._suppressions, overrides, demands.withdrawn, demands.waiting
        )
        rewriter = self._rewriter(span, review)
        declaration = rewriter.judge.declaration
        try:
            text, records = rewriter.settle(excerpt, _edits_of(demands.needs, declaration))
            fixed = {each.offset: each.verdict for each in records if each.applied}
            links = [
                self._link(fixed.get(offset, verdict), offset, is_fixed=offset in fixed)
                for offset, verdict in review.asking.items()
                if not _is_undone(fixed.get(offset), declaration, text)
            ]
            findings = [
                self._commented(self._finding(each, declaration), each, declaration.history)
                for each in once_per_block(records)
                if self._is_listed(each)
            ]
        except RecursionError:
            text, links = None, []
            records = _too_deep(file, held, self._settings)
            findings = [self._finding(each, declaration) for each in records]
        finally:
            self._analyst.forget_edited()
        return Settled(
            span,
            demands,
            text,
            findings,
            [each for each in links if each.needs or each.clues],
            review.used,
        )

    def _link(self, verdict: Verdict, offset: int, *, is_fixed: bool) -> Link:
        link = Link(self._file.path, offset, self._lines.position(offset)[0], verdict.rule.id)
        if is_fixed:
            return link._replace(needs=verdict.fix.needs if verdict.fix else ())
        return link._replace(clues=trails.clues_for(verdict))

    def _is_listed(self, record: Record) -> bool:
        return self._settings.report_kept or record.verdict.status is not Status.KEPT

    def _finding(self, record: Record, declaration: Declaration) -> Finding:
        verdict, fix, span = record.verdict, record.verdict.fix, declaration.span
        if fix:
            whole = fix._replace(edits=self._standing_alone(fix, declaration))
            record = record._replace(verdict=verdict._replace(fix=whole))
        cause = None if record.applied else trails.cause_for(verdict)
        finding = site_finding(self._file.path, self._lines, record, span.start, cause)
        if not (record.applied and fix and fix.erases and verdict.view):
            return finding
        if fix.unwraps:
            # Without the cast, a later run takes the operand's pointee, however far it has gone.
            return finding._replace(exits=frozenset([ANYWHERE]))
        site = verdict.view.node_at(*verdict.site)
        return finding._replace(exits=trails.exits_of(verdict.view, site))

    def _standing_alone(self, fix: Fix, declaration: Declaration) -> tuple[Edit, ...]:
        """A finding's own edits must be the whole fix, or none."""
        path, span = self._file.path, declaration.span
        if not all(each.path == path and span.holds(each.anchor) for each in fix.needs):
            return ()
        edits = (*_edits_of(fix.needs, declaration), *fix.edits)
        code = b" ".join([fix.replacement.encode(errors="replace"), *(e.text for e in edits)])
        return () if needs_include(self._unit.symbols, self._settings, code) else edits

    def _commented(self, finding: Finding, record: Record, history: History) -> Finding:
        verdict = record.verdict
        if not (record.applied and verdict.fix and verdict.fix.unwraps):
            return finding
        site = Span(record.offset, record.offset + verdict.site.end - verdict.name.start)
        found = comment_over(self._file, site, history.deleted)
        if found is None:
            return finding
        text = self._lines.decode(self._file.source[slice(*found)].splitlines()[0])
        return finding._replace(comment=(self._lines.position(found.start)[0], text))

    def _assembled(
        self,
        settled: Mapping[Span, Settled],
        overrides: Overrides,
        refused: Mapping[tuple[str, int], str],
    ) -> Migration:
        file = self._file
        edits = [
            Edit(*span, each.text)
            for span, each in settled.items()
            if each.text not in (None, file.source[slice(*span)]) and each.text is not None
        ]
        findings = [finding for each in settled.values() for finding in each.findings]
        review = Review(self._settings, self._suppressions, overrides, {}, {})
        for pasted in pasted_sites(
            self._includes, self._search, self._guards, lambda: self._target
        ):
            verdict = review.reviewed(pasted, pasted.name.start)
            if verdict and self._is_listed(record := Record(pasted.name.start, verdict)):
                findings.append(site_finding(file.path, self._lines, record, 0))
        self._holding_back.update(
            each for each in self._suppressions if each.comment.start in overrides.holding_back
        )
        if overrides.only is None and self._suppressions:
            used = review.used.union(self._holding_back, *(each.used for each in settled.values()))
            findings += suppression_findings(
                file, self._lines, self._suppressions, used, self._settings
            )
        edits += list(include_edits(self._unit.symbols, self._settings, edits))
        findings.sort(key=lambda each: (each.offset, each.rule))
        links = [
            link for each in settled.values() for link in each.links if link.paths - {file.path}
        ]
        declined = {site: why for site, why in refused.items() if site[0] != file.path}
        holding_back = frozenset(each.comment.start for each in self._holding_back)
        return Migration(Patch(edits).apply(file.source), findings, links, declined, holding_back)


def _edits_of(needs: Sequence[Need], declaration: Declaration) -> list[Edit]:
    first, names = declaration.span.start, declaration.names
    return [
        Edit(start - first, end - first, names.filled(text).encode(errors="surrogateescape"))
        for start, end, text in insertions_of(needs)
    ]


def _is_undone(verdict: Verdict | None, declaration: Declaration, text: bytes | None) -> bool:
    """What such a fix needs would be left unused."""
    fix = verdict.fix if verdict else None
    return bool(fix and fix.needs and text and declaration.names.are_gone(fix.replacement, text))


def _standing(links: Iterable[Link], refused: Mapping[tuple[str, int], str]) -> list[Link]:
    return [each for each in links if not (each.needs and each[:2] in refused)]


def _declarations(file: SourceFile, hits: list[Hit]) -> Iterator[tuple[Span, list[Hit]]]:
    """The declarations and macro definitions that hold the hits."""
    span, held = Span(0, 0), list[Hit]()
    for hit in sorted(hits, key=lambda each: (each.span, each.rules[0].id)):
        if not span.holds(hit.span.start):
            if held:
                yield span, held
            span, held = declaration_around(file, hit.span.start, span.end), []
        held.append(hit)
    if held:
        yield span, held


def _too_deep(file: SourceFile, hits: Sequence[Hit], settings: Settings) -> list[Record]:
    reason = "the code is nested too deeply to be analysed"
    named = ((span, likeliest_rule(file.masked, rules, span)) for span, rules in hits)
    return [
        Record(span.start, Verdict(rule, None, span, span, Status.MANUAL, reason))
        for span, rule in named
        if rule.id in settings.selected_rule_ids
    ]
