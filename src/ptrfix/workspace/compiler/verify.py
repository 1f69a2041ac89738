"""Let the project's compiler veto single edits."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from ptrfix.cpp.files import FindHeader, SourceFile
from ptrfix.cpp.includes import Includes
from ptrfix.errors import PtrfixError
from ptrfix.report.diff import changes, split_lines
from ptrfix.rewrite.findings import Finding
from ptrfix.rewrite.migrate import Migration
from ptrfix.rewrite.settings import Overrides
from ptrfix.workspace.compiler.database import Command
from ptrfix.workspace.compiler.syntax_check import Message, compile_with
from ptrfix.workspace.disk.reading import read_bytes

_MAX_INCLUDERS = 3
_ON_TRIAL = "not verified yet"


def verified(
    file: SourceFile,
    migrate: Callable[[Overrides], Migration],
    commands: dict[str, Command],
    find_header: FindHeader,
) -> Migration:
    """The migration without the edits that add a compiler message.

    An unsafe fix whose only doubt is a class is tried too, if the compiler rejects its line.
    """
    planned = migrate(Overrides())
    edited = [each for each in planned.findings if each.applied]
    doubtful = [each for each in planned.findings if each.class_unproved and not each.applied]
    if not edited and not doubtful:
        return planned
    command, baseline = _command_and_baseline(file, commands, find_header)
    rejected = {m.line for m in baseline if m.path == file.path and m.severity == "error"}
    tried = frozenset(each.offset for each in doubtful if each.line in rejected)
    candidates = edited + [each for each in doubtful if each.offset in tried]
    withdrawn = {each.offset: _ON_TRIAL for each in candidates}
    compiled = {file.source: baseline}

    def admit(group: Sequence[Finding]) -> None:
        offsets = {each.offset for each in group}
        left_out = {at: why for at, why in withdrawn.items() if at not in offsets}
        content = migrate(Overrides(left_out, tried)).rewritten
        if content not in compiled:
            compiled[content] = compile_with(command, file.path, content) or []
        added = _added(baseline, compiled[content])
        if not added:
            for offset in offsets:
                del withdrawn[offset]
        elif len(group) == 1:
            withdrawn[group[0].offset] = f"the compiler rejects the edit: {added[0].text}"
        else:
            for part in _split(group, _old_lines(file, content, added)):
                admit(part)

    admit(candidates)
    return migrate(Overrides(withdrawn, tried))


def _added(before: list[Message], after: list[Message]) -> list[Message]:
    """Lines move, so messages are compared without them."""
    surplus = Counter(each._replace(line=0) for each in after)
    surplus.subtract(each._replace(line=0) for each in before)
    return [each for each in after if surplus[each._replace(line=0)] > 0]


def _old_lines(file: SourceFile, content: bytes, messages: list[Message]) -> set[int]:
    """The original lines of the changes that the messages point at."""
    lines = {each.line - 1 for each in messages if each.path == file.path}
    return {
        line + 1
        for change in changes(split_lines(file.source), split_lines(content))
        if not lines.isdisjoint(change.new)
        for line in change.old
    }


def _split(group: Sequence[Finding], suspect_lines: set[int]) -> list[Sequence[Finding]]:
    """The edits that no message points at, then the others. Failing that, two halves."""
    suspects = [each for each in group if each.line in suspect_lines]
    if 0 < len(suspects) < len(group):
        return [[each for each in group if each.line not in suspect_lines], suspects]
    return [group[: len(group) // 2], group[len(group) // 2 :]]


def _command_and_baseline(
    file: SourceFile, commands: dict[str, Command], find_header: FindHeader
) -> tuple[Command, list[Message]]:
    own = commands.get(file.path)
    for command in (
        [own] if own else islice(_includers(file, commands, find_header), _MAX_INCLUDERS)
    ):
        if (messages := compile_with(command, file.path, file.source)) is not None:
            return command, messages
    raise PtrfixError("no command in the compilation database compiles it")


def _includers(
    header: SourceFile, commands: dict[str, Command], find_header: FindHeader
) -> Iterator[Command]:
    stem = Path(header.path).stem

    def distance(source: str) -> tuple[bool, int]:
        return Path(source).stem != stem, -len(os.path.commonpath([source, header.path]))

    for source in sorted(commands, key=distance):
        if Path(source).is_file():
            includes = Includes(SourceFile(source, read_bytes(source)), find_header, ())
            if any(each.path == header.path for each in includes.project):
                yield commands[source]
