"""Read one file, and pass it on only if it holds a candidate. A fault stays with its file."""

import os

from ptrfix.cpp.text.lexing import TooDeepError
from ptrfix.errors import PtrfixError
from ptrfix.llvm.compat import is_compat_header
from ptrfix.rewrite.candidates import SUPPRESSION_MARK
from ptrfix.scanning import contains
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.disk.reading import read_source
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import CompatUse, Outcome, Task


def process_file(task: Task, workspace: Workspace) -> Outcome:
    try:
        source = workspace.overlay.get(task.path) or read_source(task.path)
        if is_compat_header(source):
            return Outcome(task.path, compat=CompatUse(task.path))
        project = workspace.project_for(os.path.dirname(task.path))
        search = project.finder.search(source)
        if task.survey is not None:
            search = search.narrowed(project.settings.facts.asking_rules)
        if search.is_empty and not task.links and not contains(source, SUPPRESSION_MARK):
            return Outcome(task.path)
        # Imported here, so that a run without candidates never loads the parser.
        from ptrfix.workspace.running.rewriting import rewrite_file

        workspace.tidy(os.path.dirname(task.path))
        return rewrite_file(task, source, workspace, search)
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
