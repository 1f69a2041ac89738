"""Which files a run covers, and which files make up a project."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ptrfix.errors import PtrfixError
from ptrfix.memo import Memo, remembered
from ptrfix.workspace.disk.folders import Folders
from ptrfix.workspace.disk.paths import is_within, prefix_of, shown
from ptrfix.workspace.disk.reading import failure
from ptrfix.workspace.finding.ignores import Ignores
from ptrfix.workspace.finding.patterns import Patterns, compile_patterns
from ptrfix.workspace.settings.config import EXTENSIONS, Config, Configs


class Discovery(NamedTuple):
    files: list[str]  # real paths, sorted
    errors: list[str]


class Sources:
    def __init__(self, folders: Folders, configs: Configs) -> None:
        self.memo: Memo = {}
        self.warnings: dict[str, None] = {}  # in order, and each once
        self._folders = folders
        self._configs = configs
        self._ignores = Ignores(folders, self._warn)

    def discover(self, paths: Sequence[Path]) -> Discovery:
        """Folders are searched by extension. `exclude` holds for named files too."""
        files: set[str] = set()
        errors: list[str] = []
        for path in paths or [Path()]:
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

    def project_files(self, path: str) -> Discovery:
        """Every source and header of the project that the file `path` belongs to.

        It does not depend on the files of the run. Excluded files are listed, since they may hold
        callers, and ignored ones are not. With an error, the list may be incomplete.
        """
        return self._files_under(self._folders.tree_around(os.path.dirname(path)))

    @remembered
    def _files_under(self, root: str) -> Discovery:
        errors: list[str] = []
        return Discovery(sorted(set(self._walk(root, errors, every_source=True))), errors)

    def _walk(self, top: str, errors: list[str], *, every_source: bool) -> Iterator[str]:
        root = self._folders.tree_around(top)
        pending = [(top, self._ignores.at_start(top))]
        for folder, outside in pending:
            try:
                listing = self._folders.listing(folder)
            except OSError as error:
                errors.append(str(failure(folder, "list", error)))
                continue
            config = self._configs.for_folder(folder)
            if every_source:
                config = Config(extensions=(*config.extensions, *EXTENSIONS))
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
                    self._warn(f"{shown(path)}: skipped: the link leads out of the tree")
                elif not os.path.isdir(real) and not self._is_excluded(config, real, False):
                    yield real

    def _warn(self, message: str) -> None:
        self.warnings[message] = None

    def _config_of(self, path: str) -> Config:
        return self._configs.for_folder(os.path.dirname(path))

    def _is_excluded(self, config: Config, path: str, is_folder: bool) -> bool:
        return bool(config.exclude and self._exclusions(config).verdict(path, is_folder))

    @remembered
    def _exclusions(self, config: Config) -> Patterns:
        try:
            return compile_patterns(os.path.dirname(str(config.path)), config.exclude)
        except ValueError as error:
            raise PtrfixError(f"{shown(str(config.path))}: exclude: {error}") from None
