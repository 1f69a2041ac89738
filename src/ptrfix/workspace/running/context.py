"""The owner of all that a run remembers about the disk."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from ptrfix.memo import Memo, remembered
from ptrfix.workspace.disk.folders import Folders
from ptrfix.workspace.finding.sources import Sources
from ptrfix.workspace.settings.catalog import load_catalog
from ptrfix.workspace.settings.config import Config, Configs, Options
from ptrfix.workspace.settings.project import Project, open_project

if TYPE_CHECKING:
    from ptrfix.workspace.compiler.database import Databases
    from ptrfix.workspace.finding.headers import Headers


class Workspace:
    """Each part reads a thing once. A new workspace sees the disk afresh."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.folders = Folders()
        self.configs = Configs(self.folders, options.config)
        self.sources = Sources(self.folders, self.configs)
        self.memo: Memo = {}
        self._catalogs = cache(load_catalog)

    def with_options(self, options: Options) -> "Workspace":
        """A new workspace that shares the loaded rules, and nothing else."""
        other = Workspace(options)
        other._catalogs = self._catalogs
        return other

    def __reduce__(self) -> tuple[type["Workspace"], tuple[Options]]:
        """A worker that is not forked starts with nothing remembered."""
        return Workspace, (self.options,)

    def project_for(self, folder: str) -> Project:
        return self._project_under(self.configs.for_folder(folder))

    @remembered
    def _project_under(self, config: Config) -> Project:
        return open_project(config, self.options, self._catalogs(config.rule_folders))

    # A run without candidates needs neither of these, and does not load them.
    @cached_property
    def headers(self) -> "Headers":
        from ptrfix.workspace.finding.headers import Headers

        return Headers(self.folders)

    @cached_property
    def databases(self) -> "Databases":
        from ptrfix.workspace.compiler.database import Databases

        return Databases(self.folders, self.options.build_dir)
