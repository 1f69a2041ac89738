"""Rewrite one file: bytes in, bytes and findings out."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ptrfix.cpp.files import FindHeader, SourceFile
from ptrfix.cpp.includes import Includes
from ptrfix.cpp.lexing import Span
from ptrfix.cpp.symbols import Symbols
from ptrfix.llvm.guards import Guards
from ptrfix.llvm.releases import ALWAYS_OPAQUE, Target
from ptrfix.memo import forget_views, remembered
from ptrfix.rewrite.candidates import Hit, Search, cut_excerpt
from ptrfix.rewrite.edits import Edit, Patch
from ptrfix.rewrite.findings import Finding, Status
from ptrfix.rewrite.inclusion import missing_includes
from ptrfix.rewrite.ledger import Record
from ptrfix.rewrite.locations import Lines, finding_at, site_finding
from ptrfix.rewrite.passes import Rewriter
from ptrfix.rewrite.pasting import pasted_names
from ptrfix.rewrite.settings import Overrides, Settings
from ptrfix.rewrite.suppressions import Suppression, read_suppressions
from ptrfix.rewrite.text_blocks import once_per_block
from ptrfix.rewrite.verdicts import Judge, Verdict
from ptrfix.rules.schema import Rule

SUPPRESSION_RULE = "ptrfix/bad-suppression"
_SWITCHED_OFF = r"{}\s*\((?:[^();]*,)?\s*(?:false|0)\s*\)"


class Migration(NamedTuple):
    rewritten: bytes
    findings: list[Finding]


def migrate(
    file: SourceFile,
    find_header: FindHeader,
    settings: Settings,
    search: Search,
    overrides: Overrides,
) -> Migration:
    includes = Includes(file, find_header, settings.api.library.include_prefixes)
    if not settings.report_kept:
        search = search._replace(applies=partial(_may_apply, includes))
    hits = search.hits_in_file(file.source, file.masked)
    suppressions = read_suppressions(file.source, file.masked)
    if not (hits or suppressions or search.pastes):
        return Migration(file.source, [])
    target = _target_for(includes, settings)
    guards = Guards(includes, target.releases, settings.version_macros)
    used: set[Suppression] = set()

    def review(verdict: Verdict, offset: int) -> Verdict | None:
        start = offset - (verdict.name.start - verdict.site.start)
        site = Span(start, start + verdict.site.end - verdict.site.start)
        if overrides.only is not None and not any(map(site.overlaps, overrides.only)):
            return None
        if verdict.status is Status.KEPT:
            return verdict
        if covering := [each for each in suppressions if each.covers(verdict.rule.id, offset)]:
            used.update(covering)
            return verdict.refused("suppressed by a comment", Status.KEPT)
        if offset in overrides.withdrawn:
            return verdict.refused(overrides.withdrawn[offset])
        if offset in overrides.tried:
            return verdict._replace(status=Status.FIXABLE, reason="")
        return verdict

    symbols = Symbols(includes, settings.api.library)
    rewriter = Rewriter(symbols, Judge(settings, target, guards), search, review)
    lines = Lines(file.source)
    edits, findings = [], []
    for span, held in _declarations(file, hits):
        excerpt = cut_excerpt(file.source, file.masked, span, held)
        if not excerpt.hits:
            continue
        try:
            rewritten, records = rewriter.settle(excerpt, span.start)
        except RecursionError:
            rewritten, records = excerpt.source, _too_deep(held)
        finally:
            forget_views()
        edits += [Edit(*span, rewritten)] if rewritten != excerpt.source else []
        for record in once_per_block(records):
            if settings.report_kept or record.verdict.status is not Status.KEPT:
                findings.append(site_finding(file.path, lines, record, span.start))
    for pasted in _pasted_sites(includes, search, guards, target):
        verdict = review(pasted, pasted.name.start)
        if verdict and (settings.report_kept or verdict.status is not Status.KEPT):
            findings.append(site_finding(file.path, lines, Record(pasted.name.start, verdict), 0))
    if overrides.only is None:
        findings += _suppression_findings(file, lines, suppressions, used, settings)
    edits += list(missing_includes(symbols, edits))
    findings.sort(key=lambda each: (each.offset, each.rule))
    return Migration(Patch(edits).apply(file.source), findings)


@remembered
def _may_apply(includes: Includes, rule: Rule) -> bool:
    return not rule.pattern.requires or any(map(includes.mention, rule.pattern.requires))


def _target_for(includes: Includes, settings: Settings) -> Target:
    """The target, with typed pointers if the file or its headers switch them on."""
    target, library = settings.target, settings.api.library
    if target.typed_pointers or min(target.releases) >= ALWAYS_OPAQUE:
        return target
    files = (file for name in library.lists["mode-switch"] for file in includes.mentioning(name))
    asks = library.pattern("mode-switch", _SWITCHED_OFF).search
    return target._replace(typed_pointers=any(asks(f.masked.decode("latin-1")) for f in files))


def _declarations(file: SourceFile, hits: list[Hit]) -> Iterator[tuple[Span, list[Hit]]]:
    """The declarations and macro definitions that hold the hits."""
    span, held = Span(0, 0), list[Hit]()
    for hit in sorted(hits, key=lambda each: (each.span, each.rules[0].id)):
        if not span.holds(hit.span.start):
            if held:
                yield span, held
            span, held = _declaration_around(file, hit.span.start, span.end), []
        held.append(hit)
    if held:
        yield span, held


def _declaration_around(file: SourceFile, offset: int, earliest: int) -> Span:
    found = file.outline.declaration_at(offset, earliest)
    index = bisect_right(file.directives, offset, key=lambda each: each.start) - 1
    in_directive = index >= 0 and offset < file.directives[index].end
    if in_directive and not file.outline.code[found.start : offset].strip():
        return Span(file.directives[index].start, file.directives[index].end)
    return Span(min(found.start, offset), found.end)


def _pasted_sites(
    includes: Includes, search: Search, guards: Guards, target: Target
) -> Iterator[Verdict]:
    file, rules = includes.main, search.finder.pastable
    if not search.pastes or not any(map(includes.mention, ("llvm", "LLVM"))):
        return
    for span, name in pasted_names(file.masked, file.directives, rules):
        rule = rules[name.encode()].for_name(name)
        releases = guards.releases(file.branches.at(span.start))
        if any(rule.breaks_on(release, target) for release in releases):
            reason = f"the macro pastes together a name such as `{name}`"
            yield Verdict(rule, None, span, span, Status.MANUAL, reason)


def _too_deep(hits: Sequence[Hit]) -> list[Record]:
    reason = "the code is nested too deeply to be analysed"
    return [
        Record(span.start, Verdict(rules[0], None, span, span, Status.MANUAL, reason))
        for span, rules in hits
    ]


def _suppression_findings(
    file: SourceFile,
    lines: Lines,
    suppressions: list[Suppression],
    used: set[Suppression],
    settings: Settings,
) -> Iterator[Finding]:
    for each in suppressions:
        fault = each.fault(settings.known_rule_ids)
        # A rule that was left out of this run may be the one that the comment is for.
        meant = {r for r in settings.known_rule_ids if each.covers(r, each.covered.start)}
        if fault is None and each not in used and meant <= settings.selected_rule_ids:
            fault = "nothing to suppress here, so remove it"
        if fault is not None:
            message = f"Suppression comment: {fault}."
            yield finding_at(
                file.path, lines, SUPPRESSION_RULE, each.comment, Status.MANUAL, message
            )
