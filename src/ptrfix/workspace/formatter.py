"""Run clang-format on the lines that ptrfix changed."""

import os
import shutil

from ptrfix.errors import PtrfixError
from ptrfix.report.diff import changes, split_lines
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.programs import output_of

# Formatting makes more lines count as changed, which may call for more formatting.
_MAX_ROUNDS = 4


def find_clang_format() -> str:
    chosen = os.environ.get("CLANG_FORMAT")
    names = (
        [chosen] if chosen else ["clang-format", *(f"clang-format-{n}" for n in range(30, 12, -1))]
    )
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        raise PtrfixError(
            f"--clang-format: {names[0]} was not found; install it, or set CLANG_FORMAT to its path"
        )
    return program


def format_changed_lines(path: str, before: bytes, after: bytes) -> bytes:
    old = split_lines(before)
    # Beside a new `#include` it would sort the old ones, whose order may matter.
    command = [find_clang_format(), f"--assume-filename={path}", "--sort-includes=false"]
    for _ in range(_MAX_ROUNDS):
        # Like `git clang-format`, count the line above a deletion as changed.
        changed = [each.new for each in changes(old, split_lines(after)) if each.new.stop]
        if not changed:
            break
        ranges = [f"--lines={min(each.start + 1, each.stop)}:{each.stop}" for each in changed]
        try:
            formatted = output_of([*command, *ranges], stdin=after)
        except PtrfixError as error:
            raise PtrfixError(f"{shown(path)}: {error}") from None
        if formatted in (after, b""):  # it prints nothing for a file that it is told to ignore
            break
        after = formatted
    return after
