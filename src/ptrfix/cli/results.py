"""What `apply` and `check` have in common: find the files, process them, and sum up."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from ptrfix.cli import output
from ptrfix.cli.options import to_options
from ptrfix.llvm.releases import ALWAYS_OPAQUE, describe
from ptrfix.rewrite.findings import Finding
from ptrfix.workspace.running.all_files import process_files
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import Outcome, Task
from ptrfix.workspace.settings.config import Options
from ptrfix.workspace.settings.project import Project
from ptrfix.workspace.signals import raise_if_stopped

_FILES_WORTH_A_BAR = 20


class Results(NamedTuple):
    workspace: Workspace
    tasks: list[Task]
    projects: list[Project]
    outcomes: list[Outcome]  # of the files with something to say
    errors: list[str]

    @property
    def options(self) -> Options:
        return self.workspace.options

    @property
    def findings(self) -> list[Finding]:
        return [finding for each in self.outcomes for finding in each.findings]

    @property
    def target(self) -> str:
        return " and ".join(dict.fromkeys(map(_describe_target, self.projects)))

    @property
    def summaries(self) -> dict[str, str]:
        return {rule.id: rule.summary for each in self.projects for rule in each.rules}

    def exit_code(self, *, work_left: bool) -> int:
        if self.errors:
            return output.EXIT_ERROR
        return output.EXIT_WORK_LEFT if work_left else output.EXIT_CLEAN


def collect_results(
    flags: dict[str, Any], overlay: Mapping[str, bytes] | None = None, told: Sequence[str] = ()
) -> Results:
    """Process every file. Nothing is written until all have been read.

    `overlay` stands in for what some files hold, and `told` has the errors already shown.
    """
    options = to_options(flags)
    workspace = Workspace(options, overlay)
    if options.build_dir:
        workspace.databases.commands(options.build_dir)  # one that is named must be readable
    tasks, errors = _tasks(flags, workspace)
    # Opened first, so that a bad configuration is one error and not one for each file.
    folders = dict.fromkeys(os.path.dirname(task.path) for task in tasks) or [str(Path.cwd())]
    projects = list(dict.fromkeys(map(workspace.project_for, folders)))
    if options.evidence:
        from ptrfix.workspace.running.probing import unused_evidence

        for warning in unused_evidence(tasks, workspace):
            output.warn(warning)
    processed = process_files(tasks, workspace, lambda found: _watched(found, len(tasks), options))
    outcomes = [each for each in processed if not each.is_empty]
    # A faulty API file is met anew by each source with a site.
    errors += dict.fromkeys(each.error for each in outcomes if each.error)
    # Without a finding no entry has mattered, and a clean run should not read the whole project.
    if any(each.findings for each in outcomes):
        _check_entries(workspace, folders)
    for warning in workspace.sources.warnings:
        output.warn(warning)
    for error in (each for each in errors if each not in told):
        output.complain(error)
    return Results(workspace, tasks, projects, outcomes, errors)


def _check_entries(workspace: Workspace, folders: Iterable[str]) -> None:
    from ptrfix.workspace.finding.entries import idle_entries

    for project, folder in {workspace.project_for(each): each for each in folders}.items():
        if project.config.public or project.config.pointees:
            whole = workspace.sources.whole_project(folder)
            for warning in idle_entries(project.config, whole, workspace.headers.read):
                workspace.sources.warn(warning)


def _tasks(flags: dict[str, Any], workspace: Workspace) -> tuple[list[Task], list[str]]:
    """The files to process, and the errors met in finding them."""
    paths, since = flags["paths"] or [Path()], flags.get("changed_since")
    if since is None and not flags.get("staged"):
        found = workspace.sources.discover(paths)
        return [Task(path) for path in found.files], found.errors
    if since is not None and flags["staged"]:
        raise click.UsageError("--changed-since and --staged exclude each other")
    from ptrfix.workspace.finding.changed import discover_changes

    found, lines = discover_changes(paths, since, workspace.sources, workspace.folders)
    return [Task(path, lines[path]) for path in found.files], found.errors


def _watched(outcomes: Iterator[Outcome], count: int, options: Options) -> Iterator[Outcome]:
    for outcome in _with_progress(outcomes, count, options):
        raise_if_stopped()
        yield outcome


def _with_progress(outcomes: Iterator[Outcome], count: int, options: Options) -> Iterator[Outcome]:
    if not output.can_show_progress() or (count < _FILES_WORTH_A_BAR and not options.verify):
        yield from outcomes
        return
    label = "Verifying" if options.verify else "Reading"
    steps = max(1, count // 200)
    with click.progressbar(
        outcomes, count, label, file=sys.stderr, show_pos=True, update_min_steps=steps
    ) as bar:
        yield from bar


def _describe_target(project: Project) -> str:
    target = project.target
    is_typed = target.typed_pointers and min(target.releases) < ALWAYS_OPAQUE
    return describe(target.releases) + " with typed pointers" * is_typed
