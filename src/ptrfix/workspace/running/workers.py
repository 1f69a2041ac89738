"""Share files among worker processes, and end those on Ctrl-C."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager

from ptrfix.errors import PtrfixError
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.screening import process_file
from ptrfix.workspace.running.tasks import Outcome, Task
from ptrfix.workspace.signals import admit_stops, stops_deferred

# A forked worker inherits the loaded rules. Since Python 3.14, forking has to be asked for.
_START_METHOD = "fork" if sys.platform == "linux" else None
_workspace: Workspace  # a worker's own, which lasts from batch to batch


@contextmanager
def worker_pool(
    workspace: Workspace, workers: int
) -> Iterator[Callable[[Sequence[Task]], Iterator[Outcome]]]:
    """The workers last from one list of files to the next, and so does what they have read."""
    gc.freeze()  # a worker's collector would otherwise copy every page that it inherits
    context = multiprocessing.get_context(_START_METHOD)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (workspace,))
    is_done = False
    try:
        yield lambda tasks: _outcomes(
            pool, tasks, _batches(tasks, workers, workspace.options.verify)
        )
        is_done = True
    finally:
        with stops_deferred():
            for worker in () if is_done else multiprocessing.active_children():
                worker.terminate()
            pool.shutdown(cancel_futures=True)


def _outcomes(
    pool: ProcessPoolExecutor, tasks: Sequence[Task], batches: Iterable[Sequence[Task]]
) -> Iterator[Outcome]:
    done = 0
    try:
        # Python drops an exception that is raised in the handlers around a fork.
        with stops_deferred():
            futures = [pool.submit(_process_batch, batch) for batch in batches]
        for future in futures:
            for outcome in future.result():
                yield outcome or Outcome(tasks[done].path)
                done += 1
    except BrokenProcessPool:
        raise PtrfixError(
            f"a worker process died; {shown(tasks[done].path)} and the files after it were not done"
        ) from None


def _batches(tasks: Sequence[Task], workers: int, are_slow: bool) -> Iterator[Sequence[Task]]:
    """Long runs at first, since neighbours share headers, then short ones, to finish together."""
    # One folder may hold most of the work, and many workers would all wait for it.
    limit = 1 if are_slow else max(8, 2048 // workers**2)
    start = 0
    while start < len(tasks):
        size = max(1, min(limit, (len(tasks) - start) // (workers * 4)))
        yield tasks[start : start + size]
        start += size


def _start_worker(workspace: Workspace) -> None:
    global _workspace
    _workspace = workspace
    # The parent handles Ctrl-C, and then ends its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if parent := multiprocessing.parent_process():

        def end_with_parent() -> None:
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

        threading.Thread(target=end_with_parent, daemon=True).start()
    admit_stops()


def _process_batch(tasks: Sequence[Task]) -> list[Outcome | None]:
    """None stands for a file with nothing to say, and costs less to send."""
    try:
        # While at work, a worker unwinds before it ends, to stop its compiler and tidy up.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            outcomes = (process_file(task, _workspace) for task in tasks)
            return [None if each.is_empty else each for each in outcomes]
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
    except KeyboardInterrupt:
        os._exit(1)
