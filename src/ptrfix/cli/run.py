"""What `apply` and `check` have in common: find the files, process them, and sum up."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click

from ptrfix.cli import output
from ptrfix.cli.options import to_options
from ptrfix.llvm.releases import ALWAYS_OPAQUE, describe
from ptrfix.rewrite.findings import Finding
from ptrfix.workspace.config import Options, config_for
from ptrfix.workspace.discovery import discover
from ptrfix.workspace.processing import Outcome, Task
from ptrfix.workspace.project import Project, open_project
from ptrfix.workspace.runner import run_tasks

_FILES_WORTH_A_BAR = 20


class Run(NamedTuple):
    options: Options
    tasks: list[Task]
    projects: list[Project]
    outcomes: list[Outcome]  # of the files with something to say
    errors: list[str]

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


def start_run(flags: dict[str, Any]) -> Run:
    """Process every file. Nothing is written until all have been read."""
    options = to_options(flags)
    found = discover(flags["paths"], options)
    tasks = _tasks(found.files, flags["changed_since"], flags["staged"])
    # Opened first, so that a bad configuration is one error and not one for each file.
    folders = dict.fromkeys(path.rpartition(os.sep)[0] for path in found.files) or [str(Path.cwd())]
    configs = dict.fromkeys(config_for(folder, options) for folder in folders)
    projects = [open_project(config, options) for config in configs]
    outcomes = [
        each
        for each in _with_progress(run_tasks(tasks, options, flags["jobs"]), len(tasks), options)
        if not each.is_empty
    ]
    errors = [*found.errors, *(each.error for each in outcomes if each.error)]
    for note in found.notes:
        output.warn(note)
    for error in errors:
        output.complain(error)
    return Run(options, tasks, projects, outcomes, errors)


def _tasks(files: list[str], changed_since: str | None, staged: bool) -> list[Task]:
    if changed_since is None and not staged:
        return [Task(path) for path in files]
    if changed_since is not None and staged:
        raise click.UsageError("--changed-since and --staged exclude each other")
    from ptrfix.workspace import git

    lines = git.staged_lines() if changed_since is None else git.lines_changed_since(changed_since)
    return [Task(path, lines[path]) for path in files if lines.get(path)]


def _with_progress(outcomes: Iterator[Outcome], count: int, options: Options) -> Iterator[Outcome]:
    if not sys.stderr.isatty() or (count < _FILES_WORTH_A_BAR and not options.verify):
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
