"""Process a list of files. The commands, golden cases and patch series all come through here."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack

from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.screening import process_file
from ptrfix.workspace.running.tasks import Outcome, Task
from ptrfix.workspace.settings.config import Config

_FILES_WORTH_A_POOL = 24
_MAX_DEFAULT_JOBS = 8


def process_files(
    tasks: Sequence[Task],
    workspace: Workspace,
    watch: Callable[[Iterator[Outcome]], Iterable[Outcome]] = iter,
) -> list[Outcome]:
    """An outcome for each task, in order, then for any other compat header that changes.

    Nothing is written. `watch` sees each file's first outcome.
    """
    _check_promises(tasks, workspace)
    with ExitStack() as stack:
        process = _processor(workspace, stack)
        outcomes = list(watch(process(tasks)))
        if any(each.links or any(f.exits for f in each.findings) for each in outcomes):
            from ptrfix.workspace.running.linking import linked

            outcomes = linked(tasks, outcomes, workspace, lambda due: list(process(due)))
    outcomes = [each._replace(earlier=()) if each.earlier else each for each in outcomes]
    if any(each.compat for each in outcomes):
        from ptrfix.workspace.running.compat import with_compat_headers

        outcomes = with_compat_headers(outcomes, workspace)
    return outcomes


def _check_promises(tasks: Sequence[Task], workspace: Workspace) -> None:
    by_config: dict[Config, list[str]] = {}
    for task in tasks:
        config = workspace.configs.for_folder(os.path.dirname(task.path))
        by_config.setdefault(config, []).append(task.path)
    for paths in (paths for config, paths in by_config.items() if config.target.has_one_space):
        from ptrfix.workspace.running.spaces import check_one_space

        check_one_space(workspace.project_for(os.path.dirname(paths[0])), paths, workspace)


def _processor(
    workspace: Workspace, stack: ExitStack
) -> Callable[[Sequence[Task]], Iterator[Outcome]]:
    """It starts workers once that pays, and then keeps to them."""
    options, in_workers = workspace.options, None

    def process(tasks: Sequence[Task]) -> Iterator[Outcome]:
        nonlocal in_workers
        is_worthwhile = options.jobs or options.verify or len(tasks) >= _FILES_WORTH_A_POOL
        workers = min(options.jobs or _default_jobs(), len(tasks)) if is_worthwhile else 1
        if in_workers is None and workers > 1:
            from ptrfix.workspace.running.workers import worker_pool

            in_workers = stack.enter_context(worker_pool(workspace, workers))
        return in_workers(tasks) if in_workers else (process_file(e, workspace) for e in tasks)

    return process


def _default_jobs() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MAX_DEFAULT_JOBS)
