"""The findings that belong to no declaration: pasted names, and faulty suppressions."""

from collections.abc import Callable, Iterator

from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.llvm.guards import Guards
from ptrfix.llvm.releases import Target
from ptrfix.rewrite.candidates import Search
from ptrfix.rewrite.findings import Finding, Status
from ptrfix.rewrite.locations import Lines, finding_at
from ptrfix.rewrite.pasting import pasted_names
from ptrfix.rewrite.settings import Settings
from ptrfix.rewrite.suppressions import Suppression
from ptrfix.rewrite.verdicts import Verdict

SUPPRESSION_RULE = "ptrfix/bad-suppression"


def pasted_sites(
    includes: Includes, search: Search, guards: Guards, target: Callable[[], Target]
) -> Iterator[Verdict]:
    file, rules = includes.main, search.finder.pastable
    if not search.pastes or not any(map(includes.mention, ("llvm", "LLVM"))):
        return
    for span, name in pasted_names(file.masked, file.directives, rules):
        rule = rules[name.encode()].for_name(name)
        releases = guards.releases(file.branches.at(span.start))
        if any(rule.breaks_on(release, target()) for release in releases):
            reason = f"the macro pastes together a name such as `{name}`"
            yield Verdict(rule, None, span, span, Status.MANUAL, reason)


def suppression_findings(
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
