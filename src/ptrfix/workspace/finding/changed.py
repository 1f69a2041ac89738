"""Which files and lines a run covers under `--staged` or `--changed-since`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ptrfix.errors import PtrfixError
from ptrfix.workspace.disk.folders import Folders
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.finding.sources import Discovery, Sources
from ptrfix.workspace.git.changes import ChangedLines, lines_changed_since, staged_lines
from ptrfix.workspace.git.checkout import Checkout, current_checkout


def discover_changes(
    paths: Sequence[Path], since: str | None, sources: Sources, folders: Folders
) -> tuple[Discovery, ChangedLines]:
    """The changes since the commit `since`, or else the staged ones, within `paths`."""
    lines: ChangedLines = {}
    remarks: dict[str, str] = {}
    for checkout in _checkouts(paths, folders):
        remarks.pop(checkout.top, None)  # it is not skipped after all
        if since is None:
            lines |= staged_lines(checkout, remarks.__setitem__)
        else:
            lines |= lines_changed_since(checkout, since, remarks.__setitem__)
    for path, remark in remarks.items():
        if sources.is_covered(path, paths):
            sources.warn(f"{shown(path)}: {remark}")
    return sources.discover_among([path for path in lines if lines[path]], paths), lines


def _checkouts(paths: Sequence[Path], folders: Folders) -> Iterator[Checkout]:
    """The current one, which answers for its submodules, and any other that `paths` lie in."""
    try:
        current = current_checkout()
    except PtrfixError as error:
        raise PtrfixError(f"--changed-since and --staged need a git checkout; {error}") from None
    yield current
    named = {folders.checkout_around(os.path.realpath(each)) for each in paths}
    if others := set(filter(None, named)) - {current.top}:
        for top in sorted(others.difference(_submodule_tops(current))):
            yield Checkout(top, is_current=False)


def _submodule_tops(checkout: Checkout) -> Iterator[str]:
    for submodule in checkout.submodules():
        yield submodule.top
        yield from _submodule_tops(submodule)
