"""Settle what the sites of one file demand of others, by running those files again."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence

from ptrfix.rewrite.findings import ANYWHERE, Exit
from ptrfix.rewrite.links import Link, groups_of
from ptrfix.scanning import Scanner
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.finding.sources import Neighbourhood
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import Outcome, Task

Process = Callable[[Sequence[Task]], list[Outcome]]
_Site = tuple[str, int]
# In a larger project, a hook would pay for the analysis of every file. There, a pointer type, whose
# loss misleads no later run, waits only for the functions that it reaches directly.
_FILES_SURVEYED_WHOLE = 30


def linked(
    tasks: Sequence[Task], first: Sequence[Outcome], workspace: Workspace, process: Process
) -> list[Outcome]:
    """A fix that is withdrawn never comes back, so the rounds end."""
    given = {each.path: each for each in tasks}
    outcomes = {each.path: each for each in first}
    surveyed = _surveyed(given, outcomes, workspace, process)
    withdrawn: dict[_Site, str] = {}
    while True:
        links = [link for each in outcomes.values() for link in each.links]
        withdrawn |= _unmet(links, given, outcomes)
        links = [each for each in links if not (each.needs and each[:2] in withdrawn)]
        due = list(_changed_tasks(given, outcomes, [*links, *surveyed], withdrawn))
        groups = groups_of(links)
        if not due and workspace.options.verify:
            from ptrfix.workspace.running.groups import check_groups

            rejected, outcomes = check_groups(groups, links, outcomes, workspace)
            withdrawn |= rejected
            if rejected:
                continue
        if not due:
            return [outcomes[path]._replace(group=groups.get(path, frozenset())) for path in given]
        given |= {each.path: each for each in due}
        outcomes |= {each.path: each for each in process(due)}


def _surveyed(
    given: Mapping[str, Task],
    outcomes: Mapping[str, Outcome],
    workspace: Workspace,
    process: Process,
) -> list[Link]:
    """The sites outside the run stay as they are, so their clues must stay too."""
    wanted: dict[Neighbourhood, set[Exit]] = {}
    for path, outcome in outcomes.items():
        if exits := {each for finding in outcome.findings for each in finding.exits}:
            around = workspace.sources.neighbourhood(os.path.dirname(path))
            wanted.setdefault(around, set()).update(exits)
    stuck = _stuck(outcomes) if wanted and workspace.options.writes else set()
    whole = {path for path, task in given.items() if task.lines is None} - stuck
    outside: list[Task] = []
    for around, exits in wanted.items():
        paths = [each for each in around.files if each not in whole]
        if ANYWHERE in exits or len(around.files) <= _FILES_SURVEYED_WHOLE:
            outside += (Task(path, survey=frozenset()) for path in paths)
        else:
            outside += _behind(exits, paths, workspace)
    fixed = {site for site in _fixed_sites(outcomes) if site[0] not in stuck}
    return [link for each in process(outside) for link in each.links if link[:2] not in fixed]


def _stuck(outcomes: Mapping[str, Outcome]) -> set[str]:
    """The files whose edits will not be written."""
    from ptrfix.workspace.disk.writing import is_replaceable

    groups = groups_of(link for each in outcomes.values() for link in each.links)
    changed = {path for path, each in outcomes.items() if each.is_changed}.union(groups)
    return {
        each for path in changed if not is_replaceable(path) for each in groups.get(path, [path])
    }


def _fixed_sites(outcomes: Mapping[str, Outcome]) -> set[_Site]:
    return {(path, f.offset) for path, each in outcomes.items() for f in each.findings if f.applied}


def _behind(exits: set[Exit], paths: Sequence[str], workspace: Workspace) -> Iterator[Task]:
    """A task for each file that may get a value through one of the exits."""
    if not paths:
        return
    scanner = Scanner(sorted({each.name.encode() for each in exits}), wanted_everywhere=())
    for file in filter(None, map(workspace.headers.read, paths)):
        names = {name.decode() for name, _ in scanner.scan(file.source)}
        named = (each for each in exits if each.name in names) if names else ()
        if entered := frozenset(each for each in named if each.may_lead_into(file.source)):
            yield Task(file.path, survey=entered)


def _unmet(
    links: Sequence[Link], given: Mapping[str, Task], outcomes: Mapping[str, Outcome]
) -> Iterator[tuple[_Site, str]]:
    for each in outcomes.values():
        for site, reason in each.declined.items():
            yield site, reason.replace("another file", shown(each.path))
    for link in links:
        for path in sorted({each.path for each in link.needs}):
            if path not in given:
                yield (
                    link[:2],
                    f"its fix needs an edit in {shown(path)}, which is not part of this run",
                )
            elif outcomes[path].error:
                yield link[:2], f"its fix needs an edit in {shown(path)}, which has an error"


def _changed_tasks(
    given: Mapping[str, Task],
    outcomes: Mapping[str, Outcome],
    links: Sequence[Link],
    withdrawn: Mapping[_Site, str],
) -> Iterator[Task]:
    incoming: dict[str, list[Link]] = {}
    erased = _fixed_sites(outcomes)
    erased |= {clue for task in given.values() for link in task.links for clue in link.clues}
    for link in sorted(links, key=lambda each: each[:2]):
        clues = link.clues & erased
        for path in {each.path for each in link.needs} | {path for path, _ in clues}:
            if path != link.path or link.is_survey:
                own = frozenset(each for each in clues if each[0] == path)
                needs = tuple(each for each in link.needs if each.path == path)
                incoming.setdefault(path, []).append(link._replace(needs=needs, clues=own))
    refused: dict[str, dict[int, str]] = {}
    for (path, offset), reason in withdrawn.items():
        refused.setdefault(path, {})[offset] = reason
    for path, task in given.items():
        wanted = task._replace(links=tuple(incoming.get(path, ())), withdrawn=refused.get(path, {}))
        if wanted != task and not (last := outcomes[path]).error:
            yield wanted._replace(holding_back=last.holding_back, earlier=last.earlier)
