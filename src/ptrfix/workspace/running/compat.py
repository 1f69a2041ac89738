"""Bring each compat header in line with the calls that the project has after the run."""

import os
import re
from collections.abc import Mapping, Sequence

from ptrfix.cpp.text.lexing import mask
from ptrfix.errors import PtrfixError
from ptrfix.llvm.compat import Helper, called_in, header_text, held_by, is_edited
from ptrfix.report.diff import unified_diff
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.disk.reading import read_bytes
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import CompatUse, Outcome


def with_compat_headers(outcomes: Sequence[Outcome], workspace: Workspace) -> list[Outcome]:
    """A header that changes gets an outcome, in one group with the files that it changes for."""
    by_path = {each.path: each for each in outcomes}
    uses = {each.path: each.compat for each in outcomes if each.compat}
    for path in sorted({each.header for each in uses.values()}):
        own = {user: use for user, use in uses.items() if use.header == path}
        exists = path in workspace.overlay or os.path.lexists(path)
        before = _content(path, workspace) if exists else b""
        after = _wanted_text(path, before, own, workspace)
        if after == before:
            continue
        patch = unified_diff(shown(path), before, after) if workspace.options.dry_run else b""
        by_path[path] = Outcome(path, before, after, patch=patch)
        tied = {path, *(user for user, use in own.items() if use.is_changed)}
        group = frozenset(tied).union(*(by_path[each].group for each in tied))
        by_path |= {each: by_path[each]._replace(group=group) for each in group}
    return list(by_path.values())


def _wanted_text(
    path: str, before: bytes, uses: Mapping[str, CompatUse], workspace: Workspace
) -> bytes:
    """Empty if the header is to go."""
    helpers = workspace.project_for(os.path.dirname(min(uses))).catalog.helpers
    held = held_by(before, helpers)
    wanted = frozenset[str]().union(*(each.called for each in uses.values()))
    if wanted <= held and not any(each.is_changed for each in uses.values()):
        return before
    if before and is_edited(before):
        if missing := ", ".join(sorted(wanted - held)):
            raise PtrfixError(
                f"{shown(path)}: it lacks {missing}, and is not rewritten since it was edited by"
                " hand; move your changes elsewhere and delete it"
            )
        return before
    elsewhere = _needed_elsewhere(path, held, uses, helpers, workspace)
    if not wanted and elsewhere is None:
        return b""
    wanted |= elsewhere or frozenset()
    if wanted == held or not wanted:
        return before
    chosen = [each for each in helpers if each.name in wanted]
    like = before or _content(min(uses), workspace)
    return header_text(os.path.basename(path), chosen, like)


def _needed_elsewhere(
    path: str,
    held: frozenset[str],
    uses: Mapping[str, CompatUse],
    helpers: Sequence[Helper],
    workspace: Workspace,
) -> frozenset[str] | None:
    """The helpers that other files call. None if no file needs the header."""
    name = os.fsencode(os.path.basename(path))
    including = re.compile(rb'#\s*include\s*["<](?:[^">\n]*/)?%s[">]' % re.escape(name))
    folders = {os.path.dirname(each) for each in uses}
    trees = [workspace.sources.whole_project(each) for each in folders]
    found = [held for each in trees if each.has_gaps]
    for other in sorted({file for each in trees for file in each.files} - {path, *uses}):
        try:
            source = _content(other, workspace)
        except PtrfixError:
            found.append(held)  # it may call any of them
            continue
        called = called_in(source, helpers) and called_in(mask(source), helpers)
        if name in source and including.search(source):
            found.append(called)
        elif called & held:  # through another header
            found.append(called & held)
    return frozenset[str]().union(*found) if found else None


def _content(path: str, workspace: Workspace) -> bytes:
    return workspace.overlay.get(path) or read_bytes(path)
