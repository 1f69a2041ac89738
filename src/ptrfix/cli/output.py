"""Standard output holds the patch or the report. All else goes to standard error."""

import os
import sys
from typing import TextIO

import click

from ptrfix.report.text import coloured_diff, printable

EXIT_CLEAN = 0
EXIT_WORK_LEFT = 1
EXIT_ERROR = 2


def _has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def report(text: str) -> None:
    plain = text if _has_colour(sys.stdout) else click.unstyle(text)
    click.echo(plain.encode(errors="backslashreplace"), nl=False)


def report_patch(patch: bytes) -> None:
    click.echo(coloured_diff(patch) if _has_colour(sys.stdout) else patch, nl=False)


def tell(text: str) -> None:
    click.echo(text, err=True, color=_has_colour(sys.stderr))


def complain(message: str) -> None:
    tell(f"{click.style('ptrfix: error:', fg='red', bold=True)} {printable(message)}")


def warn(message: str) -> None:
    tell(f"{click.style('ptrfix: warning:', fg='yellow', bold=True)} {printable(message)}")
