"""`ptrfix test`"""

import contextlib
import os
import shlex
from pathlib import Path
from typing import Any

import click

from ptrfix.cli import output
from ptrfix.cli.options import config_option, rewriting_options, to_options
from ptrfix.errors import PtrfixError
from ptrfix.report.text import counted, printable
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.disk.reading import read_bytes
from ptrfix.workspace.settings.config import Options


@click.command()
@click.argument(
    "folder",
    metavar="[DIR]",
    default="golden",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option("--update", is_flag=True, help="Record the current results as the expected ones.")
@config_option
def test(folder: Path, update: bool, config: Path | None) -> None:
    """Run the golden cases under DIR, by default ./golden."""
    from ptrfix.workspace.running import golden

    cases = golden.find_cases(folder)
    if not cases:
        raise PtrfixError(f"{shown(folder)}: no golden case; a case is a folder with a source file")
    failed = 0
    for case in cases:
        options = case_options(case / golden.OPTIONS_FILE)
        faults = golden.run_case(
            case, options._replace(config=options.config or config), update=update
        )
        failed += bool(faults)
        for fault in faults:
            lines = f"FAIL {shown(case)}: {fault}".split("\n")
            output.report("\n".join(map(printable, lines)) + "\n")
    verb = "updated" if update else "passed"
    output.tell(f"{len(cases) - failed} of {counted(len(cases), 'case')} {verb}.")
    raise SystemExit(output.EXIT_WORK_LEFT if failed else output.EXIT_CLEAN)


@click.command(add_help_option=False)
@rewriting_options
def _read_flags(**flags: Any) -> Options:
    return to_options(flags)


def case_options(path: Path) -> Options:
    """Read a case's flags. Paths among them are relative to the case."""
    if not path.is_file():
        return Options()
    try:
        words = shlex.split(os.fsdecode(read_bytes(path)), comments=True)
        with contextlib.chdir(path.parent):
            options: Options = _read_flags.main(words, standalone_mode=False)
    except (click.ClickException, ValueError) as error:
        cause = error.format_message() if isinstance(error, click.ClickException) else error
        raise PtrfixError(f"{shown(path)}: {cause}") from None
    return options
