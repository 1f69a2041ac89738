"""Hand a file with candidate sites to the rewriting core, then to the compiler and formatter."""

import os
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING

from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import Span, mask
from ptrfix.errors import PtrfixError
from ptrfix.llvm.compat import called_in
from ptrfix.rewrite.candidates import PROBE_MARK, Search
from ptrfix.rewrite.inclusion import compat_header_of
from ptrfix.rewrite.migrate import Migrator
from ptrfix.rewrite.settings import Overrides, Settings
from ptrfix.scanning import contains
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import CompatUse, Outcome, Task

if TYPE_CHECKING:
    from ptrfix.probe.planting import Planter
    from ptrfix.probe.verdicts import Testimony


def rewrite_file(task: Task, source: bytes, workspace: Workspace, search: Search) -> Outcome:
    folder = os.path.dirname(task.path)
    project = workspace.project_for(folder)
    options, settings = project.options, project.settings
    file = workspace.headers.source_file(task.path, source)
    includes = workspace.includes_of(file, project)
    planter, testimony = _witnesses(task, file, workspace)
    style = partial(workspace.style_for, folder, task.path.endswith(".c"))
    # A planter has to hear every site anew.
    index, earlier = workspace.index_for(folder), () if planter else task.earlier
    migrator = Migrator(includes, index, settings, search, planter or testimony, style, earlier)
    if task.survey is not None:
        return Outcome(task.path, links=migrator.survey(task.survey))
    only = None if task.lines is None else _spans(source, task.lines)
    overrides = Overrides(
        task.withdrawn, only=only, links=task.links, holding_back=task.holding_back
    )
    unverified = None
    if options.verify and options.build_dir:
        from ptrfix.workspace.compiler.verify import verified

        try:
            commands = workspace.databases.commands(options.build_dir)
            overrides, unverified = verified(includes, settings, migrator.run, overrides, commands)
        except PtrfixError as error:
            unverified = str(error)
    rewritten, findings, links, declined, holding_back = migrator.run(overrides)
    outcome = Outcome(
        task.path,
        findings=[each.with_paths(shown) for each in findings],
        links=links,
        declined=declined,
        holding_back=holding_back,
        earlier=migrator.worked_out,
    )
    if planter:
        return outcome._replace(planted=planter.planted(findings))
    outcome = outcome._replace(compat=_compat_use(includes, settings, rewritten))
    if rewritten == source:
        return outcome
    if options.clang_format:
        from ptrfix.workspace.formatter import format_changed_lines

        rewritten = format_changed_lines(task.path, source, rewritten)
    outcome = outcome._replace(before=source, after=rewritten, unverified=unverified)
    if not options.dry_run:
        return outcome
    from ptrfix.report.diff import unified_diff

    outcome = outcome._replace(patch=unified_diff(shown(task.path), source, rewritten))
    # The texts are costly to send to the parent.
    return (
        outcome if options.patch_dir or options.verify else outcome._replace(before=b"", after=b"")
    )


def _witnesses(
    task: Task, file: SourceFile, workspace: Workspace
) -> tuple["Planter | None", "Testimony | None"]:
    options = workspace.options
    if task.survey is not None:
        return None, None
    if contains(file.source, PROBE_MARK):
        raise PtrfixError(f"{shown(file.path)}: it holds probes; run `ptrfix probe --undo` first")
    if not (options.plants_probes or options.evidence):
        return None, None
    from ptrfix.workspace.running.probing import planter_for, testimony_for

    if options.plants_probes:
        return planter_for(file, workspace), None
    return None, testimony_for(file, workspace)


def _compat_use(includes: Includes, settings: Settings, rewritten: bytes) -> CompatUse | None:
    file, helpers = includes.main, settings.helpers
    if not (called_in(file.source, helpers) or called_in(rewritten, helpers)):
        return None
    before, after = called_in(file.masked, helpers), called_in(mask(rewritten), helpers)
    header = compat_header_of(includes, settings) if before or after else None
    return CompatUse(header, after, before != after) if header else None


def _spans(source: bytes, lines: Sequence[range]) -> list[Span]:
    starts = list(accumulate((len(line) + 1 for line in source.split(b"\n")), initial=0))
    last = len(starts) - 1
    return [
        Span(starts[min(each.start - 1, last)], starts[min(each.stop - 1, last)]) for each in lines
    ]
