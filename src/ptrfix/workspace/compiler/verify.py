"""Let the project's compiler veto single edits."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.llvm.compat import called_in, header_text, held_by
from ptrfix.report.diff import changes, split_lines
from ptrfix.rewrite.findings import Finding
from ptrfix.rewrite.inclusion import compat_header_of
from ptrfix.rewrite.migrate import Migration
from ptrfix.rewrite.settings import Overrides, Settings
from ptrfix.workspace.compiler.database import Commands
from ptrfix.workspace.compiler.edit_check import EditCheck
from ptrfix.workspace.compiler.messages import Message
from ptrfix.workspace.disk.reading import read_bytes

_ON_TRIAL = "not verified yet"


def verified(
    includes: Includes,
    settings: Settings,
    run: Callable[[Overrides], Migration],
    given: Overrides,
    commands: Commands,
) -> tuple[Overrides, str | None]:
    """`given`, less the edits that add a compiler message, and why the rest is not verified.

    An unsafe fix whose only doubt is a class is tried too, if the compiler rejects its line.
    The fixes that span files are checked later, as groups.
    """
    file = includes.main
    clues = [each._replace(needs=()) for each in given.links]

    def migrate(withdrawn: Mapping[int, str], tried: frozenset[int] = frozenset()) -> Migration:
        return run(Overrides({**given.withdrawn, **withdrawn}, tried, given.only, clues, True))

    planned = migrate({})
    edited = [each for each in planned.findings if each.applied]
    doubtful = [each for each in planned.findings if each.class_unproved and not each.applied]
    if not edited and not doubtful:
        return given, None
    sites = {file: [each.offset for each in edited + doubtful]}
    check = EditCheck(sites, commands, includes.find, partial(stand_ins_for, includes, settings))
    rejected = {m.line for m in check.baseline if m.path == file.path and m.severity == "error"}
    tried = frozenset(each.offset for each in doubtful if each.line in rejected)
    candidates = edited + [each for each in doubtful if each.offset in tried]
    withdrawn = {each.offset: _ON_TRIAL for each in candidates}
    compiled: dict[bytes, list[Message]] = {file.source: []}

    def admit(group: Sequence[Finding]) -> None:
        offsets = {each.offset for each in group}
        left_out = {at: why for at, why in withdrawn.items() if at not in offsets}
        content = migrate(left_out, tried).rewritten
        if content not in compiled:
            compiled[content] = check.added_messages({file.path: content})
        added = compiled[content]
        if not added:
            for offset in offsets:
                del withdrawn[offset]
        elif len(group) == 1:
            withdrawn[group[0].offset] = f"the compiler rejects the edit: {added[0].text}"
        else:
            for part in _split(group, _suspect_lines(file, content, added)):
                admit(part)

    admit(candidates)
    admitted = [each.offset for each in candidates if each.offset not in withdrawn]
    final = given._replace(withdrawn={**given.withdrawn, **withdrawn}, tried=tried)
    return final, check.why_unverified(file.path, admitted)


def stand_ins_for(includes: Includes, settings: Settings, code: bytes) -> dict[str, bytes]:
    """The compat header, with the helpers that it has and those that `code` calls."""
    called = called_in(code, settings.helpers)
    path = compat_header_of(includes, settings) if called else None
    if path is None:
        return {}
    held = held_by(read_bytes(path) if os.path.exists(path) else b"", settings.helpers)
    wanted = [each for each in settings.helpers if each.name in called | held]
    return {} if called <= held else {path: header_text(os.path.basename(path), wanted)}


def _suspect_lines(file: SourceFile, content: bytes, messages: list[Message]) -> set[int]:
    """The original lines of the changes that the messages point at."""
    starts = {each.line - 1 for each in messages if each.path == file.path}
    return {
        line + 1
        for change in changes(split_lines(file.source), split_lines(content))
        if change.old.start in starts
        for line in change.old
    }


def _split(group: Sequence[Finding], suspect_lines: set[int]) -> list[Sequence[Finding]]:
    """The edits that no message points at, then the others. Failing that, two halves."""
    suspects = [each for each in group if each.line in suspect_lines]
    if 0 < len(suspects) < len(group):
        return [[each for each in group if each.line not in suspect_lines], suspects]
    return [group[: len(group) // 2], group[len(group) // 2 :]]
