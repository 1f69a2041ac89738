"""Take one file from its bytes to its outcome. Nothing is written here."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ptrfix.cpp.lexing import TooDeepError
from ptrfix.errors import PtrfixError
from ptrfix.rewrite.candidates import SUPPRESSION_MARK
from ptrfix.rewrite.findings import Finding
from ptrfix.scanning import contains
from ptrfix.workspace.config import Options, config_for
from ptrfix.workspace.files import read_source, shown
from ptrfix.workspace.project import open_project


class Task(NamedTuple):
    path: str
    lines: Sequence[range] | None = None  # leave out the sites on other lines


class Outcome(NamedTuple):
    path: str
    before: bytes = b""  # both are empty if nothing changes, or if only the patch is wanted
    after: bytes = b""
    findings: Sequence[Finding] = ()
    error: str | None = None
    unverified: str | None = None  # why `--verify` could not check the edits
    patch: bytes = b""  # for `--dry-run`, made here so that the workers share that work too

    @property
    def is_changed(self) -> bool:
        return self.before != self.after or bool(self.patch)

    @property
    def is_empty(self) -> bool:
        return not (self.findings or self.error or self.is_changed)


def process(task: Task, options: Options, source: bytes | None = None) -> Outcome:
    try:
        source = read_source(task.path) if source is None else source
        project = open_project(config_for(task.path.rpartition(os.sep)[0], options), options)
        search = project.finder.search(source)
        if search.is_empty and not contains(source, SUPPRESSION_MARK):
            return Outcome(task.path)
        # Imported here, so that a run without candidates never loads the parser.
        from ptrfix.workspace.analysis import analyse

        return analyse(task, source, project, search)
    except PtrfixError as error:
        return Outcome(task.path, error=str(error))
    except TooDeepError as error:
        return Outcome(task.path, error=f"{shown(task.path)}: it or a header is {error}")
    except Exception as error:  # one file must not cost the others their results
        if os.environ.get("PTRFIX_TRACEBACK"):
            raise
        cause = f"{type(error).__name__}: {error}"
        return Outcome(
            task.path, error=f"{shown(task.path)}: internal error, file left alone: {cause}"
        )
