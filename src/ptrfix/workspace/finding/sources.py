"""Which files a run covers, and which files make up a project."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from ptrfix.errors import PtrfixError
from ptrfix.memo import Memo, remembered
from ptrfix.workspace.disk.folders import Folders
from ptrfix.workspace.disk.paths import folders_up_from, is_within, prefix_of, shown
from ptrfix.workspace.disk.reading import failure
from ptrfix.workspace.finding.ignores import Ignores
from ptrfix.workspace.finding.patterns import Patterns, compile_patterns
from ptrfix.workspace.settings.config import EXTENSIONS, Config, Configs

MAX_NEIGHBOURS = 3000
# Grammars and templates with C in them, and languages that call C.
_FOREIGN_EXTENSIONS = (
    *(".y", ".yy", ".ypp", ".l", ".lpp", ".g4", ".rl", ".re", ".m", ".c.in", ".cpp.in", ".h.in"),
    *(".cc.in", ".hpp.in"),
    *(".d", ".go", ".rs", ".swift", ".zig"),
)


class Discovery(NamedTuple):
    files: list[str]  # real paths, sorted
    errors: list[str]


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    top: str
    files: tuple[str, ...]
    is_whole: bool  # it is the whole project
    has_gaps: bool  # a folder could not be listed
    foreign: tuple[str, ...] = ()  # not C or C++, though they may hold or call some


class Sources:
    def __init__(self, folders: Folders, configs: Configs, top: str | None = None) -> None:
        self.memo: Memo = {}
        self.warnings: dict[str, None] = {}  # in order, and each once
        self._folders = folders
        self._configs, self._top = configs, top
        self._ignores = Ignores(folders, self.warn)

    def discover(self, paths: Sequence[Path]) -> Discovery:
        """Folders are searched by extension. `exclude` holds for named files too."""
        files: set[str] = set()
        errors: list[str] = []
        for path in paths:
            real = os.path.realpath(path)
            try:
                os.stat(real)
            except OSError as error:
                errors.append(str(failure(path, "read", error)))
                continue
            if os.path.isdir(real):
                files.update(self._walk(real, errors, every_source=False))
            elif path.is_symlink() and not is_within(
                real, self._folders.tree_around(os.path.realpath(path.parent))
            ):
                errors.append(f"{shown(path)}: the link leads out of the tree; name its target")
            elif not self._is_excluded(self._config_of(real), real, False):
                files.add(real)
        return Discovery(sorted(files), errors)

    def discover_among(self, files: Sequence[str], paths: Sequence[Path]) -> Discovery:
        """What `discover` would find of `files`, which git knows, with no search of folders."""
        named = self.discover([each for each in paths if not os.path.isdir(each)])
        folders = [each for each in paths if os.path.isdir(each)]
        found = set(named.files).intersection(files)
        for path in files:
            if self.is_covered(path, folders) and not os.path.islink(path) and os.path.isfile(path):
                found.add(path)
        return Discovery(sorted(found), named.errors)

    def is_covered(self, path: str, paths: Sequence[Path]) -> bool:
        """Whether the run is about this file or folder, if git does not ignore it."""
        is_folder = os.path.isdir(path)
        for top in self._real_paths(tuple(paths)):
            if is_folder and is_within(top, path):
                return True
            if is_within(path, top):
                between = takewhile(top.__ne__, folders_up_from(os.path.dirname(path)))
                config = self._config_of(path)
                return path == top or (
                    (is_folder or path.lower().endswith(config.extensions))
                    and not self._is_excluded(config, path, is_folder)
                    and not any(self._is_excluded(self._config_of(f), f, True) for f in between)
                )
        return False

    @remembered
    def _real_paths(self, paths: tuple[Path, ...]) -> list[str]:
        return [os.path.realpath(each) for each in paths]

    @remembered
    def neighbourhood(self, folder: str) -> Neighbourhood:
        """The project of the folder, or the largest part around it that is not too large to read.

        It does not depend on the files of the run. Excluded files are listed, since they may hold
        callers, and ignored ones are not.
        """
        root = self._top or self._folders.program_around(folder)
        for top in reversed([each for each in folders_up_from(folder) if is_within(each, root)]):
            if (found := self._files_under(top, root, MAX_NEIGHBOURS)) is not None:
                return found
        return self._files_under(folder, root, None) or Neighbourhood(folder, (), False, True)

    def whole_project(self, folder: str) -> Neighbourhood:
        """Like `neighbourhood`, however large."""
        root = self._top or self._folders.program_around(folder)
        return self._files_under(root, root, None) or Neighbourhood(root, (), False, True)

    @remembered
    def _files_under(self, top: str, root: str, limit: int | None) -> Neighbourhood | None:
        errors: list[str] = []
        files = set(islice(self._walk(top, errors, every_source=True), limit))
        if len(files) == limit:
            return None
        foreign = {each for each in files if each.lower().endswith(_FOREIGN_EXTENSIONS)}
        own = tuple(sorted(files - foreign))
        return Neighbourhood(top, own, top == root, bool(errors), tuple(sorted(foreign)))

    def _walk(self, top: str, errors: list[str], *, every_source: bool) -> Iterator[str]:
        root = self._folders.tree_around(top)
        pending = [(top, self._ignores.at_start(top))]
        for folder, outside in pending:
            try:
                listing = self._folders.listing(folder)
            except OSError as error:
                errors.append(str(failure(folder, "list", error)))
                continue
            is_nested = folder != top and ".git" in listing.files
            if is_nested and self._folders.is_inner_worktree(folder):
                continue
            config = self._configs.for_folder(folder)
            if every_source:
                config = Config(extensions=(*config.extensions, *EXTENSIONS, *_FOREIGN_EXTENSIONS))
            ignored, prefix = self._ignores.inside(folder, outside), prefix_of(folder)
            for name in listing.folders:
                path = prefix + name
                is_left_out = ignored.covers(path, True) or self._is_excluded(config, path, True)
                if name != ".git" and not is_left_out:
                    pending.append((path, ignored))
            for name in listing.files:
                if not name.lower().endswith(config.extensions):
                    continue
                path = prefix + name
                if ignored.covers(path, False) or self._is_excluded(config, path, False):
                    continue
                if name not in listing.links:
                    yield path
                elif not is_within(real := os.path.realpath(path), root):
                    self.warn(f"{shown(path)}: skipped: the link leads out of the tree")
                elif not os.path.isdir(real) and not self._is_excluded(config, real, False):
                    yield real

    def warn(self, message: str) -> None:
        self.warnings[message] = None

    def _config_of(self, path: str) -> Config:
        return self._configs.for_folder(os.path.dirname(path))

    def _is_excluded(self, config: Config, path: str, is_folder: bool) -> bool:
        # The project around a golden case excludes it, so that a run does not migrate its sources.
        is_outer = self._top is not None and not is_within(str(config.path), self._top)
        return bool(
            config.exclude and not is_outer and self._exclusions(config).verdict(path, is_folder)
        )

    @remembered
    def _exclusions(self, config: Config) -> Patterns:
        try:
            return compile_patterns(os.path.dirname(str(config.path)), config.exclude)
        except ValueError as error:
            raise PtrfixError(f"{shown(str(config.path))}: exclude: {error}") from None
