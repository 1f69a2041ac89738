"""Split a migration into one patch for each rule family."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from ptrfix.errors import PtrfixError
from ptrfix.report.diff import unified_diff
from ptrfix.report.mailbox import Step, mail
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.disk.reading import failure
from ptrfix.workspace.git import changes as git
from ptrfix.workspace.running.all_files import process_files
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import Outcome, Task
from ptrfix.workspace.settings.config import Options

# Pointees are read from the casts and types that the later families remove.
_FIRST_FAMILIES = ("pointee", "c-api", "address", "cast")


def check_folder(folder: Path) -> None:
    if any(folder.glob("*.patch")):
        raise PtrfixError(
            f"{shown(folder)}: already holds patches; empty it, or name another folder"
        )


def plan_series(tasks: Sequence[Task], outcomes: Sequence[Outcome], options: Options) -> list[Step]:
    """Step N is a whole run with the first N families, so the last one equals a single run."""
    final = {each.path: each for each in outcomes if each.is_changed}
    applied = Counter(f.rule for each in final.values() for f in each.findings if f.applied)
    present = {rule.partition("/")[0] for rule in applied}
    order = [each for each in _FIRST_FAMILIES if each in present] + sorted(
        present - set(_FIRST_FAMILIES)
    )
    root = git.checkout_root() or Path.cwd()
    current = {path: each.before for path, each in final.items()}
    steps = []
    for count, family in enumerate(order, 1):
        narrowed = options._replace(families=tuple(order[:count]))
        changed = [task for task in tasks if task.path in final]
        diffs = []
        for outcome in (
            final.values() if count == len(order) else process_files(changed, Workspace(narrowed))
        ):
            if outcome.error:
                raise PtrfixError(outcome.error)
            path = outcome.path
            after = outcome.after if outcome.is_changed else final[path].before
            diffs.append(unified_diff(os.path.relpath(path, root), current[path], after))
            current[path] = after
        sites = {rule: n for rule, n in applied.items() if rule.startswith(family + "/")}
        steps += [Step(family, sites, b"".join(diffs))] if any(diffs) else []
    return steps


def write_series(
    folder: Path, steps: Sequence[Step], target: str, summaries: Mapping[str, str]
) -> None:
    author = git.author()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number, step in enumerate(steps, 1):
            content = mail(step, f"{number}/{len(steps)}", author, target, summaries)
            with (folder / f"{number:04}-{step.family}.patch").open("xb") as stream:
                stream.write(content)
    except OSError as error:
        raise failure(folder, "write", error) from None
