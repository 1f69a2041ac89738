"""Patterns in the syntax of `.gitignore`, for `exclude` and for trees that git does not know."""

import codecs
import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ptrfix.workspace.disk.paths import name_within
from ptrfix.workspace.disk.reading import read_bytes

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NOT_LITERAL = re.compile(r"\[.*\]|\\.|[*?!/\s]")


class Patterns(NamedTuple):
    folder: str
    spec: "GitIgnoreSpec"
    # Any path that a pattern matches holds one of these texts, which are far quicker to try.
    literals: re.Pattern[str]

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Whether the path is left out. None if no pattern speaks of it."""
        if not self.literals.search(path, len(self.folder)):
            return None
        name = name_within(path, self.folder)
        return self.spec.check_file(name + "/" * is_folder).include if name else None


def compile_patterns(folder: str, lines: Sequence[str]) -> Patterns:
    """Raises ValueError for a malformed line."""
    rules = (line for line in lines if line.strip() and not line.startswith("#"))
    literals = "|".join(re.escape(max(_NOT_LITERAL.split(each), key=len)) for each in rules)
    return Patterns(folder, _spec(lines), re.compile(literals))


def read_patterns(path: str) -> Patterns:
    lines = map(os.fsdecode, read_bytes(path).removeprefix(codecs.BOM_UTF8).splitlines())
    return compile_patterns(os.path.dirname(path), list(filter(_is_valid, lines)))


def _is_valid(line: str) -> bool:
    """git passes over a malformed line, and so does ptrfix."""
    try:
        _spec([line])
    except ValueError:
        return False
    return True


def _spec(lines: Sequence[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    # The other backends take longer to start than they save.
    return GitIgnoreSpec.from_lines(lines, backend="simple")
