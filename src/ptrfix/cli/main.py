"""The `ptrfix` command, and its exit codes."""

import gc
import os
import signal
import sys

import click

from ptrfix import __version__
from ptrfix.cli.apply import apply
from ptrfix.cli.check import check
from ptrfix.cli.output import EXIT_ERROR, complain
from ptrfix.cli.rules import rules
from ptrfix.cli.test import test
from ptrfix.errors import PtrfixError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        """click would end each of these with 1, which here means that work is left."""
        try:
            super().invoke(ctx)
            return
        except PtrfixError as error:
            complain(str(error))
        except KeyboardInterrupt:
            complain("interrupted; every file is either whole and rewritten, or untouched")
        except OSError as error:
            # Python would try to flush the broken stream again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):
                complain(f"{error.filename or 'standard output'}: {error.strerror}")
        ctx.exit(EXIT_ERROR)


@click.group(
    cls=_Commands,
    commands=[apply, check, rules, test],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="ptrfix", message="%(prog)s %(version)s")
def ptrfix() -> None:
    """Move C and C++ code from LLVM's typed-pointer APIs to opaque pointers.

    Exit 0: nothing is left to do. 1: edits or sites remain. 2: an error.
    """


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Most objects here live as long as the process, so frequent collections find nothing.
    gc.set_threshold(1_000_000, 20, 100)
    try:
        ptrfix(prog_name="ptrfix")
    finally:
        gc.freeze()  # nor does the one at exit
