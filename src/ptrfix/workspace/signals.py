"""Ctrl-C and SIGTERM: never lost, and put off during a step that must not be cut short."""

import contextlib
import signal
import sys
from collections.abc import Iterator

_STOPS = (signal.SIGINT, signal.SIGTERM)
_received: list[int] = []  # belongs to the process, as its handlers do


def listen_for_stops() -> None:
    def stop(number: int, _frame: object) -> None:
        _received.append(number)
        raise KeyboardInterrupt

    def report(unraisable: "sys.UnraisableHookArgs") -> None:
        if unraisable.exc_type is not KeyboardInterrupt:
            sys.__unraisablehook__(unraisable)

    sys.unraisablehook = report
    for number in _STOPS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # as it is for a background job
            signal.signal(number, stop)


def raise_if_stopped() -> None:
    """Python drops an exception in a finaliser, and a library may make another error of it."""
    if _received:
        raise KeyboardInterrupt


@contextlib.contextmanager
def stops_deferred() -> Iterator[None]:
    """A stop takes effect after the block. Threads and processes started in it defer theirs too."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def admit_stops() -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
