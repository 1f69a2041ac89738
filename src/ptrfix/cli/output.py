"""Standard output holds the patch or the report. All else goes to standard error."""

import contextlib
import os
import sys
from typing import TextIO

import click

from ptrfix.errors import PtrfixError
from ptrfix.report.text import diff_for_terminal, printable

EXIT_CLEAN = 0
EXIT_WORK_LEFT = 1
EXIT_ERROR = 2


def _is_terminal(stream: TextIO | None) -> bool:
    """A stream that was closed before the start is None."""
    return stream is not None and stream.isatty()


def _has_colour(stream: TextIO | None) -> bool:
    is_unwanted = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return _is_terminal(stream) and not is_unwanted


def can_show_progress() -> bool:
    return _is_terminal(sys.stderr)


def report(text: str) -> None:
    plain = text if _has_colour(sys.stdout) else click.unstyle(text)
    _write(plain.encode(errors="backslashreplace"))


def report_patch(patch: bytes) -> None:
    if _is_terminal(sys.stdout):
        report(diff_for_terminal(patch))
    else:
        _write(patch)


def _write(content: bytes) -> None:
    if sys.stdout is None:
        raise PtrfixError("standard output is closed")
    # A buffered stream writes all or raises. Under PYTHONUNBUFFERED, Python's own does neither.
    with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
        stream.write(content)


def tell(text: str) -> None:
    click.echo(text, err=True, color=_has_colour(sys.stderr))


def complain(message: str) -> None:
    with contextlib.suppress(OSError):  # the exit code still tells
        tell(f"{click.style('ptrfix: error:', fg='red', bold=True)} {printable(message)}")


def warn(message: str) -> None:
    tell(f"{click.style('ptrfix: warning:', fg='yellow', bold=True)} {printable(message)}")
