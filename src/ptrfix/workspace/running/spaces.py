"""Hold a project to its word that it uses only address space 0."""

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ptrfix.errors import PtrfixError
from ptrfix.llvm.spaces import other_spaces, read_signs
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.settings.project import Project

_MAX_NAMED = 5


def check_one_space(project: Project, paths: Sequence[str], workspace: Workspace) -> None:
    """In every file under the project's configuration, not only in the run's `paths`."""
    tops = {workspace.folders.tree_around(os.path.dirname(each)) for each in paths}
    listed = {*paths, *workspace.sources.discover([Path(each) for each in tops]).files}
    own = (p for p in listed if workspace.configs.for_folder(os.path.dirname(p)) is project.config)
    files = list(filter(None, map(workspace.headers.read, sorted(own))))
    signs = read_signs(project.catalog.api_files)
    found = other_spaces(files, signs, lambda file: workspace.includes_of(file, project))
    lines = [(file.path, file.line_at(at)) for file, at in islice(found, _MAX_NAMED)]
    if lines:
        places = ", ".join(f"{shown(path)}:{line}" for path, line in dict.fromkeys(lines))
        raise PtrfixError(
            f"{places}: an address space other than 0, but {shown(str(project.config.path))} says"
            " `address-spaces = false`; remove that key, or exclude the file"
        )
