"""The `ptrfix` command, and its exit codes."""

import contextlib
import gc
import os
from collections.abc import Iterator

import click

from ptrfix import __version__
from ptrfix.cli.apply import apply
from ptrfix.cli.check import check
from ptrfix.cli.output import EXIT_ERROR, complain
from ptrfix.cli.probe import probe
from ptrfix.cli.rules import rules
from ptrfix.cli.test import test
from ptrfix.errors import PtrfixError
from ptrfix.workspace.signals import listen_for_stops, raise_if_stopped


@contextlib.contextmanager
def _faults_as_errors() -> Iterator[None]:
    """click would end each of these with 1, which here means that work is left."""
    try:
        try:
            yield
        finally:
            raise_if_stopped()
        return
    except PtrfixError as error:
        complain(str(error))
    except KeyboardInterrupt:
        complain("interrupted; every file is either whole and rewritten, or untouched")
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            complain(f"{error.filename or 'standard output'}: {error.strerror}")
        # Python would try to flush the broken stream again as it exits.
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    raise SystemExit(EXIT_ERROR)


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _faults_as_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with _faults_as_errors():
            super().invoke(ctx)


@click.group(
    cls=_Commands,
    commands=[apply, check, probe, rules, test],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="ptrfix", message="%(prog)s %(version)s")
def ptrfix() -> None:
    """Move C and C++ code from LLVM's typed-pointer APIs to opaque pointers.

    Exit 0: nothing is left to do. 1: edits or sites remain. 2: an error.
    """


def main() -> None:
    listen_for_stops()
    # Most objects here live as long as the process, so frequent collections find nothing.
    gc.set_threshold(1_000_000, 20, 100)
    try:
        ptrfix(prog_name="ptrfix")
    finally:
        gc.freeze()  # nor does the one at exit
