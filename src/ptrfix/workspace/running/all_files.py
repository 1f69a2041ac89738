"""Process a list of files. The commands, golden cases and patch series all come through here."""

import os
from collections.abc import Iterator, Sequence

from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.screening import process_file
from ptrfix.workspace.running.tasks import Outcome, Task

_FILES_WORTH_A_POOL = 24
_MAX_DEFAULT_JOBS = 8


def process_files(tasks: Sequence[Task], workspace: Workspace) -> Iterator[Outcome]:
    """An outcome for each task, in order, on several cores when that pays. Nothing is written."""
    options = workspace.options
    is_worthwhile = options.jobs or options.verify or len(tasks) >= _FILES_WORTH_A_POOL
    workers = min(options.jobs or _default_jobs(), len(tasks)) if is_worthwhile else 1
    if workers <= 1:
        return (process_file(task, workspace) for task in tasks)
    from ptrfix.workspace.running.workers import process_in_workers

    return process_in_workers(tasks, workspace, workers)


def _default_jobs() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MAX_DEFAULT_JOBS)
