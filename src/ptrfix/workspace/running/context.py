"""The owner of all that a run remembers about the disk."""

import gc
import os
from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from ptrfix.memo import Memo, remembered
from ptrfix.workspace.disk.folders import Folders
from ptrfix.workspace.disk.paths import is_within
from ptrfix.workspace.finding.sources import Neighbourhood, Sources
from ptrfix.workspace.settings.catalog import load_catalog
from ptrfix.workspace.settings.config import Config, Configs, Options
from ptrfix.workspace.settings.project import Project, open_project

if TYPE_CHECKING:
    from ptrfix.cpp.text.files import SourceFile
    from ptrfix.cpp.text.includes import Includes
    from ptrfix.index.project import Index
    from ptrfix.probe.records import Evidence
    from ptrfix.rewrite.lines.style import Style
    from ptrfix.workspace.compiler.database import Databases
    from ptrfix.workspace.finding.headers import Headers
    from ptrfix.workspace.finding.includers import Includers

_MAX_PARSED_BYTES = 2_000_000  # each takes about a hundred bytes of memory
_MAX_NEW_OBJECTS = 200_000  # more than start-up makes, so that a short run collects nothing


class Workspace:
    """Each part reads a thing once. A new workspace sees the disk afresh."""

    def __init__(self, options: Options, overlay: Mapping[str, bytes] | None = None) -> None:
        self.options = options
        self.overlay = overlay or {}  # stands in for what some files hold
        self.folders = Folders()
        self.configs = Configs(self.folders, options.config)
        self.sources = Sources(self.folders, self.configs, options.top)
        self.memo: Memo = {}
        self._catalogs = cache(load_catalog)
        self._last_index: tuple[Neighbourhood, Project, Index] | None = None

    def with_options(
        self, options: Options, overlay: Mapping[str, bytes] | None = None
    ) -> "Workspace":
        """A new workspace that shares the loaded rules, and nothing else."""
        other = Workspace(options, overlay)
        other._catalogs = self._catalogs
        return other

    def __reduce__(self) -> tuple[type["Workspace"], tuple[Options, Mapping[str, bytes]]]:
        """A worker that is not forked starts with nothing remembered."""
        return Workspace, (self.options, self.overlay)

    def project_for(self, folder: str) -> Project:
        return self._project_under(self.configs.for_folder(folder))

    @remembered
    def _project_under(self, config: Config) -> Project:
        return open_project(config, self.options, self._catalogs(config.rule_folders))

    # A run without candidates needs none of what follows, and does not load it.
    def includes_of(self, file: "SourceFile", project: Project) -> "Includes":
        from ptrfix.cpp.text.includes import Includes

        folders = project.options.include + project.config.include
        folders += self.databases.include_folders_for(file.path)
        prefixes = project.settings.api.library.include_prefixes
        find = self.headers.finder(os.path.dirname(file.path), folders, prefixes)
        return Includes(file, find, prefixes, partial(self._text_before, file.path))

    def _text_before(self, path: str) -> list["SourceFile"]:
        from ptrfix.workspace.finding.includers import may_be_fragment

        if not may_be_fragment(path):
            return []
        return self._includers(self.sources.neighbourhood(os.path.dirname(path))).text_before(path)

    @remembered
    def _includers(self, around: Neighbourhood) -> "Includers":
        from ptrfix.workspace.finding.includers import Includers

        return Includers(around, self.headers.read)

    def index_for(self, folder: str) -> Callable[[], "Index"]:
        """The files around the folder are listed only if the function is called."""
        return lambda: self._index(self.sources.neighbourhood(folder), self.project_for(folder))

    def _index(self, around: Neighbourhood, project: Project) -> "Index":
        from ptrfix.index.project import Index
        from ptrfix.rewrite.units import open_unit
        from ptrfix.workspace.finding.program import Program

        # Files come folder by folder, so one index at a time is enough, and bounds the memory.
        if self._last_index is None or self._last_index[:2] != (around, project):
            program = Program(around, project.config, self.configs, self.headers.read)
            index = Index(
                program.files,
                lambda file: open_unit(self.includes_of(file, project), project.settings).unit,
                program.exposure,
                program.lists_public,
            )
            self._last_index = around, project, index
        return self._last_index[2]

    def tidy(self, folder: str) -> None:
        """Free what earlier files have left, before one in `folder`. No answer depends on it."""
        if self._last_index is not None:
            around, _, index = self._last_index
            if not is_within(folder, around.top):
                self._last_index = None
                self.headers.read.cache_clear()
                del index
                gc.collect()
                gc.freeze()  # what is left lasts for the run, so later collections skip it
            elif index.parsed_bytes > _MAX_PARSED_BYTES:
                index.forget_trees()
                gc.collect()
        # A file's facts refer to each other, and hold its syntax trees.
        if gc.get_count()[0] > _MAX_NEW_OBJECTS:
            gc.collect(1)

    @remembered
    def style_for(self, folder: str, is_c: bool) -> "Style | None":
        if self.options.clang_format or not self.options.lays_out:
            return None
        from ptrfix.workspace.settings.clang_format import style_for

        return style_for(folder, is_c)

    @cached_property
    def headers(self) -> "Headers":
        from ptrfix.workspace.finding.headers import Headers

        return Headers(self.folders, self.overlay)

    @cached_property
    def evidence(self) -> "Evidence":
        from ptrfix.workspace.disk.evidence import read_evidence

        return read_evidence(self.options.evidence)

    @cached_property
    def databases(self) -> "Databases":
        from ptrfix.workspace.compiler.database import Databases

        return Databases(self.folders, self.options.build_dir)
