"""Split a migration into one patch for each rule family, and a series for each checkout."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ptrfix.errors import PtrfixError
from ptrfix.report.diff import unified_diff
from ptrfix.report.mailbox import Step, mail
from ptrfix.workspace.disk.paths import relative, shown
from ptrfix.workspace.disk.reading import failure
from ptrfix.workspace.git.checkout import open_checkout
from ptrfix.workspace.running.all_files import process_files
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import Outcome, Task

# Pointees are read from the casts and types that the later families remove.
_FIRST_FAMILIES = ("pointee", "c-api", "address", "cast")


class Series(NamedTuple):
    top: str  # where `git am` is to run
    folder: Path
    author: str
    steps: list[Step]


class _Stage(NamedTuple):
    family: str
    contents: Mapping[str, bytes]  # by path, once this family and those before it are done


def check_folder(folder: Path) -> None:
    if any(folder.glob("*.patch")):
        raise PtrfixError(
            f"{shown(folder)}: already holds patches; empty it, or name another folder"
        )


def plan_series(
    folder: Path,
    tasks: Sequence[Task],
    outcomes: Sequence[Outcome],
    workspace: Workspace,
    warn: Callable[[str], None],
) -> Iterator[Series]:
    """A commit cannot reach into a submodule, so each gets a series in a folder of its name."""
    changed = [each for each in outcomes if each.is_changed]
    stages = list(_stages(tasks, changed, workspace))
    folders = workspace.folders
    home = folders.checkout_around(os.getcwd()) or os.getcwd()
    by_top: dict[str, list[Outcome]] = {}
    for each in changed:
        top = folders.checkout_around(os.path.dirname(each.path)) or home
        by_top.setdefault(top, []).append(each)
    for top, held in sorted(by_top.items()):
        author, line_ends = "", {}
        if folders.holds(top, ".git"):
            checkout, names = open_checkout(top, folders), [relative(o.path, top) for o in held]
            author, line_ends = checkout.author(), checkout.stored_line_ends(names)
            existing = {name for name, each in zip(names, held, strict=True) if each.before}
            for name in sorted(existing - set(line_ends)):
                warn(f"{shown(checkout.path_of(name))}: not tracked; commit it before `git am`")
        is_apart = len(by_top) > 1 and top != home
        parts = [each for each in Path(relative(top, home)).parts if is_apart and each != ".."]
        steps = list(_steps(top, held, stages, line_ends))
        yield Series(top, folder.joinpath(*parts), author, steps)


def _stages(
    tasks: Sequence[Task], changed: Sequence[Outcome], workspace: Workspace
) -> Iterator[_Stage]:
    """Stage N is a whole run with the first N families, so the last one equals a single run."""
    present = {f.rule.partition("/")[0] for each in changed for f in each.findings if f.applied}
    order = [each for each in _FIRST_FAMILIES if each in present]
    order += sorted(present - set(_FIRST_FAMILIES))
    originals = {each.path: each.before for each in changed}
    for count, family in enumerate(order, 1):
        narrowed = workspace.with_options(workspace.options._replace(families=tuple(order[:count])))
        outcomes = changed if count == len(order) else process_files(tasks, narrowed)
        if error := next((each.error for each in outcomes if each.error), None):
            raise PtrfixError(error)
        edited = {o.path: o.after for o in outcomes if o.is_changed and o.path in originals}
        yield _Stage(family, originals | edited)


def _steps(
    top: str, changed: Sequence[Outcome], stages: Sequence[_Stage], line_ends: Mapping[str, str]
) -> Iterator[Step]:
    applied = Counter(f.rule for each in changed for f in each.findings if f.applied)
    current = {each.path: each.before for each in changed}
    for family, contents in stages:
        diffs = []
        for path, before in current.items():
            name, texts = relative(path, top), [before, contents[path]]
            if line_ends.get(name) == "lf":  # `git am` patches the index, not the work tree
                texts = [each.replace(b"\r\n", b"\n") for each in texts]
            diffs.append(unified_diff(name, *texts))
            current[path] = contents[path]
        if any(diffs):
            sites = {rule: n for rule, n in applied.items() if rule.startswith(family + "/")}
            yield Step(family, sites, b"".join(diffs))


def write_series(series: Series, target: str, summaries: Mapping[str, str]) -> None:
    """All of it or none, since `git am` cannot tell that a series is cut short."""
    check_folder(series.folder)
    written: list[Path] = []
    try:
        series.folder.mkdir(parents=True, exist_ok=True)
        for number, step in enumerate(series.steps, 1):
            content = mail(step, f"{number}/{len(series.steps)}", series.author, target, summaries)
            with (path := series.folder / f"{number:04}-{step.family}.patch").open("xb") as stream:
                written.append(path)
                stream.write(content)
        written.clear()
    except OSError as error:
        raise failure(series.folder, "write", error) from None
    finally:
        for path in written:
            path.unlink()
