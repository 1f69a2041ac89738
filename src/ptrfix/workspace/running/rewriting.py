"""Hand a file with candidate sites to the rewriting core, then to the compiler and formatter."""

import os
from collections.abc import Sequence
from itertools import accumulate

from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.lexing import Span
from ptrfix.errors import PtrfixError
from ptrfix.rewrite.candidates import Search
from ptrfix.rewrite.migrate import Migration, migrate
from ptrfix.rewrite.settings import Overrides
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import Outcome, Task


def rewrite_file(task: Task, source: bytes, workspace: Workspace, search: Search) -> Outcome:
    folder = os.path.dirname(task.path)
    project = workspace.project_for(folder)
    options, settings = project.options, project.settings
    file = SourceFile(task.path, source)
    folders = options.include + project.config.include
    folders += workspace.databases.include_folders_for(task.path)
    find_header = workspace.headers.finder(folder, folders, settings.api.library.include_prefixes)
    only = None if task.lines is None else _spans(source, task.lines)

    def run(overrides: Overrides) -> Migration:
        return migrate(file, find_header, settings, search, overrides._replace(only=only))

    migration, unverified = None, None
    if options.verify and options.build_dir:
        from ptrfix.workspace.compiler.verify import verified

        try:
            commands = workspace.databases.commands(options.build_dir)
            migration, unverified = verified(file, run, commands, find_header)
        except PtrfixError as error:
            unverified = str(error)
    rewritten, findings = migration or run(Overrides())
    if not findings and rewritten == source:
        return Outcome(task.path)
    path = shown(task.path)
    findings = [each._replace(path=path) for each in findings]
    if rewritten == source:
        return Outcome(task.path, findings=findings)
    if options.clang_format:
        from ptrfix.workspace.formatter import format_changed_lines

        rewritten = format_changed_lines(task.path, source, rewritten)
    outcome = Outcome(task.path, source, rewritten, findings, unverified=unverified)
    if not options.dry_run:
        return outcome
    from ptrfix.report.diff import unified_diff

    outcome = outcome._replace(patch=unified_diff(path, source, rewritten))
    # Only a series needs the texts, which are costly to send to the parent.
    return outcome if options.patch_dir else outcome._replace(before=b"", after=b"")


def _spans(source: bytes, lines: Sequence[range]) -> list[Span]:
    starts = list(accumulate((len(line) + 1 for line in source.split(b"\n")), initial=0))
    last = len(starts) - 1
    return [
        Span(starts[min(each.start - 1, last)], starts[min(each.stop - 1, last)]) for each in lines
    ]
