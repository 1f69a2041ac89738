"""Let the compiler veto a change that spans files."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from ptrfix.cpp.text.files import SourceFile
from ptrfix.errors import PtrfixError
from ptrfix.rewrite.links import Link
from ptrfix.workspace.compiler.edit_check import EditCheck
from ptrfix.workspace.compiler.messages import Message
from ptrfix.workspace.compiler.verify import stand_ins_for
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import Outcome


def check_groups(
    groups: Mapping[str, frozenset[str]],
    links: Sequence[Link],
    outcomes: Mapping[str, Outcome],
    workspace: Workspace,
) -> tuple[dict[tuple[str, int], str], dict[str, Outcome]]:
    """Compile the files that change together: the sites to withdraw, and the outcomes."""
    rejected: dict[tuple[str, int], str] = {}
    checked = dict(outcomes)
    for group in sorted(set(groups.values()), key=min):
        own = [each for each in links if each.needs and each.path in group]
        changed = [outcomes[path] for path in sorted(group) if outcomes[path].is_changed]
        added, unverified = _check_group(changed, own, workspace)
        if added:
            reason = f"the compiler rejects the edits that it is part of: {added[0].text}"
            rejected |= dict.fromkeys((each[:2] for each in own), reason)
        for path, why in unverified.items():
            checked[path] = checked[path]._replace(unverified=checked[path].unverified or why)
    return rejected, checked


def _check_group(
    changed: Sequence[Outcome], links: Sequence[Link], workspace: Workspace
) -> tuple[list[Message], dict[str, str | None]]:
    places = {each[:2] for each in links} | {need[:2] for each in links for need in each.needs}
    sites = {
        SourceFile(each.path, each.before): [at for path, at in places if path == each.path]
        for each in changed
    }
    try:
        first = next(iter(sites))
        project = workspace.project_for(os.path.dirname(first.path))
        includes = workspace.includes_of(first, project)
        stand_ins = partial(stand_ins_for, includes, project.settings)
        commands = workspace.databases.commands(workspace.options.build_dir or Path())
        check = EditCheck(sites, commands, includes.find, stand_ins)
        added = check.added_messages({each.path: each.after for each in changed})
    except PtrfixError as error:
        return [], {each.path: str(error) for each in changed}
    return added, {file.path: check.why_unverified(file.path, sites[file]) for file in sites}
