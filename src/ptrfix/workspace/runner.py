"""Process many files, in order, on several cores when that pays."""

import gc
import os
import signal
from collections.abc import Iterator, Sequence

from ptrfix.errors import PtrfixError
from ptrfix.workspace.config import Options
from ptrfix.workspace.files import shown
from ptrfix.workspace.processing import Outcome, Task, process

_FILES_WORTH_A_POOL = 24
_MAX_DEFAULT_JOBS = 8


def run_tasks(tasks: Sequence[Task], options: Options, jobs: int | None) -> Iterator[Outcome]:
    is_worthwhile = jobs or options.verify or len(tasks) >= _FILES_WORTH_A_POOL
    workers = min(jobs or _default_jobs(), len(tasks)) if is_worthwhile else 1
    if workers <= 1:
        return (process(task, options) for task in tasks)
    return _run_in_pool(tasks, options, workers)


def _default_jobs() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MAX_DEFAULT_JOBS)


def _run_in_pool(tasks: Sequence[Task], options: Options, workers: int) -> Iterator[Outcome]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    batches = list(_batches(tasks, workers, options.verify))
    gc.freeze()  # a worker's collector would otherwise copy every page that it inherits
    pool = ProcessPoolExecutor(workers, initializer=_start_worker)
    done = 0
    try:
        for future in [pool.submit(_process_batch, batch, options) for batch in batches]:
            for outcome in future.result():
                yield outcome or Outcome(tasks[done].path)
                done += 1
    except BrokenProcessPool:
        raise PtrfixError(
            f"a worker process died; {shown(tasks[done].path)} and the files after it were not done"
        ) from None
    finally:
        if done < len(tasks):
            for worker in multiprocessing.active_children():
                worker.terminate()
        pool.shutdown(cancel_futures=True)


def _batches(tasks: Sequence[Task], workers: int, are_slow: bool) -> Iterator[Sequence[Task]]:
    """Long runs at first, since neighbours share headers, then short ones, to finish together."""
    # One folder may hold most of the work, and many workers would all wait for it.
    limit = 1 if are_slow else max(8, 2048 // workers**2)
    start = 0
    while start < len(tasks):
        size = max(1, min(limit, (len(tasks) - start) // (workers * 4)))
        yield tasks[start : start + size]
        start += size


def _start_worker() -> None:
    import multiprocessing
    import threading

    # The parent handles Ctrl-C, and then ends its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if parent := multiprocessing.parent_process():

        def end_with_parent() -> None:
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

        threading.Thread(target=end_with_parent, daemon=True).start()


def _process_batch(tasks: Sequence[Task], options: Options) -> list[Outcome | None]:
    """None stands for a file with nothing to say, and costs less to send."""
    # While at work, a worker unwinds before it ends, to stop its compiler and tidy up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        outcomes = (process(task, options) for task in tasks)
        return [None if each.is_empty else each for each in outcomes]
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
