"""Run another program."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from ptrfix.errors import PtrfixError


def run_program(
    command: Sequence[str],
    folder: Path | None = None,
    stdin: bytes = b"",
    environment: dict[str, str] | None = None,
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            command, cwd=folder, input=stdin, env=environment, capture_output=True, check=False
        )
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise PtrfixError(f"cannot run {command[0]}: {cause}") from None


def output_of(
    command: Sequence[str],
    folder: Path | None = None,
    stdin: bytes = b"",
    environment: dict[str, str] | None = None,
) -> bytes:
    """The standard output of a program that must succeed."""
    finished = run_program(command, folder, stdin, environment)
    if finished.returncode != 0:
        cause = finished.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise PtrfixError(f"{Path(command[0]).name} failed: {cause or finished.returncode}")
    return finished.stdout
