"""What a search of folders passes over. In a checkout git decides, elsewhere `.gitignore`."""

import os
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from ptrfix.errors import PtrfixError
from ptrfix.memo import Memo, remembered
from ptrfix.workspace.disk.folders import Folders
from ptrfix.workspace.disk.paths import folders_up_from, is_within, shown
from ptrfix.workspace.finding.patterns import Patterns, read_patterns


class Ignored(NamedTuple):
    """The rules in force in one folder."""

    by_git: frozenset[str] | None = None
    patterns: tuple[Patterns, ...] = ()  # the innermost first

    def covers(self, path: str, is_folder: bool) -> bool:
        if self.by_git is not None:
            return path in self.by_git
        for each in self.patterns:
            if (verdict := each.verdict(path, is_folder)) is not None:
                return verdict
        return False


class Ignores:
    def __init__(self, folders: Folders, warn: Callable[[str], None]) -> None:
        self.memo: Memo = {}
        self._folders = folders
        self._warn = warn

    def at_start(self, top: str) -> Ignored:
        """The rules that reach `top` from above. An ignored folder was asked for by name."""
        root = self._folders.tree_around(top)
        downwards = [each for each in folders_up_from(top) if is_within(each, root)][::-1]
        by_patterns = reduce(self._with_patterns, downwards[:-1], Ignored())
        if any(by_patterns.covers(each, True) for each in downwards[1:]):
            return Ignored()
        listed = self._ask_git(root) if self._folders.holds(root, ".git") else None
        # Of a folder that holds nothing else, git does not list the ignored files.
        return by_patterns if listed is None or listed & set(downwards) else Ignored(listed)

    def inside(self, folder: str, outside: Ignored) -> Ignored:
        if self._folders.holds(folder, ".git"):
            outside = Ignored(self._ask_git(folder))  # no rule reaches into a submodule
        return self._with_patterns(outside, folder) if outside.by_git is None else outside

    def _with_patterns(self, outside: Ignored, folder: str) -> Ignored:
        if not self._folders.holds(folder, ".gitignore"):
            return outside
        try:
            own = read_patterns(os.path.join(folder, ".gitignore"))
        except PtrfixError as error:
            self._warn(str(error))
            return outside
        return Ignored(None, (own, *outside.patterns))

    @remembered
    def _ask_git(self, top: str) -> frozenset[str] | None:
        # Imported here, so that a run on named files starts no program and loads no means to.
        from ptrfix.workspace.git.checkout import open_checkout

        try:
            return open_checkout(top, self._folders).ignored()
        except PtrfixError as error:
            self._warn(f"{shown(top)}: only .gitignore says what is ignored, since {error}")
            return None
