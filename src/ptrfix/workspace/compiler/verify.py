"""Let the project's compiler veto single edits."""

from collections.abc import Callable, Sequence

from ptrfix.cpp.files import FindHeader, SourceFile
from ptrfix.report.diff import changes, split_lines
from ptrfix.rewrite.findings import Finding
from ptrfix.rewrite.migrate import Migration
from ptrfix.rewrite.settings import Overrides
from ptrfix.workspace.compiler.database import Commands
from ptrfix.workspace.compiler.edit_check import EditCheck
from ptrfix.workspace.compiler.messages import Message

_ON_TRIAL = "not verified yet"


def verified(
    file: SourceFile,
    migrate: Callable[[Overrides], Migration],
    commands: Commands,
    find_header: FindHeader,
) -> tuple[Migration, str | None]:
    """The migration without the edits that add a compiler message, and why it is not verified.

    An unsafe fix whose only doubt is a class is tried too, if the compiler rejects its line.
    """
    planned = migrate(Overrides())
    edited = [each for each in planned.findings if each.applied]
    doubtful = [each for each in planned.findings if each.class_unproved and not each.applied]
    if not edited and not doubtful:
        return planned, None
    check = EditCheck({file: [each.offset for each in edited + doubtful]}, commands, find_header)
    rejected = {m.line for m in check.baseline if m.path == file.path and m.severity == "error"}
    tried = frozenset(each.offset for each in doubtful if each.line in rejected)
    candidates = edited + [each for each in doubtful if each.offset in tried]
    withdrawn = {each.offset: _ON_TRIAL for each in candidates}
    compiled: dict[bytes, list[Message]] = {file.source: []}

    def admit(group: Sequence[Finding]) -> None:
        offsets = {each.offset for each in group}
        left_out = {at: why for at, why in withdrawn.items() if at not in offsets}
        content = migrate(Overrides(left_out, tried)).rewritten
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
    final = migrate(Overrides(withdrawn, tried))
    return final, check.why_unverified(file.path, [f.offset for f in final.findings if f.applied])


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
